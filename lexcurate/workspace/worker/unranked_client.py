"""The app's end of the process that reads the lists before they are ranked.

It imports nothing slow and needs no event loop, so the process can be started before Textual is imported.
"""

import contextlib
import itertools
import json
import subprocess
import sys
from dataclasses import dataclass

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.sources.folders import input_files

LARGE_FROM = 2 << 20
"""In bytes of input. A smaller workspace is ranked so soon that its unranked rows would only flash by."""
_PACKED_ENDINGS = (".gz", ".parquet", ".xlsx")
_USUAL_PACKING = 4
"""About how many times larger such a file is as text."""
_STAGE_OF_EVERY_RANKING = "fit"
"""A cache that lacks this stage's folder holds no ranking."""


@dataclass(frozen=True)
class PageRequest:
    """The rows that the app wants to show."""

    list_index: int
    search: str
    position: int
    """Of the row in the middle of the page. A negative one counts from the end."""
    margin: int
    """How many rows are wanted on each side of it."""
    reads_all: bool
    """Whether to read on past the rows that fit in memory. That takes time from the ranking, so it waits for a key."""


@dataclass(frozen=True)
class Page:
    """Some of the rows that pass a search, among those that have been read so far."""

    list_names: list[str]
    start: int
    """The position of the first of `rows`."""
    rows: list[tuple[int, str]]
    """Each row's index in its list, and its entry."""
    total: int
    rows_searched: int
    is_complete: bool
    """Whether the whole list has been read and searched."""
    is_growing: bool
    """Whether a later page may have a greater total. A list that is neither has paused, or has a `failure`."""
    bad_search: str
    """Why the search is not applied, or not all of it."""
    failure: str
    """Why the list could not be read to its end."""


class UnrankedClient:
    """A handle on the process, which starts at once. It ends when it is closed, or when this process does."""

    def __init__(self, layout: Layout, settings: Settings) -> None:
        # -P keeps a file such as numpy.py in the user's folder from being imported.
        command = [sys.executable, "-P", "-m", "lexcurate.workspace.worker.unranked_server"]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._send({"layout": layout.as_json(), "settings": settings.as_dict()})

    def fetch(self, request: PageRequest) -> Page | None:
        """Wait for a page. Return None if the process has ended, as it does if it cannot find the lists."""
        assert self._process.stdout
        self._send(vars(request))
        try:
            return Page(**json.loads(self._process.stdout.readline()))
        except (OSError, ValueError):
            return None

    def close(self) -> None:
        """Kill the process, and wait for it to end."""
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()

    def _send(self, message: dict[str, object]) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):  # The process has ended, so no page will come.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()


def start_if_large(layout: Layout, settings: Settings) -> UnrankedClient | None:
    """Start reading the lists, unless the workspace is small. What goes wrong is left for the ranking to report."""
    with contextlib.suppress(OSError, LexcurateError):
        if _is_large(layout):
            return UnrankedClient(layout, settings)
    return None


def start_if_never_ranked(layout: Layout, settings: Settings) -> UnrankedClient | None:
    """Do as `start_if_large`, but only if the cache holds no ranking."""
    with contextlib.suppress(OSError):
        if not (layout.cache / _STAGE_OF_EVERY_RANKING).exists():
            return start_if_large(layout, settings)
    return None


def _is_large(layout: Layout) -> bool:
    """Return whether the inputs come to `LARGE_FROM`. Short lists are slow to rank too, if their logs are long."""
    paths = (path for kind in ("lists", "logs", "clicks", "kg") for path in input_files(layout, kind).files.values())
    sizes = (path.stat().st_size * (_USUAL_PACKING if path.suffix in _PACKED_ENDINGS else 1) for path in paths)
    return any(size_so_far >= LARGE_FROM for size_so_far in itertools.accumulate(sizes))
