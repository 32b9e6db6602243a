"""Fit a selection to a target: the best entries that it can take, within the budget and its caps."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.apportion import apportion
from lexcurate.exports.caps.eligible import EligibleEntries
from lexcurate.exports.targets.base import Target, TargetLists
from lexcurate.ranking.budget import bin_ends, share_budget
from lexcurate.ranking.selection import Selection


@dataclass(frozen=True)
class CappedLexicon:
    selection: Selection
    target: Target
    supplies: dict[str, EligibleEntries]
    kept: dict[str, int]

    def bin_ends(self, name: str) -> list[int]:
        return bin_ends(self.supplies[name].sections(), self.kept[name], self.selection.settings.bins)

    def shipment(self) -> TargetLists:
        return {name: self._table(name) for name in self.kept}

    def _table(self, name: str) -> pl.DataFrame:
        bins = pl.Series(np.searchsorted(self.bin_ends(name), np.arange(self.kept[name]), "right") + 1, dtype=pl.Int64)
        if self.selection.settings.bins in (None, "none"):
            bins = bins.clear(len(bins))
        return self.supplies[name].taken.head(self.kept[name]).select("entry", bins.alias("bin"), "synonyms")


def fills_the_cap(selection: Selection, target: Target) -> bool:
    return selection.settings.size is None and selection.settings.per_list is None and target.limits.bound_the_size


def ship(selection: Selection, target: Target, scratch: Path) -> CappedLexicon:
    """Trial files are written under `scratch`, and removed."""
    fills = fills_the_cap(selection, target)
    supplies = {
        name: EligibleEntries(ranked, target, ranked.ends.harmless if fills else ranked.ends.eligible)
        for name, ranked in selection.lists.items()
    }
    total = sum(ranked.total for ranked in selection.lists.values())
    budget = total if fills else selection.settings.total_budget(total)
    ceiling = min(target.limits.entries or total, target.limits.texts or total)

    def within(ceiling: int) -> CappedLexicon:
        return CappedLexicon(selection, target, supplies, _share(selection, supplies, budget, ceiling))

    if _fits(whole := within(ceiling), scratch):
        return whole
    # What an entry costs in synonyms, characters or bytes varies, so the number that fits is found by halving.
    fitting, too_many = 0, sum(whole.kept.values())
    while too_many - fitting > 1:
        middle = (fitting + too_many) // 2
        fitting, too_many = (middle, too_many) if _fits(within(middle), scratch) else (fitting, middle)
    return within(fitting)


def _share(selection: Selection, supplies: dict[str, EligibleEntries], budget: int, ceiling: int) -> dict[str, int]:
    """Accepted entries may pass the budget, but not the ceiling. Each refusal found shifts the shares."""
    settings = replace(selection.settings, size=min(budget, ceiling))
    while True:
        lists = [supply.sections() for supply in supplies.values()]
        accepted = np.array([each.accepted for each in lists], np.int64)
        if accepted.sum() >= ceiling:
            shares = apportion(ceiling, accepted, np.ones(len(lists))).tolist()
        else:
            shares = share_budget(lists, [supply.ranked.total for supply in supplies.values()], settings)
        kept = dict(zip(supplies, shares, strict=True))
        if not sum(supply.screen(kept[name]) for name, supply in supplies.items()):
            return kept


def _fits(shipped: CappedLexicon, scratch: Path) -> bool:
    limits = shipped.target.limits
    if not (limits.texts or limits.characters or limits.bytes_per_file):
        return True
    shipment = shipped.shipment()
    table = pl.concat(shipment.values())
    if limits.texts and len(table) + int(table["synonyms"].list.len().sum()) > limits.texts:
        return False
    if limits.characters and int(table["entry"].str.len_chars().sum()) > limits.characters:
        return False
    return not limits.bytes_per_file or _largest_file(shipped.target, shipment, scratch) <= limits.bytes_per_file


def _largest_file(target: Target, shipment: TargetLists, scratch: Path) -> int:
    with tempfile.TemporaryDirectory(dir=scratch) as trial:
        target.write(shipment, Path(trial))
        return max((path.stat().st_size for path in Path(trial).iterdir()), default=0)
