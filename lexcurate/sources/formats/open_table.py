"""Open a file as a grid, with the reader that its name calls for."""

from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import JSON_LINES, YAML, is_gzipped, suffix
from lexcurate.sources.formats.csv_files import header_separator, read_csv
from lexcurate.sources.formats.json_lines import read_json_lines
from lexcurate.sources.formats.parquet_files import read_parquet
from lexcurate.sources.lines import read_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import LINES, TSV, Grid, HeaderTest
from lexcurate.sources.tables.stray_rows import without_fence

_UNSUPPORTED = {".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".json", ".xml", ".xls", ".ods", *YAML}
"""Suffixes of files that would give nonsense if they were read as plain lines."""
_BINARY = {".xlsx", ".parquet"}
_TAB_SEPARATED = {".tsv", ".tab"}


def open_grid(path: Path, encoding: str, is_header: HeaderTest, report: ReadReport, with_nested: bool = False) -> Grid:
    """Return the file as a grid. A file whose suffix names no format is taken for plain lines.

    `with_nested` asks for a Parquet file's nested columns too, which are costly to turn into text.
    """
    file_suffix = suffix(path)
    if file_suffix in _UNSUPPORTED or (file_suffix in _BINARY and is_gzipped(path)):
        supported = ".txt, .csv, .tsv or .jsonl (gzipped or not), .xlsx or .parquet"
        raise error_at(path, None, f"is not plain lines or a table that can be read. Save it as {supported}.")

    if file_suffix in JSON_LINES:
        return read_json_lines(path, encoding)
    if file_suffix == ".parquet":
        return read_parquet(path, with_nested)
    if file_suffix == ".xlsx":
        from lexcurate.sources.formats.xlsx_files import read_xlsx  # Its parser is slow to import.

        return read_xlsx(path)

    lines = without_fence(read_lines(path, encoding), report)
    if file_suffix == ".csv":
        return read_csv(path, lines, is_header)

    grid = Grid(TSV if file_suffix in _TAB_SEPARATED else LINES, lines, separator="\t")
    _point_out_misnamed_csv(path, grid, is_header, report)
    return grid


def _point_out_misnamed_csv(path: Path, grid: Grid, is_header: HeaderTest, report: ReadReport) -> None:
    """Say so if the file starts with a CSV header, as it would be read as one column.

    In a TSV file that is an error. In plain lines it is only a note, because there commas may well be text.
    """
    first_rows = grid.first_rows()
    has_tabs = any(len(row.cells) > 1 for row in first_rows)
    if not first_rows or has_tabs:
        return

    line, (text,) = first_rows[0]
    if not header_separator(text, is_header):
        return

    problem = "looks like the header of a CSV. If it is, rename the file to end in .csv"
    if grid.format_name == TSV:
        raise error_at(path, line, f"{problem}. For one item a line, rename it to end in .txt.")
    report.note(f"line {line} {problem}")
