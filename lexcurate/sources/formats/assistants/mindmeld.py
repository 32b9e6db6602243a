"""A MindMeld application's files: each entity's gazetteer.txt and mapping.json, and each intent's queries."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.display import counted
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import stem, suffix
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of
from lexcurate.sources.formats.json_files import document_start, load_json
from lexcurate.sources.formats.markup import MINDMELD_SLOT, parse_mindmeld
from lexcurate.sources.formats.text_files import first_lines, read_item_lines
from lexcurate.sources.lines import BYTE_ORDER_MARK, read_start
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.cells import parse_weights

_GAZETTEER = ("gazetteer", ".txt")
_MAPPING = ("mapping", ".json")
_WITH_POPULARITY = re.compile(r"\s*(?:[0-9][0-9.eE+-]*|\.[0-9]+|null) *\t[^\t]*")
_WITHOUT_A_NAME = r"^[0-9.]+\t\s*$"
_OF_A_TABLE = re.compile(r"\t|^ +[0-9]+ ")
"""Cells, or the counts of `uniq -c`, which would be lost."""
_MOST_LINES_PER_MARKED_LINE = 10
"""A log of what people typed may have {this|that} in it here and there."""


def entity_of(path: Path) -> str | None:
    """Return the entity that a file belongs to, if it is entities/NAME/gazetteer.txt or mapping.json."""
    if path.parent.parent.name == "entities" and _name_of(path) in (_GAZETTEER, _MAPPING):
        return unicodedata.normalize("NFC", path.parent.name)
    return None


def query_of(line: str) -> str | None:
    """Return a line's marked query, or None if MindMeld skips the line. Whatever follows a tab is a remark."""
    query = line.removeprefix(BYTE_ORDER_MARK).strip().partition("\t")[0].strip()
    return None if query.startswith("-") else query


def _name_of(path: Path) -> tuple[str, str]:
    return stem(path).lower(), suffix(path)


def _is_entity_file(path: Path, options: ReadOptions) -> bool:
    if suffix(path) == ".json":
        items = _mapping_items(document_start(path, options.encoding))
        if items and isinstance(items[0], dict):
            return _is_mapping_item(items[0], path)
        return entity_of(path) is not None or (items == [] and _name_of(path) == _MAPPING)
    if _name_of(path) != _GAZETTEER:
        return False

    lines = first_lines(path, options)
    if lines and _WITH_POPULARITY.fullmatch(lines[0]):
        return True
    return entity_of(path) is not None and not any("\t" in text.strip() for text in lines[:1])


def _is_mapping_item(item: dict[str, Any], path: Path) -> bool:
    """Return whether an object is MindMeld's. `cname` alone is a common column, and a long item may be cut short."""
    own_keys = item.keys() & {"cname", "whitelist"}
    return len(own_keys) == 2 or bool(own_keys and _name_of(path) == _MAPPING)


def _mapping_items(document: Any) -> list[Any] | None:
    """Return the entities of a mapping. The earliest versions have no object around them."""
    items = document.get("entities") if isinstance(document, dict) else document
    return items if isinstance(items, list) else None


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    if suffix(path) == ".json":
        return batches_of(path, _read_mapping(path, options.encoding))
    return _read_gazetteer(path, options, report)


def _read_mapping(path: Path, encoding: str) -> Iterator[ListRow]:
    document = load_json(path, encoding) if any(map(str.strip, read_start(path, encoding))) else {}
    items = [] if document == {} else _mapping_items(document)
    if items is None:
        raise error_at(path, None, "has no list under `entities`, as MindMeld's mapping has. Add one.")
    for item in items:
        fields = item if isinstance(item, dict) else {}
        names = _texts(fields.get("cname"))
        yield ListRow(next(iter(names), None), None, _texts(fields.get("whitelist")), _texts(fields.get("id")))


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [" ".join(item.splitlines()).strip() for item in items if isinstance(item, str)]


def _read_gazetteer(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    """Yield a name for each line. If the first has a popularity and a tab before it, they all must."""
    has_popularity = any("\t" in text.strip() for text in first_lines(path, options)[:1])
    if has_popularity:
        report.note("popularity as weight")
    for batch in read_item_lines(path, options, report):
        texts = batch["text"].str.strip_prefix(BYTE_ORDER_MARK).str.strip_chars()
        if has_popularity:  # A popularity with no name is an empty row.
            texts = (
                pl.select(pl.when(~batch["text"].str.contains(_WITHOUT_A_NAME)).then(texts)).to_series().fill_null("")
            )
        is_wrong = (texts.str.count_matches("\t", literal=True) != int(has_popularity)) & (texts != "")
        if is_wrong.any():
            problem = "is not like the first. Either each line is a name, or each is a popularity, a tab and a name."
            raise error_at(path, batch["line"].filter(is_wrong)[0], problem)
        if not has_popularity:
            yield batch.select("line", entry=texts)
            continue

        cells = texts.str.splitn("\t", 2).struct.rename_fields(["weight", "entry"]).struct.unnest()
        rows = cells.fill_null("").with_columns(batch["line"], pl.col("weight").str.strip_chars().replace("null", ""))
        yield rows.with_columns(weight=parse_weights(rows, path, has_semicolons=False))


def _is_in_an_intent(path: Path) -> bool:
    return suffix(path) == ".txt" and path.parent.parent.parent.name == "domains"


def _is_queries(path: Path, options: ReadOptions) -> bool:
    is_named_so = path.name.lower().startswith(("train", "test"))
    if _is_in_an_intent(path) and (is_named_so or any(path.parent.glob("train*.txt"))):
        return True

    lines = [text for text in read_start(path, options.encoding) if text.strip()]
    marked = [text for text in lines if "|" in text and MINDMELD_SLOT.search(text)]
    if not marked or any(map(_OF_A_TABLE.search, marked)) or not any(map(parse_mindmeld, marked)):
        return False
    is_common = len(marked) * _MOST_LINES_PER_MARKED_LINE >= len(lines)
    return is_common or (is_named_so and len(marked) > 1)


def _read_queries(path: Path, options: ReadOptions, report: ReadReport) -> Iterator[str]:
    broken = 0
    first_broken = 0
    for batch in read_item_lines(path, options, report):
        for line, text in batch.iter_rows():
            query = query_of(text)
            if query is None:
                report.note("lines that start with a dash are skipped")
                if not _is_in_an_intent(path):  # Elsewhere, the file may only look like MindMeld's.
                    report.warn("has lines that start with a dash, which are skipped, as in MindMeld.")
                yield ""
            elif query:
                parsed = parse_mindmeld(query)
                broken += parsed is None
                first_broken = first_broken or (0 if parsed else line)
                yield parsed.text if parsed else query
    if broken:
        lines = f"{counted(broken, 'line')} with broken markup, which is left in, the first at line {first_broken}"
        report.warn(f"has {lines}. Write {{text|entity}}.")


MINDMELD = Format("mindmeld", "MindMeld", {".txt", ".json"}, _is_entity_file, read_lists=_read_lists, names_lists=False)
MINDMELD_QUERIES = Format("mindmeld-queries", "MindMeld queries", {".txt"}, _is_queries, read_utterances=_read_queries)
