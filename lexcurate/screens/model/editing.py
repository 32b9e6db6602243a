"""Edits, and where the cursor belongs once a ranking has folded them in."""

import asyncio
from typing import TYPE_CHECKING

import numpy as np

from lexcurate.screens.model.deciding import row_spelled
from lexcurate.screens.model.sheet import Entry

if TYPE_CHECKING:
    from lexcurate.screens.model.review import Review
    from lexcurate.screens.model.workbench import Workbench

_SAID = {
    "respell": "Respelled “{}” as “{}”.",
    "move": "Moved “{}” to {}.",
    "merge": "Merged “{}” under “{}”.",
    "synonym": "Gave “{}” the synonym “{}”.",
    "note": "Left a note on “{}”.",
}


class Editing:
    def __init__(self, bench: "Workbench", review: "Review") -> None:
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
