"""The process that reads the lists for the app to show until they are ranked. `unranked_client` is the other end.

Each message is one line of JSON. The first on stdin has the layout and the settings. Each later one is a `PageRequest`,
and is answered on stdout with a `Page` of what has been read so far, while a thread reads on.

This is not a job of the worker, whose imports take twice as long, and which answers nothing while it ranks.
"""

import functools
import json
import os
import queue
import sys
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.runtime.allocator import tune_process
from lexcurate.workspace.worker.unranked_client import Page, PageRequest

if TYPE_CHECKING:  # NumPy and Polars must load after `tune_process`.
    from lexcurate.review.table.unranked_list import UnrankedList

_LISTS_KEPT = 3
"""A list that was left longer ago than so many others is read again."""
_SECONDS_FOR_A_NEW_VIEW = 0.15
"""How long the answer may wait for a search to finish or a list to begin, so that the table does not blink."""


@dataclass
class _Reading:
    rows: "UnrankedList"
    failure: str = ""


class PageServer:
    """Answers requests for pages. Its thread works only on the list that was last asked for."""

    def __init__(self, layout: Layout, settings: Settings) -> None:
        from lexcurate.sources.lists import find_lists
        from lexcurate.storage.cache import Cache

        self._cache = Cache(layout.cache)
        self._cache.prepare()
        self._sources = find_lists(layout, settings, self._cache).sources
        self._reading_of = functools.lru_cache(_LISTS_KEPT)(self._start_reading)
        self._current = self._reading_of(0)
        self._reads_all = False
        self._last_view: tuple[int, str] | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def answer(self, request: PageRequest) -> Page:
        with self._changed:
            self._current = self._reading_of(request.list_index)
            self._reads_all = request.reads_all
            rows = self._current.rows
            bad_search = _apply_search(rows, request.search)
            self._changed.notify_all()
            if self._last_view != (request.list_index, request.search):
                self._last_view = (request.list_index, request.search)
                self._changed.wait_for(lambda: self._has_enough_for(request), _SECONDS_FOR_A_NEW_VIEW)

        # These two come before the total, which is then the last if they say so.
        is_growing = self._has_work()
        is_complete = rows.is_complete
        total = len(rows)
        middle = max(total + request.position, 0) if request.position < 0 else min(request.position, total)
        start = max(middle - request.margin, 0)
        return Page(
            list_names=list(self._sources),
            start=start,
            rows=rows.rows_between(start, min(middle + request.margin + 1, total)),
            total=total,
            rows_searched=rows.rows_searched,
            is_complete=is_complete,
            is_growing=is_growing,
            bad_search=bad_search,
            failure=self._current.failure,
        )

    def _start_reading(self, list_index: int) -> _Reading:
        from lexcurate.review.table.unranked_list import UnrankedList
        from lexcurate.sources.read_report import ReadReport

        sources = list(self._sources.values())[list_index]
        batches = (batch for source in sources for batch in source.read(ReadReport()))
        return _Reading(UnrankedList(batches, self._cache.folder))

    def _has_enough_for(self, request: PageRequest) -> bool:
        has_first_rows = not request.search and len(self._current.rows) > request.margin
        return has_first_rows or not self._has_work()

    def _has_work(self) -> bool:
        rows = self._current.rows
        is_paused = rows.is_mostly_stored and not self._reads_all
        return not (rows.is_complete or is_paused or self._current.failure)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.notify_all()
                self._changed.wait_for(self._has_work)
                reading = self._current
            try:
                with system_errors_explained():
                    reading.rows.advance()
            except LexcurateError as error:
                reading.failure = str(error)
            except BaseException:  # A panic in Polars is no Exception.
                os._exit(1)  # The app does without these rows. If a reader is at fault, the ranking will report it.


def _apply_search(rows: "UnrankedList", search: str) -> str:
    """Search for the text terms, and return what else there is to say. After a mistake, the last search stays."""
    from lexcurate.review.table.search_language import parse

    try:
        parsed = parse(search)
    except LexcurateError as error:
        return str(error)
    rows.search_for(tuple(parsed.text_terms))
    return "Only text is searched for now. The other filters will apply to the ranking." if parsed.conditions else ""


def serve() -> None:
    """Answer requests until the app closes our stdin."""
    tune_process()
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(lines,), daemon=True).start()

    opening = json.loads(lines.get())
    server = PageServer(Layout.from_json(opening["layout"]), Settings().updated(opening["settings"]))
    while True:
        page = server.answer(PageRequest(**json.loads(lines.get())))
        print(json.dumps(vars(page)), flush=True)


def _listen(lines: queue.SimpleQueue[str]) -> None:
    for line in sys.stdin:
        lines.put(line)
    os._exit(0)  # The app is gone, even if it was killed, so nobody wants the rows.


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(1)  # An orderly exit would wait for the thread that is reading stdin.
