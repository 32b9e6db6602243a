"""The entries whose last search failed, so that those that always fail cannot hold up the rest."""

import contextlib
import heapq
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexcurate.core.files import write_atomically

NEW_FOR_EACH_RETRY = 10


class Failures:
    """Kept in the cache: losing it costs only some requests."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._texts = dict.fromkeys(_read(path))
        self.earlier = {text: place for place, text in enumerate(self._texts)}
        """Those of earlier runs, numbered from the one that has waited longest."""

    def spread_among(self, entries: Iterable[str]) -> Iterator[str]:
        """Earlier failures get an occasional turn. If they all went last, one outage would bury the best entries."""
        waiting: list[tuple[int, str]] = []
        new = 0
        for entry in entries:
            if entry in self.earlier:
                heapq.heappush(waiting, (self.earlier[entry], entry))
                continue
            yield entry
            new += 1
            if waiting and new % NEW_FOR_EACH_RETRY == 0:
                yield heapq.heappop(waiting)[1]
        yield from (entry for _, entry in sorted(waiting))

    def add(self, entry: str) -> None:
        self._texts.pop(entry, None)
        self._texts[entry] = None
        self._save()

    def discard(self, entry: str) -> None:
        if entry in self._texts:
            del self._texts[entry]
            self._save()

    def _save(self) -> None:
        write_atomically(self._path, json.dumps(list(self._texts)))


def _read(path: Path) -> list[str]:
    with contextlib.suppress(FileNotFoundError, ValueError, TypeError):
        return [text for text in json.loads(path.read_bytes()) if isinstance(text, str)]
    return []
