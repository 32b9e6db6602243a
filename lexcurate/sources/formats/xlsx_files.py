"""One sheet of an xlsx workbook: the first that shows anything."""

import re
import zipfile
import zlib
from pathlib import Path

import fastexcel
import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.limits import refuse_bomb
from lexcurate.sources.tables.grid import Grid, from_columns

LARGEST_WORKBOOK = 1 << 30
MOST_CELLS = 50_000_000
_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})([0-9]{1,10})["']""")


def read_workbook(path: Path) -> Grid:
    try:
        _refuse_oversized(path)
        book = fastexcel.read_excel(path)
        sheet = _first_in_use(book)
        table = sheet.to_polars()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, fastexcel.FastExcelError) as error:
        problem = f"is not a readable workbook ({str(error).partition(chr(10))[0]})."
        raise error_at(path, None, f"{problem} Save it again as .xlsx, with no password.") from None
    others = [name for name in book.sheet_names if name != sheet.name]
    form = f"xlsx, sheet {sheet.name}" + (f" (not read: {', '.join(others)})" if others else "")
    return Grid(form, iter([from_columns(table.cast(pl.String), 1)] if table.width else []))


def _first_in_use(book: fastexcel.ExcelReader) -> fastexcel.ExcelSheet:
    """A hidden sheet is not what the user takes for the first."""

    def load(place: int) -> fastexcel.ExcelSheet:
        return book.load_sheet(place, header_row=None, skip_rows=0, dtypes="string")

    sheets = map(load, range(len(book.sheet_names)))
    return next((sheet for sheet in sheets if sheet.width and sheet.visible == "visible"), None) or load(0)


def _refuse_oversized(path: Path) -> None:
    """A sheet is loaded whole, as a rectangle, so one far cell costs as much as a full sheet."""
    with zipfile.ZipFile(path) as archive:
        refuse_bomb(path, path.stat().st_size, sum(each.file_size for each in archive.infolist()), LARGEST_WORKBOOK)
        for member in archive.infolist():
            if _area(archive, member) > MOST_CELLS:
                raise error_at(path, None, f"spans more than the limit of {MOST_CELLS:,} cells. Save it as CSV.")


def _area(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """Reading to the end also shows up a member that is larger than it claims, by its checksum."""
    rows, columns, tail = 0, 0, b""
    with archive.open(member) as file:
        while chunk := file.read(1 << 20):
            cells, tail = _CELL.findall(tail + chunk), chunk[-24:]
            rows = max([rows, *(int(row) for _, row in cells)])
            columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
