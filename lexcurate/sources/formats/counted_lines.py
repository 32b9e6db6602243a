"""Lines that have a count at one end, as `uniq -c` and many word lists write them."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Format
from lexcurate.sources.formats.line_shapes import COUNT_FIRST, COUNT_LAST, shortened
from lexcurate.sources.formats.text_files import ANY_TEXT, first_lines, read_item_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid
from lexcurate.sources.tables.headers import ColumnFinder

_FROM_UNIQ = re.compile(r"(?=[ 0-9]{4} |[ 0-9]{7} |[0-9]{8}) *[1-9][0-9]* \S")
"""`uniq -c` pads its counts to seven places, or to four on macOS."""


def _is_from_uniq(path: Path, options: ReadOptions) -> bool:
    lines = first_lines(path, options)
    return any(text.startswith(" ") for text in lines) and all(map(_FROM_UNIQ.match, lines))


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    """Return the columns `text` and `count`. A first line that has no count is a header."""
    path = finder.path
    lines = first_lines(path, finder.options)
    counts_are_last = all(re.match(COUNT_LAST, shortened(text)) for text in lines[1:] or lines)
    pattern = COUNT_LAST if counts_are_last and not _is_from_uniq(path, finder.options) else COUNT_FIRST
    header = lines[0] if len(lines) > 1 and not re.match(pattern, shortened(lines[0])) else ""
    if header:
        report.note(f"skipped the header {header[:40]!r}")

    def read_batches() -> Iterator[pl.DataFrame]:
        for batch in read_item_lines(path, finder.options, report):
            fields = batch["text"].str.extract_groups(pattern).struct.unnest()
            is_item = ~batch["text"].str.strip_chars().is_in(["", header.strip()])
            wrong_lines = batch["line"].filter(is_item & fields["count"].is_null())
            if len(wrong_lines):
                raise error_at(path, wrong_lines[0], "has no count, as the other lines have. Add one.")
            cells = fields.select(cells=pl.concat_list(pl.col("text", "count").fill_null("")))
            yield cells.select(batch["line"], "cells")

    return Grid(COUNTED.title, read_batches(), column_names=["text", "count"])


COUNTED = Format("counted", "lines with counts", ANY_TEXT, _is_from_uniq, open_table=_open_table)
