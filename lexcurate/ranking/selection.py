"""The result of ranking: every list in order, and how much of each is kept."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows
from lexcurate.core.errors import no_such_list
from lexcurate.core.settings import Settings, is_everything
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.budget import bin_ends, share_budget
from lexcurate.ranking.order.alias_verdicts import is_held_back
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.shipped_texts import ShippedTexts
from lexcurate.ranking.store.reader import Store


@dataclass(frozen=True)
class Selection:
    """The ranked lists, under the budget of the settings.

    A selection never changes, and holds little but the folders of cached results, so it passes between processes.
    """

    settings: Settings
    evidence: Evidence
    lists: dict[str, RankedList]
    notices: tuple[str, ...] = ()
    """Warnings of decisions that cannot be read, or whose entries or lists are gone."""

    @cached_property
    def kept(self) -> dict[str, int]:
        """How many entries each list keeps, from the top of its ranking."""
        return share_budget(self.lists, self.settings)

    def use_of(self, name: str) -> str:
        """Return what a list is cut for: "match", "feature" or "bias"."""
        return self.settings.use_of(name)

    def least_fit(self, name: str) -> float:
        """Return the fit that a list's undecided, mentioned entries need in order to be kept, or 0 if any will do."""
        return max(self.least_fit_for_use(name), self.settings.min_fit_of(name))

    def least_fit_for_use(self, name: str) -> float:
        """Return the fit that a list's use asks of its unseen entries too: under "match", the break-even fit."""
        keeps_everything = is_everything(self.settings.size_of(name) or self.settings.size)
        return 0.0 if keeps_everything else self.lists[name].store.least_fit

    def is_cut_by_fit(self, name: str) -> bool:
        """Return whether it is `least_fit` that ends what a list keeps, and not a budget."""
        ends = self.lists[name].ends
        most_by_fit = ends.worthwhile if self.least_fit_for_use(name) else ends.allowed
        return self.least_fit(name) > 0 and self.kept[name] >= most_by_fit

    def bin_ends(self, name: str) -> list[int]:
        """Return the last rank of each of a list's bins."""
        return bin_ends(self.lists[name].ends, self.kept[name], self.settings.bins)

    def with_budget(self, **budget: Any) -> "Selection":
        """Return the same ranking under another `size`, `per_list` or `bins`. Nothing is ranked again."""
        return replace(self, settings=self.settings.updated(budget))

    def ranked(self, name: str) -> RankedList:
        """Return the list that a user has named, or raise an error that tells them which lists there are."""
        if name not in self.lists:
            raise no_such_list(name, list(self.lists))
        return self.lists[name]

    def names(self, only: str | None) -> list[str]:
        """Return the names of all the lists, or of the one that a user has asked for."""
        return list(self.lists) if only is None else [self.ranked(only).name]

    def describe(self, name: str, rows: Rows) -> pl.DataFrame:
        """Return the columns of `RankedList.describe` and of `with_outcome`, for some rows of a list."""
        return self.with_outcome(name, self.lists[name].describe(rows))

    def with_outcome(self, name: str, table: pl.DataFrame) -> pl.DataFrame:
        """Add `list`, `kept` and `bin` to a table with `row`, `rank`, `fit` and `is_held_back`.

        Bins count from 1, or are null.
        """
        table = self.with_aliases_held_back(name, table)
        is_kept = (pl.col("rank") <= self.kept[name]) & ~pl.col("is_held_back")
        bins = np.searchsorted(self.bin_ends(name), table["rank"].to_numpy()) + 1
        return table.with_columns(
            list=pl.repeat(name, pl.len(), dtype=pl.String),
            kept=is_kept,
            bin=pl.when(is_kept).then(pl.Series(bins, dtype=pl.Int64)),
        )

    def with_aliases_held_back(self, name: str, table: pl.DataFrame) -> pl.DataFrame:
        """Set `is_held_back`, in a table with `row` and `fit`, for the aliases that fall short of `least_fit`."""
        is_alias = pl.col("row") >= self.lists[name].total
        return table.with_columns(is_held_back=is_alias & is_held_back(self.least_fit(name)))

    def with_aliases(self, name: str, entries: pl.DataFrame, *, whole_words: bool = True) -> pl.DataFrame:
        """Return a table of `RankedList.describe`, with the other texts that stand for each entry.

        Each of these columns is a list of texts, which may be empty and is never null. No text is in two of them, and
        no spelling is the entry's name in another case.

            synonyms          the synonyms that ship with the entry
            spellings         the other texts that must ship: a title without its qualifier or with its article in
                              front, and how the logs wrote the entry or an alias, the commonest first
            unseen_spellings  harmless spellings that the logs do not have, which ship where there is room
            held_back         the synonyms and derived spellings that are harmful, rejected or short of `least_fit`

        With `whole_words`, the spellings include each longer word that the logs had the entry in, such as "İzmir'de".
        A consumer that matches whole tokens needs those.
        """
        return entries.with_columns(self.shipped_texts(name).texts_of(entries, whole_words))

    def shipped_texts(self, name: str) -> ShippedTexts:
        """Return what judges the aliases of a list's entries."""
        return ShippedTexts(
            self.lists[name], self.evidence, self.kept[name], self.least_fit(name), self.least_fit_for_use(name)
        )

    def to_json(self) -> dict[str, Any]:
        """Return what another process needs to open this selection with `from_json`."""
        return {
            "settings": self.settings.as_dict(),
            "evidence": self.evidence.to_json(),
            "lists": {name: [str(ranked.store.folder), str(ranked.folder)] for name, ranked in self.lists.items()},
            "notices": self.notices,
        }

    @classmethod
    def from_json(cls, value: dict[str, Any], previous: "Selection | None" = None) -> "Selection":
        """Open a selection. The parts that `previous` has too are shared with it, with all that they have loaded."""
        earlier_lists = previous.lists if previous else {}
        lists = {
            name: _open_list(name, Path(store_folder), Path(order_folder), earlier_lists)
            for name, (store_folder, order_folder) in value["lists"].items()
        }

        evidence = Evidence.from_json(value["evidence"])
        if previous and previous.evidence == evidence:
            evidence = previous.evidence
        return cls(Settings().updated(value["settings"]), evidence, lists, tuple(value["notices"]))


def _open_list(name: str, store_folder: Path, order_folder: Path, earlier_lists: dict[str, RankedList]) -> RankedList:
    """Return the earlier list of this name if nothing has changed, or else a new one, on its store if that has not."""
    earlier = earlier_lists.get(name)
    if earlier is None or earlier.store.folder != store_folder:
        return RankedList(name, Store(store_folder), order_folder)
    if earlier.folder != order_folder:
        return RankedList(name, earlier.store, order_folder)
    return earlier
