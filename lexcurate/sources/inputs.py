"""Lists, logs, clicks and the graph, each as a stream of batches with fixed columns.

A file is opened as a grid of text cells (`formats/`), its columns are found and cleaned (`tables/`), and the functions
here give them their meaning. Each fills in a `ReadReport`, if it is given one, as its batches are consumed.
"""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.settings import ReadOptions
from lexcurate.sources.folders import suffix
from lexcurate.sources.formats.gate_features import FEATURES, read_features
from lexcurate.sources.formats.multi_list import multi_list_format, read_multi_list
from lexcurate.sources.formats.open_table import open_grid
from lexcurate.sources.limits import refuse_long_entries
from lexcurate.sources.lines import BYTE_ORDER_MARK
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.cells import parse_counts, parse_weights, split_synonyms, tidy_lines
from lexcurate.sources.tables.columns import is_table, read_columns
from lexcurate.sources.tables.grid import LINES, TSV, Grid
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import CLICKS, GRAPH, LIST, LOG, InputKind
from lexcurate.sources.tables.stray_rows import without_footer

Batches = Iterator[pl.DataFrame]

_TYPE_RELATION = r"(?i)(?:^|[/#.:])(?:type|is[_ ]?a|instance[_ ]?of|P31)>?$"
_SITE = (
    r"^(?:[a-zA-Z][a-zA-Z0-9+.-]*://)?"  # scheme
    r"(?:[^/@\s]*@)?"  # user
    r"(?i:www\.)?"
    r"([^/:?#\s]+)"  # host
)


def read_entries(
    path: Path,
    options: ReadOptions,
    report: ReadReport | None = None,
    name: str | None = None,
    *,
    whole_rows: bool = False,
) -> Batches:
    """Yield batches of `entry`, with `weight`, `synonyms` and `type` if the file has them.

    `name` picks one list from a file that holds several. `whole_rows` adds `ids` and `cells`, if the file has them.
    """
    report = report or ReadReport()
    if format_name := multi_list_format(path, options.encoding):
        report.note(format_name)
        batches = _read_multi_list_entries(path, options, report, name)
    else:
        batches = _read_single_list_entries(path, options, report, whole_rows)

    for batch in batches:
        refuse_long_entries(path, batch)
        if not whole_rows:
            batch = batch.drop("ids", strict=False)
        yield _count_as_used(batch.drop("line"), report)


def read_utterances(path: Path, options: ReadOptions, report: ReadReport | None = None) -> Batches:
    """Yield batches of `text` and `count`."""
    report = report or ReadReport()
    grid, finder = _open(path, LOG, options, report)
    batches = (batch.with_columns(count=parse_counts(batch, path)) for batch in _read_rows(grid, finder, report))
    for batch in without_footer(batches, "text", report, is_table(grid, finder)):
        yield _count_as_used(batch.select("text", "count"), report)


def read_clicks(path: Path, options: ReadOptions, report: ReadReport | None = None) -> Batches:
    """Yield batches of `text` (the query), `site` and `count`."""
    report = report or ReadReport()
    grid, finder = _open(path, CLICKS, options, report)
    for batch in _read_rows(grid, finder, report):
        _refuse_numbers_as_urls(path, batch)
        clicks = batch.select(text="query", site=site_of(pl.col("url")), count=parse_counts(batch, path))
        yield _count_as_used(clicks.drop_nulls(), report)


def read_types(path: Path, options: ReadOptions, report: ReadReport | None = None) -> Batches:
    """Yield batches of `subject` and `type`, from the triples whose relation says what a thing is."""
    report = report or ReadReport()
    if suffix(path) in (".nt", ".ttl"):
        from lexcurate.sources.formats.rdf import read_rdf_types  # Its parser is slow to import.

        report.note("RDF, counted in types of labelled things")
        for batch in read_rdf_types(path):
            report.read += len(batch)
            yield _count_as_used(batch, report)
        return

    grid, finder = _open(path, GRAPH, options, report)
    for batch in _read_rows(grid, finder, report):
        type_triples = batch.filter(pl.col("relation").str.contains(_TYPE_RELATION), pl.col("object") != "")
        yield _count_as_used(type_triples.select("subject", type="object"), report)


def site_of(url: pl.Expr) -> pl.Expr:
    """Return a URL's host in lower case, without `www.`, or null if it has none."""
    return url.str.extract(_SITE).str.to_lowercase()


