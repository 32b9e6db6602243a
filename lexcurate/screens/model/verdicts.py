"""Accepting and rejecting, and taking any batch back."""

import asyncio
from typing import TYPE_CHECKING

import numpy as np

from lexcurate.core.display import counted
from lexcurate.review.dossier import dossier
from lexcurate.screens.model.deciding import VERDICTS, Placed
from lexcurate.screens.model.sheet import Entry, Sheet, described

if TYPE_CHECKING:
    from lexcurate.screens.model.review import Review
    from lexcurate.screens.model.workbench import Workbench

DONE = {"accept": "Accepted", "reject": "Rejected", "clear": "Cleared"}
_NOW = {"accept": "accepted", "reject": "rejected", "clear": "undecided"}
_EDITS = {"add": "addition", "respell": "respelling", "unsynonym": "synonyms"}


class Verdicts:
    def __init__(self, bench: "Workbench", review: "Review") -> None:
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

    def decide_each(self, sheet: Sheet, verdicts: list[tuple[Entry, str]]) -> None:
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
