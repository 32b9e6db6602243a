"""How many entries each list keeps, and where its bins are cut."""

import numpy as np

from lexcurate.algorithms.apportion import apportion, draw_evenly
from lexcurate.algorithms.arrays import Array
from lexcurate.core.settings import Bins, Settings
from lexcurate.ranking.order.ranked_list import RankedList

_EQUAL_SHARE = 0.5


def share_budget(lists: list[RankedList], settings: Settings) -> list[int]:
    """Accepted entries first, whatever they cost. Then each kind of entry in every list before a worse kind in any."""

    def ends(stretch: str) -> Array:
        return np.array([min(each.ends[stretch], settings.per_list or each.total) for each in lists], np.int64)

    budget = settings.total_budget(sum(each.total for each in lists))
    kept = np.array([each.ends["accepted"] for each in lists], np.int64)
    if settings.method == "random":
        kept += draw_evenly(budget - int(kept.sum()), np.maximum(ends("contenders") - kept, 0), settings.seed)
    # A list that the logs use more will be asked for more of its unseen entries too.
    use = np.sqrt(1.0 + np.array([each.ends["likely"] for each in lists]))
    floor = np.minimum(ends("harmless"), int(budget * _EQUAL_SHARE / len(lists)))
    equal = np.ones(len(lists))
    turns = [(floor, equal), (ends("likely"), equal), (ends("evidenced"), use), (ends("harmless"), use)]
    for limits, weights in [*turns, (ends("contenders"), equal), (ends("eligible"), equal)]:
        kept += apportion(budget - int(kept.sum()), np.maximum(limits - kept, 0), weights)
    return [int(count) for count in kept]


def bin_ends(ranked: RankedList, kept: int, bins: Bins | None) -> list[int]:
    """The last rank of each bin. A list that keeps nothing has one empty bin."""
    if bins == "auto":
        cuts = [ranked.ends[stretch] for stretch in ("plausible", "harmless", "suspect")]
    else:
        cuts = list(bins) if isinstance(bins, tuple) else []
    return [*sorted({cut for cut in cuts if 0 < cut < kept}), kept]
