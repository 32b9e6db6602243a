"""A table as it is in its file: rows of text cells, before any column has a meaning."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

Row = tuple[int, list[str]]
"""A row's line or number, and its cells."""

_HEAD_ROWS = 20
_BATCH_ROWS = 20_000
_SCHEMA = pl.Schema({"line": pl.Int64(), "cells": pl.List(pl.String)})


@dataclass
class Grid:
    form: str
    batches: Iterator[pl.DataFrame]
    """`line` and `cells`; or `line` and `text`, for cells that are still joined by tabs."""
    separator: str = ""
    names: list[str] | None = None
    """For formats that name their columns outside the rows. It can grow as the batches are read."""

    def head(self) -> list[Row]:
        """The first rows that hold anything. They stay in `batches`."""
        seen, rows = [], list[Row]()
        for batch in self.batches:
            seen.append(batch)
            split = ((line, each.split("\t") if isinstance(each, str) else each) for line, each in batch.iter_rows())
            filled = ((line, cells) for line, cells in split if any(cell.strip() for cell in cells))
            rows += itertools.islice(filled, _HEAD_ROWS - len(rows))
            if len(rows) == _HEAD_ROWS or len(seen) > 1000:
                break
        self.batches = itertools.chain(seen, self.batches)
        return rows


def batched(rows: Iterable[Row]) -> Iterator[pl.DataFrame]:
    rows = iter(rows)
    while some := list(itertools.islice(rows, _BATCH_ROWS)):
        # Polars builds a column of lists from Python slowly, and splits text quickly. No text holds a zero.
        joined = pl.Series(["\0".join(cells) for _, cells in some], dtype=pl.String)
        yield pl.DataFrame({"line": [line for line, _ in some], "cells": joined.str.split("\0")}, _SCHEMA)


def from_columns(table: pl.DataFrame, first: int) -> pl.DataFrame:
    """A batch from a table whose columns are all text."""
    return table.select(line=pl.int_range(first, first + len(table)), cells=pl.concat_list(pl.all().fill_null("")))
