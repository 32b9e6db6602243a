"""How a list stands: what the budget buys, how good its entries look, and what the review has done for it.

Every entry that the logs match is in the store's head, so nothing here reads the rest of the list.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.scan import paced

BANDS = 5
_POINTS = 48


@dataclass(frozen=True)
class Band:
    """How many entries have a value from `low` to `high`."""

    low: float
    high: float
    kept: int
    out: int


@dataclass(frozen=True)
class ListStats:
    list: str
    total: int
    kept: int
    seen: int
    """Entries that the logs match."""
    matches: int
    kept_matches: int
    coverage: tuple[tuple[int, float], ...]
    """Numbers of entries kept, from one to all, each with the share of `matches` that they make."""
    fit: tuple[Band, ...]
    leverage: tuple[Band, ...]
    accepted: int
    rejected: int
    reviewed_matches: int
    rejected_matches: int
    false_kept: float
    """Expected false matches of the kept entries."""
    false_cut: float
    """The same, of those below the cut that nobody rejected."""


def all_list_stats(selection: Selection) -> list[ListStats]:
    return [list_stats(selection, name) for name in paced("Summing up", list(selection.lists))]


def list_stats(selection: Selection, name: str) -> ListStats:
    return _standing(selection.ranked(name), selection.kept[name])


@lru_cache(maxsize=32)
def _standing(ranked: RankedList, budget: int) -> ListStats:
    seen, ranks, counts = _matched(ranked)
    fit, leverage = ranked.head_fit[seen], ranked.store.head["leverage"][seen]
    kept, accepted, rejected = ranks <= budget, ranks <= ranked.ends.accepted, ranks > ranked.ends.eligible
    false = counts * (1.0 - fit)
    return ListStats(
        list=ranked.name,
        total=ranked.total,
        kept=budget,
        seen=len(seen),
        matches=int(counts.sum()),
        kept_matches=int(counts[kept].sum()),
        coverage=_coverage(ranks, counts, budget, ranked.total),
        fit=_bands(fit, kept, 1.0),
        leverage=_bands(leverage, kept, float(np.nan_to_num(leverage).max(initial=0))),
        accepted=ranked.ends.accepted,
        rejected=ranked.total - ranked.ends.eligible,
        reviewed_matches=int(counts[accepted | rejected].sum()),
        rejected_matches=int(counts[rejected].sum()),
        false_kept=float(false[kept].sum()),
        false_cut=float(false[~kept & ~rejected].sum()),
    )


def _matched(ranked: RankedList) -> tuple[Array, Array, Array]:
    """Places in the head, ranks and counts, by rank. Spellings share their key's matches, so the best stands for it."""
    head = ranked.store.head
    counts, ranks = head["count"], ranked.order.position_of(ranked.store.head_rows) + 1
    places = np.flatnonzero(counts > 0)
    places = places[np.argsort(ranks[places])]
    places = places[pl.Series(head["key"][places]).is_first_distinct().to_numpy()]
    return places, ranks[places], counts[places].astype(np.int64)


def _coverage(ranks: Array, counts: Array, budget: int, total: int) -> tuple[tuple[int, float], ...]:
    if not len(ranks):
        return ()
    sizes = np.union1d(np.geomspace(1, total, _POINTS).round().astype(np.int64), [max(budget, 1)])
    shares = np.append(0, np.cumsum(counts))[np.searchsorted(ranks, sizes, side="right")] / counts.sum()
    return tuple(zip(sizes.tolist(), shares.tolist(), strict=True))


def _bands(values: Array, kept: Array, highest: float) -> tuple[Band, ...]:
    known = ~np.isnan(values)
    if not known.any() or highest <= 0:
        return ()
    edges = np.linspace(0, highest, BANDS + 1)
    inside, outside = (np.histogram(values[known & side].clip(0, highest), edges)[0] for side in (kept, ~kept))
    return tuple(Band(float(edges[n]), float(edges[n + 1]), int(inside[n]), int(outside[n])) for n in range(BANDS))
