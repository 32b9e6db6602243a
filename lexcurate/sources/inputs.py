"""Lists, logs, clicks and the graph, each as a stream of batches with fixed columns.

`formats/` tells what a file is. Either that format says where the texts are, or the file is opened as a grid of text
cells, whose columns `tables/` finds and cleans. Each function here fills in a `ReadReport`, if it is given one, as its
batches are consumed.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.batch_sizes import in_batches
from lexcurate.sources.formats.base import Batches, Format, require_text
from lexcurate.sources.formats.not_data import refuse_stand_in
from lexcurate.sources.formats.registry import format_of, open_grid
from lexcurate.sources.formats.vocabularies.rdf import read_rdf_types
from lexcurate.sources.formats.vocabularies.skos import VOCABULARY
from lexcurate.sources.formats.vocabularies.triples import is_rdf
from lexcurate.sources.formats.vocabularies.wikidata import without_unlabelled_items
from lexcurate.sources.lines import BATCH_BYTES
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.row_limits import refuse_long_entries, refuse_long_texts, within_log_limits
from lexcurate.sources.tables.arrays import unpack_arrays
from lexcurate.sources.tables.cells import parse_counts, parse_weights, split_synonyms, tidy_lines, unquote_where_needed
from lexcurate.sources.tables.columns import read_columns
from lexcurate.sources.tables.grid import LINES, TSV, Grid
from lexcurate.sources.tables.headers import LEAVE_OUT, ColumnFinder
from lexcurate.sources.tables.placeholders import with_placeholders_emptied, without_unknown_queries
from lexcurate.sources.tables.roles import CLICKS, GRAPH, LIST, LOG, TYPE
from lexcurate.sources.tables.stray_rows import without_footer
from lexcurate.storage.files import compact

_UTTERANCES_AT_ONCE = 50_000
_SMALL_BATCH_BYTES = BATCH_BYTES // 2
_TYPE_RELATION = r"(?i)(?:^|[/#.:])(?:type|is[_ ]?a|instance[_ ]?of|P31)>?$"
_SITE = (
    r"^(?:[a-zA-Z][a-zA-Z0-9+.-]*://)?"  # scheme
    r"(?:[^/@\s]*@)?"  # user
    r"(?i:www\.)?"
    r"([^/:?#\s]+)"  # host
)


def read_entries(
    path: Path, options: ReadOptions, report: ReadReport | None = None, *, whole_rows: bool = False
) -> Batches:
    """Yield batches of `entry`, with `weight`, `synonyms` and `type` if the file has them.

    `whole_rows` adds `ids` and `cells`, if the file has them.
    """
    report = report or ReadReport()
    format = format_of(path, LIST, options)
    if format.read_lists:
        batches = _read_declared_entries(path, format, options, report)
    else:
        batches = _read_table_entries(ColumnFinder(path, LIST, options), format, report, whole_rows)

    for batch in batches:
        refuse_long_entries(path, batch)
        if not whole_rows:
            batch = batch.drop("ids", "cells", strict=False)
        yield _hand_over(batch.drop("line"), report)


def read_utterances(path: Path, options: ReadOptions, report: ReadReport | None = None) -> Batches:
    """Yield batches of `text` and `count`."""
    report = report or ReadReport()
    format = format_of(path, LOG, options)
    if format.read_utterances:
        _note_format(format, report)
        utterances = format.read_utterances(path, options, report)
        batches = within_log_limits(path, _as_log_batches(path, utterances, report))
    else:
        finder = ColumnFinder(path, LOG, options)
        grid = open_grid(finder, report, format)
        counted = (_with_counts(batch, path) for batch in _read_rows(grid, finder, report))
        batches = _without_footer(counted, grid, "text", report)
        if grid.is_table:
            batches = (without_unknown_queries(batch, report) for batch in batches)
        if grid.format_name != LINES:  # Those have no counts, and their length has been checked.
            batches = within_log_limits(path, batches)

    for batch in batches:
        if batch["count"].min() == 0:  # Nobody said those, and an entry that only they mention would have no count.
            report.note("skipped the rows with a count of 0")
            batch = batch.filter(pl.col("count") > 0)
        if len(batch):
            yield _hand_over(batch["text", "count"], report)


def read_clicks(path: Path, options: ReadOptions, report: ReadReport | None = None) -> Batches:
    """Yield batches of `text` (the query), `site` and `count`."""
    report = report or ReadReport()
    finder = ColumnFinder(path, CLICKS, options)
    rows = _read_rows(open_grid(finder, report), finder, report)
    for clicks in within_log_limits(path, (_as_clicks(batch, path, report) for batch in rows)):
        yield _hand_over(clicks.drop("line").drop_nulls(), report)


def read_types(path: Path, options: ReadOptions, report: ReadReport | None = None) -> Batches:
    """Yield batches of `subject` and `type`, from the triples whose relation says what a thing is."""
    report = report or ReadReport()
    refuse_stand_in(path)
    if options.read_as == VOCABULARY.name or (not options.read_as and is_rdf(path, options)):
        report.note("RDF, counted in types of labelled things")
        for batch in read_rdf_types(path, options.encoding):
            refuse_long_texts(path, batch, "subject", "type")
            report.read += len(batch)
            yield _hand_over(batch, report)
        return

    finder = ColumnFinder(path, GRAPH, options)
    for batch in _read_rows(open_grid(finder, report), finder, report):
        type_triples = batch.filter(pl.col("relation").str.contains(_TYPE_RELATION), pl.col("object") != "")
        report.blank += len(batch) - len(type_triples)  # Most of any graph is about other things than types.
        refuse_long_texts(path, type_triples, "subject", "object")
        yield _hand_over(type_triples.select("subject", type="object"), report)


def site_of(url: pl.Expr) -> pl.Expr:
    """Return a URL's host in lower case, without `www.`, or null if it has none."""
    return url.str.extract(_SITE).str.to_lowercase()


