"""Text files: one item on each line, and TSV."""

import functools
import itertools
import re
from collections.abc import Callable
from pathlib import Path

import polars as pl

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.base import Batches, Format
from lexcurate.sources.formats.line_shapes import are_in_doubt, check_plain_lines
from lexcurate.sources.lines import read_lines, read_start
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import LINES, TSV, Grid
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST
from lexcurate.sources.tables.stray_rows import COMMENT, FENCE, RULE, without_comments, without_fence

_FIRST_LINES = 20
_SPREAD_LINES = 200
_BATCHES_SAMPLED = 32
_FILES_REMEMBERED = 16
_NOT_AN_ITEM = re.compile(f"{COMMENT}|{FENCE}|{RULE}")
_TAB_SEPARATED = {".tsv", ".tab"}
ANY_TEXT = {".txt", ".lst"}


def first_lines(path: Path, options: ReadOptions) -> list[str]:
    """Return the first lines that are not blank, a comment, a fence or a rule, by which a file declares its format."""
    status = path.stat()
    return list(_read_first_lines(path, options.encoding, (status.st_mtime_ns, status.st_ctime_ns, status.st_size)))


@functools.lru_cache(_FILES_REMEMBERED)
def _read_first_lines(path: Path, encoding: str, _stamp: tuple[int, ...]) -> tuple[str, ...]:
    """Each format asks for these in turn. `_stamp` keeps a changed file from being answered from memory."""
    lines = (text.rstrip() for text in read_start(path, encoding))
    items = (text for text in lines if text and not _NOT_AN_ITEM.match(text))
    return tuple(itertools.islice(items, _FIRST_LINES))


def _spread_lines(path: Path, options: ReadOptions) -> list[str]:
    """Return the first of the lines that `first_lines` takes, and others at even steps through the file's start."""
    batches = itertools.islice(read_lines(path, options.encoding, is_input=True), _BATCHES_SAMPLED)
    texts = pl.concat(batch["text"] for batch in batches)
    items = texts.filter(texts.str.contains(r"\S") & ~texts.str.contains(_NOT_AN_ITEM.pattern))
    return items.gather_every(len(items) // _SPREAD_LINES + 1).to_list()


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


def _open_lines(finder: ColumnFinder, report: ReadReport) -> Grid:
    """Return plain lines, or TSV for an ending or a kind of input that must be a table."""
    is_named_a_table = suffix(finder.path) in _TAB_SEPARATED and not finder.options.read_as
    if is_named_a_table or finder.kind.has_customary_order:
        report.found["read_as"] = TSV_FORMAT.name
        return _open_tsv(finder, report)
    lines = read_item_lines(finder.path, finder.options, report)
    if finder.options.read_as:
        return Grid(LINES, lines, is_table=False)
    # A sorted list opens with its oddest entries, so a doubt must hold for lines from further down too.
    if are_in_doubt(first_lines(finder.path, finder.options), finder):
        check_plain_lines(_spread_lines(finder.path, finder.options), finder, report)
    return Grid(LINES, _pointing_out_tabs(lines, finder, report), is_table=False)


def _pointing_out_tabs(batches: Batches, finder: ColumnFinder, report: ReadReport) -> Batches:
    """Yield the batches, and warn of the first line that has cells."""
    for batch in batches:
        yield batch
        if not batch["text"].str.contains("\t", literal=True).any():
            continue
        with_cells = batch.filter(pl.col("text").str.contains(r"\S\s*\t\s*\S"))
        if len(with_cells):
            flag = f"--read-{finder.kind.name}-as"
            advice = f"Pass {flag} lines if that is right, or {flag} tsv if it starts another column."
            report.warn(f"has a tab inside line {with_cells['line'][0]}, which is read as part of the text. {advice}")
            break
    yield from batches


def _open_verbatim(finder: ColumnFinder, report: ReadReport) -> Grid:
    return Grid(VERBATIM.title, read_lines(finder.path, finder.options.encoding, is_input=True), is_table=False)


TSV_FORMAT = Format("tsv", TSV, {*_TAB_SEPARATED, *ANY_TEXT}, _is_tsv, open_table=_open_tsv)
PLAIN_LINES = Format("lines", LINES, {*_TAB_SEPARATED, *ANY_TEXT}, open_table=_open_lines)
VERBATIM = Format("verbatim", "lines, as they are", (), open_table=_open_verbatim)
"""For a list in which an entry would be taken for a comment, a fence or a quoted cell."""
