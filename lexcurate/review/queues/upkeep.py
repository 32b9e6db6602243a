"""The queues that keep a reviewed lexicon sound: arrivals, disagreements and the audit."""

import polars as pl

from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.arrivals import arrived_rows
from lexcurate.review.audit import sample
from lexcurate.review.queues.wording import FIT, KEPT, MATCHES, kept_first
from lexcurate.review.standing import standing, undecided


def new(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    reason = pl.format("Arrived since the last export; {}, {}, {}", KEPT, FIT, MATCHES)
    table = undecided(selection, ranked, arrived_rows(ranked)).sort("rank")
    return table.select("row", priority=kept_first(pl.col("count")), reason=reason)


def conflicts(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    disputed = ranked.verdicts.filter("conflict")
    table = standing(selection, ranked, disputed["row"].to_numpy()).with_columns(reason=disputed["dispute"])
    return table.select("row", "reason", priority=kept_first(pl.col("count")))


def audit(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """The reason gives no score, which would sway the answer."""
    population = f" from the {selection.kept[ranked.name]:,} kept in {ranked.name}"
    reason = pl.format("Drawn at random{}; {}", pl.lit(population), MATCHES)
    return sample(selection, ranked).select("row", priority=1 - pl.col("draw"), reason=reason)
