"""CSV, with commas, semicolons, tabs or bars."""

import csv
import importlib.util
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import polars as pl

from lexcurate.core.errors import error_at, unclear_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.base import Format
from lexcurate.sources.formats.regular_lines import split_csv_lines
from lexcurate.sources.formats.text_files import first_lines, read_item_lines
from lexcurate.sources.lines import LONGEST_LINE
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import CSV, MOST_BYTES_HELD, Grid, HeaderTest, batch_bytes, batches_from_rows
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import KINDS

SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
"""A control character stands in as the separator of a file with one column, whose commas are text."""
_SEPARATOR_NAMES = {";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?\n')
"""By this first line, a file tells Excel its separator."""
_ENDINGS = {".csv", ".psv"}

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


def _is_csv(path: Path, options: ReadOptions) -> bool:
    """Return whether the ending says so, or else the file opens with a header whose separator is on every line."""
    if suffix(path) in _ENDINGS:
        return True
    header, *rows = first_lines(path, options) or [""]
    if not rows or options.no_header:
        return False
    for kind in KINDS.values():
        separator = header_separator(header, ColumnFinder(path, kind, options).is_header)
        # "Name, The" is more likely an entry.
        if (
            separator
            and (separator == "|" or f"{separator} " not in header)
            and 2 * sum(separator in row for row in rows) > len(rows)
        ):
            return True
    return False


def _open_table(finder: ColumnFinder, report: ReadReport) -> Grid:
    def is_header(text: str) -> bool:
        return header_separator(text, finder.is_header) is not None

    return read_csv(finder, read_item_lines(finder.path, finder.options, report, is_header), report)


def read_csv(finder: ColumnFinder, line_batches: Iterator[pl.DataFrame], report: ReadReport) -> Grid:
    """Return the grid that some batches of lines hold."""
    sample, first_batches = _take_sample(line_batches, report)
    declared = _SEPARATOR_LINE.fullmatch(sample[0]) if sample else None
    if declared:
        made_blank = pl.col("text").replace(declared[0].removesuffix("\n"), "")
        first_batches = [batch.with_columns(made_blank) for batch in first_batches]
    separator = finder.options.separator or (declared and declared[1]) or _choose_separator(sample, finder.is_header)
    if any(separator in text for text in sample):
        report.found["separator"] = separator
    elif finder.options.separator and sample and (other := header_separator(sample[0], finder.is_header)):
        problem = f"has {other!r} between its cells, though its separator is set to {separator!r}."
        raise unclear_at(finder.path, None, f"{problem} Pass --separator, or change that in lexcurate.toml.")
    format_name = f"{CSV} with {_SEPARATOR_NAMES[separator]}" if separator in _SEPARATOR_NAMES else CSV
    batches = _CsvReader(finder.path, itertools.chain(first_batches, line_batches), separator).batches()
    return Grid(format_name, batches, separator)


def _take_sample(line_batches: Iterator[pl.DataFrame], report: ReadReport) -> tuple[list[str], list[pl.DataFrame]]:
    """Return the first lines that are not blank, and the batches that were read, less a very long blank start."""
    sample: list[str] = []
    held: list[pl.DataFrame] = []
    bytes_held = 0
    for batch in line_batches:
        held.append(batch)
        bytes_held += batch_bytes(batch)
        filled = (text[:_SAMPLE_LINE_LENGTH] + "\n" for text in batch["text"] if text.strip())
        sample += itertools.islice(filled, _SAMPLE_LINES - len(sample))
        if len(sample) == _SAMPLE_LINES or (sample and bytes_held > MOST_BYTES_HELD):
            break
        if bytes_held > MOST_BYTES_HELD:
            report.read += sum(map(len, held))
            report.blank += sum(map(len, held))
            held = []
            bytes_held = 0
    return sample, held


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


class _CsvReader:
    """Turns batches of lines into batches of cells."""

    def __init__(self, path: Path, line_batches: Iterator[pl.DataFrame], separator: str) -> None:
        self._path = path
        self._line_batches = line_batches
        self._separator = separator
        self._last_line_taken = 0
        self._previous_width = 0

    def batches(self) -> Iterator[pl.DataFrame]:
        for batch in self._line_batches:
            rows = split_csv_lines(batch, self._separator, self._previous_width)
            if rows is None:
                yield from batches_from_rows(self._parse_rows(batch))
                continue
            if batch["text"][-1]:
                self._previous_width = len(rows["cells"][-1])
            yield rows

    def _parse_rows(self, batch: pl.DataFrame) -> Iterator[tuple[int, list[str]]]:
        """Yield the line that each row starts on, and the row's cells, until a row ends with a batch."""
        reader = _parser.reader(self._lines_from(batch), delimiter=self._separator, strict=True, skipinitialspace=True)
        first_line = line = batch["line"][0]
        try:
            for cells in reader:
                next_line = first_line + reader.line_num
                if next_line > line + 1 and _has_swallowed_rows(cells, self._separator, self._previous_width):
                    raise error_at(self._path, line, _STRAY_QUOTE)
                yield line, cells
                line = next_line
                self._previous_width = len(cells) or self._previous_width
                if line > self._last_line_taken:
                    return
        except _parser.Error:
            raise error_at(self._path, line, _STRAY_QUOTE) from None

    def _lines_from(self, first_batch: pl.DataFrame) -> Iterator[str]:
        """Yield a batch's lines, and those of the next ones if a cell goes on into them."""
        for batch in itertools.chain([first_batch], self._line_batches):
            self._last_line_taken = batch["line"][-1]
            yield from (batch["text"] + "\n").to_list()


def _has_swallowed_rows(cells: list[str], separator: str, previous_width: int) -> bool:
    """Return whether a row that spans lines is really several rows between two stray quotes.

    A true cell may span lines too, but it seldom holds a whole row's worth of separators, or leaves its row short.
    """
    if len(cells) < previous_width:
        return True
    separators_per_row = len(cells) - 1
    return any("\n" in cell and cell.count(separator) >= separators_per_row for cell in cells)


CSV_FORMAT = Format("csv", CSV, {*_ENDINGS, ".txt", ".lst", ".tsv", ".tab"}, _is_csv, open_table=_open_table)
