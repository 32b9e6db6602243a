"""Decisions and edits made in this sitting: saved first, and then shown over the ranking until one includes them."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.decisions.edit_commands import edit_changes
from lexcurate.decisions.recorder import Change, History, Recorder
from lexcurate.decisions.records import VERDICTS
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.table.view import find_row
from lexcurate.screens.state.row_cache import Entry, Picked
from lexcurate.text.tokens import entry_keys

_MOST_LOOKED_UP = 50
_LABELS = {"respell": "→ {}", "move": "→ list {}", "merge": "→ under {}", "synonym": "+ {}", "unsynonym": "− {}"}

Placed = tuple[Change, int | None]
"""A change that is on the disk, and its entry's row if the list has it."""


def row_spelled(store: Store, text: str) -> int | None:
    return find_row(store, int(entry_keys(pl.Series([text]))[0]), text)


class UnrankedChanges:
    def __init__(self, layout: Layout, case_sensitive: tuple[str, ...], selection: Callable[[], Selection]) -> None:
        self._decisions = Recorder(layout, case_sensitive)
        self._history = History(self._decisions)
        self._selection = selection
        self._seen_at: dict[tuple[str, str], tuple[Path, int]] = {}
        self._overlay: dict[tuple[str, int], tuple[int, str | None]] = {}
        self._edits: dict[tuple[str, int], tuple[int, dict[str, Any]]] = {}
        self.saved = 0
        """How many batches have been saved. A ranking includes those saved before it was asked for."""

    def warm(self) -> None:
        """Do now what would otherwise slow the first decision. Any failure will be reported by that decision."""
        with contextlib.suppress(LexcurateError, OSError):
            self._decisions.log.live()
            _ = self._decisions.log.author, self._decisions.log.exclusively()

    async def record(self, verdicts: list[tuple[Picked, str]], origin: str) -> None:
        changes = [Change(each.list, each.entry, action) for each, action in verdicts]
        self._seen_at |= {(each.list, each.entry): (each.store, each.row) for each, _ in verdicts}
        await self._save(changes, origin)

    async def edit(self, name: str, entry: str, action: str, value: str | None, origin: str) -> bool:
        """False if there was nothing to change."""
        names, log = list(self._selection().lists), self._decisions.log
        edit = partial(edit_changes, case_sensitive=log.case_sensitive)
        if changes := await asyncio.to_thread(lambda: edit(log.live(), names, name, entry, action, value)):
            await self._save(changes, origin)
        return bool(changes)

    async def dismiss(self, name: str, phrase: str) -> None:
        await self._save([Change(name, phrase, "reject")], "missing")

    async def undo(self) -> list[Placed]:
        if (step := await asyncio.to_thread(self._history.undo)) is None:
            return []
        earlier = zip(step.changes, step.earlier_actions(), strict=True)
        changes = [replace(each, action=action) if each.action in VERDICTS else each for each, action in earlier]
        return self._show(await asyncio.to_thread(self._placed, changes), undone=True)

    async def redo(self) -> list[Placed]:
        step = await asyncio.to_thread(self._history.redo)
        return self._show(await asyncio.to_thread(self._placed, list(step.changes))) if step else []

    def forget(self, included: int) -> None:
        self._overlay = {place: shown for place, shown in self._overlay.items() if shown[0] > included}
        self._edits = {place: shown for place, shown in self._edits.items() if shown[0] > included}

    def as_decided(self, entry: Entry) -> Entry:
        if edited := self._edits.get((entry.list, entry.row)):
            entry = replace(entry, **edited[1])
        shown = self._overlay.get((entry.list, entry.row))
        return replace(entry, decision=shown[1], conflict=False) if shown else entry

    def reviewed(self, name: str, decided: frozenset[int]) -> int:
        changes = ((row, decision) for (owner, row), (_, decision) in self._overlay.items() if owner == name)
        return len(decided) + sum((decision is not None) - (row in decided) for row, decision in changes)

    async def _save(self, changes: list[Change], origin: str) -> None:
        def save() -> list[Placed]:
            self._history.record(changes, origin)
            return self._placed(changes)

        self._show(await asyncio.to_thread(save))

    def _placed(self, changes: list[Change]) -> list[Placed]:
        """Looking a row up is slow, so of a large batch from older rows, the next ranking shows the rest."""
        lists = self._selection().lists

        def row_of(change: Change, may_look_up: bool) -> int | None:
            if change.list not in lists:
                return None
            store, seen = lists[change.list].store, self._seen_at.get((change.list, change.entry))
            if seen and seen[0] == store.folder:
                return seen[1]
            return row_spelled(store, change.entry) if may_look_up else None

        return [(change, row_of(change, number < _MOST_LOOKED_UP)) for number, change in enumerate(changes)]

    def _show(self, placed: list[Placed], *, undone: bool = False) -> list[Placed]:
        self.saved += 1
        for change, row in placed:
            if row is None:
                continue
            place = (change.list, row)
            if change.action in VERDICTS:
                self._overlay[place] = (self.saved, None if change.action == "clear" else change.action)
            elif undone:
                self._edits.pop(place, None)
            else:
                self._edits[place] = (self.saved, _shown(change) | self._kept_beside(place, change))
        return placed

    def _kept_beside(self, place: tuple[str, int], change: Change) -> dict[str, Any]:
        """What earlier edits show on the row. A new spelling or place outranks the synonyms that follow it."""
        number, earlier = self._edits.get(place, (0, {}))
        return {name: value for name, value in earlier.items() if number == self.saved or name not in _shown(change)}


def _shown(change: Change) -> dict[str, Any]:
    if change.action == "note":
        return {"note": change.value or None}
    return {"pending": _LABELS[change.action].format(change.value)} if change.action in _LABELS else {}
