"""The cut: how many entries each list keeps, and where its bins end."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexcurate.algorithms.apportion import apportion, draw_evenly, take_greatest
from lexcurate.algorithms.arrays import Array
from lexcurate.core.settings import DEFAULT_PHRASES, Bins, Settings, entries_in, is_everything
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.order.sections import Sections

_EQUAL_SHARE = 0.5
"""This much of the budget is first split equally, so that a long list cannot starve a short one."""
_MOST_STEPS = 4096
"""A section's gains are read at no more ranks than this, so that sharing a large budget costs no pass over a list."""


@dataclass(frozen=True)
class _Claimant:
    """One list, as it competes for a budget."""

    ranked: RankedList
    ends: Sections
    """Its sections, which may count only the entries that a target takes."""
    cut: str
    most: int
    """The most entries that it may keep, unless more are accepted."""
    refused: Array
    """The ranks that `ends` does not count, in order."""

    def capped(self, end: int) -> int:
        return min(end, self.most)

    def gain_at(self, positions: Array) -> Array:
        """Return the gains at some positions among the entries that are not refused."""
        taken_before = self.refused - np.arange(1, len(self.refused) + 1)
        refused_before = np.searchsorted(taken_before, positions, side="right")
        return self.ranked.gain_of(self.ranked.order.row_at(positions + refused_before))


def share_budget(
    lists: Mapping[str, RankedList],
    settings: Settings,
    sections: Mapping[str, Sections] | None = None,
    ceiling: int | None = None,
    refused: Mapping[str, Array] | None = None,
) -> dict[str, int]:
    """Return how many entries each list keeps. Accepted entries are always kept, even past a budget.

    A target passes the `sections` of what it can take, the ranks that it has `refused`, and a `ceiling` for all the
    lists together.
    """
    sections = sections or {name: ranked.ends for name, ranked in lists.items()}
    refused = refused or dict.fromkeys(lists, np.empty(0, np.int64))
    claimants = {name: _claimant(ranked, sections[name], refused[name], settings) for name, ranked in lists.items()}
    with_own_size = {name: claimant for name, claimant in claimants.items() if settings.size_of(name) is not None}
    others = {name: claimant for name, claimant in claimants.items() if name not in with_own_size}
    total = sum(ranked.total for ranked in lists.values())
    ceiling = total if ceiling is None else ceiling

    if settings.size is None and settings.per_list is None:
        kept = _share(with_own_size, total, settings) | _share_default_budgets(others, settings)
        if sum(kept.values()) > ceiling:
            claimants = {name: replace(claimant, most=kept[name]) for name, claimant in claimants.items()}
            kept = _share(claimants, ceiling, settings)
    else:
        budget = min(settings.total_budget(total), ceiling)
        accepted_by_others = sum(claimant.ends.accepted for claimant in others.values())
        kept = _share(with_own_size, budget - accepted_by_others, settings)
        kept |= _share(others, budget - sum(kept.values()), settings)
    return {name: kept[name] for name in lists}


def _claimant(ranked: RankedList, ends: Sections, refused: Array, settings: Settings) -> _Claimant:
    cut = settings.cut_of(ranked.name)
    own_size = settings.size_of(ranked.name)
    limit = (settings.per_list or ranked.total) if own_size is None else entries_in(own_size, ranked.total)
    fills_its_budget = cut == "feature" or is_everything(own_size or settings.size)
    most = min(limit, ends.allowed if fills_its_budget else ends.worthwhile)
    return _Claimant(ranked, ends, cut, most, refused)


def _share_default_budgets(claimants: dict[str, _Claimant], settings: Settings) -> dict[str, int]:
    """Return what lists keep if no budget is given. Those of each use share that use's default."""
    kept: dict[str, int] = {}
    for cut in {claimant.cut for claimant in claimants.values()}:
        group = {name: claimant for name, claimant in claimants.items() if claimant.cut == cut}
        total = sum(claimant.ranked.total for claimant in group.values())
        defaults = {"feature": settings.total_budget(total), "match": total, "bias": DEFAULT_PHRASES}
        kept |= _share(group, defaults[cut], settings)
    return kept


