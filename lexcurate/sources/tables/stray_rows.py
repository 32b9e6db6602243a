"""Rows that are not data: comments, a spreadsheet's total, and the Markdown fence around text that was copied."""

import itertools
import math
import re
from collections.abc import Callable, Iterator

import polars as pl

from lexcurate.sources.read_report import ReadReport

COMMENT = r'^\s*"?(?:#+(?: |[-=*#]{2}|[,;\s]*$|\w+: )|(?://|;;+|--) )'
"""Neither `#1 Crush` nor `#hashtag` is a comment."""
_FIRST_COMMENT = r'^\s*"?(?:#(?:#* +(?!of )[^\s0-9]|[-=*#]{3}| +[0-9]{4}|\w+: )|(?://|;;+|--) +\w)'
"""What shows a file to have comments. `#`, `# 1 Crush` and `# of rooms` by themselves are items, and a date is not."""
RULE = r"^[\s|+:,;]*[-=]{3}[-=\s|+:,;]*$"
"""The line below a header, in Markdown and in what a database's shell prints."""
_ROW_COUNT = r"\([0-9]+ rows?(?: affected)?\)"
FENCE = r"^\s*`{3,}\s*[A-Za-z]*\s*$"
_LAST_LINE_TO_OPEN_FENCE = 10
_MOST_OPENING_COMMENTS = 1000
_MOST_BATCHES_OF_COMMENTS = 100

_TOTAL = r"(?i)(?:grand |sub)?(?:totals?|sum)(?: general| général)?\W*|totaal|totale|summe|gesamt\w*|итого|合计|合計"
_TOTAL_TOLERANCE = 0.001
"""How far a total may be from the sum of the rows, as a share of it, since spreadsheets round what they save."""
_FEWEST_ROWS_IN_TOTAL = 2
"""Equalling a single row above it proves nothing about a row."""


def without_comments(
    batches: Iterator[pl.DataFrame], report: ReadReport, is_header: Callable[[str], bool] | None = None
) -> Iterator[pl.DataFrame]:
    """Yield batches of `line` and `text`, with the comments made blank if the file opens with one.

    The last of the opening comments stays if it is the table's header, as in `# name,weight`.
    """
    held = []
    for batch in batches:
        held.append(batch)
        if _first_item(batch) is not None or len(held) > _MOST_BATCHES_OF_COMMENTS:
            break
    if not held:
        return

    start = pl.concat(held)
    first_item = _first_item(start)
    opening = start.head(len(start) if first_item is None else first_item)
    if not any(re.match(_FIRST_COMMENT, text) for text in opening["text"]):
        yield start
        yield from batches
        return

    header_line = 0
    if is_header and first_item and is_header(opening["text"][-1]) and not is_header(start["text"][first_item]):
        header_line = opening["line"][-1]
    report.note("skipped the comments")
    last_opening_line = opening["line"][-1]
    later_lines: list[int] = []
    for batch in itertools.chain([start], batches):
        is_comment = batch["text"].str.contains(COMMENT) & (batch["line"] != header_line)
        yield batch.with_columns(batch["text"].set(is_comment, ""))
        later_lines = later_lines or batch["line"].filter(is_comment & (batch["line"] > last_opening_line)).to_list()
    if later_lines:
        report.warn(
            f"opens with a comment, so line {later_lines[0]} and any others like it are skipped as comments too."
        )


def _first_item(batch: pl.DataFrame) -> int | None:
    """Return the index of the first line that is neither blank nor a comment."""
    texts = enumerate(batch["text"].head(_MOST_OPENING_COMMENTS))
    first = next((index for index, text in texts if text.strip() and not re.match(COMMENT, text)), None)
    return _MOST_OPENING_COMMENTS if first is None and len(batch) > _MOST_OPENING_COMMENTS else first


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
    if rows_at_top > 0 and any(re.match(FENCE, text) for text in batch["text"][:rows_at_top].to_list()):
        return _lines_like_fences(batch)[:2]
    return []


def _lines_like_fences(batch: pl.DataFrame) -> list[int]:
    return batch["line"].filter(batch["text"].str.contains(FENCE)).to_list()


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
        if re.match(FENCE, last_text) or (is_table and re.fullmatch(f"{_TOTAL}|{_ROW_COUNT}", last_text)):
            held_row = batch[-1:]
            batch = batch[:-1]
        if len(batch):
            yield batch

    if held_row is None:
        return
    line, text = held_row.select("line", main_column).row(0)
    if re.match(FENCE, text):
        report.note(f"skipped the Markdown fence on line {line}")
    elif re.fullmatch(_ROW_COUNT, text):
        report.note(f"skipped {text!r} on line {line}")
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
