"""The `conflicts` queue: entries that reviewers disagree on, by the rule in `decisions.conflicts`."""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import kept_first
from lexcurate.review.row_status import row_status


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the kept entries first, and otherwise go by the number of matches."""
    rows = ranked.verdicts.filter("conflict")["row"].to_numpy()
    return row_status(selection, ranked, rows).select("row", priority=kept_first(pl.col("count")))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say who decided what, in the words that the ranking stored with the conflict."""
    verdicts = entries.join(ranked.verdicts, on="row", how="left", maintain_order="left")
    return pl.lit(verdicts["dispute"])
