"""The table before the first ranking: the rows of the user's files, with a cursor and a search."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import NamedTuple

from lexcurate.screens.state.task_queue import RepeatedTask
from lexcurate.workspace.worker.unranked_client import Page, PageRequest, UnrankedClient

_CURSOR_MARGIN = 3
"""As in the ranked table, this many rows stay in sight on each side of the cursor."""
_PAGE_MARGIN = 200
"""How many rows are fetched on each side of those that could be in sight."""
_USUAL_HEIGHT = 40
_LULL_SECONDS = 0.3
_SOONEST_POLL_SECONDS = 0.04
_LATEST_POLL_SECONDS = 0.4
_POLL_SHARE = 0.1
"""A view that is still growing is fetched again after this share of its age, as each new count costs a repaint."""


class UnrankedView(NamedTuple):
    list_index: int = 0
    search: str = ""


class Bookmark(NamedTuple):
    """Where the user is, in terms that mean the same in the ranking."""

    list: str
    search: str
    entry: str | None
    """None unless the user has chosen one."""
    screen_line: int
    height: int
    """Of the table, in rows."""


class UnrankedRows:
    """The view that the keys have asked for, and the page of it that the reading process last sent.

    A key only changes what is wanted, and the page catches up. So no key waits, and none is lost while rows are read.
    """

    def __init__(self, client: UnrankedClient, on_change: Callable[[], None]) -> None:
        self._client = client
        self._on_change = on_change
        self._fetches = RepeatedTask(self._fetch, lambda error: self.stop())
        self._next_poll: asyncio.TimerHandle | None = None
        self._asked_at = time.monotonic()
        self._goal = 0
        """The position that the keys lead to, which may not have been read yet. If negative, it counts from the end."""
        self._has_chosen_entry = False
        self._has_ended = False
        self._changed_at = math.inf

        self.wanted = UnrankedView()
        self.view = self.wanted
        """The view that `page` is of."""
        self.page: Page | None = None
        """None until the first arrives, and once the process has ended."""
        self.height = _USUAL_HEIGHT
        self.cursor = 0
        self.top = 0
        self.was_browsed = False
        self.was_refused = False
        """Whether the last key was one that needs the ranking."""
        self._fetches.request()

    @property
    def list_name(self) -> str:
        return self.page.list_names[self.view.list_index] if self.page else ""

    @property
    def total(self) -> int:
        return self.page.total if self.page else 0

    def positions_in_sight(self) -> range:
        return range(self.top, min(self.top + self.height, self.total))

    def row_at(self, position: int) -> tuple[int, str] | None:
        """Return a row's index in its list and its entry, if the page has that position."""
        if self.page and 0 <= position - self.page.start < len(self.page.rows):
            return self.page.rows[position - self.page.start]
        return None

    @property
    def current_entry(self) -> str | None:
        row = self.row_at(self.cursor)
        return row[1] if row else None

    async def bookmark(self) -> Bookmark | None:
        """Return where the keys so far have led, or None if the user has not browsed these rows."""
        if self.page:  # The first page may be long in coming.
            await self._fetches.finish()
        if self.page is None or not self.was_browsed:
            return None
        entry = self.current_entry if self._has_chosen_entry else None
        return Bookmark(self.list_name, self.view.search, entry, self.cursor - self.top, self.height)

    async def wait_for_lull(self) -> None:
        """Wait until there are rows, and neither a key nor a page has come for a moment."""
        while not self._has_ended and time.monotonic() - self._changed_at < _LULL_SECONDS:
            await asyncio.sleep(_SOONEST_POLL_SECONDS)

    # The keys

    def move_by(self, offset: int) -> None:
        if self._goal >= 0:
            self.move_to(max(self._goal + offset, 0))
        elif self.view == self.wanted:
            self.move_to(max(self.cursor + offset, 0))
        else:
            self.move_to(min(self._goal + offset, -1))

    def move_to(self, position: int) -> None:
        """Move the cursor. At -1 it goes to the last row, and follows the end for as long as more are read."""
        self._goal = position
        self._has_chosen_entry = True
        self._after_key()

    def scroll_to(self, top: int) -> None:
        """Scroll, and take the cursor along if it would be left behind."""
        self.top = top
        self.move_to(min(max(self.cursor, top + self._margin), top + self.height - 1 - self._margin))

    def show_next_list(self, offset: int) -> None:
        if self.page:
            index = (self.wanted.list_index + offset) % len(self.page.list_names)
            self._show(self.wanted._replace(list_index=index))

    def show_list(self, name: str) -> None:
        if self.page:
            self._show(self.wanted._replace(list_index=self.page.list_names.index(name)))

    def search(self, search: str) -> None:
        self._show(self.wanted._replace(search=search))

    def refuse(self, *, is_about_entry: bool) -> None:
        """Note a key that needs the ranking. If it was about the entry at the cursor, the cursor will stay there."""
        self.was_refused = True
        self.was_browsed |= is_about_entry
        self._has_chosen_entry |= is_about_entry
        self._on_change()

    def resize(self, height: int) -> None:
        self.height = height
        self._catch_up()

    def stop(self) -> None:
        """Show no more rows, and fetch no more."""
        self._has_ended = True
        self.page = None
        self._cancel_poll()
        self._fetches.cancel()
        self._on_change()

    async def close(self) -> None:
        self.stop()
        await asyncio.to_thread(self._client.close)

    @property
    def _margin(self) -> int:
        return min(_CURSOR_MARGIN, (self.height - 1) // 2)

    def _show(self, view: UnrankedView) -> None:
        if view != self.wanted:
            self.wanted = view
            self._goal = 0
            self._has_chosen_entry = False
            self._asked_at = time.monotonic()
            self._after_key()

    def _after_key(self) -> None:
        if not self.was_browsed:
            self.was_browsed = True
            self._fetches.request()  # A long list has been read only in part, until now.
        self.was_refused = False
        self._catch_up()
        self._on_change()

    def _catch_up(self) -> None:
        """Take the cursor as near to its goal as the rows so far allow, and fetch any that are then in sight."""
        page = self.page
        if page is None or self.view != self.wanted:
            self._fetches.request()
            return

        self._changed_at = time.monotonic()
        position = page.total + self._goal if self._goal < 0 else self._goal
        self.cursor = max(min(position, page.total - 1), 0)
        if page.is_complete:
            self._goal = self.cursor
        top = min(max(self.top, self.cursor + self._margin + 1 - self.height), self.cursor - self._margin)
        self.top = max(min(top, page.total - self.height), 0)

        if not all(map(self.row_at, self.positions_in_sight())):
            self._fetches.request()

    async def _fetch(self) -> None:
        if self._has_ended:
            return
        self._cancel_poll()
        view = self.wanted
        request = PageRequest(*view, self._goal, self.height + _PAGE_MARGIN, reads_all=self.was_browsed)
        page = await asyncio.to_thread(self._client.fetch, request)
        if page is None:  # If something is wrong with the files, the ranking will say what.
            self.stop()
            return

        if page.is_growing:
            age = time.monotonic() - self._asked_at
            delay = min(max(age * _POLL_SHARE, _SOONEST_POLL_SECONDS), _LATEST_POLL_SECONDS)
            self._next_poll = asyncio.get_running_loop().call_later(delay, self._fetches.request)
        if view != self.view:
            self.view = view
            self.cursor = self.top = 0
        self.page = page
        self._catch_up()
        self._on_change()

    def _cancel_poll(self) -> None:
        if self._next_poll:
            self._next_poll.cancel()
