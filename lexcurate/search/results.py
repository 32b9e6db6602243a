"""searches.jsonl: an append-only record of what each search returned."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.sources.inputs import site_of

FORMAT_VERSION = 1
_CLICKS_AT_ONCE = 100_000


def append_result(path: Path, text: str, urls: list[str]) -> None:
    """Returns once the result is on the disk."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    line = json.dumps({"version": FORMAT_VERSION, "text": text, "urls": urls, "time": now}, ensure_ascii=False)
    with path.open("a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        # A line torn by a kill must not swallow this one.
        start = "" if file.read(1) in (b"", b"\n") else "\n"
        file.write(f"{start}{line}\n".encode())
        file.flush()
        os.fsync(file.fileno())


def read_results(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each text and its URLs, once: after a merge, two people may have searched for the same text."""
    if not path.exists():
        return
    seen: set[str] = set()
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                record = json.loads(line.decode("utf-8-sig"))
            except (ValueError, RecursionError):
                continue  # Torn by a kill, so its entry will be searched for again.
            text, urls = _checked(record, path, number)
            if text not in seen:
                seen.add(text)
                yield text, urls


def read_as_clicks(path: Path) -> Iterator[pl.DataFrame]:
    """`text`, `site` and `count`: one click for each URL."""
    pairs = ((text, url) for text, urls in read_results(path) for url in urls)
    while batch := list(islice(pairs, _CLICKS_AT_ONCE)):
        table = pl.DataFrame(batch, schema={"text": pl.String, "url": pl.String}, orient="row")
        yield table.select("text", site=site_of(pl.col("url")), count=pl.lit(1, pl.Int64)).drop_nulls()


def _checked(record: Any, path: Path, line: int) -> tuple[str, list[str]]:
    fields = record if isinstance(record, dict) else {}
    version, text, urls = fields.get("version"), fields.get("text"), fields.get("urls")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise error_at(path, line, f"is in format version {version}. Upgrade lexcurate to read it.")
    if version != FORMAT_VERSION or not isinstance(urls, list) or not all(map(_is_text, [text, *urls])):
        raise error_at(path, line, "is not a search result, with a version, a text and urls. Delete the line.")
    return str(text), urls


def _is_text(value: object) -> bool:
    return isinstance(value, str) and is_unicode(value)
