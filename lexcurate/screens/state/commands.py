"""Every command that writes to the decision log: decisions, edits, undo and redo."""

import asyncio
from collections.abc import Callable, Collection

import numpy as np

from lexcurate.core.display import counted
from lexcurate.decisions.records import LINE_ACTIONS, RIGHT, UNJUDGE, VERDICTS, WRONG
from lexcurate.ranking.store.reader import HARMLESS_FIT
from lexcurate.screens.state.marked_rows import MarkedRows
from lexcurate.screens.state.table.effect_watch import Cause
from lexcurate.screens.state.table.row_cache import Entry, EntryRef, RowCache
from lexcurate.screens.state.table.viewport import Viewport
from lexcurate.screens.state.task_queue import TaskQueue
from lexcurate.screens.state.unranked_changes import SavedChange, UnrankedChanges, find_spelling

_PAST_TENSES = {"accept": "Accepted", "reject": "Rejected", "clear": "Cleared"}
_OUTCOMES = {"accept": "accepted", "reject": "rejected", "clear": "undecided"}
_LINE_OUTCOMES = {RIGHT: "right", WRONG: "wrong", UNJUDGE: "unjudged"}
_EDIT_NOUNS = {"add": "addition", "respell": "respelling", "unsynonym": "removal of synonyms"}
"""For the edits whose action is not a noun already."""
_EDIT_REMARKS = {
    "respell": "Respelled “{entry}” as “{value}”.",
    "move": "Moved “{entry}” to {value}.",
    "merge": "Merged “{entry}” under “{value}”.",
    "synonym": "Gave “{entry}” the synonym “{value}”.",
    "unsynonym": "Took the synonym “{value}” from “{entry}”.",
    "note": "Left a note on “{entry}”.",
}
_FEWEST_FALSE_TO_CAUTION = 20


def _caution(entry: Entry) -> str:
    """Return words to follow an acceptance that ships many false matches, as that of a real but everyday name does."""
    false_matches = round(entry.count * (1 - entry.fit))
    is_harmful = entry.decision is None and entry.fit < HARMLESS_FIT and false_matches >= _FEWEST_FALSE_TO_CAUTION
    return f" About {false_matches:,} of its matches look false." if is_harmful else ""


