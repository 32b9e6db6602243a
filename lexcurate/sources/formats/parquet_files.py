"""Parquet, with every cell as text."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
from polars.datatypes import DataTypeClass

from lexcurate.core.errors import error_at
from lexcurate.runtime.memory_limit import MIB, require_room
from lexcurate.sources.batch_sizes import CELL_BYTES, MOST_BYTES, MOST_ROWS, row_bytes, slices_by_size
from lexcurate.sources.formats.base import Format
from lexcurate.sources.formats.parquet_footer import RowGroup, row_groups
from lexcurate.sources.limits import HARMLESS_PARQUET, refuse_bomb
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid, batch_from_columns
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST, ends_in_id

_READ_BYTES = 24 << 20
"""How much is unpacked at a time. This is several batches, as each read loads the whole of its row groups."""
_READ_COPIES = 10
"""The memory that reading takes besides, with the stages that it feeds, as a multiple of what is unpacked."""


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

            scan = scan.select(column.alias(str(number)) for number, column in enumerate(columns.values()))
            for start, rows in read_in_batches(scan, path):
                yield batch_from_columns(rows, first_line=start + 1)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reason = str(error).splitlines()[0]
            raise error_at(path, None, f"is not readable Parquet ({reason}).") from None

    return Grid("Parquet", read_batches(), column_names=column_names, nested=nested)


def read_in_batches(scan: pl.LazyFrame, path: Path) -> Iterator[tuple[int, pl.DataFrame]]:
    """Yield the rows of a scan of one file in batches of a bounded size, each with the index of its first row."""
    row_count = scan.select(pl.len()).collect().item()
    groups = row_groups(path)
    if sum(group.rows for group in groups) != row_count:
        groups = [RowGroup(row_count, stored_bytes=0, unpacked_bytes=0)]

    packed_bytes = path.stat().st_size
    declared_bytes = max(sum(group.unpacked_bytes for group in groups), CELL_BYTES * row_count)
    refuse_bomb(path, packed_bytes, declared_bytes, harmless=HARMLESS_PARQUET)

    largest = max((group.stored_bytes for group in groups), default=0)
    cause = f"{path} has a row group of {largest / MIB:,.0f} MiB, and smaller ones would need less."
    require_room(largest + _READ_COPIES * min(sum(group.unpacked_bytes for group in groups), _READ_BYTES), cause)

    start = 0
    text_bytes = 0  # The footer counts a text only once, however many rows have it.
    for length in _rows_per_read(groups, scan.collect_schema().len()):
        rows = scan.slice(start, length).collect()
        if rows.is_empty():  # A damaged file may claim any number of rows.
            return
        sizes = row_bytes(rows)
        text_bytes += int(sizes.sum()) - CELL_BYTES * rows.width * rows.height
        refuse_bomb(path, packed_bytes, text_bytes, harmless=HARMLESS_PARQUET)
        for batch in slices_by_size(sizes, MOST_BYTES):
            yield start + batch.start, rows[batch]
        start += length


def _rows_per_read(groups: list[RowGroup], width: int) -> Iterator[int]:
    """Yield how many rows each read takes: several small row groups, or a share of a large one."""
    rows_held = 0
    bytes_held = 0
    for group in groups:
        bytes_per_row = group.unpacked_bytes // max(group.rows, 1) + CELL_BYTES * width
        bytes_per_row = max(bytes_per_row, _READ_BYTES // (2 * MOST_ROWS))
        if rows_held and bytes_held + group.rows * bytes_per_row > _READ_BYTES:
            yield rows_held
            rows_held = bytes_held = 0

        most_rows = max(_READ_BYTES // bytes_per_row, 1)
        if group.rows <= most_rows:
            rows_held += group.rows
            bytes_held += group.rows * bytes_per_row
        else:
            yield from (min(most_rows, group.rows - start) for start in range(0, group.rows, most_rows))
    if rows_held:
        yield rows_held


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
