"""Rows that are not data: a spreadsheet's total, and the Markdown fence around text copied from a page or a chat."""

import math
import re
from collections.abc import Iterator

import polars as pl

from lexcurate.sources.read_report import ReadReport

_FENCE = r"^\s*`{3,}\s*[A-Za-z]*\s*$"
_LAST_LINE_TO_OPEN_FENCE = 10

_TOTAL = r"(?i)(?:grand |sub)?(?:totals?|sum)(?: general| général)?\W*|totaal|totale|summe|gesamt\w*|итого|合计|合計"
_TOTAL_TOLERANCE = 0.001
"""How far a total may be from the sum of the rows, as a share of it, since spreadsheets round what they save."""
_FEWEST_ROWS_IN_TOTAL = 2
"""Equalling a single row above it proves nothing about a row."""


def without_fence(batches: Iterator[pl.DataFrame], report: ReadReport) -> Iterator[pl.DataFrame]:
    """Yield batches of `line` and `text`, with both ends of a fence made blank if it opens near the top."""
    fence_lines: list[int] = []
    for batch in batches:
        if new_lines := _find_fence_lines(batch, ends_seen=len(fence_lines)):
            fence_lines += new_lines
            batch = batch.with_columns(batch["text"].set(batch["line"].is_in(new_lines), ""))
        yield batch

    if fence_lines:
        noun = "line" if len(fence_lines) == 1 else "lines"
        numbers = " and ".join(map(str, fence_lines))
        report.note(f"skipped the Markdown fence on {noun} {numbers}, but not any text outside it")


def _find_fence_lines(batch: pl.DataFrame, ends_seen: int) -> list[int]:
    """Return the lines of the fence's ends in this batch. Past the top, only a file with an open fence is searched."""
    if ends_seen == 2:
        return []
    if ends_seen == 1:
        return _lines_like_fences(batch)[:1]

    rows_at_top = _LAST_LINE_TO_OPEN_FENCE + 1 - batch["line"][0]
    if rows_at_top > 0 and _lines_like_fences(batch.head(rows_at_top)):
        return _lines_like_fences(batch)[:2]
    return []


def _lines_like_fences(batch: pl.DataFrame) -> list[int]:
    return batch["line"].filter(batch["text"].str.contains(_FENCE)).to_list()


def without_footer(
    batches: Iterator[pl.DataFrame], main_column: str, report: ReadReport, is_table: bool
) -> Iterator[pl.DataFrame]:
    """Yield the batches, less a last row that is a table's total or the end of a fence.

    Only the last row of each batch is looked at. If it may be a footer, it is held back until another row follows.
    """
    held_row = None
    row_count = 0
    amount = 0.0
    for batch in batches:
        if not len(batch):
            continue
        if held_row is not None:
            yield held_row
            held_row = None

        row_count += len(batch)
        if is_table:
            amount += _sum_of_numbers(batch)

        last_text = batch[main_column][-1]
        if re.match(_FENCE, last_text) or (is_table and re.fullmatch(_TOTAL, last_text)):
            held_row = batch[-1:]
            batch = batch[:-1]
        if len(batch):
            yield batch

    if held_row is None:
        return
    line, text = held_row.select("line", main_column).row(0)
    if re.match(_FENCE, text):
        report.note(f"skipped the Markdown fence on line {line}")
    elif _is_sum_of_rows_above(held_row, row_count, amount):
        report.note(f"skipped {text!r} on line {line}, which is the sum of the rows above")
    else:
        # Total is also a name, so only its number can show that it is not one.
        report.note(f"read {text!r} on line {line} as data: delete it if it is a total")
        yield held_row


def _sum_of_numbers(batch: pl.DataFrame) -> float:
    """Return the sum of a list's weights or of a log's counts."""
    columns = [batch[name] for name in ("weight", "count") if name in batch.columns]
    return sum(float(column.cast(pl.Float64).sum()) for column in columns)


def _is_sum_of_rows_above(last_row: pl.DataFrame, row_count: int, amount: float) -> bool:
    """Return whether the last row is a total. `row_count` and `amount` are of the whole table, that row included."""
    rows_above = row_count - 1
    last_amount = _sum_of_numbers(last_row)
    if rows_above < _FEWEST_ROWS_IN_TOTAL or last_amount <= 0:
        return False
    return math.isclose(last_amount, amount - last_amount, rel_tol=_TOTAL_TOLERANCE)
