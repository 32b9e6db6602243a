"""One sheet of an xlsx workbook: the one that the user picked, or else the first with a header."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexcurate.core.display import some_of
from lexcurate.core.errors import UnclearInput, error_at, unclear_at
from lexcurate.sources.formats.base import Format
from lexcurate.sources.limits import refuse_bomb
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid, batch_from_columns
from lexcurate.sources.tables.headers import ColumnFinder, count_filled
from lexcurate.sources.tables.roles import simplify_name

if TYPE_CHECKING:
    import fastexcel

LARGEST_WORKBOOK = 1 << 30
"""In bytes, unpacked."""
MOST_CELLS = 50_000_000
"""In a sheet's rectangle, empty ones included."""

_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})([0-9]{1,10})["']""")
"""The attribute that gives a cell's column and row in a sheet's XML, as in r="AB12"."""
_COVER_NAMES = {"about", "cover", "info", "readme", "notes", "metadata", "summary", "instructions", "contents"}
_CHUNK_BYTES = 1 << 20
_OVERLAP_BYTES = 24
"""More than the longest cell reference, so that one that is cut between two chunks is still found."""


@contextmanager
def open_workbook(path: Path) -> Iterator["fastexcel.ExcelReader"]:
    """Open a workbook that is within the limits, and explain whatever is wrong with it as its sheets are loaded."""
    import fastexcel  # Slow to import.

    try:
        _refuse_oversized(path)
        yield fastexcel.read_excel(path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, fastexcel.FastExcelError) as error:
        reason = str(error).partition("\n")[0]
        problem = f"is not a readable workbook ({reason}). Save it again as .xlsx, with no password."
        raise error_at(path, None, problem) from None


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    """Return one sheet, as a grid of one batch."""
    with open_workbook(finder.path) as book:
        sheets = _sheets_in_use(book)
        name = _choose_sheet(finder, sheets, book.sheet_names)
        table = sheets[name].to_polars() if name in sheets else pl.DataFrame()

    format_name = f"xlsx, sheet {name}"
    if others := [other for other in book.sheet_names if other != name]:
        format_name += f" (not read: {', '.join(others)})"
    report.found["sheet"] = name
    report.sheets = list(sheets)
    report.unused_sheets = [other for other in sheets if other != name and other not in finder.options.ignore]
    return _as_grid(format_name, table)


def load_sheet_as_text(book: "fastexcel.ExcelReader", index_or_name: int | str) -> "fastexcel.ExcelSheet":
    """Return a sheet with no header, and with every row at the number that the user sees."""
    # Without skip_rows, empty rows at the top are dropped and the numbers shift.
    return book.load_sheet(index_or_name, header_row=None, skip_rows=0, dtypes="string")


def _sheets_in_use(book: "fastexcel.ExcelReader") -> dict[str, "fastexcel.ExcelSheet"]:
    """Return the sheets that are not empty, by name. A hidden one comes last, as the user does not see it first."""
    sheets = [load_sheet_as_text(book, index) for index in range(len(book.sheet_names))]
    visible_first = sorted(sheets, key=lambda sheet: sheet.visible != "visible")
    return {sheet.name: sheet for sheet in visible_first if sheet.width}


def _choose_sheet(finder: ColumnFinder, sheets: dict[str, "fastexcel.ExcelSheet"], all_names: list[str]) -> str:
    picked = finder.options.sheet
    if picked is not None:
        name = next((name for name in all_names if name.strip().casefold() == picked.casefold()), None)
        if name is None:
            raise unclear_at(finder.path, None, f"has no sheet {picked!r} for --sheet. It has {some_of(all_names)}.")
        return name

    visible = {name: sheet for name, sheet in sheets.items() if sheet.visible == "visible"} or sheets
    if len(visible) < 2:
        return next(iter(visible), all_names[0])
    # Of equally sure sheets, the first is returned.
    return max(visible, key=lambda name: _header_sureness(finder, visible[name]))


def _header_sureness(finder: ColumnFinder, sheet: "fastexcel.ExcelSheet") -> int:
    """Return 0 for a sheet with no header, 1 for one that may only be a cover's title, and 2 for any other."""
    first_rows = _as_grid("", sheet.to_polars()).first_rows()
    try:
        header = finder.find_header(first_rows)
    except UnclearInput:
        return 0
    if header is None:
        return 0
    has_a_digit = any(character.isdigit() for cell in header.cells for character in cell)
    is_title_and_value = count_filled(header.cells) == 2 and has_a_digit
    if is_title_and_value or simplify_name(sheet.name) in _COVER_NAMES:
        return 1
    usual_names = " ".join(finder.kind.main_role.header_names).split()
    is_usual = any(simplify_name(cell) in usual_names for cell in header.cells)
    return 2 if is_usual or count_filled(header.cells) > 1 else 1


def _as_grid(format_name: str, table: pl.DataFrame) -> Grid:
    batches = [batch_from_columns(table.cast(pl.String), first_line=1)] if table.width else []
    return Grid(format_name, iter(batches))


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


XLSX = Format("xlsx", "xlsx", {".xlsx"}, open_table=_open_table)
