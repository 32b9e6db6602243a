"""Take the wanted columns from a grid: a plan is made from its first rows, and then applied to every batch."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.runtime.threads import pipelined
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import CSV, JSON, LINES, TSV, Grid, GridRow
from lexcurate.sources.tables.headers import ColumnFinder, ColumnIndices
from lexcurate.sources.tables.roles import TYPE, InputKind, known_dump, simplify_name
from lexcurate.sources.tables.whole_rows import distinct_headers, encode_rows

_ROWS_SEARCHED_FOR_TABS = 6
_IMDB_ID_COLUMNS = {"tconst", "nconst", "titleid"}
_IMDB_EMPTY_CELL = "\\N"
_QUOTED_CELL = r'^"((?:[^"]|"")*)"$'


@dataclass(frozen=True)
class _Plan:
    """Where a table's data is."""

    columns: ColumnIndices
    column_names: list[str]
    """Empty if the columns have none."""
    width: int
    header_line: int
    """0 if no row is a header."""
    headers: dict[int, str]
    """What each column is called in `cells`, by its index."""


def is_table(grid: Grid, finder: ColumnFinder) -> bool:
    """Return whether the grid has columns, or only plain lines.

    A file's name is not enough to tell, as spreadsheets and GeoNames give the suffix .txt to tables with tabs.
    """
    if grid.format_name != LINES or finder.kind.has_customary_order:
        return True

    top_rows = grid.first_rows()[:_ROWS_SEARCHED_FOR_TABS]
    rows_with_tabs = [row.cells for row in top_rows if len(row.cells) > 1]
    if not rows_with_tabs:
        return False

    if finder.options.no_header and finder.options.columns:
        return True
    if known_dump(finder.kind, rows_with_tabs[0]):
        return True
    return any(finder.is_header(cells) for cells in rows_with_tabs)


def read_columns(
    grid: Grid, finder: ColumnFinder, report: ReadReport, with_cells: bool = False
) -> Iterator[pl.DataFrame]:
    """Yield batches of `line` and a text column for each role that the table has, without titles and headers.

    `with_cells` adds `cells`, the whole row, if the table has more than one column.
    """
    first_rows = grid.first_rows()
    if not first_rows:
        report.note(f"{grid.format_name}; empty")
        report.read += sum(map(len, grid.batches))
        return

    def apply_plan(job: tuple[pl.DataFrame, _Plan]) -> pl.DataFrame:
        batch, plan = job
        return _take_columns(batch, plan, grid, finder, with_cells)

    yield from pipelined(apply_plan, _pair_with_plans(grid, first_rows, finder, report))


def _pair_with_plans(
    grid: Grid, first_rows: list[GridRow], finder: ColumnFinder, report: ReadReport
) -> Iterator[tuple[pl.DataFrame, _Plan]]:
    """Yield each batch with its plan, and count its rows. The plan changes only when JSON Lines brings a new field."""
    plan = _make_plan(grid, first_rows, finder, report)
    for batch in grid.batches:
        if grid.column_names is not None and len(grid.column_names) > plan.width:
            plan = _make_plan(grid, first_rows, finder, report)

        holds_header = batch["line"][0] <= plan.header_line <= batch["line"][-1]
        report.read += len(batch) - 1 if holds_header else len(batch)
        yield batch, plan


def _make_plan(grid: Grid, first_rows: list[GridRow], finder: ColumnFinder, report: ReadReport) -> _Plan:
    format_name = TSV if grid.format_name == LINES else grid.format_name
    column_names = grid.column_names
    header_line = 0
    if column_names is None:
        if dump := known_dump(finder.kind, first_rows[0].cells):
            format_name, column_names = dump
        elif header := finder.find_header(first_rows):
            header_line, column_names = header

    finder.refuse_numbers_alone(column_names, first_rows)
    if column_names:
        columns = finder.columns_by_name(column_names)
    else:
        fullest_row = max(first_rows, key=lambda row: sum(map(bool, row.cells)))
        columns = finder.columns_by_order(fullest_row.cells)

    column_names = list(column_names or [])
    data_rows = [row.cells for row in first_rows if row.line > header_line]
    headers = _choose_headers(column_names, data_rows, columns)
    plan = _Plan(columns, column_names, len(column_names or first_rows[0].cells), header_line, headers)

    report.note(format_name)
    _note_plan(plan, report)
    report.column_names = list(headers.values())
    report.entry_column = headers.get(columns[finder.kind.main_role.name])
    report.has_types = TYPE.name in columns
    return plan


def _choose_headers(column_names: list[str], data_rows: list[list[str]], columns: ColumnIndices) -> dict[int, str]:
    """Return what each column is called in `cells`. A lone column with no header is as good as plain lines."""
    filled = {index for cells in data_rows for index, cell in enumerate(cells) if cell.strip()}
    filled.update(columns.values())
    if not column_names and len(filled) == 1:
        return {}

    names = _unquote(pl.Series(column_names, dtype=pl.String).str.strip_chars()).to_list()
    unnamed = [""] * (max(filled) + 1 - len(names))
    return distinct_headers(names + unnamed, filled)