def _share(claimants: dict[str, _Claimant], budget: int, settings: Settings) -> dict[str, int]:
    """Share one budget by sections. What that gives the lists that are ordered by gain, they then share by gain."""
    if not claimants:
        return {}
    kept = dict(zip(claimants, _share_by_sections(list(claimants.values()), budget, settings), strict=True))

    by_gain = {name: claimant for name, claimant in claimants.items() if claimant.cut != "feature"}
    if any(kept[name] < claimant.most for name, claimant in by_gain.items()):
        their_budget = sum(kept[name] for name in by_gain)
        kept.update(zip(by_gain, _share_by_gain(list(by_gain.values()), their_budget), strict=True))
    return kept


def _share_by_sections(claimants: Sequence[_Claimant], budget: int, settings: Settings) -> list[int]:
    """Hand out a budget in rounds, one for each section.

    No list gets its harmful entries while another still has harmless ones left.
    """
    sections = [claimant.ends for claimant in claimants]
    most_per_list = np.array([claimant.most for claimant in claimants], np.int64)

    def capped(ends: Iterable[int]) -> Array:
        return np.minimum(np.fromiter(ends, np.int64), most_per_list)

    likely = capped(ends.likely for ends in sections)
    evidenced = capped(ends.evidenced for ends in sections)
    harmless = capped(ends.harmless for ends in sections)
    harmful = capped(ends.harmful for ends in sections)
    allowed = capped(ends.allowed for ends in sections)
    equal_share = np.minimum(harmless, int(budget * _EQUAL_SHARE / len(sections)))

    equally = np.ones(len(sections))
    # A list that the logs use more will be asked for more of its unseen entries too.
    by_use = np.sqrt(1.0 + np.array([ends.likely for ends in sections]))
    rounds = [
        (equal_share, equally),
        (likely, equally),
        (evidenced, by_use),
        (harmless, by_use),
        (harmful, equally),
        (allowed, equally),
    ]

    kept = np.array([ends.accepted for ends in sections], np.int64)
    if settings.method == "random":
        kept += draw_evenly(budget - int(kept.sum()), np.maximum(harmful - kept, 0), settings.seed)
    for last_rank, weights in rounds:
        left_over = budget - int(kept.sum())
        room = np.maximum(last_rank - kept, 0)
        kept += apportion(left_over, room, weights)
    return [int(count) for count in kept]


def _share_by_gain(claimants: Sequence[_Claimant], budget: int) -> list[int]:
    """Hand out a budget a section at a time, to the entries of any list that have the greatest gain."""
    # For a recogniser, the gains of seen and unseen entries are on one scale.
    is_for_speech = all(claimant.cut == "bias" for claimant in claimants)
    sections = ["worthwhile"] if is_for_speech else ["evidenced", "worthwhile"]

    kept = np.array([claimant.ends.accepted for claimant in claimants], np.int64)
    for section in sections:
        left_over = budget - int(kept.sum())
        last_ranks = np.array([claimant.capped(getattr(claimant.ends, section)) for claimant in claimants])
        room = np.clip(last_ranks - kept, 0, max(left_over, 0))
        if room.sum() > max(left_over, 0):
            steps = [_gain_steps(*span) for span in zip(claimants, kept, room, strict=True)]
            room = take_greatest(left_over, steps)
        kept += room

    # Only a size of 100% reaches further.
    room = np.maximum(np.array([claimant.most for claimant in claimants]) - kept, 0)
    kept += apportion(budget - int(kept.sum()), room, np.ones(len(claimants)))
    return [int(count) for count in kept]


def _gain_steps(claimant: _Claimant, start: int, length: int) -> tuple[Array, Array]:
    """Cut the entries after the first `start` into steps, and return each step's size and the gain of its last."""
    if length <= _MOST_STEPS:
        step_ends = np.arange(1, length + 1)
    else:
        step_ends = np.unique(np.geomspace(1, length, _MOST_STEPS).round().astype(np.int64))
    gains = claimant.gain_at(start + step_ends - 1)
    return np.diff(step_ends, prepend=0), gains


def bin_ends(ends: Sections, kept: int, bins: Bins | None) -> list[int]:
    """Return the last rank of each bin. A list that keeps nothing has one empty bin."""
    if bins == "auto":
        cuts = [ends.plausible, ends.worthwhile, ends.harmless, ends.suspect]
    else:
        cuts = list(bins) if isinstance(bins, tuple) else []
    return [*sorted({cut for cut in cuts if 0 < cut < kept}), kept]
