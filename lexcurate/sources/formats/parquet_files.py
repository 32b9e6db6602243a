"""Parquet, with every cell as text."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.tables.grid import Grid, from_columns

_BATCH_ROWS = 250_000


def read_parquet(path: Path) -> Grid:
    names: list[str] = []

    def batches() -> Iterator[pl.DataFrame]:
        try:
            scan = pl.scan_parquet(path, glob=False)
            columns = {name: _as_text(pl.col(name), kind) for name, kind in scan.collect_schema().items()}
            texts = {name: text for name, text in columns.items() if text is not None}
            names.extend(texts)
            for start in range(0, scan.select(pl.len()).collect().item() if texts else 0, _BATCH_ROWS):
                yield from_columns(scan.slice(start, _BATCH_ROWS).select(**texts).collect(), start + 1)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise error_at(path, None, f"is not readable Parquet ({str(error).splitlines()[0]}).") from None

    return Grid("Parquet", batches(), names=names)


def _as_text(column: pl.Expr, kind: pl.DataType) -> pl.Expr | None:
    if kind == pl.List(pl.String):
        return column.list.join("\n") + "\n"
    return None if kind.is_nested() or kind in (pl.Binary, pl.Duration) else column.cast(pl.String)
