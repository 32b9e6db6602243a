"""Which stored results are searched for again, and in what order."""

from collections import deque
from collections.abc import Iterable

from lexcurate.search.results import LastSearch

PAGES_TO_CONFIRM_OUTAGE = 3
"""An engine counts as still down after missing this many pages in a row. One time-out proves nothing."""


def doubtful_first(searches: Iterable[LastSearch]) -> list[LastSearch]:
    """Return the searches that some engine may have missed, those that gain most from another search first.

    Where the engines were not recorded, few URLs are the only sign of an outage. The rest go from the oldest, so that
    short runs reach them all in turn.
    """
    oldest_first = sorted(searches, key=lambda search: (search.time, search.line))
    unrecorded = [search for search in oldest_first if search.unresponsive is None]
    degraded = [search for search in oldest_first if search.is_degraded]
    others = [search for search in oldest_first if search.unresponsive and not search.is_degraded]
    return sorted(unrecorded, key=lambda search: search.url_count) + degraded + others


class Outages:
    """The engines that are down during this run, so that no requests go to getting the same poor page again."""

    def __init__(self) -> None:
        self._recent: deque[set[str]] = deque(maxlen=PAGES_TO_CONFIRM_OUTAGE)

    def note(self, unresponsive: Iterable[str]) -> None:
        self._recent.append(set(unresponsive))

    def would_spoil(self, search: LastSearch) -> bool:
        """Return whether every engine that missed the search is still down."""
        if not search.unresponsive or len(self._recent) < PAGES_TO_CONFIRM_OUTAGE:
            return False
        return all(engines.issuperset(search.unresponsive) for engines in self._recent)
