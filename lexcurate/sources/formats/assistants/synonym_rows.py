"""CSV in which each row is a value and any number of synonyms, as Dialogflow's and Alexa's consoles save it."""

import csv
import functools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of
from lexcurate.sources.formats.csv_files import read_csv
from lexcurate.sources.formats.text_files import first_lines, read_item_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST, simplify_name
from lexcurate.sources.tables.samples import Sample

_SEPARATORS = ",;\t"
_SECOND_HEADERS = ("synonym", "alias")


def _repeats_its_values(path: Path, options: ReadOptions) -> bool:
    """Return whether each row has its value again among the synonyms, as Dialogflow needs it to.

    A table of names and their ASCII forms does so too. But its rows are all as wide, and it has numbers, or no quotes.
    """
    numbered = {(setting, column) for setting, column in options.columns.items() if isinstance(column, int)}
    if options.header_line or numbered - {("entry_column", 1)}:
        return False
    lines = first_lines(path, options)
    rows = _parse(lines, _separator_of(lines, options))
    with_synonyms = [cells for cells in rows if len(cells) > 1]
    # A lone cell at the top may be a title, or the header of one column in which a name has a comma.
    if 2 * len(with_synonyms) <= len(rows) or len(rows[0]) == 1:
        return False
    if not all(cells[0].casefold() in map(str.casefold, cells[1:]) for cells in with_synonyms):
        return False

    widths = set(map(len, rows))
    if widths == {2} or all(line.startswith('"') and line.endswith('"') for line in lines):
        return True
    has_numbers = any(Sample.of(rows, index).has_numbers for index in range(1, min(widths)))
    return len(widths) > 1 and not has_numbers


def _separator_of(lines: list[str], options: ReadOptions) -> str:
    """Return the separator that gives the most cells. A sniffer looks for rows of one width, which these are not."""
    return options.separator or max(_SEPARATORS, key=lambda separator: sum(map(len, _parse(lines, separator))))


def _parse(lines: list[str], separator: str) -> list[list[str]]:
    """Return each line's cells that are not blank, or no rows if the lines are not CSV."""
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
    return [[cell.strip() for cell in cells if cell.strip()] for cells in rows if "".join(cells).strip()]


def _read_lists(path: Path, options: ReadOptions, report: ReadReport, *, has_ids: bool) -> Batches:
    options = replace(options, separator=_separator_of(first_lines(path, options), options))
    finder = ColumnFinder(path, LIST, options)
    grid = read_csv(finder, read_item_lines(path, options, report), report)
    header_lines = [row.line for row in grid.first_rows()[:1] if _is_header(finder, row.cells)]
    first_synonym = 2 if has_ids else 1

    def read_rows() -> Iterator[ListRow]:
        for batch in grid.batches:
            for line, cells in batch.iter_rows():
                if line in header_lines:
                    report.note(f"header on line {line}")
                    continue
                cells = [cell.strip() for cell in cells]
                yield ListRow(cells[0], synonyms=cells[first_synonym:], ids=cells[1:first_synonym], line=line)

    return batches_of(path, read_rows())


def _is_header(finder: ColumnFinder, cells: list[str]) -> bool:
    names_synonyms = any(simplify_name(cell).startswith(_SECOND_HEADERS) for cell in cells[1:])
    return names_synonyms and not finder.options.no_header and finder.is_header(cells[:1])


SYNONYM_ROWS = Format(
    "synonym-rows",
    "CSV of values and their synonyms",
    {".csv"},
    _repeats_its_values,
    read_lists=functools.partial(_read_lists, has_ids=False),
    names_lists=False,
)
ALEXA_ROWS = Format(
    "alexa-csv",
    "CSV of values, their ids and their synonyms",
    (),
    read_lists=functools.partial(_read_lists, has_ids=True),
    names_lists=False,
)