def _note_plan(plan: _Plan, report: ReadReport) -> None:
    if plan.header_line:
        report.note(f"header on line {plan.header_line}")
    elif plan.column_names:
        report.note("named columns")
    else:
        report.note("no header")

    for role, index in plan.columns.items():
        column = plan.column_names[index].strip() if plan.column_names else f"column {index + 1}"
        report.note(f"{role}: {column}")


def _take_columns(batch: pl.DataFrame, plan: _Plan, grid: Grid, finder: ColumnFinder, with_cells: bool) -> pl.DataFrame:
    if batch["line"][0] <= plan.header_line:
        batch = batch.filter(pl.col("line") > plan.header_line)
    if grid.format_name.startswith(CSV):
        _refuse_wide_rows(finder.path, batch, plan.width)

    headers = plan.headers if with_cells and len(plan.headers) > 1 else {}
    columns = _cells_by_index(batch, {*plan.columns.values(), *headers})
    if finder.kind.has_customary_order:
        by_role = {role: columns[index] for role, index in plan.columns.items()}
        _refuse_short_rows(finder.path, batch, by_role, finder.kind)

    # TSV has no quoting, unless its header shows that it does. Queries and triples lose nothing by being unquoted.
    header_is_quoted = any(name.startswith('"') for name in plan.column_names)
    is_quoted = _is_tab_separated(batch) and (header_is_quoted or finder.kind.has_customary_order)
    is_imdb = not _IMDB_ID_COLUMNS.isdisjoint(map(simplify_name, plan.column_names))
    for index, cells in columns.items():
        if index != plan.columns.get("synonyms"):  # A line break at the end of that cell says how it is split.
            cells = cells.str.strip_chars()
        if is_quoted:
            cells = _unquote(cells)
        if is_imdb:
            cells = cells.set(cells == _IMDB_EMPTY_CELL, "")
        columns[index] = cells

    table = pl.DataFrame({"line": batch["line"], **{role: columns[index] for role, index in plan.columns.items()}})
    if headers:
        whole_rows = {header: columns[index] for index, header in headers.items()}
        table = table.with_columns(cells=encode_rows(whole_rows, omit_empty=grid.format_name == JSON))
    return _drop_repeated_headers(table, plan, finder.kind)


def _is_tab_separated(batch: pl.DataFrame) -> bool:
    return "text" in batch.columns


def _cells_by_index(batch: pl.DataFrame, indices: set[int]) -> dict[int, pl.Series]:
    """Return the cells of some columns, with null where a row is too short to have one."""
    if _is_tab_separated(batch):
        cells = batch["text"].str.split_exact("\t", max(indices)).struct.unnest()
        return {index: cells.to_series(index) for index in indices}
    return {index: batch["cells"].list.get(index, null_on_oob=True) for index in indices}


def _refuse_wide_rows(path: Path, batch: pl.DataFrame, width: int) -> None:
    """Raise an error at a row with text past the last column, where a separator in a cell has probably split it."""
    extra_text = pl.col("cells").list.slice(width).list.join("")
    wide_rows = batch.filter(pl.col("cells").list.len() > width)
    wide_rows = wide_rows.filter(extra_text.str.contains(r"\S"))
    if len(wide_rows):
        problem = f"has more than the {width} cells of the first row. Put quotes around a cell with a separator."
        raise error_at(path, wide_rows["line"][0], problem)


def _refuse_short_rows(path: Path, batch: pl.DataFrame, columns: dict[str, pl.Series], kind: InputKind) -> None:
    """Raise an error at a row that is not blank, but ends before a required column."""
    if _is_tab_separated(batch):
        row_text = pl.col("text")
        advice = "separated by tabs"
    else:
        row_text = pl.col("cells").list.join("")
        advice = "each in its own column"

    required = [role.name for role in kind.required_roles]
    short_rows = batch.filter(pl.any_horizontal(columns[role].is_null() for role in required))
    short_rows = short_rows.filter(row_text.str.contains(r"\S"))
    if len(short_rows):
        raise error_at(path, short_rows["line"][0], f"expected {', '.join(required)}, {advice}.")


def _unquote(cells: pl.Series) -> pl.Series:
    """Remove quotes only from around a whole cell, so that a stray one cannot swallow the rows after it."""
    if not cells.str.starts_with('"').any():
        return cells
    unquoted = cells.str.extract(_QUOTED_CELL).str.replace_all('""', '"', literal=True)
    return unquoted.zip_with(unquoted.is_not_null(), cells)


def _drop_repeated_headers(table: pl.DataFrame, plan: _Plan, kind: InputKind) -> pl.DataFrame:
    """Drop the headers that files which were joined end to end have in the middle."""
    if kind.has_customary_order:
        names_its_role = [pl.col(role.name).str.to_lowercase() == role.name for role in kind.required_roles]
        return table.filter(~pl.all_horizontal(names_its_role))

    # In a single column, a repeat of the header could as well be an entry.
    if not plan.header_line or len(plan.columns) < 2:
        return table

    header = {role: plan.column_names[index].strip() for role, index in plan.columns.items()}
    main_column = kind.main_role.name
    if not (table[main_column] == header[main_column]).any():
        return table
    repeats_header = [pl.col(role).eq_missing(name) for role, name in header.items()]
    return table.filter(~pl.all_horizontal(repeats_header))
