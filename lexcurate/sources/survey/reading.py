"""Survey one file. It goes through the readers that a ranking uses, which are left after their first batch."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError, UnclearInput, system_errors_explained
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.base import Batches
from lexcurate.sources.formats.registry import format_of, formats_for, open_grid
from lexcurate.sources.inputs import read_clicks, read_entries, read_types, read_utterances
from lexcurate.sources.lines import UndecodableText, read_bytes, read_start
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.survey.results import Survey, Table
from lexcurate.sources.tables.dumps import known_dump
from lexcurate.sources.tables.grid import GridRow
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.plan import as_setting
from lexcurate.sources.tables.roles import KINDS

BINARY_ENDINGS = (".xlsx", ".parquet")
"""The formats that have no lines of text, and no encoding."""

_READERS: dict[str, Callable[[Path, ReadOptions, ReadReport], Batches]] = {
    "lists": partial(read_entries, whole_rows=True),
    "logs": read_utterances,
    "clicks": read_clicks,
    "kg": read_types,
}
_PLAIN_FORMATS = ("lines", "counted", "csv", "tsv", "verbatim")
_ROWS = 12
_LONGEST_CELL = 200
_ROWS_READ = 1000
"""Reading stops after the batch that reaches this many. A shorter file is read to its end, and so is counted."""
_START_BYTES = 1 << 16


def survey_file(path: Path, kind: str, table: Table, settings: Settings) -> Survey:
    """Return how a file is read as a kind of input, with `table` for all that is set for it alone."""
    own_settings = replace(settings, lists={}, files={kind: {"*": table}})
    options = own_settings.read_options(kind)
    survey = Survey(formats=_formats_to_offer(path, kind))

    report = ReadReport()
    try:
        with system_errors_explained():
            _read_results(_READERS[kind](path, options, report), report, survey)
    except LexcurateError as error:
        survey.problem = str(error).removeprefix(str(path)).lstrip(":, ")
        survey.is_unclear = isinstance(error, UnclearInput)
        survey.is_undecodable = isinstance(error, UndecodableText)
    _take_report(report, survey)

    # Whatever goes wrong here has gone wrong above, and the rows are shown as far as they can be.
    with contextlib.suppress(LexcurateError, OSError):
        _read_table(ColumnFinder(path, KINDS[kind], options), survey)
    if suffix(path) not in BINARY_ENDINGS:
        with contextlib.suppress(LexcurateError, OSError):
            _read_text(path, options.encoding, survey)
    return survey


def _formats_to_offer(path: Path, kind: str) -> dict[str, str]:
    """Return each format's title: first the plain ones, then those that have the file's ending, and then the rest."""
    formats = formats_for(KINDS[kind])
    with_ending = [name for name, format in formats.items() if suffix(path) in format.endings]
    return {name: formats[name].title for name in (*_PLAIN_FORMATS, *with_ending, *formats)}


def _read_results(batches: Batches, report: ReadReport, survey: Survey) -> None:
    for batch in batches:
        rows = batch.drop("cells", strict=False).head(_ROWS - len(survey.results)).to_dicts()
        survey.results += [{name: _shortened(value) for name, value in row.items()} for row in rows]
        if report.used >= _ROWS_READ:
            report.read = report.used + report.blank  # The rows that were read ahead have not been skipped.
            return
    survey.count = report.used


def _take_report(report: ReadReport, survey: Survey) -> None:
    survey.found = dict(report.found)
    survey.notes = list(report.notes)
    survey.roles = dict(report.roles)
    survey.sheets = report.sheets
    survey.unused_columns = report.unused_columns
    survey.unused_sheets = report.unused_sheets
    if not survey.problem:
        survey.warnings = replace(report, unused_columns=[], unused_sheets=[]).all_warnings()
        survey.unused_warnings = [warning for warning in report.all_warnings() if warning not in survey.warnings]


def _read_table(finder: ColumnFinder, survey: Survey) -> None:
    """Fill in the format, and the rows and the header if it is a table."""
    format = format_of(finder.path, finder.kind, finder.options)
    survey.format = survey.found.get("read_as", format.name)
    survey.format_title = survey.formats[str(survey.format)]
    has_own_reader = {"lists": format.read_lists, "logs": format.read_utterances}.get(finder.kind.name)
    if has_own_reader:
        return

    grid = open_grid(finder, ReadReport(), format)
    rows = grid.first_rows() if grid.is_table else []
    if not rows:
        return
    survey.is_table = True
    survey.lines = [row.line for row in rows[:_ROWS]]
    survey.rows = [[_shortened(cell) for cell in row.cells] for row in rows[:_ROWS]]

    names = _column_names(finder, grid.column_names, rows, survey)
    width = max(map(len, [names, *survey.rows]))
    survey.header = [_shortened(name) for name in names]
    survey.picks = [as_setting(names, index) if index < len(names) else index + 1 for index in range(width)]
    if not survey.roles:  # One role is still in want of a column, and those that have theirs are to keep them.
        picked = {role.name: finder.picked(role) for role in finder.kind.roles}
        survey.roles = {name: survey.picks.index(pick) for name, pick in picked.items() if pick in survey.picks}


def _column_names(finder: ColumnFinder, declared: list[str] | None, rows: list[GridRow], survey: Survey) -> list[str]:
    if declared is not None:
        return list(declared)
    if dump := known_dump(finder.kind, rows[0].cells):
        return dump.column_names
    with contextlib.suppress(LexcurateError):
        if header := finder.find_header(rows):
            survey.header_line = header.line
            return header.cells
    return []


def _read_text(path: Path, encoding: str, survey: Survey) -> None:
    """Fill in the first lines of a file that has shown no rows, even if they cannot be decoded."""
    start = next(read_bytes(path, _START_BYTES), b"")
    odd_lines = (line for line in start.splitlines() if not line.isascii() or b"\0" in line)
    survey.telling_line = next(odd_lines, b"")[:_LONGEST_CELL].hex()
    if survey.rows:
        return

    try:
        lines = read_start(path, encoding)
    except UndecodableText:
        lines = start.decode(errors="replace").splitlines()
    for number, text in itertools.islice(_filled(lines), _ROWS):
        survey.lines.append(number)
        survey.rows.append([_shortened(text)])


def _filled(lines: list[str]) -> Iterator[tuple[int, str]]:
    return ((number, text) for number, text in enumerate(lines, 1) if text.strip())


def _shortened(value: Any) -> Any:
    return value[:_LONGEST_CELL] if isinstance(value, str) else value
