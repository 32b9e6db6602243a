"""The `unsure` queue: the entries that the ranking is least sure of, where a decision teaches it the most."""

import numpy as np
import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FIT, MATCHES
from lexcurate.review.row_status import alias_rows, undecided_status, without_settled

_TOSS_UP = (0.35, 0.65)
"""The range of fit that a reason calls too close to say. It affects the wording alone."""


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the entries that the logs mention first, and otherwise go by how near the fit is to one half."""
    rows = without_settled(ranked, ranked.store.head_rows)
    best_spellings = rows[rows < ranked.store.best_spellings]
    entries = undecided_status(selection, ranked, np.concatenate([best_spellings, alias_rows(ranked)]))

    is_seen = pl.col("count") > 0
    uncertainty = pl.col("fit") * (1 - pl.col("fit"))
    return entries.select("row", priority=is_seen.cast(pl.Float64) + uncertainty)


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say which way each entry's fit leans."""
    lowest, highest = _TOSS_UP
    leaning = (
        pl.when(pl.col("fit") > highest)
        .then(pl.lit("Probably belongs"))
        .when(pl.col("fit") < lowest)
        .then(pl.lit("Probably does not belong"))
        .otherwise(pl.lit("Could go either way"))
    )
    return pl.format("{}: {}, {}", leaning, FIT, MATCHES)
