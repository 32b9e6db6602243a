"""One run of live search: rank, ask about entries in turn, and store each answer as it arrives.

Which entries to search for, and in what order.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.search.client import SearchClient
from lexcurate.search.failures import Failures
from lexcurate.search.options import Address, SearchLimits
from lexcurate.search.replies import SearchFailed
from lexcurate.search.results import append_result, read_results
from lexcurate.text.keys import Folding, identity
from lexcurate.text.tokens import entry_keys
from lexcurate.workspace.session import Session

MOST_FAILURES_IN_A_ROW = 5
_RANKING_SHARE = 0.05
_WAIT_WORTH_SHOWING = 1.5


def enrich(
    session: Session,
    progress: Progress,
    url: str,
    limits: SearchLimits,
    *,
    every: bool = False,
    name: str | None = None,
) -> dict[str, Any]:
    address, path = Address.parse(url), session.layout.searches
    with _sole_run(session):
        selection = session.select(progress_between(progress, 0, _RANKING_SHARE))
        lists = list(selection.lists.values()) if name is None else [selection.ranked(name)]
        entries = unsearched(selection.evidence, lists, (text for text, _ in read_results(path)), every)
        most = max(min(limits.max_requests, sum(each.total for each in lists)), 1)
        failures = Failures(session.cache.folder / "failed-searches.json")
        with closing(SearchClient(address, limits)) as client:
            return _Run(client, path, failures, progress_between(progress, _RANKING_SHARE, 1), most).through(entries)


@contextmanager
def _sole_run(session: Session) -> Iterator[None]:
    """Two runs would ask about the same entries, and at twice the rate."""
    from filelock import FileLock, Timeout  # Slow to import.

    session.cache.prepare()
    try:
        held = FileLock(session.cache.folder / "search.lock").acquire(blocking=False)
    except Timeout:
        raise LexcurateError("Another live search is running in this workspace. Wait for it to end.") from None
    with held:
        yield


@dataclass
class _Tally:
    stored: int = 0
    empty: int = 0
    urls: int = 0
    failed: int = 0
    last_failure: str | None = None
    budget_spent: bool = False


class _Run:
    def __init__(
        self, client: SearchClient, path: Path, failures: Failures, progress: Progress, most_requests: int
    ) -> None:
        self._client = client
        self._path = path
        self._failures = failures
        self._progress = progress
        self._most_requests = most_requests
        self._tally = _Tally()
        self._failed_in_a_row: list[str] = []

    def through(self, entries: Iterable[str]) -> dict[str, Any]:
        try:
            self._ask_all(self._failures.spread_among(entries))
        except LexcurateError as error:
            kept = f" Stored {counted(self._tally.stored, 'search', 'searches')}; the next run resumes from there."
            raise LexcurateError(f"{error}{kept if self._tally.stored else ''}") from None
        return asdict(self._tally) | {"requests": self._client.requests, "summary": self._summary()}

    def _ask_all(self, entries: Iterable[str]) -> None:
        tally = self._tally
        for entry in entries:
            if self._client.is_spent:
                tally.budget_spent = True
                break
            self._ask(entry)
            if len(self._failed_in_a_row) == MOST_FAILURES_IN_A_ROW:
                if all(each in self._failures.earlier for each in self._failed_in_a_row):
                    break  # Only entries that failed before are left, so this says nothing new about the instance.
                raise LexcurateError(
                    f"Stopped, as {MOST_FAILURES_IN_A_ROW} entries in a row failed. {tally.last_failure}"
                )
        if tally.failed and not tally.stored:
            raise LexcurateError(f"No search succeeded. {tally.last_failure}")

    def _ask(self, entry: str) -> None:
        tally = self._tally
        self._report(f"Searching: {tally.stored:,} stored")
        try:
            urls = self._client.search(entry, self._waiting)
        except SearchFailed as failure:
            tally.failed += 1
            tally.last_failure = f"{self._client.origin} {failure}."
            self._failed_in_a_row.append(entry)
            self._failures.add(entry)
            return
        append_result(self._path, entry, urls)
        tally.stored += 1
        tally.empty += not urls
        tally.urls += len(urls)
        self._failed_in_a_row.clear()
        self._failures.discard(entry)

    def _waiting(self, seconds: float) -> None:
        if seconds > _WAIT_WORTH_SHOWING:
            self._report(f"Waiting {seconds:.0f} s: {self._tally.stored:,} stored")

    def _report(self, stage: str) -> None:
        self._progress(stage, min(self._client.requests / self._most_requests, 1))

    def _summary(self) -> str:
        tally = self._tally
        if not self._client.requests:
            return "Nothing is left to search for."
        stored = f"Stored {counted(tally.stored, 'search', 'searches')} with {counted(tally.urls, 'URL')}"
        failed = f" {tally.failed:,} failed, and will be tried again." if tally.failed else ""
        more = " The budget is spent: search again for more." if tally.budget_spent else ""
        return f"{stored}, in {counted(self._client.requests, 'request')}.{failed}{more}"


_ROWS_AT_ONCE = 4096


def unsearched(evidence: Evidence, lists: Sequence[RankedList], searched: Iterable[str], every: bool) -> Iterator[str]:
    """Entries with no evidence, and then with `every` the rest. Lists take turns, each from its best rank down."""
    seen = _Seen(searched)
    for first_pass in (True, False) if every else (True,):
        queues = [seen.new_among(_batches(evidence, each, first_pass), each.store.folding) for each in lists]
        for turn in zip_longest(*queues):
            yield from (text for text in turn if text is not None)


class _Seen:
    """A search serves any list that holds its text in any case, unless the list minds case."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._exact = set(texts)
        self._loose = set(identity(pl.Series(list(self._exact), dtype=pl.String)))

    def new_among(self, batches: Iterable[pl.Series], folding: Folding) -> Iterator[str]:
        for batch in batches:
            for text, loose in zip(batch, identity(batch), strict=True):
                if text not in self._exact and not (folding.case and loose in self._loose):
                    self._exact.add(text)
                    self._loose.add(loose)
                    yield text


def _batches(evidence: Evidence, ranked: RankedList, first_pass: bool) -> Iterator[pl.Series]:
    """The first pass also leaves out rejected entries and second spellings, which no result could promote."""
    stop = ranked.ends.harmful if first_pass else ranked.total
    for start in range(0, stop, _ROWS_AT_ONCE):
        table = ranked.store.take(ranked.order.row_at(np.arange(start, min(start + _ROWS_AT_ONCE, stop))))
        yield table["entry"].filter(~_has_evidence(evidence, table)) if first_pass else table["entry"]


def _has_evidence(evidence: Evidence, table: pl.DataFrame) -> Array:
    keys = table["key"].to_numpy()
    known = evidence.mentions.total("count", keys) > 0
    known[evidence.sites.of(keys)[0]] = True
    known[evidence.types.of(entry_keys(table["entry"]))[0]] = True
    return known
