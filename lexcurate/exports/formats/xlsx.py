"""review.xlsx: the kept entries with their evidence, and an empty column for a reviewer's decisions.

`decisions.sheet` reads the decisions back.
"""

import itertools
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Keys
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.decisions.sheet import read_workbook
from lexcurate.evidence.evidence import Evidence
from lexcurate.exports.formats.base import PlainFormat, phrases_of
from lexcurate.exports.formats.shipment import Shipment
from lexcurate.ranking.selection import Selection

NAME = "review.xlsx"
ROWS_PER_SHEET = 1_048_575
"""Excel's limit, less the header. Further rows go to further sheets."""
CHARACTERS_PER_CELL = 32_767
"""Excel's limit, in UTF-16 units."""

_EVIDENCE_CHARACTERS = 1_000
"""An example, or a list of types, is cut to this length."""
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)
"""A fixed date makes the same selection give the same bytes."""
_DECISION_CHOICES = ["accept", "reject", "clear"]

_Cells = tuple[str | float | None, ...]


class _Column(NamedTuple):
    name: str
    width: int
    number_format: str = "@"
    """The default is Excel's format for text, which keeps "007" as it is even after the cell is edited."""


_FILLED_COLUMNS = (
    _Column("list", 16),
    _Column("entry", 36),
    _Column("rank", 9, "0"),
    _Column("fit", 8, "0.00"),
    _Column("count", 10, "#,##0"),
    _Column("bin", 7, "0"),
    _Column("example", 60),
    _Column("types", 28),
    _Column("current", 11),
)
_COLUMNS = (*_FILLED_COLUMNS, _Column("decision", 12))


def write(shipment: Shipment, folder: Path) -> None:
    """Write the workbook in bounded memory, with as many sheets as the entries need."""
    # Imported here to save start-up time when a workbook is only read.
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    try:
        with xlsxwriter.Workbook(folder / NAME, {"constant_memory": True, "use_zip64": True}) as book:
            book.set_properties({"created": _CREATED})
            _write_sheets(book, shipment.selection)
    except FileCreateError as error:
        raise error.args[0] from None  # The system's own error, such as a full disk.


def read(folder: Path) -> pl.DataFrame:
    """Return the `list`, `bin` and `entry` of the kept entries, in the sheets' order."""
    try:
        entries = read_workbook(folder / NAME, ("list", "bin", "entry")).filter(pl.col("entry") != "")
        return phrases_of(entries.select("list", pl.col("bin").replace("", None).cast(pl.Int64), "entry"))
    except pl.exceptions.PolarsError:
        raise error_at(folder / NAME, None, "is not a review sheet that lexcurate wrote. Export it again.") from None


def _write_sheets(book: Any, selection: Selection) -> None:
    entries = _cells_of_entries(selection)
    total = sum(selection.kept.values())
    for number, start in enumerate(range(0, max(total, 1), ROWS_PER_SHEET), start=1):
        entry_count = min(total - start, ROWS_PER_SHEET)
        sheet = _add_sheet(book, "review" if number == 1 else f"review {number}", entry_count)
        for sheet_row, cells in enumerate(itertools.islice(entries, entry_count), start=1):
            _write_cells(sheet, sheet_row, cells)


def _add_sheet(book: Any, name: str, entry_count: int) -> Any:
    """Add a sheet with its header, its filters and a drop-down for each decision, and return it."""
    sheet = book.add_worksheet(name)
    for index, column in enumerate(_COLUMNS):
        sheet.set_column(index, index, column.width, book.add_format({"num_format": column.number_format}))
    sheet.write_row(0, 0, [column.name for column in _COLUMNS], book.add_format({"bold": True}))
    sheet.freeze_panes(1, 2)  # The header, the list and the entry stay in sight.

    decision_index = len(_COLUMNS) - 1
    drop_down = {"validate": "list", "source": _DECISION_CHOICES}
    sheet.autofilter(0, 0, entry_count, decision_index)
    sheet.data_validation(1, decision_index, max(entry_count, 1), decision_index, drop_down)
    return sheet


def _write_cells(sheet: Any, sheet_row: int, cells: _Cells) -> None:
    """Write text as text. XlsxWriter's `write_row` would take "=LOVE" for a formula."""
    for index, cell in enumerate(cells):
        if isinstance(cell, str):
            sheet.write_string(sheet_row, index, cell)
        elif cell is not None:
            sheet.write_number(sheet_row, index, cell)


def _cells_of_entries(selection: Selection) -> Iterator[_Cells]:
    """Yield the values of `_FILLED_COLUMNS` for each kept entry, by list and rank."""
    for name, ranked in selection.lists.items():
        for batch in ranked.between(0, selection.kept[name]):
            _check_lengths(name, batch)
            keys = batch["key"].to_numpy()
            entries = selection.with_outcome(name, batch).with_columns(
                current="decision",
                example=_shorten(_examples(selection.evidence, keys)),
                types=_shorten(_types(selection.evidence, keys)),
            )
            yield from entries.select(column.name for column in _FILLED_COLUMNS).iter_rows()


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


def _shorten(texts: pl.Series) -> pl.Expr:
    shortened = texts.str.head(_EVIDENCE_CHARACTERS - 1) + "…"
    return pl.when(texts.str.len_chars() > _EVIDENCE_CHARACTERS).then(shortened).otherwise(texts)


def _examples(evidence: Evidence, keys: Keys) -> pl.Series:
    """Return the commonest sampled log line of each key, or null for a key that the logs do not mention."""
    mentions = evidence.mentions
    key_indices, mention_indices = mentions.samples_of(keys)
    commonest_first = np.lexsort((-mentions.weights[mention_indices], key_indices))
    seen_key_indices, firsts = np.unique(key_indices[commonest_first], return_index=True)
    locations = mentions.locations[mention_indices[commonest_first[firsts]]]

    examples = pl.Series([None] * len(keys), dtype=pl.String)
    return examples.scatter(seen_key_indices, evidence.lines_at(locations))


def _types(evidence: Evidence, keys: Keys) -> pl.Series:
    """Return each key's types in the knowledge graph, joined by commas, or null for a key that has none."""
    types = pl.Series([None] * len(keys), dtype=pl.String)
    key_indices, type_indices, _ = evidence.types.of(keys)
    if not len(key_indices):
        return types

    pairs = pl.DataFrame({"key_index": key_indices, "type": evidence.types.names.gather(type_indices)})
    by_key = pairs.group_by("key_index").agg(pl.col("type").sort().str.join(", ")).sort("key_index")
    return types.scatter(by_key["key_index"], by_key["type"])


FORMAT = PlainFormat(write, read)
