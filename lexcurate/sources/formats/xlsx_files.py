"""One sheet of an xlsx workbook: the first that shows anything."""

import re
import zipfile
import zlib
from pathlib import Path

import fastexcel
import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.limits import refuse_bomb
from lexcurate.sources.tables.grid import Grid, batch_from_columns

LARGEST_WORKBOOK = 1 << 30
"""In bytes, unpacked."""
MOST_CELLS = 50_000_000
"""In a sheet's rectangle, empty ones included."""

_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})([0-9]{1,10})["']""")
"""The attribute that gives a cell's column and row in a sheet's XML, as in r="AB12"."""
_CHUNK_BYTES = 1 << 20
_OVERLAP_BYTES = 24
"""More than the longest cell reference, so that one that is cut between two chunks is still found."""


def read_xlsx(path: Path) -> Grid:
    """Return the first visible sheet that is not empty, as a grid of one batch."""
    try:
        _refuse_oversized(path)
        book = fastexcel.read_excel(path)
        sheet = _first_sheet_in_use(book)
        table = sheet.to_polars()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, fastexcel.FastExcelError) as error:
        reason = str(error).partition("\n")[0]
        problem = f"is not a readable workbook ({reason}). Save it again as .xlsx, with no password."
        raise error_at(path, None, problem) from None

    format_name = f"xlsx, sheet {sheet.name}"
    if other_sheets := [name for name in book.sheet_names if name != sheet.name]:
        format_name += f" (not read: {', '.join(other_sheets)})"

    batches = [batch_from_columns(table.cast(pl.String), first_line=1)] if table.width else []
    return Grid(format_name, iter(batches))


def load_sheet_as_text(book: fastexcel.ExcelReader, index_or_name: int | str) -> fastexcel.ExcelSheet:
    """Return a sheet with no header, and with every row at the number that the user sees."""
    # Without skip_rows, empty rows at the top are dropped and the numbers shift.
    return book.load_sheet(index_or_name, header_row=None, skip_rows=0, dtypes="string")


def _first_sheet_in_use(book: fastexcel.ExcelReader) -> fastexcel.ExcelSheet:
    for index in range(len(book.sheet_names)):
        sheet = load_sheet_as_text(book, index)
        # A hidden sheet is not what the user takes for the first.
        if sheet.width and sheet.visible == "visible":
            return sheet
    return load_sheet_as_text(book, 0)


def _refuse_oversized(path: Path) -> None:
    """Raise an error if the workbook is too large to load.

    A sheet is loaded whole, as a rectangle, so one far cell costs as much as a full sheet.
    """
    with zipfile.ZipFile(path) as archive:
        unpacked_bytes = sum(member.file_size for member in archive.infolist())
        refuse_bomb(path, path.stat().st_size, unpacked_bytes, LARGEST_WORKBOOK)

        for member in archive.infolist():
            if _cells_spanned(archive, member) > MOST_CELLS:
                raise error_at(path, None, f"spans more than the limit of {MOST_CELLS:,} cells. Save it as CSV.")


def _cells_spanned(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """Return the area from A1 to the last row and column that a member of the archive refers to.

    Reading to the end also shows up a member that is larger than it claims, by its checksum.
    """
    last_row = 0
    last_column = 0
    overlap = b""
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK_BYTES):
            references = _CELL_REFERENCE.findall(overlap + chunk)
            overlap = chunk[-_OVERLAP_BYTES:]

            row_numbers = [int(digits) for _, digits in references]
            column_letters = {letters for letters, _ in references}
            last_row = max([last_row, *row_numbers])
            last_column = max([last_column, *map(_column_number, column_letters)])
    return last_row * last_column


def _column_number(letters: bytes) -> int:
    """Return 1 for A, 26 for Z and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
