"""Accepting and rejecting, and taking any batch back.

Edits, and where the cursor belongs once a ranking has folded them in.
"""

import asyncio
from typing import TYPE_CHECKING

import numpy as np

from lexcurate.core.display import counted
from lexcurate.decisions.records import VERDICTS
from lexcurate.review.explain.dossier import dossier
from lexcurate.screens.state.row_cache import Entry, RowCache, described
from lexcurate.screens.state.unranked_changes import Placed, row_spelled

if TYPE_CHECKING:
    from lexcurate.screens.state.app_state import AppState
    from lexcurate.screens.state.review import Review

DONE = {"accept": "Accepted", "reject": "Rejected", "clear": "Cleared"}
_NOW = {"accept": "accepted", "reject": "rejected", "clear": "undecided"}
_EDITS = {"add": "addition", "respell": "respelling", "unsynonym": "synonyms"}


class Verdicts:
    def __init__(self, bench: "AppState", review: "Review") -> None:
        self._bench = bench
        self._review = review

    def decide(self, action: str) -> None:
        async def step() -> None:
            review = self._review
            if entry := await review.current():
                await review.deciding.record([(review.table.sheet.pick(entry), action)], review.origin(single=True))
                self._move_on(f"{DONE[action]} “{entry.entry}”.")

        self._bench.steps.add(step)

    async def holders(self, entry: Entry) -> list[Entry]:
        """The entry as each list that holds it has it, this list first."""
        selection = self._review.overview.selection

        def read() -> list[Entry]:
            others = dossier(selection, entry.list, entry.row).other_lists
            return [entry, *(described(selection, other.list, np.array([other.row]))[0] for other in others)]

        return [self._review.deciding.as_decided(each) for each in await asyncio.to_thread(read)]

    def decide_each(self, sheet: RowCache, verdicts: list[tuple[Entry, str]]) -> None:
        """`sheet` is of the ranking that the entries came from, which may since have been replaced."""

        async def step() -> None:
            picked = [(sheet.pick(entry), action) for entry, action in verdicts]
            await self._review.deciding.record(picked, self._review.origin(single=False))
            self._move_on(f"Decided “{verdicts[0][0].entry}” in {counted(len(verdicts), 'list')}.")

        self._bench.steps.add(step)

    def undo(self) -> None:
        async def step() -> None:
            self._return_to(await self._review.deciding.undo(), "Undone", "undo")

        self._bench.steps.add(step)

    def redo(self) -> None:
        async def step() -> None:
            self._return_to(await self._review.deciding.redo(), "Redone", "redo")

        self._bench.steps.add(step)

    def _move_on(self, remark: str) -> None:
        table = self._review.table
        table.hold()
        table.move_to(table.cursor + 1)
        self._review.saved(remark)

    def _return_to(self, placed: list[Placed], done: str, verb: str) -> None:
        if not placed:
            self._bench.say(f"Nothing to {verb}.")
            return
        table, (change, row) = self._review.table, placed[0]
        here = change.list == table.sheet.spec.list
        if here and row is not None and (position := table.view.position_of(row)) is not None:
            table.move_to(position)
        if edited := change.action not in VERDICTS:
            what = f"the {_EDITS.get(change.action, change.action)} of “{change.entry}”"
            self._review.editing.follow(change.list, change.entry)
        elif len(placed) > 1:
            what = f"{len(placed):,} decisions"
        else:
            what = f"“{change.entry}” is {_NOW[change.action]}"
        self._review.saved(f"{done}: {what}{'' if here else f' in {change.list}'}.", edited=edited)


if TYPE_CHECKING:
    from lexcurate.screens.state.app_state import AppState
    from lexcurate.screens.state.review import Review

_SAID = {
    "respell": "Respelled “{}” as “{}”.",
    "move": "Moved “{}” to {}.",
    "merge": "Merged “{}” under “{}”.",
    "synonym": "Gave “{}” the synonym “{}”.",
    "note": "Left a note on “{}”.",
}


class Editing:
    def __init__(self, bench: "AppState", review: "Review") -> None:
        self._bench = bench
        self._review = review
        self._followed: tuple[object, str] | None = None

    async def suggestion(self, entry: Entry, action: str) -> str:
        """What the edit's dialog starts with."""
        if action == "merge" and entry.partner is not None:
            partner = await asyncio.to_thread(self._review.table.sheet.store.take, np.array([entry.partner]))
            return str(partner["entry"][0])
        return {"respell": entry.entry, "note": self._review.deciding.as_decided(entry).note or ""}.get(action, "")

    def add(self, name: str, text: str, origin: str | None = None) -> None:
        async def step() -> None:
            await self._review.deciding.edit(name, text, "add", None, origin or self._review.origin(single=False))
            if origin is None:
                self.follow(name, text)
            self._review.saved(f"Added “{text}” to {name}.", edited=True)

        self._bench.steps.add(step)

    def dismiss(self, name: str, text: str) -> None:
        """Turn down a phrase that is in no list, so that it is not offered again."""

        async def step() -> None:
            await self._review.deciding.dismiss(name, text)
            self._review.saved(f"Dismissed “{text}”.")

        self._bench.steps.add(step)

    def edit(self, entry: Entry, action: str, value: str) -> None:
        async def step() -> None:
            review, table = self._review, self._review.table
            if action == "merge" and await asyncio.to_thread(row_spelled, table.sheet.store, value) is None:
                self._bench.say(f"There is no “{value}” in {entry.list} to merge under. C respells.")
                return
            if not await review.deciding.edit(entry.list, entry.entry, action, value, review.origin(single=False)):
                self._bench.say(f"“{entry.entry}” has no synonyms to remove.")
                return
            table.hold()
            if action in ("move", "merge"):
                table.move_to(table.cursor + 1)
            elif action == "respell":
                self.follow(entry.list, value)
            remark = _SAID[action].format(entry.entry, value) if value else f"Left “{entry.entry}” with no {action}."
            review.saved(remark, edited=True)

        self._bench.steps.add(step)

    def follow(self, name: str, text: str) -> None:
        if name == self._review.table.sheet.spec.list:
            self._followed = (self._place(), text)

    def destination(self) -> str | None:
        """The entry to go to in a ranking with other rows, unless the user has since gone elsewhere."""
        followed, self._followed = self._followed, None
        return followed[1] if followed and followed[0] == self._place() else None

    def _place(self) -> object:
        return self._review.table.sheet.spec, self._review.table.cursor
