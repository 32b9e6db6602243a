"""CSV, with commas, semicolons or tabs."""

import csv
import importlib.util
import itertools
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.lines import LONGEST_LINE
from lexcurate.sources.tables.grid import CSV, Grid, HeaderTest, batches_from_rows

SEPARATORS = ",;\t"
_NO_SEPARATOR = "\x1f"
"""A control character stands in as the separator of a file with one column, whose commas are text."""
_FORMAT_NAMES = {",": CSV, ";": f"{CSV} with semicolons", "\t": f"{CSV} with tabs", _NO_SEPARATOR: CSV}

_SAMPLE_LINES = 40
_SAMPLE_LINE_LENGTH = 2000
"""The separator is chosen from this many characters of each of the first lines."""

_STRAY_QUOTE = 'has a stray quote. Put quotes around a cell that holds one, and double it: "12"" Single".'


def _load_private_parser() -> ModuleType:
    """Return a second instance of `_csv`, the parser behind `csv.reader`, that takes cells as long as a line.

    `csv.reader` refuses a cell of over 131,072 characters, and `csv.field_size_limit` would raise that for the whole
    process. Putting it back afterwards would race with other threads. Since Python 3.10 the limit belongs to the
    module's instance, so one that is kept out of `sys.modules` can have its own.
    """
    spec = importlib.util.find_spec("_csv")
    assert spec is not None and spec.loader is not None
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(LONGEST_LINE)
    return parser


_parser = _load_private_parser()


def read_csv(path: Path, line_batches: Iterator[pl.DataFrame], is_header: HeaderTest) -> Grid:
    """Return the grid that some batches of lines hold. `path` is only for messages."""
    lines = (text + "\n" for batch in line_batches for text in batch["text"].to_list())
    first_lines = list(itertools.islice(lines, _SAMPLE_LINES))
    sample = [text[:_SAMPLE_LINE_LENGTH] for text in first_lines if text.strip()]
    separator = _choose_separator(sample, is_header)

    rows = _parse_rows(path, itertools.chain(first_lines, lines), separator)
    return Grid(_FORMAT_NAMES[separator], batches_from_rows(rows), separator)


def header_separator(text: str, is_header: HeaderTest) -> str | None:
    """Return the separator that makes a line a header of several columns, or None if there is none."""
    for separator in SEPARATORS:
        cells = next(_parser.reader([text[:_SAMPLE_LINE_LENGTH]], delimiter=separator))
        if len(cells) > 1 and is_header(cells):
            return separator
    return None


def _choose_separator(sample: list[str], is_header: HeaderTest) -> str:
    # A header comes before the sniffer, which a title or an empty row throws off.
    for text in sample:
        if separator := header_separator(text, is_header):
            return separator
    if sample and set(sample[0]).isdisjoint(SEPARATORS) and is_header([sample[0]]):
        return _NO_SEPARATOR

    sample_text = "".join(sample)
    try:
        return csv.Sniffer().sniff(sample_text, SEPARATORS).delimiter
    except csv.Error:
        return max(SEPARATORS, key=sample_text.count)


def _parse_rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line that each row starts on, and the row's cells."""
    reader = _parser.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    line = 1
    previous_width = 0
    try:
        for cells in reader:
            spans_lines = reader.line_num > line
            if spans_lines and _has_swallowed_rows(cells, separator, previous_width):
                raise error_at(path, line, _STRAY_QUOTE)
            yield line, cells
            line = reader.line_num + 1
            previous_width = len(cells) or previous_width
    except _parser.Error:
        raise error_at(path, line, _STRAY_QUOTE) from None


def _has_swallowed_rows(cells: list[str], separator: str, previous_width: int) -> bool:
    """Return whether a row that spans lines is really several rows between two stray quotes.

    A true cell may span lines too, but it seldom holds a whole row's worth of separators, or leaves its row short.
    """
    if len(cells) < previous_width:
        return True
    separators_per_row = len(cells) - 1
    return any("\n" in cell and cell.count(separator) >= separators_per_row for cell in cells)
