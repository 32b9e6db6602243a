"""Lists, logs, clicks and the graph, each as batches with fixed columns."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.folders import suffix
from lexcurate.sources.text import read_lines

_OTHER_FORMATS = {".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet", ".zip"}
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
    for batch in _cells(path, encoding, ["query", "url", "count"], required=2):
        counts = batch["count"].replace("", None).fill_null("1").cast(pl.Int64, strict=False)
        if len(bad := batch.filter(counts.is_null() | (counts < 0))):
            raise error_at(path, bad["line"][0], f"the count {bad['count'][0]!r} is not a whole number.")
        site = pl.col("url").str.extract(_SITE).str.to_lowercase()
        yield batch.select(text="query", site=site, count=counts).drop_nulls()


def read_types(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """`subject` and `type`, from the triples whose relation says what a thing is."""
    for batch in _cells(path, encoding, ["subject", "relation", "object"], required=3):
        yield batch.filter(pl.col("relation").str.contains(_TYPE_RELATION)).select("subject", type="object")


def _plain_lines(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    if suffix(path) in _OTHER_FORMATS:
        raise error_at(path, None, "is not plain lines. Save it as .txt, with one item on each line.")
    return _filled_lines(path, encoding)


def _filled_lines(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    for batch in read_lines(path, encoding):
        yield batch.with_columns(pl.col("text").str.strip_chars()).filter(pl.col("text") != "")


def _cells(path: Path, encoding: str, names: list[str], required: int) -> Iterator[pl.DataFrame]:
    for batch in _filled_lines(path, encoding):
        cells = pl.col("text").str.split_exact("\t", len(names) - 1).struct.rename_fields(names)
        table = batch.select("line", cells).unnest("text").with_columns(pl.col(names).str.strip_chars())
        if len(short := table.filter(pl.col(names[required - 1]).is_null())):
            raise error_at(path, short["line"][0], f"expected {', '.join(names[:required])}, separated by tabs.")
        yield table.filter(pl.any_horizontal(pl.col(name).str.to_lowercase() != name for name in names[:required]))
