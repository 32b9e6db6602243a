"""searches.jsonl: an append-only record of what each search returned."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.sources.inputs import site_of

FORMAT_VERSION = 1
_CLICKS_AT_ONCE = 100_000


class SearchResult(NamedTuple):
    """The text that was searched for, and the URLs that came back."""

    text: str
    urls: list[str]


def append_result(path: Path, text: str, urls: list[str]) -> None:
    """Add a result to the file, and return once it is on the disk."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    record = {"version": FORMAT_VERSION, "text": text, "urls": urls, "time": now}
    line = json.dumps(record, ensure_ascii=False) + "\n"

    with path.open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        if file.read(1) not in (b"", b"\n"):
            line = "\n" + line  # A line torn by a kill must not swallow this one.
        file.write(line.encode())
        file.flush()
        os.fsync(file.fileno())


def read_results(path: Path) -> Iterator[SearchResult]:
    """Yield the first result for each text. After a merge there can be more, if two people searched for it."""
    if not path.exists():
        return

    seen_texts: set[str] = set()
    with path.open("rb") as file:
        for line, data in enumerate(file, 1):
            try:
                record = json.loads(data.decode("utf-8-sig"))
            except (ValueError, RecursionError):
                continue  # Torn by a kill, so its entry will be searched for again.

            result = _parse_result(record, path, line)
            if result.text not in seen_texts:
                seen_texts.add(result.text)
                yield result


def read_as_clicks(path: Path) -> Iterator[pl.DataFrame]:
    """Yield batches of `text`, `site` and `count`, as from a click log with one click for each URL."""
    clicks = ((text, url) for text, urls in read_results(path) for url in urls)
    while batch := list(islice(clicks, _CLICKS_AT_ONCE)):
        table = pl.DataFrame(batch, schema={"text": pl.String, "url": pl.String}, orient="row")
        yield table.select("text", site=site_of(pl.col("url")), count=pl.lit(1, pl.Int64)).drop_nulls()


def _parse_result(record: Any, path: Path, line: int) -> SearchResult:
    fields = record if isinstance(record, dict) else {}
    version = fields.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise error_at(path, line, f"is in format version {version}. Upgrade lexcurate to read it.")

    text = fields.get("text")
    urls = fields.get("urls")
    if version != FORMAT_VERSION or not isinstance(urls, list) or not all(map(_is_text, [text, *urls])):
        raise error_at(path, line, "is not a search result, with a version, a text and urls. Delete the line.")
    return SearchResult(str(text), urls)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and is_unicode(value)