def _note_format(format: Format, report: ReadReport) -> None:
    report.note(format.title)
    report.found["read_as"] = format.name


def _read_declared_entries(path: Path, format: Format, options: ReadOptions, report: ReadReport) -> Batches:
    """Yield the rows of a file whose format says where the entries are."""
    assert format.read_lists
    _note_format(format, report)
    report.has_types = format.names_lists
    optional_roles = [role for role in LIST.roles if not role.required and role is not TYPE]
    left_out = [role.name for role in optional_roles if options.columns.get(role.setting or "") == LEAVE_OUT]
    if not format.names_lists:
        left_out.append("type")

    for batch in format.read_lists(path, options, report):
        report.read += len(batch)
        batch = _join_lines(batch.drop(left_out, strict=False), "entry")
        report.blank += int((batch["entry"] == "").sum())
        yield _drop_empty(batch.with_columns(tidy_lines(pl.col("^(?:ids|synonyms)$"))), "entry")


def _read_table_entries(finder: ColumnFinder, format: Format, report: ReadReport, with_cells: bool) -> Batches:
    grid = open_grid(finder, report, format)
    columns = {**grid.declared_columns, **finder.options.columns}
    finder = replace(finder, options=replace(finder.options, columns=columns))
    rows = (with_placeholders_emptied(batch, report) for batch in _read_rows(grid, finder, report, with_cells))
    parsed = (_parse_list_cells(batch, finder.path, grid) for batch in rows)
    labelled = (without_unlabelled_items(batch, report) for batch in parsed)
    return _without_footer(labelled, grid, "entry", report)


def _parse_list_cells(batch: pl.DataFrame, path: Path, grid: Grid) -> pl.DataFrame:
    if "weight" in batch.columns:
        batch = batch.with_columns(weight=parse_weights(batch, path, has_semicolons=grid.separator == ";"))
    if "synonyms" in batch.columns:
        batch = batch.with_columns(unpack_arrays(batch["synonyms"]))
        batch = batch.with_columns(synonyms=split_synonyms(pl.col("synonyms")))
    if "ids" in batch.columns:
        ids = unpack_arrays(batch["ids"], with_bare_items=False)
        has_lines = ids.str.contains("\n", literal=True).any()
        batch = batch.with_columns(ids=tidy_lines(pl.lit(ids)) if has_lines else ids.set(ids == "", None))
    return batch


def _with_counts(batch: pl.DataFrame, path: Path) -> pl.DataFrame:
    return pl.DataFrame({"line": batch["line"], "text": batch["text"], "count": parse_counts(batch, path)})


