"""JSON Lines, with every value kept as it was typed."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import JSON_LINES, suffix
from lexcurate.sources.formats.base import Format, require_text
from lexcurate.sources.formats.json_files import DECODER, Number
from lexcurate.sources.formats.text_files import first_lines
from lexcurate.sources.lines import BYTE_ORDER_MARK, iter_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import JSON, Grid, batches_from_rows
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST

_MOST_COLUMNS = 1000
_NOT_AN_OBJECT = "is not a JSON object. JSON Lines has a whole one on each line."


def _is_json_lines(path: Path, options: ReadOptions) -> bool:
    """Return whether the ending says so, or else the first line is a whole object with a field."""
    if suffix(path) in JSON_LINES:
        return True
    try:
        return any(line.startswith("{") and DECODER.decode(line) for line in first_lines(path, options)[:1])
    except (ValueError, RecursionError):
        return False


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    return grid_of_objects(JSON, finder, read_objects(finder.path, finder.options.encoding))


def grid_of_objects(format_name: str, finder: ColumnFinder, objects: Iterable[tuple[int, dict[str, Any]]]) -> Grid:
    """Return a grid with a column for each field of some numbered objects. The columns grow as new fields turn up."""
    path = finder.path
    picked = [column for column in finder.options.columns.values() if isinstance(column, str)]
    parents = {column[:end] for column in picked for end, character in enumerate(column) if character == "."}
    column_names: list[str] = []
    nested: dict[int, int] = {}

    def read_rows() -> Iterator[tuple[int, list[str]]]:
        known: set[str] = set()
        for line, fields in objects:
            if parents:
                fields = _flatten(fields, parents)
            if not known.issuperset(fields):
                column_names.extend([require_text(path, line, name) for name in fields if name not in known])
                known.update(fields)
            if len(column_names) > _MOST_COLUMNS:
                raise error_at(path, line, f"has over {_MOST_COLUMNS:,} different keys. Each key must name a column.")
            yield line, as_cells(finder, line, map(fields.get, column_names), nested)

    batches = batches_from_rows(read_rows())
    return Grid(format_name, batches, column_names=column_names, may_gain_columns=True, nested=nested)


def as_cells(finder: ColumnFinder, line: int, values: Iterable[Any], nested: dict[int, int]) -> list[str]:
    """Return a row's values as text, and add to `nested` the columns in which one cannot be a single text."""
    cells: list[str] = []
    for value in values:
        if type(value) is str and value.isprintable():
            cells.append(value)
            continue
        # In a log, an array of texts is an utterance's tokens.
        if isinstance(value, list | dict) and _is_nested(value, takes_tokens=finder.kind is not LIST):
            nested.setdefault(len(cells), line)
        cells.append(as_cell(finder.path, line, value))
    return cells


def _is_nested(value: list[Any] | dict[str, Any], takes_tokens: bool) -> bool:
    if isinstance(value, dict) or (len(value) > 1 and not takes_tokens):
        return True
    return any(isinstance(item, list | dict) for item in value)


def _flatten(fields: dict[str, Any], parents: Collection[str], prefix: str = "") -> dict[str, Any]:
    """Return the fields with each object among `parents` replaced by its own, under names such as `name.en`."""
    flat: dict[str, Any] = {}
    for key, value in fields.items():
        name = prefix + key
        if name in parents and isinstance(value, dict):
            flat |= _flatten(value, parents, f"{name}.")
        else:
            flat[name] = value
    return flat


def read_objects(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and object. A bare value counts as its `text`, and a blank line as an empty object."""
    for line, text in iter_lines(path, encoding):
        try:
            value = DECODER.decode(text.removeprefix(BYTE_ORDER_MARK)) if text.strip() else {}
        except (ValueError, RecursionError):
            raise error_at(path, line, _NOT_AN_OBJECT) from None

        if isinstance(value, list):
            raise error_at(path, line, _NOT_AN_OBJECT)
        yield line, value if isinstance(value, dict) else {"text": value}


def as_cell(path: Path, line: int, value: Any) -> str:
    """Return a field's value as text. An array has an item on each line, and anything nested stays JSON."""
    if isinstance(value, str):
        return require_text(path, line, value)
    if value is None:
        return ""
    try:
        if isinstance(value, list):
            items = [item if isinstance(item, str) else _as_json(item) for item in value if item is not None]
            # Even a single item ends in a line break, so that a synonym with a comma is not split at it.
            return require_text(path, line, "".join(f"{item}\n" for item in items))
        return _as_json(value)
    except RecursionError:
        raise error_at(path, line, "has a value that is nested too deeply. Remove it.") from None


def _as_json(value: Any) -> str:
    """Stand in for `json.dumps`, which would put quotes around a `Number`."""
    if isinstance(value, Number):
        return value
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_json, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_json(name)}: {_as_json(item)}" for name, item in value.items()) + "}"
    needs_escapes = isinstance(value, str) and not is_unicode(value)
    return json.dumps(value, ensure_ascii=needs_escapes)


JSON_LINES_FORMAT = Format("jsonl", JSON, {*JSON_LINES, ".txt"}, _is_json_lines, open_table=_open_table)
