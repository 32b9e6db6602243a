"""A table of decisions that the user made elsewhere, as CSV or as a workbook, for `decide --from`."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.formats.csv_files import SEPARATORS
from lexcurate.sources.formats.formula_guard import unguard
from lexcurate.sources.lines import read_text

COLUMNS = ("list", "entry", "decision")
_SCHEMA = pl.Schema({"line": pl.Int64, **dict.fromkeys(COLUMNS, pl.String)})


def read_decision_sheet(path: Path, encoding: str) -> pl.DataFrame:
    """Return `line` and COLUMNS, for the rows below the header that have a decision."""
    table = read_workbook(path, COLUMNS) if path.suffix.lower() == ".xlsx" else _read_csv(path, encoding)
    return table.filter(pl.col("decision") != "")


def read_workbook(path: Path, columns: tuple[str, ...]) -> pl.DataFrame:
    """Return `line`, which is the row's number, and `columns` as text, from every sheet whose header has them all."""
    # Both are slow to import.
    import fastexcel

    from lexcurate.sources.formats.xlsx_files import load_sheet_as_text

    try:
        book = fastexcel.read_excel(path.read_bytes())
        sheets = [load_sheet_as_text(book, name) for name in book.sheet_names]
        tables = [_rows_below_header(sheet.to_polars(), columns) for sheet in sheets if sheet.width]
    except fastexcel.FastExcelError:
        raise error_at(path, None, "cannot be read as an Excel workbook. Save it again as .xlsx or as CSV.") from None

    tables_with_header = [table for table in tables if table is not None]
    if not tables_with_header:
        raise error_at(path, None, _no_header_problem(columns))
    return pl.concat(tables_with_header)


def _read_csv(path: Path, encoding: str) -> pl.DataFrame:
    text = "".join(read_text(path, encoding))
    for separator in SEPARATORS:
        table = _parse_csv(text, separator, path)
        if table is not None:
            return table
    raise error_at(path, None, _no_header_problem(COLUMNS))


def _parse_csv(text: str, separator: str, path: Path) -> pl.DataFrame | None:
    """Return the rows below the header, or None if no row is a header with this separator."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    column_indices = None
    rows = []
    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            if column_indices is None:
                column_indices = _find_columns(cells, COLUMNS)
            else:
                values = [cells[index] if index < len(cells) else "" for index in column_indices]
                rows.append((reader.line_num, *values))
    except csv.Error as error:
        # Above the header, an error only shows that this is the wrong separator.
        if column_indices is not None:
            raise error_at(path, reader.line_num, f"{error}. Put quotes around a cell that holds one.") from None

    if column_indices is None:
        return None
    return pl.DataFrame(rows, _SCHEMA, orient="row").with_columns(unguard(pl.col("list", "entry")))


def _rows_below_header(sheet: pl.DataFrame, columns: tuple[str, ...]) -> pl.DataFrame | None:
    sheet = sheet.select(pl.all().cast(pl.String).fill_null("").str.strip_chars())
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if column_indices := _find_columns(cells, columns):
            lines = pl.int_range(1, pl.len() + 1, dtype=pl.Int64).alias("line")
            values = [pl.nth(index).alias(column) for column, index in zip(columns, column_indices, strict=True)]
            return sheet.select(lines, *values).slice(line)
    return None


def _find_columns(cells: Sequence[str], columns: tuple[str, ...]) -> list[int] | None:
    """Return the index of each column if the cells are a header that has them all, in any case, and otherwise None."""
    names = [cell.lower() for cell in cells]
    if not set(columns) <= set(names):
        return None
    return [names.index(column) for column in columns]


def _no_header_problem(columns: tuple[str, ...]) -> str:
    return f"has no header row with the columns {', '.join(columns[:-1])} and {columns[-1]}."
