"""A table as it is in its file: rows of text cells, before any column has a meaning."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

LINES = "lines"
TSV = "TSV"
CSV = "CSV"
JSON = "JSON Lines"

HeaderTest = Callable[[list[str]], bool]
"""A function that says whether a row's cells are a header."""

_FIRST_ROWS = 20
"""How many rows are looked at to find the header and the columns."""
MOST_BATCHES_HELD = 1000
"""The search for the first rows gives up here, so that a huge blank file is not held in memory."""
_BATCH_ROWS = 20_000
_SCHEMA = pl.Schema({"line": pl.Int64(), "cells": pl.List(pl.String)})


class GridRow(NamedTuple):
    """One row of a grid."""

    line: int
    """From 1. In a format that has no lines, this is the row's number."""
    cells: list[str]


@dataclass
class Grid:
    """A stream of rows of text cells, and what their file's format says about them."""

    format_name: str
    """As the read report shows it: LINES, TSV, a name that starts with CSV, or another."""
    batches: Iterator[pl.DataFrame]
    """`line` and `cells`. For LINES and TSV, `line` and `text`, in which the cells are still joined by tabs."""
    separator: str = ""
    column_names: list[str] | None = None
    """For formats that name their columns outside the rows. The list can grow as the batches are read."""
    may_gain_columns: bool = False
    """Whether each row names its own fields, as in JSON, so that a later row may bring a new one."""
    nested: dict[int, int] = field(default_factory=dict)
    """The first line on which a column has held something that cannot be one text, by its index. This grows too."""
    is_table: bool = True
    """False for plain lines, each of which is one item."""
    declared_columns: dict[str, str] = field(default_factory=dict)
    """The columns of a list that the format itself points to, by the setting that would pick each."""

    def first_rows(self) -> list[GridRow]:
        """Return the first rows that are not blank, and leave them in `batches`."""
        batches_read = []
        rows: list[GridRow] = []
        for batch in self.batches:
            batches_read.append(batch)
            rows += itertools.islice(_non_blank_rows(batch), _FIRST_ROWS - len(rows))
            if len(rows) == _FIRST_ROWS or len(batches_read) > MOST_BATCHES_HELD:
                break

        self.batches = itertools.chain(batches_read, self.batches)
        return rows


def batches_from_rows(rows: Iterator[tuple[int, list[str]]]) -> Iterator[pl.DataFrame]:
    """Yield a grid's batches, from the line and the cells of each row."""
    while batch := list(itertools.islice(rows, _BATCH_ROWS)):
        lines = [line for line, _ in batch]
        # Polars builds a column of lists from Python slowly, and splits text quickly. No text holds a zero.
        joined_cells = pl.Series(["\0".join(cells) for _, cells in batch], dtype=pl.String)
        yield pl.DataFrame({"line": lines, "cells": joined_cells.str.split("\0")}, _SCHEMA)


def batch_from_columns(table: pl.DataFrame, first_line: int) -> pl.DataFrame:
    """Return a grid's batch, from a table whose columns are all text."""
    lines = pl.int_range(first_line, first_line + len(table))
    return table.select(line=lines, cells=pl.concat_list(pl.all().fill_null("")))


def _non_blank_rows(batch: pl.DataFrame) -> Iterator[GridRow]:
    for line, content in batch.iter_rows():
        cells = content.split("\t") if isinstance(content, str) else content
        if any(cell.strip() for cell in cells):
            yield GridRow(line, cells)
