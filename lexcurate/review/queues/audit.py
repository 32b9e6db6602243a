"""The `audit` queue: a random sample of the kept entries, whose answers `review.audit` turns into a precision."""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.audit import draw_sample
from lexcurate.review.queues.reasons import MATCHES


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the lowest draw first."""
    return draw_sample(selection, ranked).select("row", priority=1 - pl.col("draw"))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say what the entries were drawn from. The fit is not given, as it would sway the answer."""
    population = f"the {selection.kept[ranked.name]:,} kept in {ranked.name}"
    return pl.format("Drawn at random from {}; {}", pl.lit(population), MATCHES)
