"""One sheet of an xlsx workbook: the one that the user picked, or else the first with a header."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexcurate.core.display import is_unicode, some_of
from lexcurate.core.errors import LexcurateError, UnclearInput, error_at, unclear_at
from lexcurate.sources.formats.base import Format
from lexcurate.sources.formats.workbook_limits import refuse_oversized
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid, batch_from_columns
from lexcurate.sources.tables.headers import ColumnFinder, count_filled
from lexcurate.sources.tables.roles import simplify_name

if TYPE_CHECKING:
    import fastexcel

LARGEST_WORKBOOK = 1 << 30
"""In bytes, unpacked."""

_COVER_NAMES = {"about", "cover", "info", "readme", "notes", "metadata", "summary", "instructions", "contents"}


@contextmanager
def open_workbook(path: Path, largest_bytes: int = LARGEST_WORKBOOK) -> Iterator["fastexcel.ExcelReader"]:
    """Open a workbook that is within the limits, and explain whatever is wrong with it as its sheets are loaded."""
    import fastexcel  # Slow to import.

    path.open("rb").close()  # A file that is missing or forbidden is not damaged.
    try:
        refuse_oversized(path, largest_bytes)
    except LexcurateError:
        raise
    except Exception as error:  # For a damaged archive, zipfile and its decompressors raise errors of a dozen kinds.
        raise _unreadable(path, error) from None

    try:
        yield fastexcel.read_excel(path if is_unicode(str(path)) else path.read_bytes())
    except BaseException as error:
        # Each library in Rust has its own class for a panic, and fastexcel does not export it.
        if isinstance(error, fastexcel.FastExcelError | RuntimeError) or type(error).__name__ == "PanicException":
            raise _unreadable(path, error) from None
        raise


def _unreadable(path: Path, error: BaseException) -> LexcurateError:
    reason = str(error).partition("\n")[0]
    advice = "Save it again as an Excel workbook (.xlsx), with no password."
    return error_at(path, None, f"is not a readable workbook ({reason}). {advice}")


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


XLSX = Format("xlsx", "xlsx", {".xlsx"}, open_table=_open_table)
