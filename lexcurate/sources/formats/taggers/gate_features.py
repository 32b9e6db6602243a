"""The features of a GATE list, which follow an entry on its line: a separator, and then `name=value`, for each."""

from urllib.parse import unquote

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.formats.base import require_text
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.choice import id_column
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.whole_rows import distinct_headers, encode_rows

FEATURES = r"\s*\t[^\t=]+=.*"
"""All that follows the entry."""
_ONE_FEATURE = r"\t[^\t=]+=[^\t]*"
_FEATURE_NAME = r"[\p{L}_][\w.-]*="
"""What must come right after any separator but a tab, so that 12:30 and "Einstein: E=mc2" stay whole."""
_EXPORTED_FEATURES = r"^[^\t]*(?:\tentry=(?P<entry>[^\t=]+))?(?:\tids=(?P<ids>[^\t=]+))?$"
"""As `exports/targets/gate.py` writes them: the entry that a phrase stands for, and its ids between bars."""
_MOST_NAMES = 1000
_ENTRY_HEADER = "name"


def with_tabs(lines: pl.Series, separator: str) -> pl.Series:
    """Return the lines with a tab before each feature. In a line that has a tab already, the separator is text."""
    if separator == "\t" or not lines.str.contains("=", literal=True).any():
        return lines
    replaced = lines.str.replace_all(f"{pl.escape_regex(separator)}({_FEATURE_NAME})", "\t${1}")
    return lines.zip_with(lines.str.contains(FEATURES), replaced)


def read_rows(lines: pl.DataFrame, finder: ColumnFinder, report: ReadReport) -> pl.DataFrame:
    """Return a batch of `Format.read_lists`, from one of `line` and `text` that has tabs before its features."""
    texts = lines["text"]
    if not texts.str.contains("\t", literal=True).any():
        return lines.select("line", entry="text")

    rows = lines.select("line", entry=texts.str.replace(FEATURES, "").str.strip_chars())
    other_lines = texts.set(texts.str.contains(_EXPORTED_FEATURES), "")
    rows = rows.with_columns(**_read_features(other_lines, rows["entry"], finder, report))
    return _with_exported_features(rows, texts, finder)


def _with_exported_features(rows: pl.DataFrame, texts: pl.Series, finder: ColumnFinder) -> pl.DataFrame:
    """Return the rows with their ids, and with a phrase that names another entry as that entry's synonym."""
    features = texts.str.extract_groups(_EXPORTED_FEATURES).struct.unnest()
    names = _decode(features["entry"], finder)
    ids = _decode(features["ids"].str.replace_all("|", "\n", literal=True), finder)
    if names.is_null().all() and ids.is_null().all():
        return rows
    if "ids" in rows.columns:
        ids = ids.fill_null(rows["ids"])
    # An export repeats a name with İ in lower case, for gatenlp.
    synonyms = pl.when(pl.col("entry") != names.str.to_lowercase()).then("entry")
    return rows.with_columns(entry=pl.coalesce(names, "entry"), synonyms=synonyms, ids=ids)


def _decode(values: pl.Series, finder: ColumnFinder) -> pl.Series:
    """Undo the percent codes that an export has for what the format cannot hold."""
    indices = values.str.contains("%[0-9A-F]{2}").arg_true()
    decoded = [require_text(finder.path, None, unquote(value)) for value in values.gather(indices)]
    return values.clone().scatter(indices, pl.Series(decoded, dtype=pl.String))


def _read_features(
    lines: pl.Series, entries: pl.Series, finder: ColumnFinder, report: ReadReport
) -> dict[str, pl.Series]:
    """Return `cells` for a batch of lines that has features, and `ids` if one of them is an id."""
    columns = _feature_columns(lines, finder)
    if not columns:
        return {}

    names = list(columns)
    *headers, entry_header = distinct_headers([*names, report.entry_column or _ENTRY_HEADER], ()).values()
    report.entry_column = report.entry_column or entry_header
    report.column_names = list(dict.fromkeys([report.entry_column, *report.column_names, *headers]))
    found = {"cells": encode_rows({entry_header: entries} | columns, omit_empty=True)}

    id_index = id_column(finder, names)
    if id_index is not None:
        report.note(f"ids: {names[id_index]}")
        found["ids"] = columns[names[id_index]]
    return found


def _feature_columns(lines: pl.Series, finder: ColumnFinder) -> dict[str, pl.Series]:
    """Return each feature's value on every line, by its name. A line that repeats a feature gets one value a line."""
    by_line = lines.str.extract_all(_ONE_FEATURE).to_frame("feature").with_row_index("index")
    pairs = by_line.explode("feature", empty_as_null=False).select("index", pl.col("feature").str.splitn("=", 2))
    features = pairs.select(
        "index", name=pl.col("feature").struct[0].str.strip_chars(), value=pl.col("feature").struct[1]
    )
    features = features.filter(pl.col("name") != "")
    if features["name"].n_unique() > _MOST_NAMES:
        raise error_at(finder.path, None, f"has over {_MOST_NAMES:,} different features. Each must name a column.")

    columns = {}
    for (name,), rows in features.group_by("name", maintain_order=True):
        values = rows.group_by("index", maintain_order=True).agg(pl.col("value").str.join("\n"))
        empty = pl.repeat("", len(lines), eager=True)
        columns[str(name)] = empty.scatter(values["index"], values["value"])
    return columns
