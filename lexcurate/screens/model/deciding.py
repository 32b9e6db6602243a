"""Decisions made in this sitting: saved first, and then shown over the ranking until one includes them."""

import asyncio
import contextlib
from dataclasses import replace

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.ranking.selection import Selection
from lexcurate.review.views import find_row
from lexcurate.screens.model.sheet import Entry
from lexcurate.workspace.deciding import Change, Decisions
from lexcurate.workspace.history import History

Placed = tuple[Change, int | None]
"""A change that is on the disk, and its entry's row if the list still has it."""


class Deciding:
    def __init__(self, layout: Layout) -> None:
        self._decisions = Decisions(layout)
        self._history = History(self._decisions)
        self._keys: dict[str, int] = {}
        self._overlay: dict[tuple[str, int], tuple[int, str | None]] = {}
        self.saved = 0
        """How many batches have been saved. A ranking includes those saved before it was asked for."""

    def warm(self) -> None:
        """Do now what would otherwise slow the first decision. Any failure will be reported by that decision."""
        with contextlib.suppress(LexcurateError, OSError):
            self._decisions.log.live()
            _ = self._decisions.log.author, self._decisions.log.exclusively()

    async def record(self, entries: list[Entry], action: str, origin: str) -> list[Placed]:
        changes = [Change(entry.list, entry.entry, action) for entry in entries]
        await asyncio.to_thread(self._history.record, changes, origin)
        self._keys |= {entry.entry: entry.key for entry in entries}
        return self._show([(change, entry.row) for change, entry in zip(changes, entries, strict=True)])

    async def undo(self, selection: Selection) -> list[Placed]:
        if (step := await asyncio.to_thread(self._history.undo)) is None:
            return []
        earlier = zip(step.changes, step.earlier_actions(), strict=True)
        return await self._place([replace(change, action=action) for change, action in earlier], selection)

    async def redo(self, selection: Selection) -> list[Placed]:
        step = await asyncio.to_thread(self._history.redo)
        return await self._place(list(step.changes), selection) if step else []

    def forget(self, included: int) -> None:
        self._overlay = {place: shown for place, shown in self._overlay.items() if shown[0] > included}

    def as_decided(self, entry: Entry) -> Entry:
        shown = self._overlay.get((entry.list, entry.row))
        return replace(entry, decision=shown[1], conflict=False) if shown else entry

    def reviewed(self, name: str, decided: frozenset[int]) -> int:
        changes = ((row, decision) for (owner, row), (_, decision) in self._overlay.items() if owner == name)
        return len(decided) + sum((decision is not None) - (row in decided) for row, decision in changes)

    async def _place(self, changes: list[Change], selection: Selection) -> list[Placed]:
        def row_of(change: Change) -> int | None:
            ranked = selection.lists.get(change.list)
            return find_row(ranked.store, self._keys[change.entry], change.entry) if ranked else None

        return self._show(await asyncio.to_thread(lambda: [(change, row_of(change)) for change in changes]))

    def _show(self, placed: list[Placed]) -> list[Placed]:
        self.saved += 1
        for change, row in placed:
            if row is not None:
                self._overlay[change.list, row] = (self.saved, None if change.action == "clear" else change.action)
        return placed
