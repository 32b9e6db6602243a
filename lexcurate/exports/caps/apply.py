"""A selection fitted to a target: the best entries that it can take, within both the budget and its caps."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.apportion import apportion
from lexcurate.core.files import filling
from lexcurate.core.settings import Settings
from lexcurate.exports.caps.eligible import EligibleEntries
from lexcurate.exports.caps.phrases import IS_UNSEEN, find_variants, mark_clashes
from lexcurate.exports.memory_plan import TargetMemory
from lexcurate.exports.targets.base import Target, TargetLists
from lexcurate.ranking.budget import bin_ends, share_budget
from lexcurate.ranking.selection import Selection

PAST_THE_CAP = "is past the format's cap"


@dataclass(frozen=True)
class CappedLexicon:
    """What a target gets of a selection: for each list, the first `kept` of its `eligible` entries."""

    selection: Selection
    target: Target
    eligible: Mapping[str, EligibleEntries]
    kept: dict[str, int]
    unseen_per_list: int = 0
    """The most unseen spellings that a list gets. Those of its best entries come first."""
    remarks: tuple[str, ...] = ()
    """The target's own warnings."""
    no_room: str = PAST_THE_CAP
    """The reason for leaving out what the selection keeps and this does not."""

    @property
    def held_bytes(self) -> int:
        """What this is reckoned to hold, under a memory limit."""
        return next(iter(self.eligible.values())).memory.held

    def kept_entries(self, name: str) -> pl.DataFrame:
        """Return a list's entries that are exported, with the columns of `EligibleEntries.taken`."""
        return self.eligible[name].taken.head(self.kept[name])

    def last_rank(self, name: str) -> int:
        """Return the rank of a list's last exported entry, or 0."""
        ranks = self.kept_entries(name)["rank"]
        return int(ranks[-1]) if len(ranks) else 0

    def aliases(self, name: str) -> pl.DataFrame:
        """Return the aliases of a list's exported entries, and whether each `clashes`, which depends on the cut."""
        eligible = self.eligible[name]
        aliases = eligible.aliases.filter(pl.col("rank") <= self.last_rank(name))
        return mark_clashes(self.kept_entries(name), aliases, self.target, eligible.folding)

    def texts(self, name: str) -> pl.Series:
        """Return all the texts that a list's exported entries are matched by."""
        aliases = self.aliases(name).filter(~pl.col("clashes"))
        return pl.concat([aliases["text"], self.kept_entries(name)["text"]])

    def bin_ends(self, name: str) -> list[int]:
        """Return how many of a list's exported entries there are up to the end of each bin."""
        return bin_ends(self.eligible[name].sections(), self.kept[name], self.selection.settings.bins)

    def target_lists(self) -> TargetLists:
        """Return the tables that the target's `write` takes."""
        return {name: self._target_list(name) for name in self.kept}

    def _target_list(self, name: str) -> pl.DataFrame:
        entries = self.kept_entries(name)
        aliases = self._shipped_aliases(name).select("rank", "text")
        if self.target.variants:
            phrases = pl.concat([entries.select("rank", "text"), aliases])
            aliases = pl.concat([aliases, find_variants(phrases, self.target, self.eligible[name].folding)])

        by_entry = aliases.group_by("rank").agg(synonyms="text")
        entries = entries.join(by_entry, on="rank", how="left", maintain_order="left")
        return entries.drop("rank").with_columns(pl.col("synonyms").fill_null([]), bin=self._bins(name))

    def _shipped_aliases(self, name: str) -> pl.DataFrame:
        aliases = self.aliases(name).filter(~pl.col("clashes"))
        needed = aliases.filter(~IS_UNSEEN)
        room = self.unseen_per_list
        if cap := self.target.caps.texts_per_list:
            room = min(room, cap - self.kept[name] - len(needed))
        return pl.concat([needed, aliases.filter(IS_UNSEEN).head(room)])

    def _bins(self, name: str) -> pl.Series:
        if not self.selection.settings.is_binned:
            return pl.repeat(None, self.kept[name], dtype=pl.Int64, eager=True)
        bins_before = np.searchsorted(self.bin_ends(name), np.arange(self.kept[name]), side="right")
        return pl.Series(bins_before + 1, dtype=pl.Int64)


def fills_the_caps(selection: Selection, target: Target) -> bool:
    """Return whether the caps decide the export's size, as they do when the user has set no budget."""
    has_budget = selection.settings.size is not None or selection.settings.per_list is not None
    return not has_budget and target.caps.bound_the_size


def budget_settings(selection: Selection, target: Target) -> Settings:
    """Return the settings whose budget the lists share. If the caps decide the size, it is all the entries."""
    if not fills_the_caps(selection, target):
        return selection.settings
    return replace(selection.settings, size=sum(ranked.total for ranked in selection.lists.values()))


