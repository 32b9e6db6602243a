"""Lists, logs, clicks and the graph, each as batches with fixed columns."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.settings import ReadOptions
from lexcurate.sources.folders import JSON_LINES, YAML, suffix
from lexcurate.sources.formats.open_table import open_grid
from lexcurate.sources.limits import refuse_long_entries
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables import cells
from lexcurate.sources.tables import roles as shapes
from lexcurate.sources.tables.columns import is_table, read_columns
from lexcurate.sources.tables.grid import Grid
from lexcurate.sources.tables.headers import Headers
from lexcurate.sources.tables.stray_rows import without_footer

Batches = Iterator[pl.DataFrame]

_TYPE_RELATION = r"(?i)(?:^|[/#.:])(?:type|is[_ ]?a|instance[_ ]?of|P31)>?$"
_SITE = r"^(?:[a-zA-Z][a-zA-Z0-9+.-]*://)?(?:[^/@\s]*@)?(?i:www\.)?([^/:?#\s]+)"


def read_entries(
    path: Path, reading: ReadOptions | str, tally: ReadReport | None = None, name: str | None = None
) -> Batches:
    """`entry`, and perhaps `weight` and `synonyms`. `name` picks one list from a file that has several."""
    tally = tally or ReadReport()
    for batch in _entries(path, ReadOptions.of(reading), tally, name):
        refuse_long_entries(path, batch)
        yield _used(batch.drop("line"), tally)


def read_utterances(path: Path, reading: ReadOptions | str, tally: ReadReport | None = None) -> Batches:
    """`text` and `count`."""
    tally = tally or ReadReport()
    grid, headers = _open(path, shapes.LOG, reading, tally)
    counted = (batch.with_columns(count=cells.counts(batch, path)) for batch in _rows(grid, headers, tally))
    for batch in without_footer(counted, "text", tally, is_table(grid, headers)):
        yield _used(batch.select("text", "count"), tally)


def read_clicks(path: Path, reading: ReadOptions | str, tally: ReadReport | None = None) -> Batches:
    """`text` (the query), `site` and `count`."""
    tally = tally or ReadReport()
    for batch in _rows(*_open(path, shapes.CLICKS, reading, tally), tally):
        if len(bad := batch.filter(pl.col("url").str.contains(r"^[0-9]+$"))):
            problem = f"{bad['url'][0]!r} is not a URL. The columns are query, url and count, unless a header"
            raise error_at(path, bad["line"][0], f"{problem} or --query-column and --url-column name them.")
        site = site_of(pl.col("url"))
        yield _used(batch.select(text="query", site=site, count=cells.counts(batch, path)).drop_nulls(), tally)


def site_of(url: pl.Expr) -> pl.Expr:
    return url.str.extract(_SITE).str.to_lowercase()


def read_types(path: Path, reading: ReadOptions | str, tally: ReadReport | None = None) -> Batches:
    """`subject` and `type`, from the triples whose relation says what a thing is."""
    tally = tally or ReadReport()
    if suffix(path) in (".nt", ".ttl"):
        from lexcurate.sources.formats.rdf import read_rdf_types

        tally.note("RDF, counted in types of labelled things")
        for batch in read_rdf_types(path):
            tally.read += len(batch)
            yield _used(batch, tally)
        return
    for batch in _rows(*_open(path, shapes.GRAPH, reading, tally), tally):
        typed = batch.filter(pl.col("relation").str.contains(_TYPE_RELATION), pl.col("object") != "")
        yield _used(typed.select("subject", type="object"), tally)


def _entries(path: Path, reading: ReadOptions, tally: ReadReport, name: str | None) -> Batches:
    if suffix(path) in JSON_LINES | YAML:
        from lexcurate.sources.formats.multi_list import bundle_form, read_bundle

        if form := bundle_form(path, reading.encoding):
            tally.note(form)
            for batch in read_bundle(path, reading.encoding):
                batch = batch.filter(pl.col("list") == name) if name else batch
                tally.read += len(batch)
                yield _filled(_on_one_line(batch.drop("list"), "entry"), "entry")
            return
    grid, headers = _open(path, shapes.LIST, reading, tally)
    parsed = (_with_parsed_cells(batch, path, grid) for batch in _rows(grid, headers, tally))
    yield from without_footer(parsed, "entry", tally, is_table(grid, headers))


def _with_parsed_cells(batch: pl.DataFrame, path: Path, grid: Grid) -> pl.DataFrame:
    if "weight" in batch.columns:
        batch = batch.with_columns(weight=cells.weights(batch, path, grid.separator == ";"))
    return batch.with_columns(synonyms=cells.synonyms()) if "synonyms" in batch.columns else batch


def _open(path: Path, shape: shapes.Shape, reading: ReadOptions | str, tally: ReadReport) -> tuple[Grid, Headers]:
    headers = Headers(path, shape, ReadOptions.of(reading))
    return open_grid(path, headers.read_options.encoding, headers.is_header, tally), headers


def _rows(grid: Grid, headers: Headers, tally: ReadReport) -> Batches:
    """The rows that have something in the shape's first column."""
    main = headers.shape.roles[0].name
    if is_table(grid, headers):
        for batch in read_columns(grid, headers, tally):
            yield _filled(batch if grid.form in ("TSV", "lines") else _on_one_line(batch, main), main)
        return
    tally.note("lines")
    # Files that were joined end to end keep their byte order marks.
    text = pl.col("text").str.strip_prefix("\ufeff").str.strip_chars()
    if suffix(headers.path) == ".lst":  # GATE puts an entry's features after a tab.
        text = text.str.replace(r"\s*\t[^\t=]+=.*", "")
    for batch in grid.batches:
        tally.read += len(batch)
        yield _filled(batch.select("line", text.alias(main)), main)


def _on_one_line(batch: pl.DataFrame, column: str) -> pl.DataFrame:
    return batch.with_columns(pl.col(column).str.strip_chars().str.replace_all(r"[\r\n]+", " "))


def _filled(batch: pl.DataFrame, column: str) -> pl.DataFrame:
    filled = batch[column] != ""
    return batch if filled.all(ignore_nulls=False) else batch.filter(filled)


def _used(batch: pl.DataFrame, tally: ReadReport) -> pl.DataFrame:
    tally.used += len(batch)
    return batch