class Commands:
    """Each command adds a step, which saves one batch, moves the cursor, and says what it did.

    A `verdict` is "accept", "reject" or "clear". `on_saved` is called after each batch, and is told whether the batch
    was an edit, and what it was.
    """

    def __init__(
        self,
        viewport: Viewport,
        changes: UnrankedChanges,
        marked: MarkedRows,
        steps: TaskQueue,
        say: Callable[[str], None],
        on_saved: Callable[[bool, Cause], None],
    ) -> None:
        self._viewport = viewport
        self._changes = changes
        self._marked = marked
        self._steps = steps
        self._say = say
        self._on_saved = on_saved

    def decide(self, verdict: str) -> None:
        """Decide the entry at the cursor, and move on."""

        async def step() -> None:
            entry = await self._viewport.read_current()
            if entry is None:
                return
            ref = self._viewport.cache.ref_to(entry)
            await self._changes.save_verdicts([(ref, verdict)], self._origin(single=True))
            self._viewport.advance()
            remark = f"{_PAST_TENSES[verdict]} “{entry.entry}”."
            self._report_saved(remark + _caution(entry) if verdict == "accept" else remark)

        self._steps.add(step)

    def decide_in_lists(self, cache: RowCache, verdicts: list[tuple[Entry, str]]) -> None:
        """Decide one entry in several lists, and move on.

        `cache` is of the ranking that the entries came from, which may since have been replaced.
        """

        async def step() -> None:
            by_ref = [(cache.ref_to(entry), verdict) for entry, verdict in verdicts]
            await self._changes.save_verdicts(by_ref, self._origin(single=False))
            self._viewport.advance()
            first_entry, _ = verdicts[0]
            self._report_saved(f"Decided “{first_entry.entry}” in {counted(len(verdicts), 'list')}.")

        self._steps.add(step)

    def decide_marked(self, refs: list[EntryRef], verdict: str) -> None:
        """Decide the marked entries, as the user confirmed them, and clear the marks."""

        async def step() -> None:
            await self._changes.save_verdicts([(ref, verdict) for ref in refs], self._origin(single=False))
            self._marked.clear()
            self._viewport.hold()
            entries = counted(len(refs), "entry", "entries")
            self._report_saved(f"{_PAST_TENSES[verdict]} {entries}. u undoes them all.")

        self._steps.add(step)

    def judge_line(self, list_name: str, text: str, line: str, action: str) -> None:
        """Save one of the `LINE_ACTIONS`, on the match of an entry or an alias in a line. The cursor stays."""

        async def step() -> None:
            await self._changes.save_line_verdict(list_name, text, line, action)
            self._viewport.hold()
            self._report_saved(f"A line of “{text}” is {_LINE_OUTCOMES[action]}.")

        self._steps.add(step)

    def add(self, list_name: str, text: str, origin: str | None = None) -> None:
        """Add an entry. The cursor will go to it, unless it has an `origin` other than the table's view."""

        async def step() -> None:
            await self._changes.save_edit(list_name, text, "add", None, origin or self._origin(single=False))
            if origin is None:
                self._viewport.follow(list_name, text)
            self._report_saved(f"Added “{text}” to {list_name}.", edited=True)

        self._steps.add(step)

    def dismiss(self, list_name: str, phrase: str) -> None:
        """Turn down a phrase that is in no list, so that the `missing` queue does not offer it again."""

        async def step() -> None:
            await self._changes.save_dismissal(list_name, phrase)
            self._report_saved(f"Dismissed “{phrase}”.")

        self._steps.add(step)

    async def suggest_value(self, entry: Entry, action: str) -> str:
        """Return the text that the dialog for an edit starts with."""
        if action == "respell":
            return entry.entry
        if action == "note":
            return self._changes.overlay(entry).note or ""
        if action == "merge" and entry.partner is not None:
            partner = await asyncio.to_thread(self._viewport.cache.store.take, np.array([entry.partner]))
            return str(partner["entry"][0])
        return ""

    def edit(self, entry: Entry, action: str, value: str) -> None:
        """Respell, move or merge an entry, or change its synonyms or note. An empty synonym or note removes its own."""

        async def step() -> None:
            if action == "merge" and not await self._list_has(value):
                self._say(f"There is no “{value}” in {entry.list} to merge under. C respells.")
                return
            changed = await self._changes.save_edit(entry.list, entry.entry, action, value, self._origin(single=False))
            if not changed:
                self._say(f"“{entry.entry}” has no added synonyms to remove.")
                return

            if action in ("move", "merge"):
                self._viewport.advance()
            else:
                self._viewport.hold()
            if action == "respell":
                self._viewport.follow(entry.list, value)

            if value:
                remark = _EDIT_REMARKS[action].format(entry=entry.entry, value=value)
            else:
                remark = f"Left “{entry.entry}” with no {'note' if action == 'note' else 'added synonyms'}."
            self._report_saved(remark, edited=True)

        self._steps.add(step)

    def undo(self) -> None:
        async def step() -> None:
            if batch := await self._changes.undo():
                self._return_to(batch, "Undone")
            else:
                self._say("Nothing to undo.")

        self._steps.add(step)

    def take_back(self, batch_ids: Collection[str]) -> None:
        """Undo some batches, and leave those that have followed them."""

        async def step() -> None:
            if batch := await self._changes.take_back(batch_ids):
                self._return_to(batch, "Undone")
            else:
                self._say("Nothing to undo: that was an undo itself, or has been undone or decided again since.")

        self._steps.add(step)

    def redo(self) -> None:
        async def step() -> None:
            if batch := await self._changes.redo():
                self._return_to(batch, "Redone")
            else:
                self._say("Nothing to redo.")

        self._steps.add(step)

    def _origin(self, *, single: bool) -> str:
        """Return the `origin` to record. Only a verdict on a single entry, looked at by itself, counts as an audit."""
        queue = self._viewport.spec.queue
        if not queue or (queue == "audit" and not single):
            return "table"
        return queue

    async def _list_has(self, text: str) -> bool:
        row = await asyncio.to_thread(find_spelling, self._viewport.cache.store, text)
        return row is not None

    def _return_to(self, batch: list[SavedChange], what_happened: str) -> None:
        """Move the cursor to the first entry of a batch that was undone or redone, and say what became of it."""
        change, row = batch[0]
        in_this_list = change.list == self._viewport.spec.list
        if in_this_list and row is not None:
            position = self._viewport.view.position_of(row)
            if position is not None:
                self._viewport.move_to(position)

        edited = change.action not in (*VERDICTS, *LINE_ACTIONS)
        if edited:
            self._viewport.follow(change.list, change.entry)
            outcome = f"the {_EDIT_NOUNS.get(change.action, change.action)} of “{change.entry}”"
        elif len(batch) > 1:
            outcome = f"{len(batch):,} decisions"
        elif change.action in LINE_ACTIONS:
            outcome = f"a line of “{change.entry}” is {_LINE_OUTCOMES[change.action]}"
        else:
            outcome = f"“{change.entry}” is {_OUTCOMES[change.action]}"

        where = "" if in_this_list else f" in {change.list}"
        self._report_saved(f"{what_happened}: {outcome}{where}.", edited=edited)

    def _report_saved(self, remark: str, *, edited: bool = False) -> None:
        self._on_saved(edited, Cause(remark, self._changes.last_batch_id))
        self._say(remark)
