"""Where the user left the app, as a small file in the cache folder.

Reopen the app where it was left.
"""

import asyncio
import contextlib
import json
import threading
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from textual.app import App

from lexcurate.core.files import write_atomically
from lexcurate.screens.navigate import go_to, search_box
from lexcurate.screens.state.app_state import AppState

VERSION = 1


@dataclass(frozen=True)
class Place:
    theme: str = ""
    list: str = ""
    queue: str = ""
    sort: str = "rank"
    reverse: bool = False
    search: str = ""
    entry: str = ""
    key: int = 0
    """Rows change with the inputs, and keys do not."""


def load_place(path: Path) -> Place:
    """The usual place, if the file is missing, damaged or of another version."""
    try:
        saved = json.loads(path.read_bytes())
        place = Place(**saved["place"])
        json.dumps(saved, ensure_ascii=False).encode()  # JSON can hold half a character, which Polars cannot.
        typed = all(type(value) is type(getattr(Place(), name)) for name, value in asdict(place).items())
        return place if saved["version"] == VERSION and typed and 0 <= place.key < 2**64 else Place()
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return Place()


def save_place(path: Path, place: Place) -> None:
    """It is only a convenience, so a full disk is no reason to interrupt the user."""
    with contextlib.suppress(OSError):
        if path.parent.is_dir():  # Ranking makes the folder, along with the file that hides it from git.
            write_atomically(path, json.dumps({"version": VERSION, "place": asdict(place)}) + "\n")


class Bookmark:
    def __init__(self, app: App[Any], bench: AppState) -> None:
        self._app, self._bench = app, bench
        self._path = bench.layout.cache / "place.json"
        self._saved = self._latest = load_place(self._path)
        self._writing = threading.Lock()
        self._returned = False

    def open(self) -> None:
        """The theme applies at once, and the rest when the first ranking arrives."""
        if self._saved.theme in self._app.available_themes:
            self._app.theme = self._saved.theme
        self._bench.listeners.append(self._return)

    async def save(self) -> None:
        self._latest = self._present()
        if self._latest != self._saved:
            await asyncio.to_thread(self._write)

    def _write(self) -> None:
        with self._writing:  # A slow write must not land after the one made on exit.
            place = self._latest
            save_place(self._path, place)
            self._saved = place

    def _return(self) -> None:
        if self._returned or (review := self._bench.review) is None:
            return
        from lexcurate.review.queues.registry import QUEUES
        from lexcurate.review.table.view import SORTS

        self._returned = True
        place, screen = self._saved, self._app.screen_stack[0]
        # A search typed during the ranking says where the user wants to be now.
        if place.list not in review.overview.selection.lists or search_box(screen).value:
            return
        queue, sort = place.queue if place.queue in QUEUES else None, place.sort if place.sort in SORTS else "rank"
        view = {"list": place.list, "queue": queue, "sort": sort, "reverse": place.reverse}
        go_to(screen, self._bench, place.key, place.entry, search=place.search, **view)

    def _present(self) -> Place:
        review, theme = self._bench.review, self._app.theme
        if review is None or self._bench.steps.busy:
            return replace(self._latest, theme=theme)
        spec, entry = review.table.sheet.spec, review.table.current
        place = Place(theme, spec.list, spec.queue or "", spec.sort, spec.reverse, spec.search)
        return replace(place, entry=entry.entry, key=entry.key) if entry else place
