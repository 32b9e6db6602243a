"""Which reader a file's name calls for. Each is imported when needed, so that plain text pays for none."""

from collections.abc import Callable
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import JSON_LINES, suffix
from lexcurate.sources.lines import read_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid
from lexcurate.sources.tables.stray_rows import unfenced

_UNREAD = {".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".json", ".xml", ".yaml", ".yml", ".xls", ".ods"}
_TABS = {".tsv", ".tab"}


def open_grid(path: Path, encoding: str, is_header: Callable[[list[str]], bool], tally: ReadReport) -> Grid:
    """A file whose name says nothing has the form `lines`."""
    ending = suffix(path)
    if ending in _UNREAD or (ending in (".xlsx", ".parquet") and path.suffix.lower() == ".gz"):
        forms = ".txt, .csv, .tsv or .jsonl (gzipped or not), .xlsx or .parquet"
        raise error_at(path, None, f"is not plain lines or a table that can be read. Save it as {forms}.")
    lines = unfenced(read_lines(path, encoding), tally)
    if ending == ".csv":
        from lexcurate.sources.formats.csv_files import read_csv

        return read_csv(path, lines, is_header)
    if ending in JSON_LINES:
        from lexcurate.sources.formats.json_lines import read_json_lines

        return read_json_lines(path, encoding)
    if ending == ".parquet":
        from lexcurate.sources.formats.parquet_files import read_parquet

        return read_parquet(path)
    if ending == ".xlsx":
        from lexcurate.sources.formats.xlsx_files import read_workbook

        return read_workbook(path)
    grid = Grid("TSV" if ending in _TABS else "lines", lines, "\t")
    _mind_csv(path, grid, is_header, tally)
    return grid


def _mind_csv(path: Path, grid: Grid, is_header: Callable[[list[str]], bool], tally: ReadReport) -> None:
    """A CSV under another ending would be read as one column. But in plain lines, commas may well be text."""
    head = grid.head()
    if not head or any(len(cells) > 1 for _, cells in head) or not set(",;") & set(first := head[0][1][0]):
        return
    from lexcurate.sources.formats.csv_files import header_separator

    if header_separator(first, is_header):
        problem = "looks like the header of a CSV. If it is, rename the file to end in .csv"
        if grid.form == "TSV":
            raise error_at(path, head[0][0], f"{problem}. For one item a line, rename it to end in .txt.")
        tally.note(f"line {head[0][0]} {problem}")
