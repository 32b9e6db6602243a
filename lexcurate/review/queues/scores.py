"""The queues that follow from the ranking's own scores."""

import numpy as np
import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FIT, KEPT, MATCHES, grouped, kept_first
from lexcurate.review.row_status import head_values, seen_rows, undecided

AROUND_THE_CUT = 100
_FALSE = pl.col("count") * (1 - pl.col("fit"))


def harm(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """By expected false matches, the kept first."""
    store = ranked.store
    # Spellings of one key share their matches. The next comes up only if it is still kept once the best is rejected.
    table = undecided(selection, ranked, seen_rows(store))
    table = table.filter(pl.col("kept") | (pl.col("row") < store.best_spellings), _FALSE >= 0.5)
    table = table.with_columns(key=head_values(store, "key", table["row"].to_numpy()))
    return table.sort("rank").filter(pl.col("key").is_first_distinct()).select("row", priority=kept_first(_FALSE))


def why_harm(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    about = grouped((_FALSE + 0.5).floor().cast(pl.Int64))
    return pl.format("{}, about {} likely false ({}); {}", MATCHES, about, FIT, KEPT)


def unsure(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Fit nearest to one half, and entries that the logs mention before any that they do not."""
    rows, fit = ranked.store.head_rows, pl.col("fit")
    table = undecided(selection, ranked, rows[rows < ranked.store.best_spellings])
    return table.select("row", priority=(pl.col("count") > 0).cast(pl.Float64) + fit * (1 - fit))


def why_unsure(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    leaning = (
        pl.when(pl.col("fit") > 0.65)
        .then(pl.lit("Probably belongs"))
        .when(pl.col("fit") < 0.35)
        .then(pl.lit("Probably does not belong"))
        .otherwise(pl.lit("Could go either way"))
    )
    return pl.format("{}: {}, {}", leaning, FIT, MATCHES)


def cut(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Outwards from the budget line, on both sides in turn. A list that is kept whole has no line."""
    kept, eligible = selection.kept[ranked.name], ranked.ends.eligible
    reach = AROUND_THE_CUT if kept < eligible else 0
    rows = ranked.order.row_at(np.arange(max(kept - reach, 0), min(kept + reach, eligible)))
    return undecided(selection, ranked, rows).select("row", priority=1 / _distance(kept))


def why_cut(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    distance = _distance(selection.kept[ranked.name])
    above, below = pl.format("Kept, {} above", distance), pl.format("Left out, {} below", distance)
    return pl.format("{} the budget line; {}, {}", pl.when("kept").then(above).otherwise(below), FIT, MATCHES)


def _distance(kept: int) -> pl.Expr:
    return pl.when("kept").then(kept + 1 - pl.col("rank")).otherwise(pl.col("rank") - kept)
