"""One run of live search: rank, ask about entries in turn, and store each answer as it arrives."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, part_of
from lexcurate.sources.search.address import Address
from lexcurate.sources.search.client import SearchClient
from lexcurate.sources.search.failures import Failures
from lexcurate.sources.search.limits import Limits
from lexcurate.sources.search.replies import SearchFailed
from lexcurate.sources.search.results import append_result, read_results
from lexcurate.workspace.curation import Curation
from lexcurate.workspace.unsearched import unsearched

MOST_FAILURES_IN_A_ROW = 5
_RANKING_SHARE = 0.05
_WAIT_WORTH_SHOWING = 1.5


def enrich(
    curation: Curation, progress: Progress, url: str, limits: Limits, *, every: bool = False, name: str | None = None
) -> dict[str, Any]:
    address, path = Address.parse(url), curation.layout.searches
    with _sole_run(curation):
        selection = curation.select(part_of(progress, 0, _RANKING_SHARE))
        lists = list(selection.lists.values()) if name is None else [selection.ranked(name)]
        entries = unsearched(selection.evidence, lists, (text for text, _ in read_results(path)), every)
        most = max(min(limits.max_requests, sum(each.total for each in lists)), 1)
        failures = Failures(curation.cache.folder / "failed-searches.json")
        with closing(SearchClient(address, limits)) as client:
            return _Run(client, path, failures, part_of(progress, _RANKING_SHARE, 1), most).through(entries)


@contextmanager
def _sole_run(curation: Curation) -> Iterator[None]:
    """Two runs would ask about the same entries, and at twice the rate."""
    from filelock import FileLock, Timeout  # Slow to import.

    curation.cache.prepare()
    try:
        held = FileLock(curation.cache.folder / "search.lock").acquire(blocking=False)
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
