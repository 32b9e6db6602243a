"""The lexicons that are compared, each reduced to its size and to what the tagger sees of it.

NoG, AllG, RandG, RRQRG and RankAllG are named for their gazetteers: none, all, random, chosen by RRQR, and all in
ranked bins.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import slices
from lexcurate.checks.tagging.lexicon_features import CorpusMatcher, LexiconFeatures
from lexcurate.core.settings import Bins
from lexcurate.ranking.budget import bin_ends
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection

BASELINE_METHODS = {"RandG": "random", "RRQRG": "rrqr", "Frequency": "frequency"}
"""The conditions that need a ranking of their own, each with the method that makes it."""
REPORT_ORDER = ("NoG", "AllG", "RandG", "RRQRG", "RankAllG", "Frequency", "Curated", "Curated in bins")
_ROWS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Condition:
    """One lexicon of the experiment."""

    entries: int
    bytes: int
    """The lexicon's size as UTF-8 text, with an entry on each line."""
    features: LexiconFeatures


class Cutter:
    """One ranking with its matches in the corpus, from which lexicons of any size are cut."""

    def __init__(self, selection: Selection, matcher: CorpusMatcher) -> None:
        self.selection = selection
        self._matches = {name: matcher.find(selection.shipped_texts(name)) for name in selection.lists}

    def cut_at_the_budget(self, bins: Bins = "none") -> Condition:
        return self._condition(self.selection.kept, bins)

    def cut_like(self, kept: dict[str, int]) -> Condition:
        """Return the lexicon at the budget, except that some lists keep these numbers of entries."""
        return self._condition(self.selection.kept | kept, "none")

    def keep_everything(self, bins: Bins = "none") -> Condition:
        totals = {name: ranked.total for name, ranked in self.selection.lists.items()}
        return self._condition(totals, bins)

    def cut_at_size(self, size: int | str) -> tuple[int, LexiconFeatures]:
        """Return the number of entries that another budget keeps, and their features."""
        kept = self.selection.with_budget(size=size, per_list=None).kept
        return sum(kept.values()), self._features(kept, "none")

    def _condition(self, kept: dict[str, int], bins: Bins) -> Condition:
        size = sum(_text_bytes(ranked, kept[name]) for name, ranked in self.selection.lists.items())
        return Condition(sum(kept.values()), size, self._features(kept, bins))

    def _features(self, kept: dict[str, int], bins: Bins) -> LexiconFeatures:
        features: set[tuple[int, str]] = set()
        for name, ranked in self.selection.lists.items():
            features |= self._matches[name].features(bin_ends(ranked.ends, kept[name], bins))
        return frozenset(features)


def curated_conditions(cutter: Cutter) -> dict[str, Condition]:
    """Return every condition but the baselines, from the curated ranking."""
    chosen_bins = cutter.selection.settings.bins
    bins: Bins = chosen_bins if isinstance(chosen_bins, tuple) else "auto"
    return {
        "NoG": Condition(entries=0, bytes=0, features=frozenset()),
        "AllG": cutter.keep_everything(),
        "RankAllG": cutter.keep_everything(bins),
        "Curated": cutter.cut_at_the_budget(),
        "Curated in bins": cutter.cut_at_the_budget(bins),
    }


def _text_bytes(ranked: RankedList, kept: int) -> int:
    """Return the size of a list's best entries as UTF-8, one to a line."""
    entry_bytes = pl.col("entry").str.len_bytes().cast(pl.Int64).sum()
    size = kept  # A line end for each.
    if kept == ranked.total:  # The order does not matter then, and a scan is quicker than taking rows.
        return size + int(ranked.store.scan().select(entry_bytes).collect(engine="streaming").item())

    for batch in slices(kept, _ROWS_AT_ONCE):
        rows = ranked.order.row_at(np.arange(batch.start, batch.stop))
        size += int(ranked.store.take(rows).select(entry_bytes).item())
    return size
