"""Many short logs as one stream of batches.

A call to Polars costs as much for ten lines as for a thousand. So the files that are nothing but lines of text are
split and trimmed together, and only the others go through `read_utterances` one by one.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches
from lexcurate.sources.formats.registry import format_of, open_grid
from lexcurate.sources.formats.text_files import PLAIN_LINES
from lexcurate.sources.inputs import read_utterances
from lexcurate.sources.lines import BYTE_ORDER_MARK, read_text
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LOG
from lexcurate.sources.tables.stray_rows import COMMENT

_CHARACTERS_AT_ONCE = 200_000
"""About the most text that is split at once. It is too little to hold a line that is over the limit."""
_MARKS = ("\t", "```", "<<<<<<<", BYTE_ORDER_MARK)
"""What `read_utterances` takes a closer look at: a cell, a fence, a merge conflict, and files joined end to end."""

LogParser = Callable[[Path, ReadOptions, ReadReport], Iterable[pl.DataFrame]]


class LogFile(NamedTuple):
    """A file to read, and the report to fill in."""

    path: Path
    options: ReadOptions
    report: ReadReport


def read_short_logs(files: Sequence[LogFile], parse: LogParser) -> Batches:
    """Yield the rows that `parse` gives for each file in turn, with the file's index as `file`.

    Every file is tried, and the errors of those that are wrong are then raised as an `ExceptionGroup`.
    """
    errors = []
    held: dict[int, str] = {}
    characters_held = 0
    for index, file in enumerate(files):
        try:
            text = _plain_text(file) if parse is read_utterances else None
            if held and (text is None or characters_held > _CHARACTERS_AT_ONCE):
                yield _split(held, files)
                held = {}
                characters_held = 0

            if text is None:
                yield from (_from_file(batch, index) for batch in parse(*file))
            else:
                held[index] = text
                characters_held += len(text)
        except LexcurateError as error:
            errors.append(error)

    if errors:
        raise ExceptionGroup("Some logs cannot be read.", errors)
    if held:
        yield _split(held, files)


def _from_file(batch: pl.DataFrame, index: int) -> pl.DataFrame:
    return batch.hstack([pl.Series("file", np.full(len(batch), index, np.uint32))])


def _plain_text(file: LogFile) -> str | None:
    """Return a file's text, if it is short and each line is an utterance or blank. The report then has its format."""
    path, options, report = file
    if format_of(path, LOG, options) is not PLAIN_LINES:
        return None
    text = ""
    for chunk in read_text(path, options.encoding, _CHARACTERS_AT_ONCE):
        text += chunk
        if len(text) > _CHARACTERS_AT_ONCE:
            return None

    first_line, _, _ = text.lstrip().partition("\n")
    if not first_line or re.match(COMMENT, first_line) or any(mark in text for mark in _MARKS):
        return None

    # This reads no batch. It refuses, or warns of, lines that look like something else.
    grid = open_grid(ColumnFinder(path, LOG, options), report, PLAIN_LINES)
    if grid.is_table:
        return None
    report.note(grid.format_name)
    return text.removesuffix("\n")


def _split(texts: dict[int, str], files: Sequence[LogFile]) -> pl.DataFrame:
    """Return the lines of some files' texts, which are by each file's index, and count them in the files' reports."""
    line_counts = [text.count("\n") + 1 for text in texts.values()]
    lines = pl.Series(["\n".join(texts.values())]).str.split("\n").explode().str.strip_chars()
    origins = np.repeat(np.array(list(texts), np.uint32), line_counts)
    rows = pl.DataFrame({"text": lines, "count": np.ones(len(lines), np.int64), "file": origins})
    rows = rows.filter(lines != "")

    used_by_file = np.bincount(rows["file"].to_numpy(), minlength=len(files))
    for index, line_count in zip(texts, line_counts, strict=True):
        report = files[index].report
        report.read = line_count
        report.used = int(used_by_file[index])
        report.blank = line_count - report.used
    return rows
