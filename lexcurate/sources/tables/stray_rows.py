"""The Markdown fence around text that was copied from a page or a chat.

A last row that is not data: a spreadsheet's total, or the end of a Markdown fence.
"""

import math
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from lexcurate.sources.read_report import ReadReport

FENCE = r"^\s*`{3,}\s*[A-Za-z]*\s*$"
_LATEST_OPENING = 10


def unfenced(batches: Iterator[pl.DataFrame], tally: ReadReport) -> Iterator[pl.DataFrame]:
    """The lines, with a fence that opens near the top made blank. Only such a file is searched further."""
    fences: list[int] = []
    for batch in batches:
        if len(fences) == 1 or (not fences and batch["line"][0] <= _LATEST_OPENING):
            found = _fence_lines(batch, bool(fences))
            fences += found
            batch = batch.with_columns(batch["text"].set(batch["line"].is_in(found), "")) if found else batch
        yield batch
    if fences:
        where = f"line{'s' * (len(fences) > 1)} {' and '.join(map(str, fences))}"
        tally.note(f"skipped the Markdown fence on {where}, but not any text outside it")


def _fence_lines(batch: pl.DataFrame, is_open: bool) -> list[int]:
    def among(rows: pl.DataFrame) -> list[int]:
        return rows["line"].filter(rows["text"].str.contains(FENCE)).to_list()

    if is_open:
        return among(batch)[:1]
    return among(batch)[:2] if among(batch.head(_LATEST_OPENING + 1 - batch["line"][0])) else []


_TOTAL = r"(?i)(?:grand |sub)?(?:totals?|sum)(?: general| général)?\W*|totaal|totale|summe|gesamt\w*|итого|合计|合計"
_ROUNDING = 0.001


def without_footer(
    batches: Iterator[pl.DataFrame], main: str, tally: ReadReport, is_table: bool
) -> Iterator[pl.DataFrame]:
    """Only the last row of each batch is looked at, and it is held back until no other follows."""
    held, rows, amount = None, 0, 0.0
    for batch in filter(len, batches):
        if held is not None:
            yield held
        rows, amount = rows + len(batch), amount + (_amount(batch) if is_table else 0)
        last = batch[main][-1]
        held = batch[-1:] if re.match(FENCE, last) or (is_table and re.fullmatch(_TOTAL, last)) else None
        if len(rest := batch if held is None else batch[:-1]):
            yield rest
    if held is not None and _is_data(held.row(0, named=True), main, _adds_up(held, rows, amount), tally):
        yield held


def _amount(batch: pl.DataFrame) -> float:
    return sum(float(batch[name].cast(pl.Float64).sum()) for name in ("weight", "count") if name in batch.columns)


def _adds_up(last: pl.DataFrame, rows: int, amount: float) -> bool:
    """`rows` and `amount` include the last row. Equalling a single row above it proves nothing."""
    own = _amount(last)
    return rows > 2 and own > 0 and math.isclose(own, amount - own, rel_tol=_ROUNDING)


def _is_data(row: dict[str, Any], main: str, adds_up: bool, tally: ReadReport) -> bool:
    """Total is also a name, so only its number can show that it is not one."""
    if re.match(FENCE, row[main]):
        tally.note(f"skipped the Markdown fence on line {row['line']}")
        return False
    if adds_up:
        tally.note(f"skipped {row[main]!r} on line {row['line']}, which is the sum of the rows above")
    else:
        tally.note(f"read {row[main]!r} on line {row['line']} as data: delete it if it is a total")
    return not adds_up
