"""Record decisions, and take them back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from lexcurate.core.keys import identity
from lexcurate.core.layout import Layout
from lexcurate.ranking.cache import Cache
from lexcurate.sources.decisions import DecisionLog
from lexcurate.sources.records import UNDO, VERDICTS, Record


@dataclass(frozen=True)
class Change:
    list: str
    entry: str
    action: str


@dataclass(frozen=True)
class Step:
    """One batch: what was asked for, and the live records that each change replaced."""

    changes: tuple[Change, ...]
    origin: str
    replaced: tuple[tuple[Record, ...], ...] = field(repr=False)

    def earlier_actions(self) -> list[str]:
        """What undoing gives each entry: "accept", "reject" or "clear"."""
        said = [{record["action"] for record in records} & {"accept", "reject"} for records in self.replaced]
        return [actions.pop() if len(actions) == 1 else "clear" for actions in said]


class Decisions:
    def __init__(self, layout: Layout) -> None:
        self._cache = Cache(layout.cache)
        self.log = DecisionLog(layout.decisions, layout.cache / "decisions.lock")

    def record(self, changes: Sequence[Change], origin: str) -> Step:
        """Returns once the changes are on the disk. Of two changes to one entry, the later stands."""
        self._cache.prepare()
        with self.log.exclusively():
            changes, replaced = self._with_live_records(changes)
            drafts = [vars(change) | _superseding(old) for change, old in zip(changes, replaced, strict=True)]
            self.log.append(drafts, origin)
        return Step(tuple(changes), origin, tuple(replaced))

    def undo(self, step: Step) -> None:
        """Append what the step replaced once more, under its first author and origin."""
        self._cache.prepare()
        with self.log.exclusively():
            drafts: list[Record] = []
            for change, now, before in zip(*self._with_live_records(step.changes), step.replaced, strict=True):
                restored = [{name: old[name] for name in _RESTORED if old[name] is not None} for old in before]
                drafts += [draft | _superseding(now) for draft in restored or [vars(change) | {"action": UNDO}]]
            self.log.append(drafts, UNDO)

    def _with_live_records(self, changes: Sequence[Change]) -> tuple[list[Change], list[tuple[Record, ...]]]:
        identities = identity(pl.Series([change.entry for change in changes], dtype=pl.String))
        latest = {(change.list, entry): change for change, entry in zip(changes, identities, strict=True)}
        live = self.log.live().filter(pl.col("identity").is_in(identities.implode()))
        found: dict[tuple[str, str], list[Record]] = {}
        for record in live.filter(pl.col("action").is_in([*VERDICTS, UNDO])).iter_rows(named=True):
            found.setdefault((record["list"], record["identity"]), []).append(record)
        return list(latest.values()), [tuple(found.get(subject, ())) for subject in latest]


class History:
    """Undo and redo, for one sitting."""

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


_RESTORED = ("author", "origin", "list", "entry", "action", "value")


def _superseding(records: Sequence[Record]) -> Record:
    return {"supersedes": [record["id"] for record in records]}
