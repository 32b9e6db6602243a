"""The cut: how many entries each list keeps, and where its bins end."""

from collections.abc import Iterable, Sequence

import numpy as np

from lexcurate.algorithms.apportion import apportion, draw_evenly
from lexcurate.algorithms.arrays import Array
from lexcurate.core.settings import Bins, Settings
from lexcurate.ranking.order.sections import Sections

_EQUAL_SHARE = 0.5
"""This much of the budget is first split equally, so that a long list cannot starve a short one."""


def share_budget(sections: Sequence[Sections], totals: Sequence[int], settings: Settings) -> list[int]:
    """Return how many entries each list keeps, given its sections and its length.

    Accepted entries are always kept, even past the budget. The rest of the budget is handed out in rounds, one for
    each section: no list gets its harmful entries while another still has harmless ones left.
    """
    budget = settings.total_budget(sum(totals))
    most_per_list = np.array([settings.per_list or total for total in totals], np.int64)

    def capped(ends: Iterable[int]) -> Array:
        return np.minimum(np.fromiter(ends, np.int64), most_per_list)

    likely = capped(ends.likely for ends in sections)
    evidenced = capped(ends.evidenced for ends in sections)
    harmless = capped(ends.harmless for ends in sections)
    harmful = capped(ends.harmful for ends in sections)
    eligible = capped(ends.eligible for ends in sections)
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
        (eligible, equally),
    ]

    kept = np.array([ends.accepted for ends in sections], np.int64)
    if settings.method == "random":
        kept += draw_evenly(budget - int(kept.sum()), np.maximum(harmful - kept, 0), settings.seed)
    for last_rank, weights in rounds:
        left_over = budget - int(kept.sum())
        room = np.maximum(last_rank - kept, 0)
        kept += apportion(left_over, room, weights)
    return [int(count) for count in kept]


def bin_ends(ends: Sections, kept: int, bins: Bins | None) -> list[int]:
    """Return the last rank of each bin. A list that keeps nothing has one empty bin."""
    if bins == "auto":
        cuts = [ends.plausible, ends.harmless, ends.suspect]
    else:
        cuts = list(bins) if isinstance(bins, tuple) else []
    return [*sorted({cut for cut in cuts if 0 < cut < kept}), kept]
