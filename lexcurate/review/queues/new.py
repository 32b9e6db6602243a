"""The `new` queue: entries that have arrived in a list since the shipped export.

An entry is new if the list did not have its key. So a list that has only been reordered, or written in another case,
has nothing new in it. `checks/shipped/listed.py` finds them.
"""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.compared import arrivals_of
from lexcurate.review.queues.reasons import FIT, KEPT, MATCHES, kept_first
from lexcurate.review.row_status import row_status
from lexcurate.review.scan import batch_slices


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the kept entries first, and otherwise go by the number of matches and then by rank."""
    arrivals = arrivals_of(selection, ranked.name)
    tables = []
    for batch in batch_slices("Ordering the arrivals", len(arrivals)):
        entries = row_status(selection, ranked, arrivals[batch]["row"].to_numpy()).with_columns(arrivals[batch])
        entries = entries.filter(pl.col("decision").is_null())
        tables.append(entries.select("row", "rank", "is_certain", priority=kept_first(pl.col("count"))))
    return pl.concat(tables).sort("rank").drop("rank")


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say that each entry is new, or may be, and how it ranks."""
    arrived = pl.lit("Arrived since the last export")
    perhaps = pl.lit("Not in the last export, so perhaps new")
    return pl.format("{}; {}, {}, {}", pl.when("is_certain").then(arrived).otherwise(perhaps), KEPT, FIT, MATCHES)
