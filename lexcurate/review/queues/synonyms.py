"""The `synonyms` queue: every synonym and derived spelling that the logs mention.

The table of a list shows only its entries. So this queue also holds the decided aliases, after the others, as it is
where a decision on one can be changed.
"""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FIT, KEPT, MATCHES
from lexcurate.review.row_status import alias_rows, row_status


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the undecided aliases first, and otherwise go by the number of matches."""
    aliases = row_status(selection, ranked, alias_rows(ranked))
    count = pl.col("count")
    return aliases.select("row", priority=pl.col("decision").is_null().cast(pl.Float64) + count / (1 + count))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say how much each alias is used, and whether it ships."""
    return pl.format("{}, {}; {}", MATCHES, FIT, KEPT)
