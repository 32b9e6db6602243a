"""Columns whose first cells show that they cannot have the role that they were given."""

import re

from lexcurate.core.errors import error_at, unclear_at
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.arrays import ARRAY, OBJECT
from lexcurate.sources.tables.choice import ColumnIndices, Rows
from lexcurate.sources.tables.headers import ColumnFinder, count_filled, quoted
from lexcurate.sources.tables.roles import CLICKS, LIST
from lexcurate.sources.tables.samples import Sample

_RDF_LITERAL = re.compile(r'".*"(?:@[A-Za-z-]+|\^\^\S+)')
_WORDS = re.compile(r"[^/]*\s")
_PATH = re.compile(r"[^./:]+/.*|[^/]*\.(?:html?|php|aspx?)(?:[?#].*)?")
"""A URL without its site, that does not start with a slash."""


def check_cells(
    finder: ColumnFinder, columns: ColumnIndices, column_names: list[str], rows: Rows, report: ReadReport
) -> None:
    """Raise an error, or warn, if a table's first rows do not suit the roles of their columns."""
    if finder.kind is LIST:
        index = columns[LIST.main_role.name]
        _check_entries(finder, [cells[index].strip() for cells in rows if len(cells) > index])
    elif finder.kind is CLICKS and rows:
        _check_clicks(finder, columns, column_names, rows, report)


def _check_entries(finder: ColumnFinder, entries: list[str]) -> None:
    if not entries:
        return
    if all(re.match(f"{ARRAY}|{OBJECT}", entry) for entry in entries):
        problem = f"has an array or an object for each entry, such as {quoted(entries[0])}."
        advice = "Put one name in each cell, or pick another column with --entry-column."
        raise error_at(finder.path, None, f"{problem} {advice}")
    if not finder.options.read_as and all(map(_RDF_LITERAL.fullmatch, entries)):
        problem = f"has RDF's quotes and tags on its entries, as in {quoted(entries[0])}."
        advice = "Pass --read-lists-as sparql-tsv to remove them, or --read-lists-as tsv to keep them."
        raise unclear_at(finder.path, None, f"{problem} {advice}")


def _check_clicks(
    finder: ColumnFinder, columns: ColumnIndices, column_names: list[str], rows: Rows, report: ReadReport
) -> None:
    query, url, count = CLICKS.roles
    samples = {role: Sample.of(rows, index) for role, index in columns.items()}
    urls = samples[url.name].cells
    if not urls:
        return

    cells = column_names or max(rows, key=count_filled)
    are_words = 2 * sum(bool(_WORDS.match(cell)) for cell in urls) > len(urls)
    are_swapped = samples[query.name].has_urls and not any("." in cell for cell in urls)
    if are_words or are_swapped:
        problem = f"has no URLs in column {columns[url.name] + 1}, which starts with {quoted(urls[0])}."
        advice = f"The usual order is query, URL and count, and {query.flag} moves the first"
        raise finder.unclear(url, cells, f"{problem} {advice}")
    if 2 * sum(bool(_PATH.fullmatch(cell)) for cell in urls) > len(urls):
        report.warn(f"has paths such as {quoted(urls[0])} where URLs should be, so their sites are wrong.")
    if column_names:
        return

    counts = samples.get(count.name, Sample([]))
    has_a_word_above_counts = bool(counts.cells) and not Sample(counts.cells[:1]).has_numbers
    if has_a_word_above_counts and "." not in urls[0] and not finder.options.no_header:
        raise finder.unclear(query, rows[0], "has no header that is known")
    if counts.has_times and not finder.picked(count):
        problem = f"has times or counts in column 3. If they are times, pass {count.flag} none"
        raise finder.unclear(count, cells, problem)
