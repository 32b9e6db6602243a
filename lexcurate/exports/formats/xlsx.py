"""review.xlsx: the kept entries with their evidence, and an empty column for a reviewer's decisions.

`decisions.sheet` reads the decisions back.
"""

import itertools
import tempfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Keys
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import writing
from lexcurate.decisions.sheet import read_workbook
from lexcurate.exports.formats.base import PlainFormat, phrases_of
from lexcurate.exports.formats.shipment import Shipment, all_spellings
from lexcurate.exports.formats.source_columns import distinct_titles, field_names, source_rows
from lexcurate.storage.files import compact

if TYPE_CHECKING:  # Reading an export back must not wait for the ranking's imports.
    from lexcurate.evidence.evidence import Evidence

NAME = "review.xlsx"
ROWS_PER_SHEET = 1_048_575
"""Excel's limit, less the header. Further rows go to further sheets."""
CHARACTERS_PER_CELL = 32_767
"""Excel's limit, in UTF-16 units."""

_SAFE_CHARACTERS = CHARACTERS_PER_CELL // 2
"""So many characters always fit in a cell, as none takes more than two units."""
_EVIDENCE_CHARACTERS = 1_000
"""An example, or a list of types, is cut to this length."""
_ENTRIES_AT_ONCE = 20_000
"""Those two texts make an entry much larger than its batch allowed for."""
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)
"""A fixed date makes the same selection give the same bytes."""
_DECISION_CHOICES = ["accept", "reject", "clear"]

_Cells = tuple[str | float | None, ...]


class _Column(NamedTuple):
    name: str
    width: int
    number_format: str = "@"
    """The default is Excel's format for text, which keeps "007" as it is even after the cell is edited."""


_DECISION = _Column("decision", 12)
_SHIPPED = ("ids", "synonyms", "spellings")
_COLUMNS = (
    _Column("list", 16),
    _Column("entry", 36),
    _Column("rank", 9, "0"),
    _Column("fit", 8, "0.00"),
    _Column("count", 10, "#,##0"),
    _Column("bin", 7, "0"),
    _Column("example", 60),
    _Column("types", 28),
    _Column("current", 11),
    _DECISION,
    *(_Column(name, 24) for name in _SHIPPED),
)
"""The user's own columns follow these."""


def write(shipment: Shipment, folder: Path) -> None:
    """Write the workbook in bounded memory, with as many sheets as the entries need."""
    # Imported here to save start-up time when a workbook is only read.
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    try:
        # The sheets wait beside the export, as the system's temporary folder is often held in memory.
        with (
            tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch,
            writing(folder / NAME),
            xlsxwriter.Workbook(folder / NAME, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}) as book,
        ):
            book.set_properties({"created": _CREATED})
            _write_sheets(book, shipment)
    except FileCreateError as error:
        raise error.args[0] from None  # The system's own error, such as a full disk.


def read(folder: Path) -> pl.DataFrame:
    """Return the phrases of the kept entries, in the sheets' order."""
    try:
        table = read_workbook(folder / NAME, ("list", "bin", "entry", *_SHIPPED))
    except LexcurateError:  # The earliest sheets lack the later columns. Any other error comes again.
        table = read_workbook(folder / NAME, ("list", "bin", "entry"))

    try:
        table = table.filter(pl.col("entry") != "").with_columns(pl.col("bin").replace("", None).cast(pl.Int64))
    except pl.exceptions.PolarsError:
        raise error_at(folder / NAME, None, "is not a review sheet that lexcurate wrote. Export it again.") from None
    shipped = pl.col(name for name in _SHIPPED if name in table.columns)
    entries = table.group_by("list", "bin", "entry", maintain_order=True).agg(shipped.str.join("\n"))
    return phrases_of(entries.with_columns(shipped.str.extract_all(r"[^\n]+")))


