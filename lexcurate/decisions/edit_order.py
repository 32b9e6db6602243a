"""The order in which edits were made, which reviewers' clocks can get wrong.

The edits are replayed by the clock, but one that cannot have been made yet waits. That is so in two cases:

1. It builds on an edit that has not been replayed.
2. The entry that it removes is not there, and an edit that has not been replayed creates it.

Where the clocks are right, no edit waits. Edits that knew nothing of each other stay in the order of their clocks, and
not in that of their lines, which depends on which way git merged them.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection

from lexcurate.decisions.edit_history import Edit, EditTime, EntryId

FindListed = Callable[[str, Collection[str]], Collection[str]]
"""A function from a list's name and some identities to those of them that the list's source files hold."""


def in_order_made(edits: list[Edit], find_listed: FindListed) -> list[Edit]:
    """Return the edits in the order in which they were made.

    `find_listed` is called at most once for a list, and only if the records leave the order open.
    """
    by_clock = sorted(edits, key=_clock_time)
    turns = {edit: turn for turn, edit in enumerate(by_clock)}
    replay = _Replay(by_clock, find_listed)

    due = list(range(len(by_clock)))  # A heap of the turns of the edits to try.
    waiting_for: dict[Edit, list[Edit]] = defaultdict(list)
    while replay.pending:
        if due:
            edit = by_clock[heapq.heappop(due)]
            if edit not in replay.pending:
                continue
            if obstacles := replay.obstacles_to(edit):
                for obstacle in obstacles:
                    waiting_for[obstacle].append(edit)
                continue
        else:
            edit = replay.first_in_deadlock()

        replay.apply(edit)
        for waiting in waiting_for.pop(edit, ()):
            heapq.heappush(due, turns[waiting])
    return replay.applied


class _Replay:
    """The edits that have been replayed so far, and what they have made of the entries."""

    def __init__(self, by_clock: list[Edit], find_listed: FindListed) -> None:
        self.applied: list[Edit] = []
        self.pending = dict.fromkeys(by_clock)
        """A set that keeps the order of the clocks."""

        self._is_present: dict[EntryId, bool] = {}
        """For the entries that an applied edit has touched. The others are as the source files have them."""
        self._last_removal: dict[EntryId, Edit] = {}
        self._creators: dict[EntryId, list[Edit]] = defaultdict(list)
        for edit in by_clock:
            if edit.creates and edit.creates != edit.removes:
                self._creators[edit.creates].append(edit)

        self._contested = {edit.removes for edit in by_clock if edit.removes and edit.removes in self._creators}
        """The entries that one edit creates and another removes."""
        self._find_listed = find_listed
        self._listed: dict[str, Collection[str]] = {}

    def apply(self, edit: Edit) -> None:
        del self.pending[edit]
        self.applied.append(edit)
        if edit.removes:
            self._is_present[edit.removes] = False
            self._last_removal[edit.removes] = edit
        if edit.creates:
            self._is_present[edit.creates] = True

    def obstacles_to(self, edit: Edit) -> list[Edit]:
        """Return the pending edits that this one is waiting for. It should be tried again after any of them."""
        if foundations := [earlier for earlier in edit.builds_on if earlier in self.pending]:
            return foundations
        if edit.removes is None or self._repeats_last_removal(edit, edit.removes):
            return []

        creators = [
            creator
            for creator in self._creators.get(edit.removes, ())
            if creator in self.pending and _may_have_seen(edit, creator)
        ]
        if creators and not self._has(edit.removes):
            return creators
        return []

    def first_in_deadlock(self) -> Edit:
        """Return the edit to go on with when all wait for each other, as after their entry has left the source."""
        for edit in self.pending:
            if self.pending.keys().isdisjoint(edit.builds_on):
                return edit
        return next(iter(self.pending))

    def _repeats_last_removal(self, edit: Edit, entry: EntryId) -> bool:
        """Return whether another reviewer made the same edit independently, so that both found the entry there."""
        last = self._last_removal.get(entry)
        return last is not None and last.creates == edit.creates and last not in edit.builds_on

    def _has(self, entry: EntryId) -> bool:
        if entry in self._is_present:
            return self._is_present[entry]
        if entry.list not in self._listed:
            identities = sorted(contested.identity for contested in self._contested if contested.list == entry.list)
            self._listed[entry.list] = self._find_listed(entry.list, identities)
        return entry.identity in self._listed[entry.list]


def _clock_time(edit: Edit) -> EditTime:
    return edit.made


def _may_have_seen(edit: Edit, other: Edit) -> bool:
    """Return False if the other edit cannot have been known when this one was made."""
    # A line further down the same file was written later or on another branch, whichever way git merged them.
    is_further_down = other.made.author == edit.made.author and other.made.record_number > edit.made.record_number
    return not is_further_down and edit not in other.builds_on
