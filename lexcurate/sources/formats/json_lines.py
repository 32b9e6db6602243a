"""JSON Lines, with every value kept as it was typed."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import JSON_LINES, suffix
from lexcurate.sources.formats.base import Format, require_text
from lexcurate.sources.formats.json_files import DECODER, Number
from lexcurate.sources.formats.regular_lines import in_line_order, split_json_lines
from lexcurate.sources.formats.text_files import first_lines
from lexcurate.sources.lines import BYTE_ORDER_MARK, iter_lines, read_lines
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
    columns = _Columns(finder)

    def read_batches() -> Iterator[pl.DataFrame]:
        for lines in read_lines(finder.path, finder.options.encoding):
            # The first batch shows what the keys are, and most files have the same ones on every line.
            regular, others = split_json_lines(lines, [] if columns.parents else columns.names)
            batches = batches_from_rows(columns.rows(_objects(finder.path, others.iter_rows())))
            yield from batches if regular is None else _with_regular_rows(batches, regular)

    return columns.grid(JSON, read_batches())


def _with_regular_rows(batches: Iterator[pl.DataFrame], regular: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Yield the batches, each with the regular rows above its last, and then those that are left."""
    for batch in batches:
        above = int(regular["line"].search_sorted(batch["line"][-1]))
        yield in_line_order([regular[:above], batch])
        regular = regular[above:]
    if len(regular):
        yield regular


def grid_of_objects(format_name: str, finder: ColumnFinder, objects: Iterable[tuple[int, dict[str, Any]]]) -> Grid:
    """Return a grid with a column for each field of some numbered objects. The columns grow as new fields turn up."""
    columns = _Columns(finder)
    return columns.grid(format_name, batches_from_rows(columns.rows(objects)))


class _Columns:
    """The fields that a file's objects have had so far."""

    def __init__(self, finder: ColumnFinder) -> None:
        picked = [column for column in finder.options.columns.values() if isinstance(column, str)]
        self.parents = {column[:end] for column in picked for end, character in enumerate(column) if character == "."}
        """The objects that a picked column reaches into."""
        self.names: list[str] = []
        self._finder = finder
        self._nested: dict[int, int] = {}

    def grid(self, format_name: str, batches: Iterator[pl.DataFrame]) -> Grid:
        return Grid(format_name, batches, column_names=self.names, may_gain_columns=True, nested=self._nested)

    def rows(self, objects: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[tuple[int, list[str]]]:
        """Yield each object's line and cells, and add the columns that it brings."""
        path = self._finder.path
        known = set(self.names)
        for line, fields in objects:
            if self.parents:
                fields = _flatten(fields, self.parents)
            if not known.issuperset(fields):
                self.names.extend([require_text(path, line, name) for name in fields if name not in known])
                known.update(fields)
            if len(self.names) > _MOST_COLUMNS:
                raise error_at(path, line, f"has over {_MOST_COLUMNS:,} different keys. Each key must name a column.")
            yield line, as_cells(self._finder, line, map(fields.get, self.names), self._nested)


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
    return _objects(path, iter_lines(path, encoding))


def _objects(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, text in lines:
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
