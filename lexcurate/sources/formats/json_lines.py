"""JSON Lines, with every value kept as it was typed."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import JSON_LINES, suffix
from lexcurate.sources.formats.base import Format, require_text
from lexcurate.sources.formats.text_files import first_lines
from lexcurate.sources.lines import BYTE_ORDER_MARK, iter_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import JSON, Grid, batches_from_rows
from lexcurate.sources.tables.headers import ColumnFinder


class _Number(str):
    """A number that is left as text, so that `1e3` is not turned into `1000.0`."""


_MOST_COLUMNS = 1000
_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number)
_NOT_AN_OBJECT = "is not a JSON object. JSON Lines has a whole one on each line."


def _is_json_lines(path: Path, options: ReadOptions) -> bool:
    """Return whether the ending says so, or else the first line is a whole object with a field."""
    if suffix(path) in JSON_LINES:
        return True
    try:
        return any(line.startswith("{") and _DECODER.decode(line) for line in first_lines(path, options)[:1])
    except (ValueError, RecursionError):
        return False


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    """Return the file as a grid, with a column for each field. The columns grow as new fields turn up."""
    path = finder.path
    encoding = finder.options.encoding
    column_names: list[str] = []

    def read_rows() -> Iterator[tuple[int, list[str]]]:
        for line, fields in read_objects(path, encoding):
            column_names.extend([require_text(path, line, name) for name in fields if name not in column_names])
            if len(column_names) > _MOST_COLUMNS:
                raise error_at(path, line, f"has over {_MOST_COLUMNS:,} different keys. Each key must name a column.")
            yield line, [as_cell(path, line, fields.get(name)) for name in column_names]

    return Grid(JSON, batches_from_rows(read_rows()), column_names=column_names, may_gain_columns=True)


def read_objects(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and object. A bare value counts as its `text`, and a blank line as an empty object."""
    for line, text in iter_lines(path, encoding):
        try:
            value = _DECODER.decode(text.removeprefix(BYTE_ORDER_MARK)) if text.strip() else {}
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
    """Stand in for `json.dumps`, which would put quotes around a `_Number`."""
    if isinstance(value, _Number):
        return value
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_json, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_json(name)}: {_as_json(item)}" for name, item in value.items()) + "}"
    needs_escapes = isinstance(value, str) and not is_unicode(value)
    return json.dumps(value, ensure_ascii=needs_escapes)


JSON_LINES_FORMAT = Format("jsonl", JSON, {*JSON_LINES, ".txt"}, _is_json_lines, open_table=_open_table)
