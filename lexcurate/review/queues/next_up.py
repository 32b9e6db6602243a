"""The `next` queue: the entries and aliases whose decision is expected to improve the export most."""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FALSE_MATCHES, MATCHES, TRUE_MATCHES, about
from lexcurate.review.worth import worthwhile_decisions


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Go by worth, which is in matches, and so can be compared between lists."""
    texts = worthwhile_decisions(selection, ranked)
    return texts.select("row", priority="worth", teaches=(pl.col("lesson") > pl.col("gain")).cast(pl.Int8))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say what is at stake: false matches that ship, true ones that do not, or entries like this one."""
    teaches = pl.format("Doubtful, and would teach about entries like it; {}", MATCHES)
    may_harm = pl.format("Kept, but {} of its {} may be false", about(FALSE_MATCHES), MATCHES)
    may_be_missed = pl.format("Left out, but {} of its {} may be true", about(TRUE_MATCHES), MATCHES)
    single = (
        pl.when("kept")
        .then(pl.lit("Kept, but its one match may be false"))
        .otherwise(pl.lit("Left out, but its one match may be true"))
    )
    return (
        pl.when(pl.col("teaches") == 1)
        .then(teaches)
        .when(pl.col("count") == 1)
        .then(single)
        .when("kept")
        .then(may_harm)
        .otherwise(may_be_missed)
    )