def _as_clicks(batch: pl.DataFrame, path: Path, report: ReadReport) -> pl.DataFrame:
    _refuse_numbers_as_urls(path, batch)
    refuse_long_texts(path, batch, "url")
    clicks = batch.select("line", text="query", site=site_of(pl.col("url")), count=parse_counts(batch, path))
    if 2 * clicks["site"].null_count() > len(batch) and batch["url"].str.starts_with("/").any():
        report.warn("has paths where URLs should be. Only a URL's site is used, so those clicks are skipped.")
    return clicks


def _as_log_batches(path: Path, utterances: Iterable[str], report: ReadReport) -> Batches:
    for texts in in_batches(utterances, _UTTERANCES_AT_ONCE, len):
        require_text(path, None, "".join(texts))
        report.read += len(texts)
        batch = pl.DataFrame({"text": texts}, {"text": pl.String}).with_columns(count=pl.lit(1, pl.Int64))
        yield _drop_empty(_join_lines(batch, "text"), "text")


def _without_footer(batches: Batches, grid: Grid, main_column: str, report: ReadReport) -> Batches:
    is_verbatim = not grid.is_table and grid.format_name != LINES
    return batches if is_verbatim else without_footer(batches, main_column, report, grid.is_table)


def _refuse_numbers_as_urls(path: Path, batch: pl.DataFrame) -> None:
    """Raise an error if a URL is a number, which shows that the columns are not in the customary order."""
    numeric = batch.filter(pl.col("url").str.contains(r"^[0-9]+$"))
    if len(numeric):
        problem = f"{numeric['url'][0]!r} is not a URL. The columns are query, url and count, unless a header"
        raise error_at(path, numeric["line"][0], f"{problem} or --query-column and --url-column name them.")


def _read_rows(grid: Grid, finder: ColumnFinder, report: ReadReport, with_cells: bool = False) -> Batches:
    """Yield `line` and a text column for each role that the file has, for the rows whose main cell is not empty."""
    main_column = finder.kind.main_role.name
    if not grid.is_table:
        yield from _read_plain_lines(grid, finder, report)
        return

    for batch in read_columns(grid, finder, report, with_cells):
        if grid.format_name != TSV:  # Any other format's cells may span lines.
            batch = _join_lines(batch, main_column)
        yield _drop_empty(batch, main_column)


def _read_plain_lines(grid: Grid, finder: ColumnFinder, report: ReadReport) -> Batches:
    report.note(grid.format_name)
    column = finder.kind.main_role.name
    for batch in grid.batches:
        texts = batch["text"].str.strip_chars()
        if finder.kind is LIST and grid.format_name == LINES:
            texts = _without_added_quotes(texts, report)
        rows = _drop_empty(pl.DataFrame([batch["line"], texts.alias(column)]), column)
        report.read += len(batch)
        report.blank += len(batch) - len(rows)
        yield rows


def _without_added_quotes(lines: pl.Series, report: ReadReport) -> pl.Series:
    """Return a list's lines as they were in the spreadsheet, if one has saved them as text."""
    unquoted = unquote_where_needed(lines)
    if unquoted is not lines and not unquoted.equals(lines):
        advice = "To keep them, pass --read-lists-as verbatim."
        report.warn(f"has quotes around some lines, as a spreadsheet saves them, and they are removed. {advice}")
    return unquoted


def _join_lines(batch: pl.DataFrame, column: str) -> pl.DataFrame:
    return batch.with_columns(pl.col(column).str.strip_chars().str.replace_all(r"[\r\n]+", " "))


def _drop_empty(batch: pl.DataFrame, column: str) -> pl.DataFrame:
    is_filled = batch[column] != ""
    return batch if is_filled.all(ignore_nulls=False) else batch.filter(is_filled)


def _hand_over(batch: pl.DataFrame, report: ReadReport) -> pl.DataFrame:
    """Count a batch that is ready, and return it without the text of the cells and rows that it has left behind.

    A column keeps all the text that it was cut from, though its size does not show that. The later stages collect
    batches by size, so a short query from each wide row would hold the whole file.
    """
    report.used += len(batch)
    return compact(batch) if batch.estimated_size() < _SMALL_BATCH_BYTES else batch
