"""The `cut` queue: the entries just above and just below the budget line."""

import numpy as np
import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FIT, MATCHES
from lexcurate.review.row_status import undecided_status

_RANKS_ON_EACH_SIDE = 100


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Go outwards from the line, on both sides in turn. A list that is kept whole has no line, and so no queue."""
    kept = selection.kept[ranked.name]
    eligible = ranked.ends.eligible
    width = _RANKS_ON_EACH_SIDE if kept < eligible else 0
    positions = np.arange(max(kept - width, 0), min(kept + width, eligible))
    entries = undecided_status(selection, ranked, ranked.order.row_at(positions))
    return entries.select("row", priority=1 / _distance_from_line(kept))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say on which side of the line each entry is, and how far from it."""
    distance = _distance_from_line(selection.kept[ranked.name])
    above = pl.format("Kept, {} above", distance)
    below = pl.format("Left out, {} below", distance)
    side = pl.when("kept").then(above).otherwise(below)
    return pl.format("{} the budget line; {}, {}", side, FIT, MATCHES)


def _distance_from_line(kept: int) -> pl.Expr:
    """Count ranks from the line. The last entry kept and the first left out are both at 1."""
    return pl.when("kept").then(kept + 1 - pl.col("rank")).otherwise(pl.col("rank") - kept)
