"""Lists, logs, clicks and the graph, each as batches with fixed columns."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.columns import read_columns
from lexcurate.sources.folders import suffix
from lexcurate.sources.text import read_lines

_ARCHIVES = {".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"}
_OTHER_FORMATS = {
    ".csv",
    ".tsv",
    ".json",
    ".jsonl",
    ".ndjson",
    ".xml",
    ".yaml",
    ".xls",
    ".xlsx",
    ".parquet",
    *_ARCHIVES,
}
_CLICK_COLUMNS = {
    "query": ("queries", "searchterm", "searchquery"),
    "url": ("clickedurl", "clickurl", "link", "page", "site"),
    "count": ("clicks", "clickcount", "frequency", "freq"),
}
_TRIPLE_COLUMNS = {"subject": ("head", "s"), "relation": ("predicate", "property", "p"), "object": ("tail", "o")}
# 1.000 is left out, as it is one to some and a thousand to others.
_COUNT = r"^(?:[0-9]+(?:\.00?)?|[0-9]{1,3}(?:[,\s][0-9]{3})+|[0-9](?:\.[0-9]+)?[eE]\+?[0-9]+)$"
_TYPE_RELATION = r"(?i)(?:^|[/#.:])(?:type|is[_ ]?a|instance[_ ]?of|P31)>?$"
_SITE = r"^(?:[a-zA-Z][a-zA-Z0-9+.-]*://)?(?:[^/@\s]*@)?(?i:www\.)?([^/:?#\s]+)"


def read_entries(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """`entry`."""
    for batch in _plain_lines(path, encoding):
        yield batch.select(entry="text")


def read_utterances(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """`text` and `count`."""
    for batch in _plain_lines(path, encoding):
        yield batch.select("text", count=pl.repeat(1, pl.len(), dtype=pl.Int64))


def read_clicks(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """`text` (the query), `site` and `count`."""
    for batch in read_columns(path, encoding, _CLICK_COLUMNS, required=2):
        if len(bad := batch.filter(pl.col("url").str.contains(r"^[0-9]+$"))):
            problem = (
                f"{bad['url'][0]!r} is not a URL. The columns are query, url and count, unless a header names them."
            )
            raise error_at(path, bad["line"][0], problem)
        clicks = batch.select(text="query", site=site_of(pl.col("url")), count=_counts(batch, path))
        yield clicks.drop_nulls().filter(pl.col("text") != "")


def site_of(url: pl.Expr) -> pl.Expr:
    return url.str.extract(_SITE).str.to_lowercase()


def read_types(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """`subject` and `type`, from the triples whose relation says what a thing is."""
    for batch in read_columns(path, encoding, _TRIPLE_COLUMNS, required=3):
        typed = batch.filter(pl.col("relation").str.contains(_TYPE_RELATION)).select("subject", type="object")
        yield typed.filter(pl.col("subject") != "", pl.col("type") != "")


def _counts(batch: pl.DataFrame, path: Path) -> pl.Series:
    written = batch["count"].replace("", None).fill_null("1")
    numbers = written.str.replace_all(r"[,\s]", "").cast(pl.Float64, strict=False)
    counts = numbers.cast(pl.Int64, strict=False)
    if len(bad := batch.filter(~written.str.contains(_COUNT) | counts.is_null() | (counts != numbers))):
        raise error_at(path, bad["line"][0], f"the count {bad['count'][0]!r} is not a whole number such as 1234.")
    return counts


def _plain_lines(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    if suffix(path) in _OTHER_FORMATS:
        raise error_at(path, None, "is not plain lines. Save it as .txt or .txt.gz, with one item on each line.")
    return _filled_lines(path, encoding)


def _filled_lines(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    for batch in read_lines(path, encoding):
        # Files that were joined end to end keep their byte order marks.
        yield batch.with_columns(pl.col("text").str.strip_prefix("\ufeff").str.strip_chars()).filter(
            pl.col("text") != ""
        )
