"""Record decisions, and take them back.

Undo and redo, for one sitting.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import polars as pl

from lexcurate.core.errors import LexcurateError, no_such_list
from lexcurate.core.layout import Layout
from lexcurate.decisions.log import DecisionLog
from lexcurate.decisions.records import UNDO, Record, aspect
from lexcurate.storage.cache import Cache
from lexcurate.text.keys import identity_in


@dataclass(frozen=True)
class Change:
    list: str
    entry: str
    action: str
    value: str | None = None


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


class Recorder:
    def __init__(self, layout: Layout, case_sensitive: Collection[str] = ()) -> None:
        self._cache = Cache(layout.cache)
        self.log = DecisionLog(layout.decisions, layout.cache / "decisions.lock", case_sensitive)

    def record(self, changes: Sequence[Change], origin: str) -> Step:
        """Returns once the changes are on the disk. Of two changes to one thing, the later stands."""
        self._cache.prepare()
        with self.log.exclusively():
            changes, replaced = self._with_live_records(changes)
            self.log.append([_draft(vars(change), old) for change, old in zip(changes, replaced, strict=True)], origin)
        return Step(tuple(changes), origin, tuple(replaced))

    def undo(self, step: Step) -> None:
        """Append what the step replaced once more, under its first author and origin."""
        self._cache.prepare()
        with self.log.exclusively():
            drafts: list[Record] = []
            for change, now, before in zip(*self._with_live_records(step.changes), step.replaced, strict=True):
                restored = [{name: old[name] for name in _RESTORED} for old in before]
                drafts += [_draft(each, now) for each in restored or [vars(change) | {"action": UNDO, "value": None}]]
            self.log.append(drafts, UNDO)

    def rename(self, old: str, new: str, names: list[str]) -> int:
        """Append every live record that names the old list again, naming the new one, and tell how many there were."""
        if new not in names:
            raise LexcurateError(f"{no_such_list(new, names)} Rename the list's file first.")
        if old in names:
            raise LexcurateError(f"There is still a list {old!r}. Rename its file first.")
        self._cache.prepare()
        with self.log.exclusively():
            its_own, moved_into = pl.col("list") == old, (pl.col("action") == "move") & (pl.col("value") == old)
            renamed = self.log.live().filter(its_own | moved_into, pl.col("action") != UNDO)
            if not len(renamed):
                raise LexcurateError(f"There are no decisions on a list {old!r}.")
            renamed = renamed.with_columns(
                pl.col("list").replace(old, new), value=pl.when(moved_into).then(pl.lit(new)).otherwise("value")
            )
            drafts = [
                _draft({name: each[name] for name in _RESTORED}, [each]) for each in renamed.iter_rows(named=True)
            ]
            return len(self.log.append(drafts, "rename"))

    def _with_live_records(self, changes: Sequence[Change]) -> tuple[list[Change], list[tuple[Record, ...]]]:
        lists, entries = (
            pl.Series([getattr(each, name) for each in changes], dtype=pl.String) for name in ("list", "entry")
        )
        identities = identity_in(lists, entries, self.log.case_sensitive)
        latest = {(c.list, entry, aspect(c.action, c.value)): c for c, entry in zip(changes, identities, strict=True)}
        found: dict[tuple[str, str, str], list[Record]] = {}
        for record in self.log.live().filter(pl.col("identity").is_in(identities.implode())).iter_rows(named=True):
            subject = (record["list"], record["identity"], aspect(record["action"], record["value"]))
            found.setdefault(subject, []).append(record)
        for (name, entry, about), records in list(found.items()):
            # Deciding an entry settles a dispute over where it should go, by leaving it where it is.
            disputed = about == "placement" and len({(each["action"], each["value"]) for each in records}) > 1
            if disputed and (name, entry, about) not in latest:
                found.setdefault((name, entry, "verdict"), []).extend(records)
        return list(latest.values()), [tuple(found.get(subject, ())) for subject in latest]


_RESTORED = ("author", "time", "origin", "list", "entry", "action", "value")


def _draft(fields: Record, replaced: Sequence[Record]) -> Record:
    given = {name: value for name, value in fields.items() if value is not None}
    return given | {"supersedes": [record["id"] for record in replaced]}


class History:
    def __init__(self, decisions: Recorder) -> None:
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
