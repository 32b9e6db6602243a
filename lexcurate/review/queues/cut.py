"""The `cut` queue: the entries just above and just below the budget line, or the least fit where that decides."""

import numpy as np
import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FIT, MATCHES
from lexcurate.review.row_status import undecided_status, without_settled

_RANKS_ON_EACH_SIDE = 100


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Go outwards from the line, on both sides in turn. A list that is kept whole has no line, and so no queue."""
    if selection.is_cut_by_fit(ranked.name):
        return _near_the_least_fit(selection, ranked)

    kept = selection.kept[ranked.name]
    allowed = ranked.ends.allowed
    width = _RANKS_ON_EACH_SIDE if kept < allowed else 0
    positions = np.arange(max(kept - width, 0), min(kept + width, allowed))
    entries = undecided_status(selection, ranked, ranked.order.row_at(positions))
    return entries.select("row", priority=1 / _distance_from_line(kept))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say on which side of the line each entry is, and how far from it."""
    if selection.is_cut_by_fit(ranked.name):
        side = pl.when("kept").then(pl.lit("Kept, as it reaches")).otherwise(pl.lit("Left out, as it is short of"))
        least_fit = f"{selection.least_fit(ranked.name):g}"
        return pl.format("{} the least fit of {}; {}, {}", side, pl.lit(least_fit), FIT, MATCHES)

    distance = _distance_from_line(selection.kept[ranked.name])
    above = pl.format("Kept, {} above", distance)
    below = pl.format("Left out, {} below", distance)
    side = pl.when("kept").then(above).otherwise(below)
    return pl.format("{} the budget line; {}, {}", side, FIT, MATCHES)


def _near_the_least_fit(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Go outwards by fit, the seen entries first. Rank would not do, as the last ones kept are only the least said."""
    store = ranked.store
    rows = without_settled(ranked, store.head_rows[store.head_rows < store.best_spellings])
    entries = undecided_status(selection, ranked, rows)
    is_unseen = pl.col("count") == 0
    if not selection.least_fit_for_use(ranked.name):
        entries = entries.filter(~is_unseen)

    # A spelling that goes with a decided one has its fit, and is out for that reason alone.
    least_fit = selection.least_fit(ranked.name)
    entries = entries.filter(pl.col("kept") | (pl.col("fit") < least_fit))
    entries = entries.sort(is_unseen, (pl.col("fit") - least_fit).abs(), "rank")
    entries = entries.with_columns(distance=pl.int_range(1, pl.len() + 1).over("kept"))
    return entries.filter(pl.col("distance") <= _RANKS_ON_EACH_SIDE).select("row", priority=1 / pl.col("distance"))


def _distance_from_line(kept: int) -> pl.Expr:
    """Count ranks from the line. The last entry kept and the first left out are both at 1."""
    return pl.when("kept").then(kept + 1 - pl.col("rank")).otherwise(pl.col("rank") - kept)
