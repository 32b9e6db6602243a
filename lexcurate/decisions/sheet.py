"""A table of decisions that the user made elsewhere, for `decide --from`."""

import csv
import io
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.lines import read_text

COLUMNS = ("list", "entry", "decision")


def read_decision_sheet(path: Path, encoding: str) -> pl.DataFrame:
    """`line` and COLUMNS, for the rows below the header that have a decision."""
    if path.suffix.lower() == ".xlsx":
        return read_workbook(path, COLUMNS).filter(pl.col("decision") != "")
    text = "".join(read_text(path, encoding))
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
        places, rows = None, []
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if places is not None:
                    rows.append((reader.line_num, *(cells[at] if at < len(cells) else "" for at in places)))
                elif set(COLUMNS) <= set(names := [cell.lower() for cell in cells]):
                    places = [names.index(column) for column in COLUMNS]
        except csv.Error as error:
            if places is not None:
                raise error_at(path, reader.line_num, f"{error}. Put quotes around a cell that holds one.") from None
        if places is not None:
            schema = pl.Schema({"line": pl.Int64, **dict.fromkeys(COLUMNS, pl.String)})
            return pl.DataFrame(rows, schema, orient="row").filter(pl.col("decision") != "")
    raise error_at(path, None, "has no header row with the columns list, entry and decision.")


def read_workbook(path: Path, columns: tuple[str, ...]) -> pl.DataFrame:
    """`line`, which is the row's number, and `columns` as text, from every sheet that has a header with them all."""
    import fastexcel

    try:
        book = fastexcel.read_excel(path.read_bytes())
        # Without skip_rows, empty rows at the top are dropped and the numbers shift.
        sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in book.sheet_names]
        tables = [_below_header(sheet.to_polars(), columns) for sheet in sheets if sheet.width]
    except fastexcel.FastExcelError:
        raise error_at(path, None, "cannot be read as an Excel workbook. Save it again as .xlsx or as CSV.") from None
    if not (found := [table for table in tables if table is not None]):
        raise error_at(path, None, f"has no header row with the columns {', '.join(columns[:-1])} and {columns[-1]}.")
    return pl.concat(found)


def _below_header(sheet: pl.DataFrame, columns: tuple[str, ...]) -> pl.DataFrame | None:
    cells = sheet.select(pl.all().cast(pl.String).fill_null("").str.strip_chars())
    for number, row in enumerate(cells.iter_rows(), 1):
        if set(columns) <= set(names := [cell.lower() for cell in row]):
            wanted = (pl.nth(names.index(column)).alias(column) for column in columns)
            return cells.select(pl.int_range(1, pl.len() + 1, dtype=pl.Int64).alias("line"), *wanted).slice(number)
    return None
