"""The queues that keep a reviewed lexicon sound: arrivals, disagreements and the audit."""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.audit import sample
from lexcurate.review.queues.new import arrived_rows
from lexcurate.review.queues.reasons import FIT, KEPT, MATCHES, kept_first
from lexcurate.review.row_status import row_status, undecided
from lexcurate.review.scan import blocks


def new(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    rows, priority = arrived_rows(ranked), kept_first(pl.col("count"))
    tables = (undecided(selection, ranked, rows[at]) for at in blocks("Ordering the arrivals", len(rows)))
    return pl.concat(table.select("row", "rank", priority=priority) for table in tables).sort("rank").drop("rank")


def why_new(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    return pl.format("Arrived since the last export; {}, {}, {}", KEPT, FIT, MATCHES)


def conflicts(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    table = row_status(selection, ranked, ranked.verdicts.filter("conflict")["row"].to_numpy())
    return table.select("row", priority=kept_first(pl.col("count")))


def why_conflicts(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    return pl.lit(table.join(ranked.verdicts, "row", "left", maintain_order="left")["dispute"])


def audit(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    return sample(selection, ranked).select("row", priority=1 - pl.col("draw"))


def why_audit(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    """It gives no score, which would sway the answer."""
    population = f" from the {selection.kept[ranked.name]:,} kept in {ranked.name}"
    return pl.format("Drawn at random{}; {}", pl.lit(population), MATCHES)
