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
from lexcurate.text.tokens import keys_under

_ENTRIES_SHOWN = 10


class BinChange(TypedDict):
    """An entry that is on both sides, in different bins."""

    entry: str
    old_bin: int
    new_bin: int


class AliasChange(TypedDict):
    """A synonym or spelling that only one side has, of an entry that is on both."""

    entry: str
    alias: str


class IdsChange(TypedDict):
    """An entry that is on both sides, with different ids."""

    entry: str
    old_ids: list[str]
    new_ids: list[str]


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
    aliases_entered: list[AliasChange]
    aliases_left: list[AliasChange]
    changed_ids: list[IdsChange]
    matches: ListMatches | None


class Comparison(TypedDict):
    """The totals over all lists, and each list's own changes. Without logs, every `matches` is None."""

    entered: int
    left: int
    changed_bin: int
    aliases_entered: int
    aliases_left: int
    changed_ids: int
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
        "aliases_entered": sum(len(diff["aliases_entered"]) for diff in lists),
        "aliases_left": sum(len(diff["aliases_left"]) for diff in lists),
        "changed_ids": sum(len(diff["changed_ids"]) for diff in lists),
        "matches": None if logs is None else _match_totals(changes),
        "lists": lists,
    }


class _Side:
    """One list as one of the two lexicons has it, which may be not at all."""

    def __init__(self, lexicon: Lexicon, name: str) -> None:
        parts = [part for part in lexicon if part.list == name]
        self._folding = parts[0].folding if parts else LOOSE
        self._texts = as_table(parts).select("entry", "bin", "text", "ids")
        self.entries = self._texts.drop("text").unique("entry", keep="first", maintain_order=True)
        """Best first."""

    def aliases(self) -> pl.DataFrame:
        """Return the `entry`, `text` and `key` of the synonyms and spellings that each match words of their own.

        The others differ in case, accents or punctuation, and how many of those ship depends on the format.
        """
        aliases = self._texts.filter(pl.col("text") != pl.col("entry"))
        aliases = aliases.with_columns(key=keys_under(self._folding, aliases["text"]))
        aliases = aliases.filter(aliases["key"].to_numpy() != keys_under(self._folding, aliases["entry"]))
        return aliases.unique(["entry", "key"], keep="first", maintain_order=True)

    def phrases(self) -> PhraseList:
        """Return the phrases, each of which stands for the index of its entry in `entries`."""
        phrases = self._texts.join(self.entries.select("entry").with_row_index(), "entry", maintain_order="left")
        return PhraseList.from_texts(phrases["text"], self._folding, phrases["index"].to_numpy())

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

    def of_best_entries(self) -> "_WeightedMatches":
        """Return one match for each span, that of the best entry, as several entries may have the same phrase."""
        starts = np.flatnonzero(np.diff(self.span, prepend=-1))
        return _WeightedMatches(self.span[starts], np.minimum.reduceat(self.entry, starts), self.weight[starts])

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
        old = self.old.entries
        new = self.new.entries
        on_both_sides = new.join(old, "entry", suffix="_before", maintain_order="left")
        moved = on_both_sides.filter(pl.col("bin") != pl.col("bin_before")).select("entry", "bin_before", "bin")
        has_other_ids = pl.col("ids").list.sort() != pl.col("ids_before").list.sort()
        id_changes = on_both_sides.filter(has_other_ids).select("entry", "ids_before", "ids")
        return {
            "list": self.name,
            "before": len(old),
            "after": len(new),
            "entered": new.join(old, "entry", "anti", maintain_order="left")["entry"].to_list(),
            "left": old.join(new, "entry", "anti", maintain_order="left")["entry"].to_list(),
            "changed_bin": [
                {"entry": entry, "old_bin": old_bin, "new_bin": new_bin} for entry, old_bin, new_bin in moved.rows()
            ],
            "aliases_entered": _aliases_of_one_side(self.new, self.old),
            "aliases_left": _aliases_of_one_side(self.old, self.new),
            "changed_ids": [
                {"entry": entry, "old_ids": old_ids, "new_ids": new_ids}
                for entry, old_ids, new_ids in id_changes.rows()
            ],
            "matches": self._matches() if with_matches else None,
        }

    def _matches(self) -> ListMatches:
        return {
            **_match_totals([self]),
            "most_gained": self.new.most_matched(self.gained),
            "most_lost": self.old.most_matched(self.lost),
        }


def _aliases_of_one_side(side: _Side, other: _Side) -> list[AliasChange]:
    """Return the aliases that only one side has. Those of an entry that the other side lacks go without saying."""
    aliases = side.aliases().join(other.entries, "entry", "semi", maintain_order="left")
    aliases = aliases.join(other.aliases(), ["entry", "key"], "anti", maintain_order="left")
    return [{"entry": entry, "alias": text} for entry, text in aliases.select("entry", "text").iter_rows()]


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
            before = weighted.take(matches.list == 2 * number).of_best_entries()
            after = weighted.take(matches.list == 2 * number + 1).of_best_entries()
            change.count(before, after)


def _match_totals(changes: list[_ListChange]) -> MatchTotals:
    before = sum(change.matches_before for change in changes)
    gained = sum(change.gained.total() for change in changes)
    lost = sum(change.lost.total() for change in changes)
    return {"before": before, "after": before + gained - lost, "gained": gained, "lost": lost}
