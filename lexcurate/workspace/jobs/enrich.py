"""One run of live search: rank the lists, search for their entries in turn, and store each answer as it arrives."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import TypedDict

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
"""The share of the progress bar that ranking gets."""
_SHORTEST_WAIT_SHOWN = 1.5
"""In seconds. The pause between requests at the default rate is shorter, and so is not announced."""
_ROWS_AT_ONCE = 4096


class EnrichReport(TypedDict):
    """What one run did, as `enrich --json` prints it."""

    stored: int
    """The number of searches that were answered."""
    empty: int
    """How many of those had no results."""
    urls: int
    failed: int
    last_failure: str | None
    budget_spent: bool
    """Whether the run reached `max_requests` with entries still left."""
    requests: int
    summary: str


def enrich(
    session: Session,
    progress: Progress,
    url: str,
    limits: SearchLimits,
    *,
    every: bool = False,
    name: str | None = None,
) -> EnrichReport:
    """Search the SearXNG instance at `url` for the entries that have no evidence, and store the results.

    With `every`, the run goes on to the other entries. `name` keeps it to one list.
    """
    address = Address.parse(url)
    results_path = session.layout.searches
    with _only_run_in_workspace(session):
        selection = session.select(progress_between(progress, 0, _RANKING_SHARE))
        lists = list(selection.lists.values()) if name is None else [selection.ranked(name)]
        searched = _SearchedTexts(result.text for result in read_results(results_path))
        entries = _entries_to_search(selection.evidence, lists, searched, every)

        entry_count = sum(ranked.total for ranked in lists)
        expected_requests = max(min(limits.max_requests, entry_count), 1)
        search_progress = progress_between(progress, _RANKING_SHARE, 1)
        failures = Failures(session.cache.folder / "failed-searches.json")
        with closing(SearchClient(address, limits)) as client:
            run = _Run(client, results_path, failures, search_progress, expected_requests)
            return run.search_for(entries)


@contextmanager
def _only_run_in_workspace(session: Session) -> Iterator[None]:
    """Hold the workspace's search lock. Two runs would ask about the same entries, and at twice the rate."""
    from filelock import FileLock, Timeout  # Slow to import.

    session.cache.prepare()
    try:
        lock = FileLock(session.cache.folder / "search.lock").acquire(blocking=False)
    except Timeout:
        raise LexcurateError("Another live search is running in this workspace. Wait for it to end.") from None
    with lock:
        yield


class _Run:
    """The searches of one run, and the count of how they went."""

    def __init__(
        self, client: SearchClient, results_path: Path, failures: Failures, progress: Progress, expected_requests: int
    ) -> None:
        self._client = client
        self._results_path = results_path
        self._failures = failures
        self._progress = progress
        self._expected_requests = expected_requests

        self._stored = 0
        self._empty = 0
        self._urls = 0
        self._failed = 0
        self._last_failure: str | None = None
        self._failed_in_a_row: list[str] = []
        self._ran_out_of_requests = False

    def search_for(self, entries: Iterable[str]) -> EnrichReport:
        try:
            self._search_until_done(self._failures.spread_among(entries))
        except LexcurateError as error:
            message = str(error)
            if self._stored:
                message += f" Stored {counted(self._stored, 'search', 'searches')}; the next run resumes from there."
            raise LexcurateError(message) from None

        return EnrichReport(
            stored=self._stored,
            empty=self._empty,
            urls=self._urls,
            failed=self._failed,
            last_failure=self._last_failure,
            budget_spent=self._ran_out_of_requests,
            requests=self._client.requests,
            summary=self._summary(),
        )

    def _search_until_done(self, entries: Iterable[str]) -> None:
        for entry in entries:
            if self._client.is_out_of_requests:
                self._ran_out_of_requests = True
                break

            self._search(entry)
            if len(self._failed_in_a_row) == MOST_FAILURES_IN_A_ROW:
                if all(map(self._failures.failed_in_earlier_run, self._failed_in_a_row)):
                    break  # Only entries that failed before are left, so this says nothing new about the instance.
                problem = f"Stopped, as {MOST_FAILURES_IN_A_ROW} entries in a row failed."
                raise LexcurateError(f"{problem} {self._last_failure}")

        if self._failed and not self._stored:
            raise LexcurateError(f"No search succeeded. {self._last_failure}")

    def _search(self, entry: str) -> None:
        self._show_progress("Searching")
        try:
            urls = self._client.search(entry, self._show_wait)
        except SearchFailed as failure:
            self._failed += 1
            self._last_failure = f"{self._client.origin} {failure}."
            self._failed_in_a_row.append(entry)
            self._failures.add(entry)
            return

        append_result(self._results_path, entry, urls)
        self._stored += 1
        self._urls += len(urls)
        if not urls:
            self._empty += 1
        self._failed_in_a_row.clear()
        self._failures.discard(entry)

    def _show_wait(self, seconds: float) -> None:
        if seconds > _SHORTEST_WAIT_SHOWN:
            self._show_progress(f"Waiting {seconds:.0f} s")

    def _show_progress(self, activity: str) -> None:
        share_done = min(self._client.requests / self._expected_requests, 1)
        self._progress(f"{activity}: {self._stored:,} stored", share_done)

    def _summary(self) -> str:
        if not self._client.requests:
            return "Nothing is left to search for."

        searches = counted(self._stored, "search", "searches")
        urls = counted(self._urls, "URL")
        requests = counted(self._client.requests, "request")
        summary = f"Stored {searches} with {urls}, in {requests}."
        if self._failed:
            summary += f" {self._failed:,} failed, and will be tried again."
        if self._ran_out_of_requests:
            summary += " The budget is spent: search again for more."
        return summary


