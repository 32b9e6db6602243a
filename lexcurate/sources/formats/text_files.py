"""Text files: one item on each line, TSV, and lines with a count at one end."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at, unclear_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.base import Batches, Format
from lexcurate.sources.lines import BYTE_ORDER_MARK, read_lines, read_start
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import LINES, TSV, Grid
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST
from lexcurate.sources.tables.stray_rows import COMMENT, FENCE, without_comments, without_fence

_FIRST_LINES = 20
_FILES_REMEMBERED = 16
_NOT_AN_ITEM = re.compile(f"{COMMENT}|{FENCE}")
_TAB_SEPARATED = {".tsv", ".tab"}
_ANY_TEXT = {".txt", ".lst"}

_COUNT_FIRST = r"^\s*(?P<count>[0-9]+)[ \t]+(?P<text>\S.*)$"
_COUNT_LAST = r"^(?P<text>.*?\S)\s*[ \t,;|:=](?P<count>[0-9]+)\s*$"
_FROM_UNIQ = re.compile(r"(?=[ 0-9]{4} |[ 0-9]{7} |[0-9]{8}) *[1-9][0-9]* \S")
"""`uniq -c` pads its counts to seven places, or to four on macOS."""
_SEPARATOR_AND_NUMBER = re.compile(r".*[^\W\d].*?(?<![0-9])[,;|:=][0-9]+|.*[^\W\d].*[,;|][0-9]+")
_SPACE_AND_NUMBER = re.compile(r"(?P<text>.*\S) (?P<count>[0-9]{1,12})")
_START_OF_A_DOCUMENT = re.compile(r"""[\[{]$|\[\s*[{"].*[,:]|\{\s*".*":|<\?xml |@prefix |format-version:""")
_FEWEST_SEPARATORS = {"|": 1, ";": 1, ",": 2}
"""So many on every line, with no space after them, make a file look like a table. One comma is common in a name."""
_LONGEST_LINE_TESTED = 300


def first_lines(path: Path, options: ReadOptions) -> list[str]:
    """Return the first lines that are not blank, a comment or a fence, by which a file declares its format."""
    status = path.stat()
    return list(_read_first_lines(path, options.encoding, (status.st_mtime_ns, status.st_ctime_ns, status.st_size)))


@functools.lru_cache(_FILES_REMEMBERED)
def _read_first_lines(path: Path, encoding: str, _stamp: tuple[int, ...]) -> tuple[str, ...]:
    """Each format asks for these in turn. `_stamp` keeps a changed file from being answered from memory."""
    lines = (text.rstrip() for text in read_start(path, encoding))
    items = (text for text in lines if text and not _NOT_AN_ITEM.match(text))
    return tuple(itertools.islice(items, _FIRST_LINES))


def read_item_lines(
    path: Path, options: ReadOptions, report: ReadReport, is_header: Callable[[str], bool] | None = None
) -> Batches:
    """Return batches of `line` and `text`, in which comments and Markdown fences have been made blank."""
    lines = read_lines(path, options.encoding, is_input=True)
    return without_comments(without_fence(lines, report), report, is_header)


def _is_tsv(path: Path, options: ReadOptions) -> bool:
    """Return whether the first line or most lines have cells. Spreadsheets and GeoNames call their tables .txt."""
    lines = first_lines(path, options)
    with_cells = ["\t" in text.strip() for text in lines]
    if suffix(path) in _TAB_SEPARATED:
        return any(with_cells)
    # A header's cells may be all that some columns have.
    has_header = any(with_cells[:1]) and ColumnFinder(path, LIST, options).is_header(lines[0].split("\t"))
    return has_header or 2 * sum(with_cells) > len(lines)


def _open_tsv(finder: ColumnFinder, report: ReadReport) -> Grid:
    def is_header(text: str) -> bool:
        return "\t" in text and finder.is_header(text.split("\t"))

    return Grid(TSV, read_item_lines(finder.path, finder.options, report, is_header), separator="\t")


def _is_from_uniq(path: Path, options: ReadOptions) -> bool:
    lines = first_lines(path, options)
    return any(text.startswith(" ") for text in lines) and all(map(_FROM_UNIQ.match, lines))


def _open_counted(finder: ColumnFinder, report: ReadReport) -> Grid:
    path = finder.path
    counts_are_last = all(
        re.match(_COUNT_LAST, text[-_LONGEST_LINE_TESTED:]) for text in first_lines(path, finder.options)
    )
    pattern = _COUNT_LAST if counts_are_last and not _is_from_uniq(path, finder.options) else _COUNT_FIRST

    def read_batches() -> Iterator[pl.DataFrame]:
        for batch in read_item_lines(path, finder.options, report):
            fields = batch["text"].str.extract_groups(pattern).struct.unnest()
            wrong_lines = batch["line"].filter(fields["count"].is_null() & batch["text"].str.contains(r"\S"))
            if len(wrong_lines):
                raise error_at(path, wrong_lines[0], "has no count, as the other lines have. Add one.")
            cells = fields.select(cells=pl.concat_list(pl.col("text", "count").fill_null("")))
            yield cells.select(batch["line"], "cells")

    return Grid(COUNTED.title, read_batches(), column_names=["text", "count"])


def _open_lines(finder: ColumnFinder, report: ReadReport) -> Grid:
    """Return plain lines, or TSV for an ending or a kind of input that must be a table."""
    is_named_a_table = suffix(finder.path) in _TAB_SEPARATED and not finder.options.read_as
    if is_named_a_table or finder.kind.has_customary_order:
        report.found["read_as"] = TSV_FORMAT.name
        return _open_tsv(finder, report)
    if not finder.options.read_as:
        _refuse_other_readings(finder)
    return Grid(LINES, read_item_lines(finder.path, finder.options, report), is_table=False)


def _open_verbatim(finder: ColumnFinder, report: ReadReport) -> Grid:
    return Grid(VERBATIM.title, read_lines(finder.path, finder.options.encoding, is_input=True), is_table=False)


def _refuse_other_readings(finder: ColumnFinder) -> None:
    """Raise an error if the first lines could as well be a document, or items with their counts."""
    lines = [text.removeprefix(BYTE_ORDER_MARK).strip() for text in first_lines(finder.path, finder.options)]
    lines = [text[:_LONGEST_LINE_TESTED] for text in lines]
    flag = f"--read-{finder.kind.name}-as"
    if lines and _START_OF_A_DOCUMENT.match(lines[0]):
        problem = (
            f"starts with {lines[0][:40]!r}, as JSON, XML or a vocabulary does. If it is one, give it that ending."
        )
        raise unclear_at(finder.path, None, f"{problem} If each line is an item, pass {flag} lines.")

    if len(lines) > 1 and (all(map(_SEPARATOR_AND_NUMBER.fullmatch, lines)) or _end_in_falling_numbers(lines)):
        parts = re.match(_COUNT_LAST, lines[0])
        assert parts
        readings = f"{lines[0]!r} is either one item, or {parts['text']!r} with the count {parts['count']}."
        advice = f"Pass {flag} lines for the first, or {flag} counted for the second."
        raise unclear_at(finder.path, None, f"has a number at the end of each line: {readings} {advice}")

    for separator, fewest in _FEWEST_SEPARATORS.items():
        if not lines or separator not in lines[0]:
            continue
        counts = {len(re.findall(rf"[{separator}](?! )", text)) for text in lines}
        if len(lines) > 1 and len(counts) == 1 and min(counts) >= fewest:
            readings = f"{lines[0][:60]!r} is either one item, or a row of {min(counts) + 1} cells."
            advice = f"Pass {flag} lines for the first, or {flag} csv for the second."
            raise unclear_at(finder.path, None, f"has {separator!r} on each line: {readings} {advice}")


def _end_in_falling_numbers(lines: list[str]) -> bool:
    """Return whether different texts end in numbers that fall, as in a list by frequency, and not "Room 1, Room 2"."""
    matches = [match for text in lines if (match := _SPACE_AND_NUMBER.fullmatch(text))]
    if len(matches) < max(len(lines), 3) or len({match["text"] for match in matches}) < len(lines):
        return False
    numbers = [int(match["count"]) for match in matches]
    return numbers == sorted(numbers, reverse=True) and numbers[0] > numbers[-1]


TSV_FORMAT = Format("tsv", TSV, {*_TAB_SEPARATED, *_ANY_TEXT}, _is_tsv, open_table=_open_tsv)
COUNTED = Format("counted", "lines with counts", _ANY_TEXT, _is_from_uniq, open_table=_open_counted)
PLAIN_LINES = Format("lines", LINES, {*_TAB_SEPARATED, *_ANY_TEXT}, open_table=_open_lines)
VERBATIM = Format("verbatim", "lines, as they are", (), open_table=_open_verbatim)
"""For a list in which an entry would be taken for a comment, a fence or a quoted cell."""
