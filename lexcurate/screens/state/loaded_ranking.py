"""A ranking as the app takes it from the worker, with everything read that the event loop will ask of it."""

from dataclasses import dataclass
from typing import Any

from lexcurate.core.settings import Settings
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import warnings


@dataclass(frozen=True)
class ListCounts:
    name: str
    kept: int
    total: int
    reviewed: int


@dataclass(frozen=True)
class LoadedRanking:
    selection: Selection
    warnings: list[str]
    decided: dict[str, frozenset[int]]

    @classmethod
    def load(cls, answer: dict[str, Any], previous: "LoadedRanking | None", settings: Settings) -> "LoadedRanking":
        return cls.of(Selection.from_json(answer, previous.selection if previous else None), settings)

    @classmethod
    def of(cls, selection: Selection, settings: Settings) -> "LoadedRanking":
        """Under the budget in `settings`, which may have changed since the worker was asked."""
        selection = selection.with_budget(size=settings.size, per_list=settings.per_list, bins=settings.bins)
        decided = {}
        for name, ranked in selection.lists.items():
            # Opened now, as the cache drops old rankings and the user may cancel the newer ones.
            _ = ranked.order, ranked.head_fit, selection.kept
            decided[name] = frozenset(ranked.verdicts.drop_nulls("decision")["row"].to_list())
        return cls(selection, warnings(selection), decided)

    def has_same_rows(self, other: "LoadedRanking") -> bool:
        """False once the inputs have changed, after which row numbers mean something else."""
        mine, theirs = ({name: each.store for name, each in one.selection.lists.items()} for one in (self, other))
        return mine == theirs
