"""Many short logs as one stream of batches.

A call to Polars costs as much for ten lines as for a thousand. So the files that are nothing but lines of text are
split and trimmed together, and `like_tables.py` joins tables. Only the others go through the parser one by one.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.base import Batches
from lexcurate.sources.formats.registry import format_of, open_grid
from lexcurate.sources.formats.text_files import PLAIN_LINES
from lexcurate.sources.inputs import read_utterances
from lexcurate.sources.like_tables import TABLE_ENDINGS, LogFile, LogParser, ShortTable, as_short_table, read_like
from lexcurate.sources.lines import BYTE_ORDER_MARK, read_text
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LOG
from lexcurate.sources.tables.stray_rows import COMMENT

_CHARACTERS_AT_ONCE = 200_000
"""About the most text that is read together. It is too little to hold a line that is over the limit."""
_MOST_TABLES_JOINED = 100
"""One odd row has all of these read one by one."""
_MARKS = ("```", "<<<<<<<", BYTE_ORDER_MARK)
"""What the parser takes a closer look at: a fence, a merge conflict, and files joined end to end."""


class _Log(NamedTuple):
    """A file and its index, with its text if that is plain lines or a short table."""

    number: int
    file: LogFile
    lines: str | None = None
    table: ShortTable | None = None

    @property
    def size(self) -> int:
        return len(self.table.body if self.table else self.lines or "")

    def is_like(self, other: "_Log") -> bool:
        if self.table and other.table:
            return self.table.likeness == other.table.likeness
        return bool(self.lines and other.lines)


def read_short_logs(files: Sequence[LogFile], parse: LogParser) -> Batches:
    """Yield the rows that `parse` gives for each file in turn, with the file's index as `file`.

    Every file is tried, and the errors of those that are wrong are then raised as an `ExceptionGroup`.
    """
    errors: list[LexcurateError] = []
    for run in _runs(files, parse):
        if run[0].lines:
            yield _split(run)
            continue

        yield from _read_alone(run[0], parse, errors)
        tables = [(log.file, log.table) for log in run if log.table]
        rows = read_like(*tables[0], tables[1:], parse) if len(tables) > 1 else None
        if rows is None:
            for log in run[1:]:
                yield from _read_alone(log, parse, errors)
        else:
            yield _with_origins(rows, run[1:], [table.rows for _, table in tables[1:]])

    if errors:
        raise ExceptionGroup("Some logs cannot be read.", errors)


def _runs(files: Sequence[LogFile], parse: LogParser) -> Iterator[list[_Log]]:
    """Yield the files in order, as runs of those that can be read together."""
    run: list[_Log] = []
    size = 0
    for number, file in enumerate(files):
        log = _look_at(number, file, parse)
        is_full = size > _CHARACTERS_AT_ONCE or (log.table and len(run) > _MOST_TABLES_JOINED)
        if run and (is_full or not log.is_like(run[0])):
            yield run
            run = []
            size = 0
        run.append(log)
        size += log.size
    if run:
        yield run


def _look_at(number: int, file: LogFile, parse: LogParser) -> _Log:
    try:
        if suffix(file.path) in TABLE_ENDINGS:
            text = _short_text(file)
            return _Log(number, file, table=as_short_table(file, text) if text else None)
        return _Log(number, file, lines=_plain_lines(file) if parse is read_utterances else None)
    except LexcurateError:
        return _Log(number, file)  # The parser will raise it again, in its turn.


def _read_alone(log: _Log, parse: LogParser, errors: list[LexcurateError]) -> Batches:
    try:
        for batch in parse(*log.file):
            yield _with_origins(batch, [log], [len(batch)])
    except LexcurateError as error:
        errors.append(error)


def _with_origins(rows: pl.DataFrame, logs: Sequence[_Log], row_counts: Sequence[int]) -> pl.DataFrame:
    numbers = np.array([log.number for log in logs], np.uint32)
    return rows.hstack([pl.Series("file", np.repeat(numbers, row_counts))])


def _short_text(file: LogFile) -> str | None:
    """Return a file's text, if it is short and has no comment or other mark that needs the parser."""
    text = ""
    for chunk in read_text(file.path, file.options.encoding, _CHARACTERS_AT_ONCE):
        text += chunk
        if len(text) > _CHARACTERS_AT_ONCE:
            return None
    first_line, _, _ = text.lstrip().partition("\n")
    if not first_line or re.match(COMMENT, first_line) or any(mark in text for mark in _MARKS):
        return None
    return text


def _plain_lines(file: LogFile) -> str | None:
    """Return a file's text, if it is short and each line is an utterance or blank. The report then has its format."""
    path, options, report = file
    text = _short_text(file) if format_of(path, LOG, options) is PLAIN_LINES else None
    if text is None or "\t" in text:
        return None

    # This reads no batch. It refuses, or warns of, lines that look like something else.
    grid = open_grid(ColumnFinder(path, LOG, options), report, PLAIN_LINES)
    if grid.is_table:
        return None
    report.note(grid.format_name)
    return text.removesuffix("\n")


def _split(logs: Sequence[_Log]) -> pl.DataFrame:
    """Return the utterances of some files of plain lines, and count them in the files' reports."""
    texts = [log.lines or "" for log in logs]
    line_counts = [text.count("\n") + 1 for text in texts]
    lines = pl.Series(["\n".join(texts)]).str.split("\n").explode().str.strip_chars()
    rows = pl.DataFrame({"text": lines, "count": np.ones(len(lines), np.int64)})
    rows = _with_origins(rows, logs, line_counts).filter(lines != "")

    used_by_file = np.bincount(rows["file"].to_numpy(), minlength=logs[-1].number + 1)
    for log, line_count in zip(logs, line_counts, strict=True):
        report = log.file.report
        report.read = line_count
        report.used = int(used_by_file[log.number])
        report.blank = line_count - report.used
    return rows
