"""Take the wanted columns from every batch of a grid."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at, unclear_at
from lexcurate.runtime.threads import pipelined
from lexcurate.sources.batch_sizes import CELL_BYTES
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.cells import unquote, unquote_where_needed
from lexcurate.sources.tables.choice import SYNONYM_ROWS_ADVICE
from lexcurate.sources.tables.grid import CSV, Grid, GridRow
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.plan import Plan, make_plan
from lexcurate.sources.tables.roles import LIST, InputKind
from lexcurate.sources.tables.whole_rows import encode_rows

_IMDB_EMPTY_CELL = "\\N"
_MOST_EXPANDED_BYTES = 16 << 20


def read_columns(
    grid: Grid, finder: ColumnFinder, report: ReadReport, with_cells: bool = False
) -> Iterator[pl.DataFrame]:
    """Yield batches of `line` and a text column for each role that the table has, without titles and headers.

    `with_cells` adds `cells`, the whole row, if the table has more than one column.
    """
    first_rows = grid.first_rows()
    report.read += grid.blank_rows_dropped
    report.blank += grid.blank_rows_dropped
    if not first_rows:
        report.note(f"{grid.format_name}; empty")
        report.read += sum(map(len, grid.batches))
        report.blank = report.read
        return

    def apply_plan(job: tuple[pl.DataFrame, Plan]) -> tuple[pl.DataFrame, int]:
        batch, plan = job
        table = _take_columns(batch, plan, grid, finder, with_cells)
        has_gaps = len(table) < len(batch) or not (table[finder.kind.main_role.name] != "").all(ignore_nulls=False)
        return table, _count_blank_rows(batch, plan) if has_gaps else 0

    for table, blank_rows in pipelined(apply_plan, _pair_with_plans(grid, first_rows, finder, report)):
        report.blank += blank_rows
        yield table


def _pair_with_plans(
    grid: Grid, first_rows: list[GridRow], finder: ColumnFinder, report: ReadReport
) -> Iterator[tuple[pl.DataFrame, Plan]]:
    """Yield each batch with its plan, and count its rows. The plan changes only when JSON brings a new field."""
    plan = make_plan(grid, first_rows, finder, report)
    for batch in grid.batches:
        if grid.column_names is not None and len(grid.column_names) > len(plan.column_names):
            plan = make_plan(grid, first_rows, finder, report)
        _refuse_nested_texts(grid, first_rows, plan, finder)

        holds_header = batch["line"][0] <= plan.header_line <= batch["line"][-1]
        report.read += len(batch) - 1 if holds_header else len(batch)
        for rows in batch.iter_slices(_rows_that_fit(plan)):
            yield rows, plan


def _rows_that_fit(plan: Plan) -> int:
    """Return how many rows to take at once. However short a row is, it gets a cell and a header for every column."""
    bytes_per_row = sum(CELL_BYTES + len(header) for header in plan.headers.values())
    return max(_MOST_EXPANDED_BYTES // max(bytes_per_row, 1), 1)


def _refuse_nested_texts(grid: Grid, first_rows: list[GridRow], plan: Plan, finder: ColumnFinder) -> None:
    role = finder.kind.main_role
    index = plan.columns[role.name]
    if index not in grid.nested:
        return

    column = plan.column_names[index] if plan.column_names else f"column {index + 1}"
    problem = f"has an object or an array as its {role.name}, in {column!r}."
    advice = f"Put one text there, or pick another field with {role.flag}." if role.setting else "Put one text there."
    cells = (row.cells[index] for row in first_rows if index < len(row.cells))
    keys = [key[1] for cell in cells if (key := re.match(r'\{"([^"]{1,40})"', cell))]
    if keys and role.setting and grid.may_gain_columns:
        advice += f" A dot reaches into an object, as in {role.flag} {f'{column}.{keys[0]}'!r}."
    raise unclear_at(finder.path, grid.nested[index], f"{problem} {advice}")


def _take_columns(batch: pl.DataFrame, plan: Plan, grid: Grid, finder: ColumnFinder, with_cells: bool) -> pl.DataFrame:
    if batch["line"][0] <= plan.last_header_line:
        batch = batch.filter(pl.col("line") > plan.last_header_line)
    if grid.format_name.startswith(CSV) and plan.width is not None:
        _refuse_wide_rows(finder, batch, plan.width)
    has_quotes = plan.quoting != "none" and batch["text"].str.contains('"', literal=True).any()
    if has_quotes and plan.column_names:
        _refuse_cells_across_lines(finder, batch, len(plan.column_names))

    headers = plan.headers if with_cells and len(plan.headers) > 1 else {}
    columns = _cells_by_index(batch, {*plan.columns.values(), *headers})
    if finder.kind.has_customary_order:
        by_role = {role: columns[index] for role, index in plan.columns.items()}
        _refuse_short_rows(finder.path, batch, by_role, finder.kind)

    for index, cells in columns.items():
        if index != plan.columns.get("synonyms"):  # A line break at the end of that cell says how it is split.
            cells = cells.str.strip_chars()
        if has_quotes:
            cells = unquote(cells) if plan.quoting == "all" else unquote_where_needed(cells)
        if plan.is_imdb:
            cells = cells.set(cells == _IMDB_EMPTY_CELL, "")
        columns[index] = cells

    table = pl.DataFrame({"line": batch["line"], **{role: columns[index] for role, index in plan.columns.items()}})
    if headers:
        whole_rows = {header: columns[index] for index, header in headers.items()}
        table = table.with_columns(cells=encode_rows(whole_rows, omit_empty=grid.may_gain_columns))
    return _drop_repeated_headers(table, plan, finder.kind)


def _count_blank_rows(batch: pl.DataFrame, plan: Plan) -> int:
    """Return how many rows are a title or have no text at all."""
    is_blank = ~_row_text(batch).str.contains(r"\S") | (
        (pl.col("line") <= plan.last_header_line) & (pl.col("line") != plan.header_line)
    )
    return int(batch.select(is_blank.sum()).item())


def _is_tab_separated(batch: pl.DataFrame) -> bool:
    return "text" in batch.columns


def _row_text(batch: pl.DataFrame) -> pl.Expr:
    return pl.col("text") if _is_tab_separated(batch) else pl.col("cells").list.join("")


def _cells_by_index(batch: pl.DataFrame, indices: set[int]) -> dict[int, pl.Series]:
    """Return the cells of some columns, with null where a row is too short to have one."""
    if _is_tab_separated(batch):
        cells = batch["text"].str.split_exact("\t", max(indices)).struct.unnest()
        return {index: cells.to_series(index) for index in indices}
    return {index: batch["cells"].list.get(index, null_on_oob=True) for index in indices}


def _refuse_wide_rows(finder: ColumnFinder, batch: pl.DataFrame, width: int) -> None:
    """Raise an error at a row with text past the last column, where a separator in a cell has probably split it."""
    extra_text = pl.col("cells").list.slice(width).list.join("")
    wide_rows = batch.filter(pl.col("cells").list.len() > width)
    wide_rows = wide_rows.filter(extra_text.str.contains(r"\S"))
    if len(wide_rows):
        problem = f"has more than the {width} cells of the first row. Put quotes around a cell with a separator."
        if finder.kind is LIST:
            problem += f" {SYNONYM_ROWS_ADVICE}"
        raise error_at(finder.path, wide_rows["line"][0], problem)


def _refuse_cells_across_lines(finder: ColumnFinder, batch: pl.DataFrame, width: int) -> None:
    """Raise an error where a quote opens a cell, and the next line closes it and completes the row.

    That is how a spreadsheet saves a cell with a line break, though in TSV each line should be a row.
    """
    text = pl.col("text")
    openers = batch.with_columns(next_text=text.shift(-1)).filter(text.str.contains('"', literal=True))
    tabs = pl.concat_str("text", "next_text").str.count_matches("\t", literal=True)
    openers = openers.filter(
        text.str.contains(r'(?:^|\t)"(?:[^"\t]|"")*$'),
        pl.col("next_text").str.contains(r'^(?:[^"\t]|"")*"(?:\t|$)'),
        tabs == width - 1,
    )
    if len(openers) and width > 1:
        problem = "has a quote that is either part of a cell, or opens a cell that goes on in the next line."
        advice = "For the second, read the file as csv: rename it to .csv. For the first, remove the quote."
        raise unclear_at(finder.path, openers["line"][0], f"{problem} {advice}")


def _refuse_short_rows(path: Path, batch: pl.DataFrame, columns: dict[str, pl.Series], kind: InputKind) -> None:
    """Raise an error at a row that is not blank, but ends before a required column."""
    advice = "separated by tabs" if _is_tab_separated(batch) else "each in its own column"
    required = [role.name for role in kind.required_roles]
    short_rows = batch.filter(pl.any_horizontal(columns[role].is_null() for role in required))
    short_rows = short_rows.filter(_row_text(batch).str.contains(r"\S"))
    if len(short_rows):
        raise error_at(path, short_rows["line"][0], f"expected {', '.join(required)}, {advice}.")


def _drop_repeated_headers(table: pl.DataFrame, plan: Plan, kind: InputKind) -> pl.DataFrame:
    """Drop the headers that files which were joined end to end have in the middle."""
    if kind.has_customary_order:
        last_role = kind.required_roles[-1].name
        if not (table[last_role].str.len_bytes() == len(last_role)).any():  # This is far quicker than the full test.
            return table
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
