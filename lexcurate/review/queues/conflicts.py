"""The `conflicts` queue: entries that reviewers disagree on, by the rule in `decisions.conflicts`."""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import kept_first
from lexcurate.review.row_status import alias_rows, row_status


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the kept entries first, and otherwise go by the number of matches."""
    rows = _disputes(ranked)["row"].to_numpy()
    return row_status(selection, ranked, rows).select("row", priority=kept_first(pl.col("count")))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say who decided what, in the words that the ranking stored with the conflict."""
    verdicts = entries.join(_disputes(ranked), on="row", how="left", maintain_order="left")
    return pl.lit(verdicts["dispute"])


def _disputes(ranked: RankedList) -> pl.DataFrame:
    """Return the `row` and `dispute` of the entries and seen aliases that are in conflict."""
    verdicts = [ranked.verdicts]
    if ranked.alias_verdicts["conflict"].any():
        verdicts.append(ranked.describe_aliases(alias_rows(ranked)))
    return pl.concat(table.filter("conflict").select("row", "dispute") for table in verdicts)
