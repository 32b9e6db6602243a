"""A table as it is in its file: rows of text cells, before any column has a meaning."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from lexcurate.sources.batch_sizes import CELL_BYTES, in_batches

LINES = "lines"
TSV = "TSV"
CSV = "CSV"
JSON = "JSON Lines"

HeaderTest = Callable[[list[str]], bool]
"""A function that says whether a row's cells are a header."""

_FIRST_ROWS = 20
"""How many rows are looked at to find the header and the columns."""
MOST_BYTES_HELD = 32 << 20
"""The search for the first rows holds no more than this, so that a file of mostly blank rows is not held in memory."""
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
    blank_rows_dropped: int = 0
    """How many rows `first_rows` took out of `batches`, from a very long run of blank ones at the start."""

    def first_rows(self) -> list[GridRow]:
        """Return the first rows that are not blank, and leave them in `batches`."""
        batches_read = []
        bytes_held = 0
        rows: list[GridRow] = []
        for batch in self.batches:
            batches_read.append(batch)
            rows += itertools.islice(_non_blank_rows(batch), _FIRST_ROWS - len(rows))
            bytes_held += batch_bytes(batch)
            if len(rows) == _FIRST_ROWS or (rows and bytes_held > MOST_BYTES_HELD):
                break
            if bytes_held > MOST_BYTES_HELD:
                self.blank_rows_dropped += sum(map(len, batches_read))
                batches_read = []
                bytes_held = 0

        self.batches = itertools.chain(batches_read, self.batches)
        return rows


def batch_bytes(batch: pl.DataFrame) -> int:
    """Return about how much memory a batch of lines or of cells takes."""
    cell_count = batch["cells"].list.len().sum() if "cells" in batch.columns else len(batch)
    return int(batch.estimated_size() + CELL_BYTES * int(cell_count))


def batches_from_rows(rows: Iterator[tuple[int, list[str]]]) -> Iterator[pl.DataFrame]:
    """Yield a grid's batches, from the line and the cells of each row."""
    joined_rows = ((line, "\0".join(cells), len(cells)) for line, cells in rows)
    for batch in in_batches(joined_rows, _BATCH_ROWS, _joined_row_bytes):
        yield _split_cells([line for line, _, _ in batch], [joined for _, joined, _ in batch])


def _joined_row_bytes(row: tuple[int, str, int]) -> int:
    _, joined_cells, cell_count = row
    return len(joined_cells) + CELL_BYTES * cell_count


def _split_cells(lines: list[int], joined_cells: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"line": lines, "cells": pl.Series(joined_cells, dtype=pl.String).str.split("\0")}, _SCHEMA)


def batch_from_columns(table: pl.DataFrame, first_line: int) -> pl.DataFrame:
    """Return a grid's batch, from a table whose columns are all text."""
    lines = pl.int_range(first_line, first_line + len(table))
    return table.select(line=lines, cells=pl.concat_list(pl.all().fill_null("")))


def _non_blank_rows(batch: pl.DataFrame) -> Iterator[GridRow]:
    # Past the first batch, the rows are probably blank, and Python is slow to see that.
    if len(batch) and batch["line"][0] > 1:
        text = pl.col("cells").list.join("") if "cells" in batch.columns else pl.col("text")
        batch = batch.filter(text.str.contains(r"\S"))
    for line, content in batch.iter_rows():
        cells = content.split("\t") if isinstance(content, str) else content
        if any(cell.strip() for cell in cells):
            yield GridRow(line, cells)
