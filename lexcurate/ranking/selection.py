"""The outcome of ranking: every list in order, and how much of each is kept."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import no_such_list
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.budget import bin_ends, share_budget
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.store.reader import Store


@dataclass(frozen=True)
class Selection:
    """It never changes, and holds little but the names of cached results, so it passes between processes."""

    settings: Settings
    evidence: Evidence
    lists: dict[str, RankedList]
    notices: tuple[str, ...] = ()

    @cached_property
    def kept(self) -> dict[str, int]:
        sections = [ranked.ends for ranked in self.lists.values()]
        totals = [ranked.total for ranked in self.lists.values()]
        return dict(zip(self.lists, share_budget(sections, totals, self.settings), strict=True))

    def bin_ends(self, name: str) -> list[int]:
        return bin_ends(self.lists[name].ends, self.kept[name], self.settings.bins)

    def with_budget(self, **budget: Any) -> "Selection":
        """The same ranking with another `size`, `per_list` or `bins`, which takes no work."""
        return replace(self, settings=self.settings.updated(budget))

    def ranked(self, name: str) -> RankedList:
        if name not in self.lists:
            raise no_such_list(name, list(self.lists))
        return self.lists[name]

    def describe(self, name: str, rows: Array) -> pl.DataFrame:
        return self.with_outcome(name, self.lists[name].describe(rows))

    def with_outcome(self, name: str, table: pl.DataFrame) -> pl.DataFrame:
        """Add `list`, `kept` and `bin` (from 1; null if not kept) to described rows."""
        kept = pl.col("rank") <= self.kept[name]
        bins = pl.Series(np.searchsorted(self.bin_ends(name), table["rank"].to_numpy()) + 1, dtype=pl.Int64)
        return table.with_columns(
            list=pl.repeat(name, pl.len(), dtype=pl.String), kept=kept, bin=pl.when(kept).then(bins)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "settings": self.settings.as_dict(),
            "evidence": self.evidence.to_json(),
            "lists": {name: [str(each.store.folder), str(each.folder)] for name, each in self.lists.items()},
            "notices": self.notices,
        }

    @classmethod
    def from_json(cls, value: dict[str, Any], previous: "Selection | None" = None) -> "Selection":
        """Whatever `previous` has already loaded, and is unchanged, is used again."""
        stores = {each.store.folder: each.store for each in previous.lists.values()} if previous else {}
        lists = {}
        for name, (store, folder) in value["lists"].items():
            ranked = RankedList(name, stores.get(Path(store), Store(Path(store))), Path(folder))
            lists[name] = previous.lists[name] if previous and previous.lists.get(name) == ranked else ranked
        evidence = Evidence.from_json(value["evidence"])
        evidence = previous.evidence if previous and previous.evidence == evidence else evidence
        return cls(Settings().updated(value["settings"]), evidence, lists, tuple(value["notices"]))
