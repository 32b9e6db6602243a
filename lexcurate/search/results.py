"""searches.jsonl: an append-only record of what each search returned."""

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at
from lexcurate.core.files import writing
from lexcurate.search.pages import Page
from lexcurate.search.replies import LARGEST_REPLY
from lexcurate.sources.inputs import site_of

FORMAT_VERSION = 2
"""Version 2 adds `unresponsive` and `degraded`, and a text may have several lines."""
_CLICKS_AT_ONCE = 100_000
_LONGEST_LINE = 4 * LARGEST_REPLY
"""In bytes. No reply makes a line as long."""


class SearchResult(NamedTuple):
    """The text that was searched for, and the URLs that came back."""

    text: str
    urls: list[str]


class LastSearch(NamedTuple):
    """How the newest search for a text went, and where the URLs that count for it are."""

    text: str
    time: str
    unresponsive: list[str] | None
    """None in version 1, which did not record it."""
    is_degraded: bool
    line: int
    """The line whose URLs count. It is an older one if the newest search was degraded and found less."""
    url_count: int


def append_result(path: Path, text: str, page: Page) -> None:
    """Add a result to the file, and return once it is on the disk."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    record = {
        "version": FORMAT_VERSION,
        "text": text,
        "urls": page.urls,
        "unresponsive": page.unresponsive,
        "degraded": page.is_degraded,
        "time": now,
    }
    line = json.dumps(record, ensure_ascii=False) + "\n"

    with writing(path), path.open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        if file.read(1) not in (b"", b"\n"):
            line = "\n" + line  # A line torn by a kill must not swallow this one.
        file.write(line.encode())
        file.flush()
        os.fsync(file.fileno())


def read_last_searches(path: Path) -> dict[str, LastSearch]:
    """Return the newest search for each text, by that text."""
    searches = [search for search, _ in _read_lines(path)]
    # After a merge, the lines need not be in order of time. Version 1 goes first, so that a refresh always replaces it.
    searches.sort(key=lambda search: (search.unresponsive is not None, search.time))

    last_searches: dict[str, LastSearch] = {}
    for search in searches:
        older = last_searches.get(search.text)
        if older and search.is_degraded and search.url_count < older.url_count:
            search = search._replace(line=older.line, url_count=older.url_count)
        last_searches[search.text] = search
    return last_searches


def read_results(path: Path) -> Iterator[SearchResult]:
    """Yield the one result that counts for each text. The file is read twice, so as not to hold all its URLs."""
    counting_lines = {search.line for search in read_last_searches(path).values()}
    for search, urls in _read_lines(path):
        if search.line in counting_lines:
            yield SearchResult(search.text, urls)


def read_as_clicks(path: Path) -> Iterator[pl.DataFrame]:
    """Yield batches of `text`, `site` and `count`, as from a click log with one click for each URL."""
    clicks = ((text, url) for text, urls in read_results(path) for url in urls)
    while batch := list(islice(clicks, _CLICKS_AT_ONCE)):
        table = pl.DataFrame(batch, schema={"text": pl.String, "url": pl.String}, orient="row")
        yield table.select("text", site=site_of(pl.col("url")), count=pl.lit(1, pl.Int64)).drop_nulls()


def _read_lines(path: Path) -> Iterator[tuple[LastSearch, list[str]]]:
    """Yield each line as if it were its text's last, with its URLs."""
    if not path.exists():
        return

    with path.open("rb") as file:
        for line, data in enumerate(iter(partial(file.readline, _LONGEST_LINE + 1), b""), 1):
            if len(data) > _LONGEST_LINE:
                raise error_at(path, line, f"is longer than the limit of {_LONGEST_LINE >> 20} MB. Delete the line.")
            try:
                record = json.loads(data.decode("utf-8-sig"))
            except (ValueError, RecursionError):
                continue  # Torn by a kill, so its entry will be searched for again.
            yield _parse_record(record, path, line)


def _parse_record(record: Any, path: Path, line: int) -> tuple[LastSearch, list[str]]:
    fields = record if isinstance(record, dict) else {}
    version = fields.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise error_at(path, line, f"is in format version {version}. Upgrade lexcurate to read it.")
    if version not in (1, FORMAT_VERSION) or not _is_text(fields.get("text")) or not _is_texts(fields.get("urls")):
        raise error_at(path, line, "is not a search result, with a version, a text and urls. Delete the line.")

    unresponsive = fields.get("unresponsive")
    if unresponsive is not None and not _is_texts(unresponsive):
        raise error_at(path, line, "has an unresponsive that is not a list of names. Delete the line.")

    time = fields.get("time")
    search = LastSearch(
        text=fields["text"],
        time=time if isinstance(time, str) else "",
        unresponsive=unresponsive,
        is_degraded=bool(unresponsive and fields.get("degraded")),
        line=line,
        url_count=len(fields["urls"]),
    )
    return search, fields["urls"]


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_text(value: object) -> bool:
    return isinstance(value, str) and is_unicode(value)
