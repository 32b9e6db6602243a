"""Where a table's data is. The plan is made from its first rows, and then applied to every batch."""

import re
from dataclasses import dataclass

import polars as pl

from lexcurate.core.read_options import Column
from lexcurate.sources.limits import refuse_wide_table
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.cells import unquote
from lexcurate.sources.tables.choice import ColumnIndices, Rows, columns_by_name, columns_by_order, refuse_numbers_alone
from lexcurate.sources.tables.dumps import known_dump
from lexcurate.sources.tables.grid import TSV, Grid, GridRow
from lexcurate.sources.tables.headers import LEAVE_OUT, ColumnFinder
from lexcurate.sources.tables.roles import TYPE, simplify_name
from lexcurate.sources.tables.stray_rows import RULE
from lexcurate.sources.tables.whole_rows import distinct_headers
from lexcurate.sources.tables.wrong_cells import check_cells

_IMDB_ID_COLUMNS = {"tconst", "nconst", "titleid"}


@dataclass(frozen=True)
class Plan:
    """A table's header, and the column of each role."""

    columns: ColumnIndices
    column_names: list[str]
    """Empty if the columns have none."""
    width: int | None
    """The most cells that a row may fill, or None if it may have any number."""
    header_line: int
    """0 if no row is a header."""
    last_header_line: int
    """That of the rule below the header, if there is one."""
    headers: dict[int, str]
    """What each column is called in `cells`, by its index."""
    quoting: str
    """Which cells lose the quotes around them: "all", "none", or those that a spreadsheet "needed" to quote."""
    is_imdb: bool


def make_plan(grid: Grid, first_rows: list[GridRow], finder: ColumnFinder, report: ReadReport) -> Plan:
    """Return the plan, and put it in the report."""
    column_names = grid.column_names
    refuse_wide_table(finder.path, max(len(column_names or ()), *(len(row.cells) for row in first_rows)))
    header_line = 0
    dump = None if column_names is not None else known_dump(finder.kind, first_rows[0].cells)
    if dump:
        column_names = dump.column_names
    elif column_names is None and (header := finder.find_header(first_rows)):
        header_line, column_names = header

    column_names = list(column_names or [])
    has_rule = any(row.line == header_line + 1 and re.match(RULE, ",".join(row.cells)) for row in first_rows)
    last_header_line = header_line + 1 if header_line and has_rule else header_line
    rows = [row.cells for row in first_rows if row.line > last_header_line]
    refuse_numbers_alone(finder, [column_names, *rows] if column_names else rows)
    columns = columns_by_name(finder, column_names, rows) if column_names else columns_by_order(finder, rows, report)
    if columns[finder.kind.main_role.name] not in grid.nested:  # That is refused with its line.
        check_cells(finder, columns, column_names, rows, report)

    is_imdb = not _IMDB_ID_COLUMNS.isdisjoint(map(simplify_name, column_names))
    plan = Plan(
        columns=columns,
        column_names=column_names,
        width=_width(finder, column_names, rows),
        header_line=header_line,
        last_header_line=last_header_line,
        headers=_choose_headers(column_names, rows, columns),
        quoting="none" if dump or is_imdb or grid.format_name != TSV else _quoting(finder, first_rows, column_names),
        is_imdb=is_imdb,
    )
    report.note(dump.name if dump else grid.format_name)
    _report_columns(plan, finder, report)
    _report_settings(plan, grid, finder, report)
    return plan


def _width(finder: ColumnFinder, column_names: list[str], rows: Rows) -> int | None:
    if column_names:
        return len(column_names)
    is_picked = finder.options.no_header and finder.picked(finder.kind.main_role)
    return None if is_picked and max(map(len, rows)) > 1 else len(rows[0])


def _quoting(finder: ColumnFinder, first_rows: list[GridRow], column_names: list[str]) -> str:
    """TSV has no quoting, unless it shows that it does. Queries and triples lose nothing by being unquoted."""
    has_quoted_header = any(name.startswith('"') for name in column_names)
    every_row_is_quoted = len(first_rows) > 1 and all(re.fullmatch('".*"', row.cells[0]) for row in first_rows)
    return "all" if has_quoted_header or every_row_is_quoted or finder.kind.has_customary_order else "needed"


def _choose_headers(column_names: list[str], rows: Rows, columns: ColumnIndices) -> dict[int, str]:
    """Return what each column is called in `cells`. A lone column with no header is as good as plain lines."""
    filled = {index for cells in rows for index, cell in enumerate(cells) if cell.strip()}
    widest = max(map(len, [column_names, *rows]))
    filled.update(index for index in columns.values() if index < widest)
    if not column_names and len(filled) == 1:
        return {}

    names = unquote(pl.Series(column_names, dtype=pl.String).str.strip_chars()).to_list()
    unnamed = [""] * (max(filled) + 1 - len(names))
    return distinct_headers(names + unnamed, filled)


def _report_columns(plan: Plan, finder: ColumnFinder, report: ReadReport) -> None:
    if plan.header_line:
        report.note(f"header on line {plan.header_line}")
    elif plan.column_names:
        report.note("named columns")
    else:
        report.note("no header")
    for role, index in plan.columns.items():
        column = plan.column_names[index].strip() if plan.column_names else f"column {index + 1}"
        report.note(f"{role}: {column}")

    report.column_names = list(plan.headers.values())
    report.entry_column = plan.headers.get(plan.columns[finder.kind.main_role.name])
    report.has_types = TYPE.name in plan.columns
    report.header_line = plan.header_line
    report.roles = dict(plan.columns)
    unused = [header for index, header in plan.headers.items() if index not in plan.columns.values()]
    report.unused_columns = [header for header in unused if header not in finder.options.ignore]


def _report_settings(plan: Plan, grid: Grid, finder: ColumnFinder, report: ReadReport) -> None:
    """Note the settings that would give this plan again."""
    if grid.column_names is None and not plan.column_names:
        report.found["no_header"] = True
    for role in finder.kind.roles:
        if role.setting is None:
            continue
        index = plan.columns.get(role.name)
        if index is not None and (plan.column_names or index in plan.headers or role.required):
            report.found[role.setting] = as_setting(plan.column_names, index)
        elif role is not TYPE and not grid.may_gain_columns and len(plan.headers) > 1:
            report.found[role.setting] = LEAVE_OUT

    required = [report.found.get(role.setting or "") for role in finder.kind.required_roles]
    if plan.header_line and any(isinstance(column, int) for column in required):
        report.found["header_line"] = plan.header_line


def as_setting(column_names: list[str], index: int) -> Column:
    """Return a column's name if that picks it, since a name outlasts a change of order, and otherwise its number."""
    name = column_names[index].strip() if column_names else ""
    simple_name = simplify_name(name)
    is_distinct = list(map(simplify_name, column_names)).count(simple_name) == 1
    is_taken_for_a_name = simple_name not in ("", LEAVE_OUT) and not name.lstrip("-").isdigit()
    return name.strip('"') if is_distinct and is_taken_for_a_name else index + 1
