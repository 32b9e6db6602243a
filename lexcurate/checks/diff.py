"""What changed between two lexicons, and what that does to matches in the logs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.checks.lexicon import Lexicon, as_table
from lexcurate.text.keys import LOOSE
from lexcurate.text.matcher import PhraseList, PhraseMatcher

_ENTRIES_SHOWN = 10


class BinChange(TypedDict):
    """An entry that is on both sides, in different bins."""

    entry: str
    old_bin: int
    new_bin: int


class EntryMatches(TypedDict):
    """An entry, and the matches that it gained or lost."""

    entry: str
    matches: int


class MatchTotals(TypedDict):
    """The number of matches in the logs on each side, and of those that only one side has."""

    before: int
    after: int
    gained: int
    lost: int


class ListMatches(MatchTotals):
    """One list's matches, with the entries that account for most of the change."""

    most_gained: list[EntryMatches]
    most_lost: list[EntryMatches]


class ListDiff(TypedDict):
    """The changes to one list. `before` and `after` are its sizes, and entries come best first."""

    list: str
    before: int
    after: int
    entered: list[str]
    left: list[str]
    changed_bin: list[BinChange]
    matches: ListMatches | None


class Comparison(TypedDict):
    """The totals over all lists, and each list's own changes. Without logs, every `matches` is None."""

    entered: int
    left: int
    changed_bin: int
    matches: MatchTotals | None
    lists: list[ListDiff]


class DiffReport(Comparison):
    """What `lexcurate diff --json` prints."""

    logs: str | None
    warnings: list[str]


def compare(old: Lexicon, new: Lexicon, logs: Iterable[pl.DataFrame] | None) -> Comparison:
    """Return what changed from one lexicon to the other. `logs` are batches of `text` and `count`."""
    names = sorted({part.list for part in old + new})
    changes = [_ListChange(name, _Side(old, name), _Side(new, name)) for name in names]
    if logs is not None:
        _count_matches(changes, logs)

    lists = [change.describe(with_matches=logs is not None) for change in changes]
    return {
        "entered": sum(len(diff["entered"]) for diff in lists),
        "left": sum(len(diff["left"]) for diff in lists),
        "changed_bin": sum(len(diff["changed_bin"]) for diff in lists),
        "matches": None if logs is None else _match_totals(changes),
        "lists": lists,
    }


class _Side:
    """One list as one of the two lexicons has it, which may be not at all."""

    def __init__(self, lexicon: Lexicon, name: str) -> None:
        self._parts = sorted((part for part in lexicon if part.list == name), key=lambda part: part.bin or 0)
        self.entries = as_table(self._parts).select("entry", "bin")
        """In the order of the parts, with any repeats."""

    def distinct_entries(self) -> pl.DataFrame:
        return self.entries.unique("entry", keep="first", maintain_order=True)

    def phrases(self) -> PhraseList:
        """Return a phrase for each key, which stands for the index of its best spelling in `entries`."""
        if not self._parts:
            return PhraseList.from_texts(self.entries["entry"], LOOSE)
        keyed = pl.concat(part.entries for part in self._parts)
        best = keyed.with_row_index().unique("key", keep="first")
        return PhraseList.from_texts(best["entry"], self._parts[0].folding, best["index"].to_numpy())

    def most_matched(self, matches_by_entry: Counter[int]) -> list[EntryMatches]:
        entries = self.entries["entry"].gather(list(matches_by_entry))
        table = entries.to_frame().with_columns(matches=pl.Series(list(matches_by_entry.values()), dtype=pl.Int64))
        most = table.sort("matches", "entry", descending=[True, False]).head(_ENTRIES_SHOWN)
        return [{"entry": entry, "matches": matches} for entry, matches in most.iter_rows()]


class _WeightedMatches(NamedTuple):
    """Some matches in one batch of the logs: the number of each one's span, its entry, and the count of its line."""

    span: Array
    entry: Array
    weight: Array

    def take(self, mask: Array) -> "_WeightedMatches":
        indices = np.flatnonzero(mask)
        return _WeightedMatches(self.span[indices], self.entry[indices], self.weight[indices])

    def without(self, other: "_WeightedMatches") -> "_WeightedMatches":
        """Return the matches whose span the others lack. Keys would not do, as the foldings may differ."""
        return self.take(np.isin(self.span, other.span, invert=True, kind="table"))

    def weight_by_entry(self) -> dict[int, int]:
        entries, entry_indices = np.unique(self.entry, return_inverse=True)
        weights = np.bincount(entry_indices, self.weight, len(entries)).astype(np.int64)
        return dict(zip(entries.tolist(), weights.tolist(), strict=True))


@dataclass
class _ListChange:
    """One list on both sides, with a running count of its matches."""

    name: str
    old: _Side
    new: _Side
    matches_before: int = 0
    gained: Counter[int] = field(default_factory=Counter)
    """The matches that only the new side has, by the index of its entry."""
    lost: Counter[int] = field(default_factory=Counter)

    def count(self, before: _WeightedMatches, after: _WeightedMatches) -> None:
        """Add one batch's matches to the running counts."""
        self.matches_before += int(before.weight.sum())
        self.gained.update(after.without(before).weight_by_entry())
        self.lost.update(before.without(after).weight_by_entry())

    def describe(self, with_matches: bool) -> ListDiff:
        old = self.old.distinct_entries()
        new = self.new.distinct_entries()
        on_both_sides = new.join(old, "entry", suffix="_before", maintain_order="left")
        moved = on_both_sides.filter(pl.col("bin") != pl.col("bin_before")).select("entry", "bin_before", "bin")
        return {
            "list": self.name,
            "before": len(old),
            "after": len(new),
            "entered": new.join(old, "entry", "anti", maintain_order="left")["entry"].to_list(),
            "left": old.join(new, "entry", "anti", maintain_order="left")["entry"].to_list(),
            "changed_bin": [
                {"entry": entry, "old_bin": old_bin, "new_bin": new_bin} for entry, old_bin, new_bin in moved.rows()
            ],
            "matches": self._matches() if with_matches else None,
        }

    def _matches(self) -> ListMatches:
        return {
            **_match_totals([self]),
            "most_gained": self.new.most_matched(self.gained),
            "most_lost": self.old.most_matched(self.lost),
        }


def _count_matches(changes: list[_ListChange], logs: Iterable[pl.DataFrame]) -> None:
    """Count every list's matches on both sides, in one pass over the logs."""
    # To the matcher, change i is lists 2i and 2i + 1.
    sides = [side for change in changes for side in (change.old, change.new)]
    if not any(len(side.entries) for side in sides):
        return
    matcher = PhraseMatcher([side.phrases() for side in sides], "longest in each list")

    for batch in logs:
        matches = matcher.find(batch["text"])
        weights = batch["count"].to_numpy()[matches.text]
        weighted = _WeightedMatches(matches.span_numbers(), matches.entry, weights)
        for number, change in enumerate(changes):
            before = weighted.take(matches.list == 2 * number)
            after = weighted.take(matches.list == 2 * number + 1)
            change.count(before, after)


def _match_totals(changes: list[_ListChange]) -> MatchTotals:
    before = sum(change.matches_before for change in changes)
    gained = sum(change.gained.total() for change in changes)
    lost = sum(change.lost.total() for change in changes)
    return {"before": before, "after": before + gained - lost, "gained": gained, "lost": lost}