def _read_multi_list_entries(path: Path, options: ReadOptions, report: ReadReport, name: str | None) -> Batches:
    takes_ids = ColumnFinder(path, LIST, options).id_column(["id"]) is not None
    for batch in read_multi_list(path, options.encoding):
        if name:
            batch = batch.filter(pl.col("list") == name)
        report.read += len(batch)
        batch = _join_lines(batch.drop("list"), "entry")
        batch = batch.with_columns(ids=pl.when(takes_ids).then(tidy_lines(pl.col("ids"))))
        if batch["ids"].is_not_null().any():
            report.note("ids: id")
        yield _drop_empty(batch, "entry")


def _read_single_list_entries(path: Path, options: ReadOptions, report: ReadReport, with_cells: bool) -> Batches:
    grid, finder = _open(path, LIST, options, report)
    batches = (_parse_list_cells(batch, path, grid) for batch in _read_rows(grid, finder, report, with_cells))
    return without_footer(batches, "entry", report, is_table(grid, finder))


def _parse_list_cells(batch: pl.DataFrame, path: Path, grid: Grid) -> pl.DataFrame:
    if "weight" in batch.columns:
        batch = batch.with_columns(weight=parse_weights(batch, path, has_semicolons=grid.separator == ";"))
    if "synonyms" in batch.columns:
        batch = batch.with_columns(synonyms=split_synonyms(pl.col("synonyms")))
    if "ids" in batch.columns:
        batch = batch.with_columns(ids=tidy_lines(pl.col("ids")))
    return batch


def _refuse_numbers_as_urls(path: Path, batch: pl.DataFrame) -> None:
    """Raise an error if a URL is a number, which shows that the columns are not in the customary order."""
    numeric = batch.filter(pl.col("url").str.contains(r"^[0-9]+$"))
    if len(numeric):
        problem = f"{numeric['url'][0]!r} is not a URL. The columns are query, url and count, unless a header"
        raise error_at(path, numeric["line"][0], f"{problem} or --query-column and --url-column name them.")


def _open(path: Path, kind: InputKind, options: ReadOptions, report: ReadReport) -> tuple[Grid, ColumnFinder]:
    finder = ColumnFinder(path, kind, options)
    grid = open_grid(path, options.encoding, finder.is_header, report, with_nested=kind is LIST)
    return grid, finder


def _read_rows(grid: Grid, finder: ColumnFinder, report: ReadReport, with_cells: bool = False) -> Batches:
    """Yield `line` and a text column for each role that the file has, for the rows whose main cell is not empty."""
    main_column = finder.kind.main_role.name
    if not is_table(grid, finder):
        yield from _read_plain_lines(grid, finder, report, with_cells)
        return

    cells_may_span_lines = grid.format_name not in (TSV, LINES)
    for batch in read_columns(grid, finder, report, with_cells):
        if cells_may_span_lines:
            batch = _join_lines(batch, main_column)
        yield _drop_empty(batch, main_column)


def _read_plain_lines(grid: Grid, finder: ColumnFinder, report: ReadReport, with_cells: bool) -> Batches:
    report.note(LINES)
    column = finder.kind.main_role.name
    is_gate_list = suffix(finder.path) == ".lst"
    # Files that were joined end to end keep their byte order marks.
    text = pl.col("text").str.strip_prefix(BYTE_ORDER_MARK).str.strip_chars()
    if is_gate_list:
        text = text.str.replace(FEATURES, "")

    for batch in grid.batches:
        report.read += len(batch)
        rows = batch.select("line", text.alias(column))
        if is_gate_list and with_cells:
            rows = rows.with_columns(**read_features(batch["text"], rows[column], finder, report))
        yield _drop_empty(rows, column)


def _join_lines(batch: pl.DataFrame, column: str) -> pl.DataFrame:
    return batch.with_columns(pl.col(column).str.strip_chars().str.replace_all(r"[\r\n]+", " "))


def _drop_empty(batch: pl.DataFrame, column: str) -> pl.DataFrame:
    is_filled = batch[column] != ""
    return batch if is_filled.all(ignore_nulls=False) else batch.filter(is_filled)


def _count_as_used(batch: pl.DataFrame, report: ReadReport) -> pl.DataFrame:
    report.used += len(batch)
    return batch
