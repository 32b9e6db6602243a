"""Parquet, with every cell as text."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.tables.grid import Grid, batch_from_columns

_BATCH_ROWS = 250_000


def read_parquet(path: Path) -> Grid:
    """Return the file as a grid, without the columns that have no form as text."""
    column_names: list[str] = []

    def read_batches() -> Iterator[pl.DataFrame]:
        try:
            scan = pl.scan_parquet(path, glob=False)
            columns = _text_columns(scan.collect_schema())
            column_names.extend(columns)
            if not columns:
                return

            row_count = scan.select(pl.len()).collect().item()
            for start in range(0, row_count, _BATCH_ROWS):
                rows = scan.slice(start, _BATCH_ROWS).select(**columns)
                yield batch_from_columns(rows.collect(), first_line=start + 1)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reason = str(error).splitlines()[0]
            raise error_at(path, None, f"is not readable Parquet ({reason}).") from None

    return Grid("Parquet", read_batches(), column_names=column_names)


def _text_columns(schema: pl.Schema) -> dict[str, pl.Expr]:
    columns = {}
    for name, dtype in schema.items():
        if dtype == pl.List(pl.String):
            # Even a single item ends in a line break, so that a synonym with a comma is not split at it.
            columns[name] = pl.col(name).list.join("\n") + "\n"
        elif not dtype.is_nested() and dtype not in (pl.Binary, pl.Duration):
            columns[name] = pl.col(name).cast(pl.String)
    return columns
