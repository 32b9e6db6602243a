"""The overview's figures for a list: what the budget buys, how good the entries look, and what review has done.

Every entry that the logs match is in the store's head, so nothing here reads the rest of the list.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.memo import memoise
from lexcurate.review.scan import with_progress

BANDS = 5
"""The number of bars in a histogram."""
_COVERAGE_POINTS = 48
"""The coverage curve is sampled at up to this many budgets, evenly spaced on a logarithmic scale."""


@dataclass(frozen=True)
class Band:
    """One bar of a histogram: how many entries with a value from `low` to `high` are kept, and how many are out."""

    low: float
    high: float
    kept: int
    out: int


@dataclass(frozen=True)
class ListStats:
    """The figures for one list under one budget. Spellings that share a key count as one seen entry."""

    list: str
    total: int
    kept: int
    seen: int
    """The number of entries that the logs match."""
    matches: int
    coverage: tuple[tuple[int, float], ...]
    """Budgets from one entry to all, each with the share of the expected true matches that it would keep."""
    false_coverage: tuple[tuple[int, float], ...]
    """The same for the expected false matches."""
    fit: tuple[Band, ...]
    """A histogram of the seen entries, as is `leverage`."""
    leverage: tuple[Band, ...]
    accepted: int
    rejected: int
    reviewed_matches: int
    rejected_matches: int
    false_kept: float
    """The expected number of false matches of the kept entries."""
    false_cut: float
    """The same for the entries below the cut that nobody rejected."""


def all_list_stats(selection: Selection) -> list[ListStats]:
    """Return the figures of every list, reporting progress."""
    return [list_stats(selection, name) for name in with_progress("Summing up", list(selection.lists))]


def list_stats(selection: Selection, name: str) -> ListStats:
    """Return the figures of one list under the selection's budget."""
    return _stats_under_budget(selection.ranked(name), selection.kept[name])


@memoise(limit=32)
def _stats_under_budget(ranked: RankedList, budget: int) -> ListStats:
    seen, ranks = _seen_by_rank(ranked)
    counts = ranked.head_count[seen].astype(np.int64)
    fit = ranked.head_fit[seen]
    false_matches = counts * (1.0 - fit)
    leverage = ranked.store.head["leverage"][seen]
    highest_leverage = float(np.nan_to_num(leverage).max(initial=0))

    is_kept = ranks <= budget
    is_accepted = ranks <= ranked.ends.accepted
    is_rejected = ranks > ranked.ends.eligible
    return ListStats(
        list=ranked.name,
        total=ranked.total,
        kept=budget,
        seen=len(seen),
        matches=int(counts.sum()),
        coverage=_coverage(ranks, counts * fit, budget, ranked.total),
        false_coverage=_coverage(ranks, false_matches, budget, ranked.total),
        fit=_histogram(fit, is_kept, highest=1.0),
        leverage=_histogram(leverage, is_kept, highest=highest_leverage),
        accepted=ranked.ends.accepted,
        rejected=ranked.total - ranked.ends.eligible,
        reviewed_matches=int(counts[is_accepted | is_rejected].sum()),
        rejected_matches=int(counts[is_rejected].sum()),
        false_kept=float(false_matches[is_kept].sum()),
        false_cut=float(false_matches[~is_kept & ~is_rejected].sum()),
    )


def _seen_by_rank(ranked: RankedList) -> tuple[HeadIndices, Array]:
    """Return the entries that the logs match, best first, and their ranks.

    Spellings share their key's matches, so only the best ranked of each key is included.
    """
    head = ranked.store.head
    ranks = ranked.order.position_of(ranked.store.head_rows) + 1
    seen = np.flatnonzero(head["count"] > 0)
    seen = seen[np.argsort(ranks[seen])]
    is_first_of_key = pl.Series(head["key"][seen]).is_first_distinct().to_numpy()
    seen = seen[is_first_of_key]
    return seen, ranks[seen]


def _coverage(ranks: Array, matches: Array, budget: int, total: int) -> tuple[tuple[int, float], ...]:
    """Return `ListStats.coverage`, from the seen entries' ascending ranks. The curve passes through `budget`."""
    if not matches.any():
        return ()

    budgets = np.geomspace(1, total, _COVERAGE_POINTS).round().astype(np.int64)
    budgets = np.union1d(budgets, [max(budget, 1)])
    seen_within_budget = np.searchsorted(ranks, budgets, side="right")
    running_matches = np.append(0, np.cumsum(matches, dtype=np.float64))
    shares = running_matches[seen_within_budget] / running_matches[-1]
    return tuple(zip(budgets.tolist(), shares.tolist(), strict=True))


def _histogram(values: Array, is_kept: Array, highest: float) -> tuple[Band, ...]:
    """Return equal bands from 0 to `highest`, or none if there is nothing to show. NaNs are left out."""
    is_known = ~np.isnan(values)
    if not is_known.any() or highest <= 0:
        return ()

    edges = np.linspace(0, highest, BANDS + 1)
    values = values.clip(0, highest)
    kept, _ = np.histogram(values[is_known & is_kept], edges)
    out, _ = np.histogram(values[is_known & ~is_kept], edges)
    return tuple(
        Band(low=float(edges[band]), high=float(edges[band + 1]), kept=int(kept[band]), out=int(out[band]))
        for band in range(BANDS)
    )
