"""Parquet, with every cell as text."""

from collections.abc import Iterator

import polars as pl
from polars.datatypes import DataTypeClass

from lexcurate.core.errors import error_at
from lexcurate.sources.formats.base import Format
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid, batch_from_columns
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST, ends_in_id

_BATCH_ROWS = 250_000


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    """Return the file as a grid, without the columns that have no form as text.

    Of the nested columns, only lists of text are read, unless the file is a list: the others are costly as text.
    """
    path = finder.path
    with_nested = finder.kind is LIST
    column_names: list[str] = []
    nested: dict[int, int] = {}

    def read_batches() -> Iterator[pl.DataFrame]:
        try:
            scan = pl.scan_parquet(path, glob=False)
            schema = scan.collect_schema()
            columns = _text_columns(schema, with_nested)
            column_names.extend(columns)
            if with_nested:  # In a log, a list of texts is an utterance's tokens.
                nested.update({index: 1 for index, name in enumerate(columns) if schema[name].is_nested()})
            if not columns:
                return

            row_count = scan.select(pl.len()).collect().item()
            for start in range(0, row_count, _BATCH_ROWS):
                rows = scan.slice(start, _BATCH_ROWS).select(
                    column.alias(str(number)) for number, column in enumerate(columns.values())
                )
                yield batch_from_columns(rows.collect(), first_line=start + 1)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reason = str(error).splitlines()[0]
            raise error_at(path, None, f"is not readable Parquet ({reason}).") from None

    return Grid("Parquet", read_batches(), column_names=column_names, nested=nested)


def _text_columns(schema: pl.Schema, with_nested: bool) -> dict[str, pl.Expr]:
    columns = {}
    for index, (name, dtype) in enumerate(schema.items()):
        column = pl.nth(index)
        if not dtype.is_nested():
            if _is_printable(dtype):
                columns[name] = _as_text(column, dtype)
            elif with_nested and dtype == pl.Binary and ends_in_id(name):
                columns[name] = column.bin.encode("hex")  # Parquet holds a UUID as bytes.
        elif dtype == pl.List(pl.String) or (with_nested and _is_printable(dtype)):
            columns[name] = _as_text(column, dtype)
    return columns


def _is_printable(dtype: pl.DataType | DataTypeClass) -> bool:
    """Return whether a type has a form as text. An array of fixed length is a vector, which nobody reads."""
    if isinstance(dtype, pl.List):
        return _is_printable(dtype.inner)
    if isinstance(dtype, pl.Struct):
        return all(_is_printable(field.dtype) for field in dtype.fields)
    return not dtype.is_nested() and dtype not in (pl.Binary, pl.Duration)


def _as_text(column: pl.Expr, dtype: pl.DataType | DataTypeClass) -> pl.Expr:
    if isinstance(dtype, pl.List):
        # Even a single item ends in a line break, so that a synonym with a comma is not split at it.
        return column.list.eval(_as_text(pl.element(), dtype.inner)).list.join("\n") + "\n"
    if isinstance(dtype, pl.Struct):
        return pl.when(column.is_not_null()).then(column.struct.json_encode())
    if dtype.is_float():
        # pandas makes floats of whole numbers as soon as one is missing, and the id 7 must not become 7.0.
        number = column.fill_nan(None)
        whole = pl.when(number == number.floor()).then(number.cast(pl.Int128, strict=False))
        return pl.coalesce(whole.cast(pl.String), number.cast(pl.String))
    return column.cast(pl.String)


PARQUET = Format("parquet", "Parquet", {".parquet"}, open_table=_open_table)
