"""Short tables with the same header, such as a log for each day, read as one.

Finding a table's format and columns takes some milliseconds. So the first is read by itself, and the rows of the others
are joined under its header. That stands only if each line gave a row, and the reader had nothing new to say.
"""

import copy
import json
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.files import writing
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import JSON_LINES, suffix
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.stray_rows import without_footer

LogParser = Callable[[Path, ReadOptions, ReadReport], Iterable[pl.DataFrame]]
TABLE_ENDINGS = {".csv", ".tsv", *JSON_LINES}


class LogFile(NamedTuple):
    """A file to read, and the report to fill in."""

    path: Path
    options: ReadOptions
    report: ReadReport


class ShortTable(NamedTuple):
    """The text of a table that has a row on each line, if it is as it seems."""

    likeness: object
    """What is equal for two tables that can be joined."""
    header: str
    """With its line end. JSON Lines has none."""
    body: str
    rows: int


def as_short_table(file: LogFile, text: str) -> ShortTable | None:
    """Return a file's text as a table, or None if it had better be read by itself."""
    ending = suffix(file.path)
    first_line, _, rest = text.partition("\n")
    if ending in JSON_LINES:
        columns: object = _keys_of(first_line)
        header, body = "", text
    else:
        columns = first_line
        header, body = f"{first_line}\n", rest

    if not (columns and body and _is_read_alike_when_joined(ending, header, text)):
        return None
    body = body.removesuffix("\n") + "\n"
    return ShortTable((ending, file.options, columns), header, body, body.count("\n"))


def read_like(
    first: LogFile, first_table: ShortTable, others: Sequence[tuple[LogFile, ShortTable]], parse: LogParser
) -> pl.DataFrame | None:
    """Return the rows of the others, given that the first has been read, and fill in their reports; or else None."""
    if first.report.used != first_table.rows:
        return None
    report = ReadReport()
    with tempfile.TemporaryDirectory(prefix="lexcurate-") as scratch:
        path = Path(scratch, f"joined{suffix(first.path)}")
        with writing(path):
            path.write_bytes("".join([first_table.header, *(table.body for _, table in others)]).encode())
        try:
            batches = list(parse(path, replace(first.options, encoding="utf-8"), report))
        except LexcurateError:
            return None

    ends = np.cumsum([table.rows for _, table in others])
    if report != replace(first.report, read=ends[-1], used=ends[-1]):
        return None
    rows = pl.concat(batches)
    if _has_a_footer(rows[ends - 1]):
        return None
    for file, table in others:
        vars(file.report).update(copy.deepcopy(vars(report)), read=table.rows, used=table.rows)
    return rows


def _is_read_alike_when_joined(ending: str, header: str, text: str) -> bool:
    """A table of one column has no sure separator, and whether TSV's quotes are text is found from all its rows."""
    if ending == ".tsv":
        return "\t" in header and '"' not in text
    if ending == ".csv":
        return "," in header or ";" in header
    return True


def _keys_of(line: str) -> list[str] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return list(record) if isinstance(record, dict) else None


def _has_a_footer(last_rows: pl.DataFrame) -> bool:
    """Return whether any of the tables' last rows might have been taken for a total."""
    report = ReadReport()
    for row in last_rows.select("text").with_row_index("line").iter_slices(1):
        list(without_footer(iter([row]), "text", report, is_table=True))
    return bool(report.notes)