def _write_sheets(book: Any, shipment: Shipment) -> None:
    lists = shipment.selection.evidence.lists.values()
    others = (name for entries in lists for name in entries.column_names if name != entries.entry_column)
    headers = list(dict.fromkeys(others))
    titles = distinct_titles(headers, (column.name for column in _COLUMNS))
    columns = [*_COLUMNS, *(_Column(title, 20) for title in titles)]

    rows = _rows(shipment, headers)
    for number in itertools.count(1):
        first_rows = list(itertools.islice(rows, 1))
        if number > 1 and not first_rows:
            return
        sheet = book.add_worksheet("review" if number == 1 else f"review {number}")
        _fill_sheet(book, sheet, columns, itertools.chain(first_rows, itertools.islice(rows, ROWS_PER_SHEET - 1)))


def _fill_sheet(book: Any, sheet: Any, columns: list[_Column], rows: Iterable[_Cells]) -> None:
    """Write a sheet's header and rows, and give it its filters and a drop-down for each decision."""
    bold = book.add_format({"bold": True})
    for index, column in enumerate(columns):
        sheet.set_column(index, index, column.width, book.add_format({"num_format": column.number_format}))
        sheet.write_string(0, index, column.name, bold)
    sheet.freeze_panes(1, 2)  # The header, the list and the entry stay in sight.

    last_row = 0
    for last_row, cells in enumerate(rows, start=1):
        _write_cells(sheet, last_row, cells)

    decision_index = columns.index(_DECISION)
    drop_down = {"validate": "list", "source": _DECISION_CHOICES}
    sheet.autofilter(0, 0, last_row, len(columns) - 1)
    sheet.data_validation(1, decision_index, max(last_row, 1), decision_index, drop_down)


def _write_cells(sheet: Any, sheet_row: int, cells: _Cells) -> None:
    """Write text as text. XlsxWriter's `write_row` would take "=LOVE" for a formula."""
    for index, cell in enumerate(cells):
        if isinstance(cell, str):
            sheet.write_string(sheet_row, index, cell)
        elif cell is not None:
            sheet.write_number(sheet_row, index, cell)


def _rows(shipment: Shipment, headers: list[str]) -> Iterator[_Cells]:
    """Yield the values of `_COLUMNS` and of the user's columns for each kept entry, by list and rank."""
    selection = shipment.selection
    for name in selection.lists:
        tables = shipment.between(name, 0, selection.kept[name])
        for batch in (rows for table in tables for rows in table.iter_slices(_ENTRIES_AT_ONCE)):
            _check_lengths(name, batch)
            keys = batch["key"].to_numpy()
            entries = batch.with_columns(
                current="decision",
                decision=None,
                spellings=all_spellings(),
                example=_shorten(_examples(selection.evidence, keys), _EVIDENCE_CHARACTERS),
                types=_shorten(_types(selection.evidence, keys), _EVIDENCE_CHARACTERS),
            )
            entries = _with_source_columns(entries, headers, selection.evidence.lists[name].entry_column)
            entries = _with_shipped_cells(entries)
            yield from entries.select(*(column.name for column in _COLUMNS), *field_names(headers)).iter_rows()


def _with_source_columns(entries: pl.DataFrame, headers: list[str], entry_column: str | None) -> pl.DataFrame:
    """Add the user's columns. An entry with several source rows has their distinct values, one a line."""
    if not headers:
        return entries
    fields = field_names(headers)
    rows = source_rows(entries.select("rank", "cells"), headers)
    values = pl.col(fields).drop_nulls().unique(maintain_order=True).str.join("\n").replace("", None)
    table = rows.group_by("rank", maintain_order=True).agg(values)
    # Another list may use this list's header of names for something else.
    shown = [field for field, header in zip(fields, headers, strict=True) if header != entry_column]
    blank = entries.with_columns(pl.lit(None, pl.String).alias(field) for field in fields)
    return blank.with_columns(_shorten(table[field], _SAFE_CHARACTERS).alias(field) for field in shown)


