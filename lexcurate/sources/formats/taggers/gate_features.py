"""The features of a GATE list, which follow an entry on its line: a tab, and then `name=value`, for each."""

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.choice import id_column
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.whole_rows import distinct_headers, encode_rows

FEATURES = r"\s*\t[^\t=]+=.*"
"""All that follows the entry."""
_ONE_FEATURE = r"\t[^\t=]+=[^\t]*"
_MOST_NAMES = 1000
_ENTRY_HEADER = "name"


def read_features(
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
