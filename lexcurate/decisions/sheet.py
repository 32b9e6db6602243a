"""A table of decisions that the user made elsewhere, as CSV or as a workbook, for `decide --from`."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexcurate.core.display import counted
from lexcurate.core.errors import error_at
from lexcurate.sources.formats.csv_files import SEPARATORS
from lexcurate.sources.formats.formula_guard import unguard
from lexcurate.sources.formats.xlsx_files import LARGEST_WORKBOOK, load_sheet_as_text, open_workbook
from lexcurate.sources.limits import LARGEST_UNPACKED
from lexcurate.sources.lines import iter_lines
from lexcurate.sources.read_report import ReadReport

COLUMNS = ("list", "entry", "decision")
_SCHEMA = pl.Schema({"line": pl.Int64, **dict.fromkeys(COLUMNS, pl.String)})
_VERDICT = r"(?i)(?:^|[,;|\t])\s*(?:accept|reject)\s*(?:$|[,;|\t])"
"""A cell that is a verdict, or a whole row with another separator that holds one. "clear" is too common a word."""
_EARLIER_DECISION = "current"
"""The column in which a review sheet shows the decisions that are already recorded."""


def read_decision_sheet(path: Path, encoding: str, report: ReadReport | None = None) -> pl.DataFrame:
    """Return `line` and COLUMNS, for the rows below the header that have a decision.

    If the rows come from several sheets of a workbook, each also has its `sheet`.
    """
    report = report or ReadReport()
    if path.suffix.lower() == ".xlsx":
        table = _read_decision_workbook(path, report)
    else:
        table = _read_csv(path, encoding, report)
    return table.filter(pl.col("decision") != "")


def read_workbook(path: Path, columns: tuple[str, ...]) -> pl.DataFrame:
    """Return `line`, which is the row's number, and `columns` as text, from every sheet whose header has them all.

    This is for an export, which may be larger than an input.
    """
    return pl.concat(_tables_in(path, _load_sheets(path, LARGEST_UNPACKED), columns).values())


def _read_decision_workbook(path: Path, report: ReadReport) -> pl.DataFrame:
    sheets = _load_sheets(path, LARGEST_WORKBOOK)
    tables = _tables_in(path, sheets, COLUMNS)
    for name, sheet in sheets.items():
        if name in tables:
            _warn_of_unread_verdicts(sheet, report, f" of the sheet {name!r}" if len(sheets) > 1 else "")
        else:
            report.warn(f"has an unused sheet, {name!r}, which {_no_header_problem(COLUMNS)}")
    if len(tables) > 1:
        return pl.concat(table.with_columns(sheet=pl.lit(name)) for name, table in tables.items())
    return pl.concat(tables.values())


def _load_sheets(path: Path, largest_bytes: int) -> dict[str, pl.DataFrame]:
    """Return the sheets that are not empty, by name, as text."""
    with open_workbook(path, largest_bytes) as book:
        sheets = [load_sheet_as_text(book, name) for name in book.sheet_names]
        tables = {sheet.name: sheet.to_polars() for sheet in sheets if sheet.width}
    as_text = pl.all().cast(pl.String).fill_null("").str.strip_chars()
    return {name: table.select(as_text) for name, table in tables.items()}


def _tables_in(path: Path, sheets: dict[str, pl.DataFrame], columns: tuple[str, ...]) -> dict[str, pl.DataFrame]:
    """Return `line` and `columns` for the rows below the header, in each sheet that has one."""
    tables = {}
    for name, sheet in sheets.items():
        if header := _find_header(sheet, columns):
            header_line, column_indices = header
            lines = pl.int_range(1, pl.len() + 1, dtype=pl.Int64).alias("line")
            values = [pl.nth(index).alias(column) for column, index in zip(columns, column_indices, strict=True)]
            tables[name] = sheet.select(lines, *values).slice(header_line)
    if not tables:
        raise error_at(path, None, _no_header_problem(columns))
    return tables


def _find_header(sheet: pl.DataFrame, columns: tuple[str, ...]) -> tuple[int, list[int]] | None:
    """Return the number of the header's row, and the index of each column."""
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if column_indices := _find_columns(cells, columns):
            return line, column_indices
    return None


def _warn_of_unread_verdicts(sheet: pl.DataFrame, report: ReadReport, of_sheet: str) -> None:
    header = _find_header(sheet, COLUMNS)
    assert header
    header_line, (_, entry_index, decision_index) = header
    entries = sheet.to_series(entry_index)
    is_undecided = sheet.to_series(decision_index) == ""

    has_verdict = pl.repeat(False, len(sheet), eager=True)
    for title, cells in zip(sheet.row(header_line - 1), sheet.iter_columns(), strict=True):
        if title.lower() != _EARLIER_DECISION:
            has_verdict |= cells.str.contains(_VERDICT) & (cells != entries)
    lines = pl.int_range(1, len(sheet) + 1, eager=True)
    _warn_of_rows(lines.filter(has_verdict & (is_undecided | (lines < header_line))), report, of_sheet)


def _read_csv(path: Path, encoding: str, report: ReadReport) -> pl.DataFrame:
    text = "".join(f"{line}\n" for _, line in iter_lines(path, encoding))
    for separator in SEPARATORS:
        table = _parse_csv(text, separator, path)
        if table is not None:
            has_verdict = pl.col("others").str.contains(_VERDICT)
            _warn_of_rows(table.filter(has_verdict)["line"], report)
            return table.drop("others").with_columns(unguard(pl.col("list", "entry")))
    raise error_at(path, None, _no_header_problem(COLUMNS))


def _parse_csv(text: str, separator: str, path: Path) -> pl.DataFrame | None:
    """Return the rows, or None if no row is a header with this separator.

    A row above the header has no decision. A row with no decision has the cells that could hold one in `others`.
    """
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    column_indices = None
    passed_over: set[int] = set()
    rows = []
    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            if column_indices is None:
                column_indices = _find_columns(cells, COLUMNS)
                passed_over = {index for index, title in enumerate(cells) if title.lower() == _EARLIER_DECISION}
                rows.append((reader.line_num, "", "", "", "" if column_indices else "\t".join(cells)))
                continue
            name, entry, decision = (cells[index] if index < len(cells) else "" for index in column_indices)
            others = (cell for index, cell in enumerate(cells) if cell != entry and index not in passed_over)
            rows.append((reader.line_num, name, entry, decision, "" if decision else "\t".join(others)))
    except csv.Error as error:
        # Above the header, an error only shows that this is the wrong separator.
        if column_indices is not None:
            advice = "Shorten that cell." if "limit" in str(error) else "Put quotes around a cell that holds one."
            raise error_at(path, reader.line_num, f"{error}. {advice}") from None

    if column_indices is None:
        return None
    return pl.DataFrame(rows, {**_SCHEMA, "others": pl.String}, orient="row")


def _warn_of_rows(lines: pl.Series, report: ReadReport, of_sheet: str = "") -> None:
    if len(lines):
        rows = f"{counted(len(lines), 'unused row')} with accept or reject, the first at line {lines[0]}{of_sheet}"
        report.warn(f"has {rows}. A decision is read only below the header, in the first column named decision.")


def _find_columns(cells: Sequence[str], columns: tuple[str, ...]) -> list[int] | None:
    """Return the index of each column if the cells are a header that has them all, in any case, and otherwise None."""
    names = [cell.lower() for cell in cells]
    if not set(columns) <= set(names):
        return None
    return [names.index(column) for column in columns]


def _no_header_problem(columns: tuple[str, ...]) -> str:
    return f"has no header row with the columns {', '.join(columns[:-1])} and {columns[-1]}."
