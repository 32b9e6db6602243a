"""Plain JSON and YAML as tables: arrays of texts, of objects and of arrays, and objects of rows or of columns."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from lexcurate.core.errors import LexcurateError, error_at, unclear_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.batch_sizes import in_batches
from lexcurate.sources.file_names import YAML
from lexcurate.sources.formats.base import Format, require_text
from lexcurate.sources.formats.documents.by_key import LISTS_BY_KEY, SYNONYMS_BY_KEY
from lexcurate.sources.formats.documents.shapes import (
    Document,
    is_container,
    is_split_frame,
    no_rows,
    open_document,
    open_object,
)
from lexcurate.sources.formats.json_lines import as_cell, as_cells, grid_of_objects
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid, batches_from_rows
from lexcurate.sources.tables.headers import ColumnFinder, quoted
from lexcurate.sources.tables.roles import LIST, LOG, simplify_name
from lexcurate.sources.tables.samples import Sample

MOST_CELLS = 10_000_000
"""Of a table that is saved a column at a time, and so cannot be streamed."""

_BATCH_ROWS = 50_000
_KEY = "key"
_VALUE = "value"
_SETTING = re.compile(r"[a-z]+(?:[A-Z_.][a-z0-9]+)+|[A-Z]+(?:_[A-Z0-9]+)+")
_SURE_NAMES = {"entry", "name", "title", "text", "query", "utterance"}
_KINDS: dict[type, str] = {dict: "an object", list: "an array"}


def _open_table(syntax: str, finder: ColumnFinder, report: ReadReport) -> Grid:
    document = open_document(finder.path, finder.options, report, syntax)
    if isinstance(document.outline, list):
        return _array_grid(document, finder)
    if is_split_frame(document.outline):
        names = [require_text(finder.path, None, name) for _, name in document.at("columns").items()]
        return _grid_of_arrays(document.at("data"), finder, names)

    values = [value for value in document.outline.values() if value not in (None, "")]
    if not any(map(is_container, values)):
        return _grid_of_pairs(document, finder, report)
    if all(isinstance(value, dict) for value in values):
        is_by_column = _has_columns(document, finder, values)
        return _grid_of_columns(document, finder) if is_by_column else _grid_of_named_rows(document, finder, values)
    if not all(isinstance(value, list) and not any(map(is_container, value)) for value in values):
        raise no_rows(document)

    is_header = finder.is_header(list(document.outline))
    if is_header and (finder.kind is not LIST or any(_sample(value).has_numbers for value in values)):
        return _grid_of_columns(document, finder)
    raise _unclear_arrays(document, finder, is_header)


def _open_columns(finder: ColumnFinder, report: ReadReport) -> Grid:
    return _grid_of_columns(open_object(finder.path, finder.options, report), finder)


def _array_grid(document: Document, finder: ColumnFinder) -> Grid:
    first = next((value for value in document.outline if value is not None), None)
    if isinstance(first, list):
        return _grid_of_arrays(document, finder, None)
    if isinstance(first, dict):
        if {"label", "pattern"} <= first.keys() and finder.kind is LIST and not finder.picked(LIST.main_role):
            advice = "Save them as .jsonl, one on each line, or pass --entry-column pattern --type-column label."
            raise unclear_at(finder.path, None, f"has the fields of spaCy's patterns. {advice}")
        return grid_of_objects(document.syntax, finder, _of_kind(document, document.items(), dict))
    return _grid_of_texts(document, finder, document.items())


def _of_kind(document: Document, values: Iterable[tuple[int, Any]], kind: type) -> Iterator[tuple[int, Any]]:
    """Yield the numbered values, which must all be texts, arrays or objects. A null is an empty one."""
    for line, value in values:
        if isinstance(value, kind) or (kind is str and isinstance(value, bool)):
            yield line, value
        elif value is None or value == "":
            yield line, kind()
        else:
            problem = f"has {_KINDS.get(type(value), 'a text')} where the first item is {_KINDS.get(kind, 'a text')}."
            advice = " In YAML, put quotes around a text with a colon or brackets." if document.syntax == "YAML" else ""
            raise error_at(document.path, line, f"{problem} Write them all alike.{advice}")


def _grid_of_texts(document: Document, finder: ColumnFinder, values: Iterable[tuple[int, Any]]) -> Grid:
    """Return texts as plain lines, unless the kind of input must be a table."""
    texts = ((line, as_cell(finder.path, line, value)) for line, value in _of_kind(document, values, str))
    if finder.kind.has_customary_order:
        return grid_of_objects(document.syntax, finder, ((line, {"text": text}) for line, text in texts))

    def read_batches() -> Iterator[pl.DataFrame]:
        for rows in in_batches(texts, _BATCH_ROWS, lambda row: len(row[1])):
            batch = pl.DataFrame({"line": [line for line, _ in rows], "text": [str(text) for _, text in rows]})
            yield batch.with_columns(pl.col("text").str.replace_all(r"[\r\n]+", " "))

    return Grid(f"{document.syntax} texts", read_batches(), is_table=False)


def _grid_of_arrays(document: Document, finder: ColumnFinder, column_names: list[str] | None) -> Grid:
    """Return arrays as rows. They go by their numbers, as a header is told by its line, and they may share one."""
    nested: dict[int, int] = {}
    arrays = enumerate(_of_kind(document, document.items(), list), 1)
    rows = ((number, as_cells(finder, line, values, nested)) for number, (line, values) in arrays)
    return Grid(f"{document.syntax} arrays", batches_from_rows(rows), column_names=column_names, nested=nested)


def _members(document: Document) -> Iterator[tuple[int, str, Any]]:
    return ((cursor.line, key, cursor.value()) for key, cursor in document.members())


def _grid_of_pairs(document: Document, finder: ColumnFinder, report: ReadReport) -> Grid:
    """Return an object whose values are texts or numbers."""
    outline = document.outline
    main_role, number_role = finder.kind.roles[:2]
    picked = finder.picked(main_role)
    values = _sample(outline.values())
    if picked in (_KEY, _VALUE) or not outline:
        names = (_KEY, _VALUE)
    elif values.has_amounts and not _are_settings_or_ids(outline):
        names = (main_role.name, number_role.name)
        if not finder.picked(number_role):
            advice = f"Pass {number_role.flag} {names[1]} if that is right, or {number_role.flag} none if it is not."
            report.warn(f"has a number for each key, which is read as its {number_role.name}. {advice}")
    elif all(key.isdigit() for key in outline):
        return _grid_of_texts(document, finder, ((line, value) for line, _, value in _members(document)))
    elif picked in outline or (finder.kind is not LIST and finder.is_header(list(outline))):
        record = {key: value for _, key, value in _members(document)}
        return grid_of_objects(document.syntax, finder, [(1, record)])
    else:
        raise _unclear_pairs(document, finder)

    rows = ((line, {names[0]: key, names[1]: value}) for line, key, value in _members(document))
    return grid_of_objects(document.syntax, finder, rows)


def _are_settings_or_ids(numbers: dict[str, Any]) -> bool:
    """Return whether some keys are named as settings are, or the numbers count up, as those of a vocabulary do."""
    first = list(numbers.values())[:4]
    counts_up = first in (["0", "1", "2", "3"], ["1", "2", "3", "4"])
    return counts_up or 3 * sum(bool(_SETTING.fullmatch(key)) for key in numbers) >= len(numbers)


def _unclear_pairs(document: Document, finder: ColumnFinder) -> LexcurateError:
    role = finder.kind.main_role
    if finder.kind.has_customary_order:
        return no_rows(document)
    key, value = next(iter(document.outline.items()))
    text = quoted(as_cell(finder.path, 1, value))
    problem = f"is an object of keys and values, in which the first {role.name} is either {quoted(key)} or {text}."
    advice = f"Pass {role.flag} {_KEY} for the first, or {role.flag} {_VALUE} for the second."
    return unclear_at(finder.path, None, f"{problem} {advice} If it is configuration, move it away.")


def _unclear_arrays(document: Document, finder: ColumnFinder, may_be_columns: bool) -> LexcurateError:
    if finder.kind not in (LIST, LOG):
        return no_rows(document)
    key, values = max(document.outline.items(), key=lambda member: bool(member[1]))
    name, text = quoted(key), quoted(next(iter(_sample(values or []).cells), ""))
    flag = f"--read-{finder.kind.name}-as"
    if finder.kind is LIST:
        readings = [
            f"a list with the entry {text} ({flag} {LISTS_BY_KEY.name})",
            f"an entry with the synonym {text} ({flag} {SYNONYMS_BY_KEY.name})",
        ]
    else:
        readings = [f"a group of utterances such as {text} ({flag} {LISTS_BY_KEY.name})"]
    if may_be_columns or finder.kind is LOG:
        readings.append(f"a column of a table ({flag} {COLUMNS_BY_KEY.name})")
    return unclear_at(finder.path, None, f"has an array for each key: {name} is either {', or '.join(readings)}.")


def _has_columns(document: Document, finder: ColumnFinder, objects: list[dict[str, Any]]) -> bool:
    """Return whether each object is a column with its cells by row, which is how pandas saves a table."""
    row_names = list(objects[0])
    if not row_names or any(list(cells) != row_names for cells in objects):
        return False
    if all(name.isdigit() for name in row_names) and finder.picked(finder.kind.main_role) != _KEY:
        return True
    return finder.is_header(list(document.outline)) and not finder.is_header(row_names)


def _grid_of_columns(document: Document, finder: ColumnFinder) -> Grid:
    rows: dict[str | int, dict[str, Any]] = {}
    lengths = set()
    cell_count = 0
    for name, cursor in document.members():
        if cursor.peek() not in ("[", "{"):
            raise error_at(finder.path, cursor.line, f"has no array for the column {quoted(name)}. Give it one.")
        row_names = cursor.members() if cursor.peek() == "{" else (index for index, _ in enumerate(cursor.items()))
        cells_before = cell_count
        for row_name in row_names:
            rows.setdefault(row_name, {})[name] = cursor.value()
            cell_count += 1
            if cell_count > MOST_CELLS:
                problem = f"has more than the limit of {MOST_CELLS:,} cells for a table that is saved by column."
                raise error_at(finder.path, None, f"{problem} Save it as JSON Lines.")
        lengths.add(cell_count - cells_before)
    if len(lengths) > 1:
        raise error_at(finder.path, None, "has columns of different lengths. Give each a cell for every row.")

    # An index that is not the rows' numbers is data, such as their ids.
    has_index = not all(str(row_name).isdigit() for row_name in rows)
    objects = ({_KEY: row_name} | fields if has_index else fields for row_name, fields in rows.items())
    return grid_of_objects(f"{document.syntax} columns", finder, enumerate(objects, 1))


def _grid_of_named_rows(document: Document, finder: ColumnFinder, objects: list[dict[str, Any]]) -> Grid:
    """Return an object of objects, with their keys as one more column."""
    name = _name_of_keys(document, finder, objects)

    def read_rows() -> Iterator[tuple[int, dict[str, Any]]]:
        for line, key, value in _members(document):
            for _, fields in _of_kind(document, [(line, value)], dict):
                yield line, {name: key} | fields if name else fields

    return grid_of_objects(document.syntax, finder, read_rows())


def _name_of_keys(document: Document, finder: ColumnFinder, objects: list[dict[str, Any]]) -> str | None:
    """Return the header of the keys' column: the main role's name if nothing else can have that, or None for none."""
    role = finder.kind.main_role
    picked = finder.picked(role)
    if _KEY in finder.options.columns.values():
        return _KEY
    filled = [fields for fields in objects if fields]
    if not picked and filled and not set(filled[0]).intersection(*filled):  # Rows have a field in common.
        raise no_rows(document)
    if list(document.outline)[:2] in (["0"], ["0", "1"]):
        return None

    names = list(dict.fromkeys(name for fields in objects for name in fields))
    usual = ColumnFinder(finder.path, finder.kind, ReadOptions())
    keys = Sample(list(document.outline))
    if usual.is_header(names):
        if picked or not keys.has_words or not _SURE_NAMES.isdisjoint(map(simplify_name, names)):
            return _KEY
        problem = f"could have its {role.name} in each key, such as {quoted(keys.cells[0])}, or in a field under it"
        raise finder.unclear(role, [_KEY, *names], problem)

    of_roles = {name for other in finder.kind.roles for group in usual.names_for(other) for name in group}
    others = [name for name in names if simplify_name(name) not in of_roles]
    has_rival = any(_sample(fields.get(name) for fields in objects).has_words for name in others)
    return role.name if keys.has_words and len(others) < len(names) and not has_rival else _KEY


def _sample(values: Iterable[Any]) -> Sample:
    return Sample.of([[str(value)] for value in values if value is not None], 0)


JSON_TABLE = Format("json", "JSON", {".json"}, open_table=functools.partial(_open_table, "JSON"))
YAML_TABLE = Format("yaml", "YAML", YAML, open_table=functools.partial(_open_table, "YAML"))
COLUMNS_BY_KEY = Format("columns-by-key", "a column for each key", (), open_table=_open_columns)
