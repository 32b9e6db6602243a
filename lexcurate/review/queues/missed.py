"""The `missed` queue: entries and aliases that are left out, although the logs may well use them as real names."""

import numpy as np
import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import HARMLESS_FIT
from lexcurate.review.queues.reasons import FIT, MATCHES, TRUE_MATCHES, about
from lexcurate.review.row_status import aliases_to_judge_alone, seen_rows, undecided_status


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Go by fit² × count. By true matches alone, the queue would open with common words that are rarely names."""
    rows = seen_rows(ranked.store)
    best_spellings = rows[rows < ranked.store.best_spellings]
    aliases = aliases_to_judge_alone(selection, ranked)
    texts = undecided_status(selection, ranked, np.concatenate([best_spellings, aliases]))

    # A fit of 1 comes of a verdict on another spelling.
    has_a_fair_fit = pl.col("fit").is_between(HARMLESS_FIT, 1, closed="left")
    texts = texts.filter(~pl.col("kept"), pl.col("count") > 0, has_a_fair_fit)
    benefits = pl.Series(ranked.store.benefits(texts["row"].to_numpy()))
    return texts.select("row", priority=pl.col("fit") * TRUE_MATCHES * benefits)


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say how many true matches each one would add, and whether its fit or the budget keeps it out."""
    least_fit = selection.least_fit(ranked.name)
    is_short = pl.col("fit") < least_fit
    cause = (
        pl.when(is_short)
        .then(pl.lit(f"Short of the least fit of {least_fit:g}"))
        .when("is_held_back")
        .then(pl.lit("Held back"))
        .otherwise(pl.lit("Below the budget line"))
    )
    true_ones = pl.when(pl.col("count") > 1).then(pl.format(", {} likely true", about(TRUE_MATCHES)))
    return pl.format("{}; {}{} ({})", cause, MATCHES, true_ones.otherwise(pl.lit("")), FIT)
