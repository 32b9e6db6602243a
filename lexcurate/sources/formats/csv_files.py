"""CSV, with commas, semicolons or tabs."""

import contextlib
import csv
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.lines import LONGEST_LINE
from lexcurate.sources.tables.grid import Grid, Row, batched

_ONE_COLUMN = "\x1f"
_FORMS = {",": "CSV", ";": "CSV with semicolons", "\t": "CSV with tabs", _ONE_COLUMN: "CSV"}
_STRAY = 'has a stray quote. Put quotes around a cell that holds one, and double it: "12"" Single".'


def read_csv(path: Path, batches: Iterator[pl.DataFrame], is_header: Callable[[list[str]], bool]) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = (line + "\n" for batch in batches for line in batch["text"].to_list())
    first = list(itertools.islice(lines, 40))
    separator = _separator([line[:2000] for line in first if line.strip()], is_header)
    return Grid(_FORMS[separator], batched(_rows(path, itertools.chain(first, lines), separator)), separator)


def _separator(lines: list[str], is_header: Callable[[list[str]], bool]) -> str:
    """The header settles it where there is one, as a title or an empty row throws the sniffer off."""
    if separator := next(filter(None, (header_separator(line, is_header) for line in lines)), None):
        return separator
    if lines and not set(lines[0]) & set(",;\t") and is_header([lines[0]]):
        return _ONE_COLUMN
    with contextlib.suppress(csv.Error):
        return csv.Sniffer().sniff("".join(lines), ",;\t").delimiter
    return max(",;\t", key="".join(lines).count)


def header_separator(line: str, is_header: Callable[[list[str]], bool]) -> str | None:
    """The one that makes the line a header of several columns, if any does."""
    for separator in ",;\t":
        cells = next(csv.reader([line[:2000]], delimiter=separator))
        if len(cells) > 1 and is_header(cells):
            return separator
    return None


def _rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    line, width = 1, 0
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, separator, width):
                raise error_at(path, line, _STRAY)
            yield line, cells
            line, width = reader.line_num + 1, len(cells) or width
    except csv.Error:
        raise error_at(path, line, _STRAY) from None


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """A cell may span lines. Two stray quotes do too, but they take in a row's worth of separators."""
    return len(cells) < width or any("\n" in cell and cell.count(separator) >= len(cells) - 1 for cell in cells)
