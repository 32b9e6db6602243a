"""Reopens the app where it was left. The position is kept as a small file in the cache folder."""

import asyncio
import contextlib
import json
import threading
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any

from textual.app import App

from lexcurate.core.files import write_atomically
from lexcurate.screens.navigate import go_to, search_box
from lexcurate.screens.state.app_state import AppState

_FILE_NAME = "place.json"
_FIELD = "place"
"""The file and its field keep the names that the first release gave them, so that an upgrade loses no position."""
_VERSION = 1


@dataclass(frozen=True)
class LastPosition:
    """The theme, the view and the entry at the cursor. The defaults stand for the app's usual start."""

    theme: str = ""
    list: str = ""
    queue: str = ""
    sort: str = "rank"
    reverse: bool = False
    search: str = ""
    entry: str = ""
    key: int = 0
    """The entry's key, as rows change with the inputs and keys do not."""


def load_position(path: Path) -> LastPosition:
    """Return the saved position, or the default if the file is missing, damaged or of another version."""
    try:
        saved = json.loads(path.read_bytes())
        position = LastPosition(**saved[_FIELD])
        json.dumps(saved, ensure_ascii=False).encode()  # JSON can hold half a character, which Polars cannot.
        if saved["version"] == _VERSION and _is_valid(position):
            return position
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        pass
    return LastPosition()


def save_position(path: Path, position: LastPosition) -> None:
    """Save the position if possible. It is only a convenience, so a full disk is no reason to interrupt the user."""
    with contextlib.suppress(OSError):
        if path.parent.is_dir():  # Ranking makes the folder, along with the file that hides it from git.
            write_atomically(path, json.dumps({"version": _VERSION, _FIELD: asdict(position)}) + "\n")


def _is_valid(position: LastPosition) -> bool:
    types = [type(value) for value in astuple(position)]
    expected_types = [type(value) for value in astuple(LastPosition())]
    return types == expected_types and 0 <= position.key < 2**64


class PositionKeeper:
    """Takes the app to its last position when it opens, and keeps that position up to date."""

    def __init__(self, app: App[Any], state: AppState) -> None:
        self._app = app
        self._state = state
        self._path = state.layout.cache / _FILE_NAME
        self._saved = load_position(self._path)
        self._latest = self._saved
        self._write_lock = threading.Lock()
        self._view_is_restored = False

    def restore(self) -> None:
        """Apply the theme at once, and the rest when the first ranking arrives."""
        if self._saved.theme in self._app.available_themes:
            self._app.theme = self._saved.theme
        self._state.messages.add_listener(self._restore_view_once)

    async def save(self) -> None:
        """Write the present position, if it has changed."""
        self._latest = self._present_position()
        if self._latest != self._saved:
            await asyncio.to_thread(self._write_latest)

    def _write_latest(self) -> None:
        with self._write_lock:  # A slow write must not land after the one made on exit.
            position = self._latest
            save_position(self._path, position)
            self._saved = position

    def _restore_view_once(self) -> None:
        review = self._state.review
        if self._view_is_restored or review is None:
            return
        self._view_is_restored = True

        # For start-up time: these need NumPy, which the review has loaded.
        from lexcurate.review.queues.registry import QUEUES
        from lexcurate.review.table.view import SORTS, ViewSpec

        saved = self._saved
        # Browsing or a search during the ranking shows that the user wants to be somewhere else.
        is_elsewhere = self._state.first_look.was_browsed or search_box(self._app).value
        if saved.list not in review.selection.lists or is_elsewhere:
            return
        spec = ViewSpec(
            list=saved.list,
            queue=saved.queue if saved.queue in QUEUES else None,
            search=saved.search,
            sort=saved.sort if saved.sort in SORTS else "rank",
            reverse=saved.reverse,
        )
        go_to(self._app, review, spec, saved.key, saved.entry)

    def _present_position(self) -> LastPosition:
        review = self._state.review
        theme = self._app.theme
        if review is None or self._state.steps.busy:  # The table has yet to get to where the user wants it.
            return replace(self._latest, theme=theme)

        spec = review.viewport.spec
        position = LastPosition(theme, spec.list, spec.queue or "", spec.sort, spec.reverse, spec.search)
        entry = review.viewport.current
        return replace(position, entry=entry.entry, key=entry.key) if entry else position
