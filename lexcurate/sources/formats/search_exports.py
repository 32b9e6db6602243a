"""The CSV files of Google Analytics: a banner of comments, the report's table, and then perhaps other tables.

Search Console writes plain CSV, and only its headers need to be known. Those are in `tables.roles`.
"""

import re
from pathlib import Path

import polars as pl

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format
from lexcurate.sources.formats.csv_files import read_csv
from lexcurate.sources.formats.text_files import read_item_lines
from lexcurate.sources.lines import read_start
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid
from lexcurate.sources.tables.headers import ColumnFinder

_RULE = re.compile(r"# -{40}[,;\s]*")
_GAP = r"^[,;\s]*$"
_GRAND_TOTAL = r"^[,;].*[,;]Grand total\s*$"
"""This row has one cell more than the header."""


def _has_banner(path: Path, options: ReadOptions) -> bool:
    lines = read_start(path, options.encoding)
    return bool(lines and _RULE.fullmatch(lines[0]))


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    lines = read_item_lines(finder.path, finder.options, report)
    return read_csv(finder, _first_table(lines, report), report)


def _first_table(batches: Batches, report: ReadReport) -> Batches:
    """Yield the lines up to the first gap below the table."""
    has_begun = False
    has_ended = False
    for batch in batches:
        is_filled = ~batch["text"].str.contains(_GAP)
        begun = is_filled.cum_max() | has_begun
        ended = (begun & ~is_filled).cum_max() | has_ended
        if (ended & is_filled).any():
            line = batch["line"].filter(ended & is_filled)[0]
            report.warn(f"has another table from line {line}, which is not read.")
        if not ended.all():
            table = batch.filter(~ended)
            yield table.with_columns(pl.col("text").str.replace(_GRAND_TOTAL, ""))
        if (ended & is_filled).any():
            return
        has_begun = begun[-1]
        has_ended = ended[-1]


ANALYTICS = Format("analytics", "Google Analytics", {".csv"}, _has_banner, open_table=_open_table)