class _SearchedTexts:
    """The texts that need no search. One search serves a text in any case, except in a list that minds case."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = set(texts)
        self._identities = set(identity(pl.Series(list(self._texts), dtype=pl.String)))

    def take_new(self, batches: Iterable[pl.Series], folding: Folding) -> Iterator[str]:
        """Yield a list's entries that still need a search, and count each as searched from then on."""
        for batch in batches:
            for entry, entry_identity in zip(batch, identity(batch), strict=True):
                is_served = entry in self._texts or (folding.case and entry_identity in self._identities)
                if not is_served:
                    self._texts.add(entry)
                    self._identities.add(entry_identity)
                    yield entry


def _entries_to_search(
    evidence: Evidence, lists: Sequence[RankedList], searched: _SearchedTexts, every: bool
) -> Iterator[str]:
    """Yield the entries with no evidence, and then with `every` the rest, from the best rank down."""
    yield from _take_turns(
        [searched.take_new(_entries_without_evidence(evidence, ranked), ranked.store.folding) for ranked in lists]
    )
    if every:
        yield from _take_turns([searched.take_new(_all_entries(ranked), ranked.store.folding) for ranked in lists])


def _take_turns(entries_by_list: list[Iterator[str]]) -> Iterator[str]:
    for turn in zip_longest(*entries_by_list):
        yield from (entry for entry in turn if entry is not None)


def _entries_without_evidence(evidence: Evidence, ranked: RankedList) -> Iterator[pl.Series]:
    # Rejected entries and second spellings are left out, as no result could promote them.
    for batch in _read_best_first(ranked, ranked.ends.harmful):
        yield batch["entry"].filter(~_has_evidence(evidence, batch))


def _all_entries(ranked: RankedList) -> Iterator[pl.Series]:
    for batch in _read_best_first(ranked, ranked.total):
        yield batch["entry"]


def _read_best_first(ranked: RankedList, last_rank: int) -> Iterator[pl.DataFrame]:
    for start in range(0, last_rank, _ROWS_AT_ONCE):
        positions = np.arange(start, min(start + _ROWS_AT_ONCE, last_rank))
        yield ranked.store.take(ranked.order.row_at(positions))


def _has_evidence(evidence: Evidence, batch: pl.DataFrame) -> Array:
    """Return whether each entry has a mention, a click or a type."""
    keys = batch["key"].to_numpy()
    loose_keys = entry_keys(batch["entry"])  # Types are stored under these, whatever the list's folding.
    indices_with_sites = evidence.sites.of(keys)[0]
    indices_with_types = evidence.types.of(loose_keys)[0]

    has_evidence = evidence.mentions.total("count", keys) > 0
    has_evidence[indices_with_sites] = True
    has_evidence[indices_with_types] = True
    return has_evidence
