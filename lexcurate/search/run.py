"""The searches of one run: store each answer as it arrives, stop when too many fail, and report."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from lexcurate.core.display import counted, some_of
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress
from lexcurate.search.client import SearchClient
from lexcurate.search.failures import Failures
from lexcurate.search.pages import Page
from lexcurate.search.refresh import Outages
from lexcurate.search.replies import SearchFailed
from lexcurate.search.results import LastSearch, append_result

MOST_FAILURES_IN_A_ROW = 5
_SHORTEST_WAIT_SHOWN = 1.5
"""In seconds. The pause between requests at the default rate is shorter, and so is not announced."""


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
    refreshed: int
    """How many of the stored searches were for a text that had a result already."""
    degraded: int
    """How many of the stored searches were degraded."""
    unresponsive: list[str]
    """The engines that missed any of the stored searches."""
    refreshable: int
    """The number of results, from this run or earlier ones, that some engine may have missed."""


class Run:
    """The searches of one run, and the count of how they went."""

    def __init__(
        self,
        client: SearchClient,
        results_path: Path,
        failures: Failures,
        doubtful: Iterable[LastSearch],
        progress: Progress,
        expected_requests: int,
    ) -> None:
        """`doubtful` holds the earlier searches that some engine may have missed."""
        self._client = client
        self._results_path = results_path
        self._failures = failures
        self._doubtful = {search.text: search for search in doubtful}
        self._outages = Outages()
        self._progress = progress
        self._expected_requests = expected_requests

        self._stored = 0
        self._empty = 0
        self._urls = 0
        self._refreshed = 0
        self._degraded = 0
        self._unresponsive: set[str] = set()
        self._refreshable = set(self._doubtful)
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
            summary=" ".join([self._summary(), *self._remarks_on_engines()]),
            refreshed=self._refreshed,
            degraded=self._degraded,
            unresponsive=sorted(self._unresponsive),
            refreshable=len(self._refreshable),
        )

    def _search_until_done(self, entries: Iterable[str]) -> None:
        for entry in entries:
            if entry in self._doubtful and self._outages.would_spoil(self._doubtful[entry]):
                continue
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
            page = self._client.search(entry, self._show_wait)
        except SearchFailed as failure:
            self._failed += 1
            self._last_failure = f"{self._client.origin} {failure}."
            self._failed_in_a_row.append(entry)
            self._failures.add(entry)
            return

        append_result(self._results_path, entry, page)
        self._count(entry, page)
        self._outages.note(page.unresponsive)
        self._failed_in_a_row.clear()
        self._failures.discard(entry)

    def _count(self, entry: str, page: Page) -> None:
        self._stored += 1
        self._urls += len(page.urls)
        if not page.urls:
            self._empty += 1
        if page.is_degraded:
            self._degraded += 1
        if entry in self._doubtful:
            self._refreshed += 1

        self._unresponsive.update(page.unresponsive)
        if page.unresponsive:
            self._refreshable.add(entry)
        else:
            self._refreshable.discard(entry)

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
        if self._refreshed:
            summary += f" {self._refreshed:,} had been searched for before."
        if self._failed:
            summary += f" {self._failed:,} failed, and will be tried again."
        if self._ran_out_of_requests:
            summary += " The budget is spent: search again for more."
        return summary

    def _remarks_on_engines(self) -> list[str]:
        remarks = []
        if self._unresponsive:
            remarks.append(f"Unresponsive: {some_of(sorted(self._unresponsive))}.")
        if self._refreshable:
            results = counted(len(self._refreshable), "result")
            remarks.append(f"{results} may be incomplete: search again with enrich --refresh.")
        return remarks