def last_rank_to_consider(selection: Selection, target: Target, name: str) -> int:
    """Return how far down a list may go. Room under the caps is not filled with harmful entries or spare spellings."""
    ends = selection.lists[name].ends
    is_unasked = fills_the_caps(selection, target) and selection.settings.size_of(name) is None
    return ends.worthwhile if is_unasked else ends.allowed


def apply_caps(selection: Selection, target: Target, scratch: Path) -> CappedLexicon:
    """Return the largest lexicon that is within the budget and the target's caps.

    Trial files may be written under `scratch`, and are removed again.
    """
    total = sum(ranked.total for ranked in selection.lists.values())
    settings = budget_settings(selection, target)
    memory = TargetMemory(selection, is_for_speech=False)
    eligible = {
        name: EligibleEntries(selection, name, target, last_rank_to_consider(selection, target, name), memory)
        for name in selection.lists
    }

    def lexicon_within(ceiling: int) -> CappedLexicon:
        return CappedLexicon(selection, target, eligible, share_out(settings, eligible, ceiling))

    largest = lexicon_within(min(target.caps.entries or total, target.caps.texts or total))
    if not _fits(largest, scratch):
        too_many = sum(largest.kept.values())
        largest = lexicon_within(largest_that_fits(lambda size: _fits(lexicon_within(size), scratch), too_many))
    return _with_unseen_spellings(largest, scratch) if target.takes_unseen_spellings else largest


def _with_unseen_spellings(lexicon: CappedLexicon, scratch: Path) -> CappedLexicon:
    """Fill the room that the entries have left. A spelling that nobody has used must not displace an entry."""
    counts = [len(entries.aliases.filter(IS_UNSEEN)) for entries in lexicon.eligible.values()]
    most = max(counts, default=0)

    def lexicon_with(count: int) -> CappedLexicon:
        return replace(lexicon, unseen_per_list=count)

    if most == 0 or _fits(lexicon_with(most), scratch):
        return lexicon_with(most)
    return lexicon_with(largest_that_fits(lambda count: _fits(lexicon_with(count), scratch), most))


def largest_that_fits(fits: Callable[[int], bool], too_many: int, fitting: int = 0) -> int:
    """Return the largest size within the caps, by bisection, as the cost in texts, characters or bytes is uneven."""
    while too_many - fitting > 1:
        middle = (fitting + too_many) // 2
        if fits(middle):
            fitting = middle
        else:
            too_many = middle
    return fitting


def share_out(settings: Settings, eligible: Mapping[str, EligibleEntries], ceiling: int) -> dict[str, int]:
    """Return how many entries each list keeps. Accepted entries may pass the budget, but not the ceiling.

    Screening a list for its share may find refusals, which change the shares. So this repeats until none moves.
    """
    lists = {name: entries.ranked for name, entries in eligible.items()}
    while True:
        sections = {name: entries.sections() for name, entries in eligible.items()}
        accepted = np.array([ends.accepted for ends in sections.values()], np.int64)
        if accepted.sum() >= ceiling:
            kept = dict(zip(eligible, apportion(ceiling, accepted, np.ones(len(sections))).tolist(), strict=True))
        else:
            refused = {name: entries.refused["rank"].to_numpy() for name, entries in eligible.items()}
            kept = share_budget(lists, settings, sections, ceiling, refused)

        # All the lists at once, so that a refusal comes before the work, and names a size that does for them all.
        next(iter(eligible.values())).memory.reserve(kept)
        screened_further = [entries.screen(kept[name]) for name, entries in eligible.items()]
        if not any(screened_further):
            return kept


def _fits(lexicon: CappedLexicon, scratch: Path) -> bool:
    """Return whether a lexicon is within the caps that a number of entries cannot ensure."""
    caps = lexicon.target.caps
    if not (caps.texts or caps.characters or caps.bytes_per_file):
        return True

    lists = lexicon.target_lists()
    entries = pl.concat(lists.values())
    if caps.texts and len(entries) + int(entries["synonyms"].list.len().sum()) > caps.texts:
        return False
    if caps.characters and int(entries["entry"].str.len_chars().sum()) > caps.characters:
        return False
    return not caps.bytes_per_file or largest_file_size(lexicon.target, lists, scratch) <= caps.bytes_per_file


def largest_file_size(target: Target, lists: TargetLists, scratch: Path) -> int:
    """Write a trial export under `scratch`, and return the size of its largest file."""
    with tempfile.TemporaryDirectory(dir=scratch) as trial, filling(Path(trial)):
        target.write(lists, Path(trial))
        return max((path.stat().st_size for path in Path(trial).iterdir()), default=0)
