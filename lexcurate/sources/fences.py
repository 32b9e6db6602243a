"""The Markdown fence around text that was copied from a page or a chat."""

from collections.abc import Iterator

import polars as pl

from lexcurate.sources.tally import Tally

FENCE = r"^\s*`{3,}\s*[A-Za-z]*\s*$"
_LATEST_OPENING = 10


def unfenced(batches: Iterator[pl.DataFrame], tally: Tally) -> Iterator[pl.DataFrame]:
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
