"""The limits on the texts and counts in a batch of rows, which hold whatever format the rows came from."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.limits import LONGEST_ENTRY, MOST_COUNTED_BYTES
from lexcurate.sources.lines import LONGEST_LINE


def refuse_long_entries(path: Path, batch: pl.DataFrame) -> None:
    """Raise an error at the first entry or synonym that is too long, in a batch of `line` and `entry`."""
    too_long = f"is longer than the limit of {LONGEST_ENTRY:,} characters."
    for line, entry in _longer_than(LONGEST_ENTRY, batch, "entry"):
        if len(entry) > LONGEST_ENTRY:
            raise error_at(path, line, f"an entry {too_long} Put one on each line.")
    for line, synonyms in _longer_than(LONGEST_ENTRY, batch, "synonyms"):
        if max(map(len, synonyms.split("\n"))) > LONGEST_ENTRY:
            raise error_at(path, line, f"a synonym {too_long} Shorten it, or pass --synonym-column none.")


def refuse_long_texts(path: Path, batch: pl.DataFrame, *columns: str) -> None:
    """Raise an error at the first cell that no line could hold, as one of JSON, Parquet or a workbook can be."""
    for column in columns:
        if long_cells := _longer_than(LONGEST_LINE, batch, column):
            line, _ = long_cells[0]
            raise error_at(path, line, f"has a text that is longer than the limit of {LONGEST_LINE:,} bytes. Split it.")


def within_log_limits(path: Path, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Yield a log's batches of `text` and `count`, until a text is too long or the counts add up to too much."""
    counted_bytes = 0.0
    for batch in batches:
        refuse_long_texts(path, batch, "text")
        sizes = batch["text"].str.len_bytes().cast(pl.Float64) * batch["count"]
        room = MOST_COUNTED_BYTES - counted_bytes
        counted_bytes += float(sizes.sum())
        if counted_bytes > MOST_COUNTED_BYTES:
            last_index = min(int((sizes.cum_sum() <= room).sum()), len(batch) - 1)
            line = batch.row(last_index, named=True).get("line")
            problem = f"has counts that stand for more than the limit of {MOST_COUNTED_BYTES // 10**12} TB of text."
            raise error_at(path, line, f"{problem} Check that the column holds counts, and not ids or times.")
        yield batch


def _longer_than(most_bytes: int, batch: pl.DataFrame, column: str) -> list[tuple[int | None, str]]:
    """Return the line and the text of a column's long cells. Counting bytes takes no pass over the text."""
    if column not in batch.columns:
        return []
    is_long = batch[column].str.len_bytes() > most_bytes
    if not is_long.any():
        return []
    return [(row.get("line"), row[column]) for row in batch.filter(is_long).iter_rows(named=True)]
