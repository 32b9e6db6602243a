"""The lexicons that are compared, each reduced to what the tagger sees of it."""

from dataclasses import dataclass
from functools import cached_property

from lexcurate.algorithms.phrases import Spans
from lexcurate.checks.tagging.matching import Marks, Matches, find_matches, text_bytes
from lexcurate.core.settings import Bins
from lexcurate.ranking.budget import bin_ends
from lexcurate.ranking.selection import Selection

BASELINES = {"RandG": "random", "RRQRG": "rrqr", "Frequency": "frequency"}
"""The method that ranks for each."""
ORDER = ("NoG", "AllG", "RandG", "RRQRG", "RankAllG", "Frequency", "Curated", "Curated in bins")


@dataclass(frozen=True)
class Condition:
    entries: int
    bytes: int
    marks: Marks


@dataclass(frozen=True)
class Cutter:
    """Cuts lexicons of any size from one ranking."""

    selection: Selection
    runs: Spans

    def kept(self, bins: Bins = "none") -> Condition:
        return self._cut(self.selection.kept, bins)

    def whole(self, bins: Bins = "none") -> Condition:
        return self._cut({name: ranked.total for name, ranked in self.selection.lists.items()}, bins)

    def at(self, size: int | str) -> tuple[int, Marks]:
        """The entries kept under another budget, and their marks."""
        kept = self.selection.with_budget(size=size, per_list=None).kept
        return sum(kept.values()), self._marks(kept, "none")

    def _cut(self, kept: dict[str, int], bins: Bins) -> Condition:
        size = sum(text_bytes(ranked, kept[name]) for name, ranked in self.selection.lists.items())
        return Condition(sum(kept.values()), size, self._marks(kept, bins))

    def _marks(self, kept: dict[str, int], bins: Bins) -> Marks:
        ends = {name: bin_ends(ranked.ends, kept[name], bins) for name, ranked in self.selection.lists.items()}
        return frozenset(mark for name in ends for mark in self._matches[name].marks(name, ends[name]))

    @cached_property
    def _matches(self) -> dict[str, Matches]:
        return {name: find_matches(self.runs, ranked) for name, ranked in self.selection.lists.items()}


def curated_conditions(cutter: Cutter) -> dict[str, Condition]:
    """Every condition but the baselines, which have rankings of their own."""
    given = cutter.selection.settings.bins
    bins: Bins = given if isinstance(given, tuple) else "auto"
    return {
        "NoG": Condition(0, 0, frozenset()),
        "AllG": cutter.whole(),
        "RankAllG": cutter.whole(bins),
        "Curated": cutter.kept(),
        "Curated in bins": cutter.kept(bins),
    }
