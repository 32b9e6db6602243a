"""The entries whose last search failed, so that those that always fail cannot hold up the rest."""

import heapq
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexcurate.core.files import write_atomically

NEW_ENTRIES_PER_RETRY = 10


class Failures:
    """The failed entries, oldest first. Their file is in the cache, as losing it costs only some requests."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries = dict.fromkeys(_read_entries(path))
        self._turns = {entry: turn for turn, entry in enumerate(self._entries)}
        """The failures of earlier runs, numbered from the one that has waited longest."""

    def failed_in_earlier_run(self, entry: str) -> bool:
        return entry in self._turns

    def spread_among(self, entries: Iterable[str]) -> Iterator[str]:
        """Yield the entries, with those that failed in earlier runs held back for an occasional turn.

        If they all went last, one outage would bury the best entries.
        """
        held_back: list[tuple[int, str]] = []
        new_count = 0
        for entry in entries:
            if self.failed_in_earlier_run(entry):
                heapq.heappush(held_back, (self._turns[entry], entry))
                continue

            yield entry
            new_count += 1
            if held_back and new_count % NEW_ENTRIES_PER_RETRY == 0:
                _, longest_waiting = heapq.heappop(held_back)
                yield longest_waiting

        for _, entry in sorted(held_back):
            yield entry

    def add(self, entry: str) -> None:
        """Put the entry last, even if it had failed before."""
        self._entries.pop(entry, None)
        self._entries[entry] = None
        self._save()

    def discard(self, entry: str) -> None:
        if entry in self._entries:
            del self._entries[entry]
            self._save()

    def _save(self) -> None:
        write_atomically(self._path, json.dumps(list(self._entries)))


def _read_entries(path: Path) -> list[str]:
    try:
        return [entry for entry in json.loads(path.read_bytes()) if isinstance(entry, str)]
    except (OSError, ValueError, TypeError, RecursionError):
        return []
