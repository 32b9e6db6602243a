"""review.xlsx: the kept entries with their evidence, and an empty column for decisions."""

import itertools
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.decisions.sheet import read_workbook
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.selection import Selection

NAME = "review.xlsx"
ROWS_PER_SHEET = 1_048_575
"""Excel's limit, less the header. Further rows go to further sheets."""
CHARACTERS_PER_CELL = 32_767
"""Excel's limit, in UTF-16 units."""

_EVIDENCE_CHARACTERS = 1_000
_WIDTHS = {
    "list": 16,
    "entry": 36,
    "rank": 9,
    "fit": 8,
    "count": 10,
    "bin": 7,
    "example": 60,
    "types": 28,
    "current": 11,
    "decision": 12,
}
_CHOICES = ["accept", "reject", "clear"]
# A fixed date makes the same selection give the same bytes.
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)


def write(selection: Selection, folder: Path) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    rows, total = _rows(selection), sum(selection.kept.values())
    try:
        with xlsxwriter.Workbook(folder / NAME, {"constant_memory": True, "use_zip64": True}) as book:
            book.set_properties({"created": _CREATED})
            for number, start in enumerate(range(0, max(total, 1), ROWS_PER_SHEET), 1):
                size = min(total - start, ROWS_PER_SHEET)
                sheet = _add_sheet(book, "review" if number == 1 else f"review {number}", size)
                for row, cells in enumerate(itertools.islice(rows, size), 1):
                    _write_row(sheet, row, cells)
    except FileCreateError as error:
        raise error.args[0] from None  # The system's own error, such as a full disk.


def read_kept(folder: Path) -> pl.DataFrame:
    """`list`, `bin` and `entry` of the kept entries, in the sheet's order."""
    try:
        rows = read_workbook(folder / NAME, ("list", "bin", "entry")).filter(pl.col("entry") != "")
        return rows.select("list", pl.col("bin").replace("", None).cast(pl.Int64), "entry")
    except pl.exceptions.PolarsError:
        raise error_at(folder / NAME, None, "is not a review sheet that lexcurate wrote. Export it again.") from None


def _add_sheet(book: Any, name: str, size: int) -> Any:
    sheet, last = book.add_worksheet(name), len(_WIDTHS) - 1
    for place, (column, width) in enumerate(_WIDTHS.items()):
        # The text format keeps a cell as text after it is edited, too.
        shown = {"rank": "0", "fit": "0.00", "count": "#,##0", "bin": "0"}.get(column, "@")
        sheet.set_column(place, place, width, book.add_format({"num_format": shown}))
    sheet.write_row(0, 0, list(_WIDTHS), book.add_format({"bold": True}))
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, size, last)
    sheet.data_validation(1, last, max(size, 1), last, {"validate": "list", "source": _CHOICES})
    return sheet


def _write_row(sheet: Any, row: int, cells: tuple[str | float | None, ...]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            sheet.write_string(row, column, cell)
        elif cell is not None:
            sheet.write_number(row, column, cell)


def _rows(selection: Selection) -> Iterator[tuple[str | float | None, ...]]:
    for name, ranked in selection.lists.items():
        for batch in ranked.between(0, selection.kept[name]):
            _check_lengths(name, batch)
            keys = batch["key"].to_numpy()
            table = selection.with_outcome(name, batch).with_columns(
                current="decision",
                example=_shortened(_examples(selection.evidence, keys)),
                types=_shortened(_types(selection.evidence, keys)),
            )
            yield from table.select(list(_WIDTHS)[:-1]).iter_rows()


def _check_lengths(name: str, batch: pl.DataFrame) -> None:
    """An entry that was cut could not be decided on, so it is an error."""
    entry = pl.col("entry")
    units = entry.str.len_chars() + entry.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
    if len(long := batch.filter(units > CHARACTERS_PER_CELL)):
        raise LexcurateError(
            f"The entry at rank {long['rank'][0]:,} of {name} is longer than the {CHARACTERS_PER_CELL:,} characters "
            "of an Excel cell. Reject it, or use another format."
        )


def _shortened(texts: pl.Series) -> pl.Expr:
    cut = texts.str.head(_EVIDENCE_CHARACTERS - 1) + "…"
    return pl.when(texts.str.len_chars() > _EVIDENCE_CHARACTERS).then(cut).otherwise(texts)


def _examples(evidence: Evidence, keys: Array) -> pl.Series:
    """The commonest sampled log line of each key, or null."""
    mentions = evidence.mentions
    owners, samples = mentions.samples_of(keys)
    order = np.lexsort((-mentions.weights[samples], owners))
    matched, firsts = np.unique(owners[order], return_index=True)
    places = mentions.locations[samples[order[firsts]]]
    lines = pl.Series([None] * len(keys), dtype=pl.String)
    for shard in np.unique(places[:, 0]):
        here = places[:, 0] == shard
        lines.scatter(matched[here], evidence.shards[shard].lines(places[here, 1].astype(np.int64))["text"])
    return lines


def _types(evidence: Evidence, keys: Array) -> pl.Series:
    owners, labels, _ = evidence.types.of(keys)
    types = pl.Series([None] * len(keys), dtype=pl.String)
    if not len(owners):
        return types
    links = pl.DataFrame({"owner": owners, "type": evidence.types.names.gather(labels)})
    joined = links.group_by("owner").agg(pl.col("type").sort().str.join(", ")).sort("owner")
    return types.scatter(joined["owner"], joined["type"])
