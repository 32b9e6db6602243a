"""From a table's rows to the columns that are wanted."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.runtime.threads import pipelined
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid, Row
from lexcurate.sources.tables.headers import Headers
from lexcurate.sources.tables.roles import known_dump, simplified

_IMDB_KEYS = {"tconst", "nconst", "titleid"}


@dataclass(frozen=True)
class Plan:
    places: dict[str, int]
    names: list[str]
    """Empty if the columns have none."""
    width: int
    header_line: int = 0


def read_columns(grid: Grid, headers: Headers, tally: ReadReport) -> Iterator[pl.DataFrame]:
    """Batches of `line` and those of the shape's columns that the file has, with no empty rows."""
    if not (head := grid.head()):
        tally.note(f"{grid.form}; empty")
        tally.read += sum(map(len, grid.batches))
        return
    plan = _plan(grid, head, headers, tally)

    def planned(batch: pl.DataFrame) -> tuple[pl.DataFrame, Plan]:
        grown = grid.names is not None and len(grid.names) > plan.width
        now = _plan(grid, head, headers, tally) if grown else plan
        tally.read += len(batch) - (batch["line"][0] <= plan.header_line <= batch["line"][-1])
        return batch, now

    yield from pipelined(lambda job: _columns(job[0], job[1], grid, headers), map(planned, grid.batches))


def is_table(grid: Grid, headers: Headers) -> bool:
    """Spreadsheets and GeoNames give the name .txt to tables with tabs."""
    if grid.form != "lines" or headers.shape.ordered:
        return True
    if not (tabbed := [cells for _, cells in grid.head()[:6] if len(cells) > 1]):
        return False
    picked = headers.read_options.no_header and bool(headers.read_options.columns)
    return picked or bool(known_dump(headers.shape, tabbed[0])) or any(map(headers.is_header, tabbed))


def _plan(grid: Grid, head: list[Row], headers: Headers, tally: ReadReport) -> Plan:
    form, names, line = "TSV" if grid.form == "lines" else grid.form, grid.names, 0
    if names is None and (dump := known_dump(headers.shape, head[0][1])):
        form, names = dump
    elif names is None and (header := headers.find(head)):
        line, names = header
    headers.refuse_numbers_alone(names, head)
    fullest = max((cells for _, cells in head), key=lambda cells: sum(map(bool, cells)))
    places = headers.named_places(names) if names else headers.unnamed_places(fullest)
    tally.note(form)
    tally.note(f"header on line {line}" if line else "named columns" if names else "no header")
    for role, at in places.items():
        tally.note(f"{role}: {names[at].strip() if names else f'column {at + 1}'}")
    return Plan(places, list(names or []), len(names or head[0][1]), line)


def _columns(batch: pl.DataFrame, plan: Plan, grid: Grid, headers: Headers) -> pl.DataFrame:
    if batch["line"][0] <= plan.header_line:
        batch = batch.filter(pl.col("line") > plan.header_line)
    if grid.form.startswith("CSV"):
        _refuse_wide(headers.path, batch, plan.width)
    cells = _cells(batch, plan.places)
    if headers.shape.ordered:
        _refuse_short(batch, cells, headers)
    # TSV has no quoting, unless its header shows that it does. Queries and triples lose nothing by it.
    quoted = "text" in batch.columns and (headers.shape.ordered or any(name[:1] == '"' for name in plan.names))
    imdb = bool(_IMDB_KEYS.intersection(map(simplified, plan.names)))
    for role, column in cells.items():
        column = column if role == "synonyms" else column.str.strip_chars()
        column = _unquoted(column) if quoted else column
        cells[role] = column.set(column == "\\N", "") if imdb else column
    return _without_headers(pl.DataFrame({"line": batch["line"], **cells}), plan, headers)


def _cells(batch: pl.DataFrame, places: dict[str, int]) -> dict[str, pl.Series]:
    if "cells" in batch.columns:
        return {role: batch["cells"].list.get(at, null_on_oob=True) for role, at in places.items()}
    split = batch["text"].str.split_exact("\t", max(places.values())).struct.unnest()
    return {role: split.to_series(at) for role, at in places.items()}


def _refuse_wide(path: Path, batch: pl.DataFrame, width: int) -> None:
    wide = batch.filter(pl.col("cells").list.len() > width)
    if len(wide := wide.filter(pl.col("cells").list.slice(width).list.join("").str.contains(r"\S"))):
        problem = f"has more than the {width} cells of the first row. Put quotes around a cell with a separator."
        raise error_at(path, wide["line"][0], problem)


def _refuse_short(batch: pl.DataFrame, cells: dict[str, pl.Series], headers: Headers) -> None:
    needed = [role.name for role in headers.shape.roles if role.required]
    short = batch.filter(pl.any_horizontal(cells[name].is_null() for name in needed))
    text = pl.col("text") if "text" in batch.columns else pl.col("cells").list.join("")
    if "text" in batch.columns and len(short := short.filter(text.str.contains(r"\S"))):
        raise error_at(headers.path, short["line"][0], f"expected {', '.join(needed)}, separated by tabs.")
    if len(short := short.filter(text.str.contains(r"\S"))):
        raise error_at(headers.path, short["line"][0], f"expected {', '.join(needed)}, each in its own column.")


def _unquoted(cells: pl.Series) -> pl.Series:
    """A quote counts only around a whole cell, so that a stray one cannot swallow the rows after it."""
    if not cells.str.starts_with('"').any():
        return cells
    inner = cells.str.extract(r'^"((?:[^"]|"")*)"$').str.replace_all('""', '"', literal=True)
    return inner.zip_with(inner.is_not_null(), cells)


def _without_headers(table: pl.DataFrame, plan: Plan, headers: Headers) -> pl.DataFrame:
    """Files that were joined end to end have one in the middle. In one column, it could as well be an entry."""
    if headers.shape.ordered:
        needed = [role.name for role in headers.shape.roles if role.required]
        return table.filter(~pl.all_horizontal(pl.col(name).str.to_lowercase() == name for name in needed))
    if not plan.header_line or len(plan.places) < 2:
        return table
    role, at = next(iter(plan.places.items()))
    if not (table[role] == plan.names[at].strip()).any():
        return table
    same = (pl.col(role).eq_missing(plan.names[at].strip()) for role, at in plan.places.items())
    return table.filter(~pl.all_horizontal(same))