def _with_shipped_cells(entries: pl.DataFrame) -> pl.DataFrame:
    """Turn the lists of `_SHIPPED` into cells, one text a line. What a cell cannot hold goes on in further rows."""
    cells = entries.select(pl.col(_SHIPPED).list.join("\n").replace("", None))
    is_too_long = cells.select(pl.any_horizontal(pl.all().str.len_chars() > _SAFE_CHARACTERS)).to_series()
    is_too_long = is_too_long.fill_null(False)

    shown = entries.select(pl.exclude(pl.List(pl.String))).with_columns(cells)
    tables = [shown.filter(~is_too_long)]
    for index in is_too_long.arg_true():
        columns = [_fill_cells(entries[name][index].to_list()) for name in _SHIPPED]
        rows = pl.DataFrame(itertools.zip_longest(*columns), cells.schema, orient="row")
        tables.append(shown[[index] * len(rows)].with_columns(rows))
    return pl.concat(tables).sort("rank", maintain_order=True)


def _fill_cells(texts: list[str]) -> list[str]:
    """Return the texts in as few cells as will hold them."""
    cells: list[str] = []
    for text in texts:
        if len(text.encode("utf-16-le")) > 2 * CHARACTERS_PER_CELL:
            raise LexcurateError(f"{text[:40]!r}… is longer than an Excel cell. Use another format.")
        if cells and len(cells[-1]) + len(text) < _SAFE_CHARACTERS:
            cells[-1] += f"\n{text}"
        else:
            cells.append(text)
    return cells


def _check_lengths(name: str, batch: pl.DataFrame) -> None:
    """Raise if an entry does not fit in a cell. It cannot be cut, as a decision on it would then name no entry."""
    entry = pl.col("entry")
    surrogate_pairs = entry.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
    too_long = batch.filter(entry.str.len_chars() + surrogate_pairs > CHARACTERS_PER_CELL)
    if len(too_long):
        raise LexcurateError(
            f"The entry at rank {too_long['rank'][0]:,} of {name} is longer than the {CHARACTERS_PER_CELL:,} "
            "characters of an Excel cell. Reject it, or use another format."
        )


def _shorten(texts: pl.Series, characters: int) -> pl.Expr:
    shortened = texts.str.head(characters - 1) + "…"
    return pl.when(texts.str.len_chars() > characters).then(shortened).otherwise(texts)


def _examples(evidence: "Evidence", keys: Keys) -> pl.Series:
    """Return the start of the commonest sampled log line of each key, or null for a key that the logs lack."""
    mentions = evidence.mentions
    key_indices, mention_indices = mentions.samples_of(keys)
    commonest_first = np.lexsort((-mentions.weights[mention_indices], key_indices))
    seen_key_indices, firsts = np.unique(key_indices[commonest_first], return_index=True)
    locations = mentions.locations[mention_indices[commonest_first[firsts]]]

    # Each shard's lines are cut before the next is read, as together they may be most of the logs.
    found = [pl.DataFrame(schema={"index": pl.Int64, "text": pl.String})]
    for shard in np.unique(locations[:, 0]):
        is_in_shard = locations[:, 0] == shard
        texts = evidence.lines_at(locations[is_in_shard]).str.head(_EVIDENCE_CHARACTERS + 1)
        found.append(compact(pl.DataFrame({"index": seen_key_indices[is_in_shard], "text": texts}, found[0].schema)))
    examples = pl.concat(found).sort("index")
    return pl.Series([None] * len(keys), dtype=pl.String).scatter(examples["index"], examples["text"])


def _types(evidence: "Evidence", keys: Keys) -> pl.Series:
    """Return each key's types in the knowledge graph, joined by commas, or null for a key that has none."""
    types = pl.Series([None] * len(keys), dtype=pl.String)
    key_indices, type_indices, _ = evidence.types.of(keys)
    if not len(key_indices):
        return types

    pairs = pl.DataFrame({"key_index": key_indices, "type": evidence.types.names.gather(type_indices)})
    by_key = pairs.group_by("key_index").agg(pl.col("type").sort().str.join(", ")).sort("key_index")
    return types.scatter(by_key["key_index"], by_key["type"])


FORMAT = PlainFormat(write, read)
