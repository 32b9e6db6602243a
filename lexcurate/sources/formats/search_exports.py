"""The CSV files of Google Analytics: a banner of comments, the report's table, and then perhaps other tables.

Search Console writes plain CSV, and only its headers need to be known. Those are in `tables.roles`.
"""

import re
from pathlib import Path

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format
from lexcurate.sources.formats.csv_files import read_csv
from lexcurate.sources.formats.text_files import read_item_lines
from lexcurate.sources.lines import read_start
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid
from lexcurate.sources.tables.headers import ColumnFinder

_RULE = re.compile(r"# -{40}[,;\s]*")
_GAP = r'^[",;\s]*$'
_ENDS_IN_A_NUMBER = r'[,;\t]"?[-<$€£]?[0-9][0-9.,:%\s]*(?:[eE][-+]?[0-9]+)?"?[,;\s]*$'
_GRAND_TOTAL = r"^[,;].*[,;]Grand total\s*$"
"""This row has one cell more than the header."""


def _has_banner(path: Path, options: ReadOptions) -> bool:
    lines = read_start(path, options.encoding)
    return bool(lines and _RULE.fullmatch(lines[0]))


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    lines = read_item_lines(finder.path, finder.options, report)
    return read_csv(finder, _first_table(lines, report), report)


def _first_table(batches: Batches, report: ReadReport) -> Batches:
    """Yield the lines up to the next table's header, which is the first row below a gap that ends in no number."""
    has_had_data = False
    is_below_a_gap = False
    for batch in batches:
        texts = batch["text"].str.replace(_GRAND_TOTAL, "")
        is_gap = texts.str.contains(_GAP)
        is_data = texts.str.contains(_ENDS_IN_A_NUMBER)
        had_data = is_data.cum_max() | has_had_data
        starts_a_table = is_gap.shift(1, fill_value=is_below_a_gap) & had_data & ~is_gap & ~is_data

        lines = batch.with_columns(texts).filter(~starts_a_table.cum_max())
        if len(lines):
            yield lines
        if len(lines) < len(batch):
            report.warn(f"has another table from line {batch['line'][len(lines)]}, which is not read.")
            return
        has_had_data = had_data[-1]
        is_below_a_gap = is_gap[-1]


ANALYTICS = Format("analytics", "Google Analytics", {".csv"}, _has_banner, open_table=_open_table)
