"""Undo and redo, for one sitting."""

from collections.abc import Sequence

from lexcurate.workspace.deciding import Change, Decisions, Step


class History:
    def __init__(self, decisions: Decisions) -> None:
        self._decisions = decisions
        self._done: list[Step] = []
        self._undone: list[Step] = []

    def record(self, changes: Sequence[Change], origin: str) -> Step:
        self._done.append(self._decisions.record(changes, origin))
        self._undone.clear()
        return self._done[-1]

    def undo(self) -> Step | None:
        if not self._done:
            return None
        self._decisions.undo(self._done[-1])
        self._undone.append(self._done.pop())
        return self._undone[-1]

    def redo(self) -> Step | None:
        if not self._undone:
            return None
        self._done.append(self._decisions.record(self._undone[-1].changes, self._undone[-1].origin))
        self._undone.pop()
        return self._done[-1]
