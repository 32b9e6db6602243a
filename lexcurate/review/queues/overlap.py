"""The queue of entries that several lists share."""

from functools import lru_cache

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.hashing import uniform
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store import Store
from lexcurate.review.queues.wording import KEPT, MATCHES
from lexcurate.review.standing import by_key, standing


def overlap(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """An entry has the same priority in each of its lists, which puts them side by side when the queues are merged."""
    others = [_in_other(selection, ranked, other) for other in selection.lists.values() if other.name != ranked.name]
    if not others:
        return pl.DataFrame()
    shared = pl.concat(others).group_by("row").agg(pl.col("key").first(), pl.col("kept there").sum(), "there")
    shared = shared.sort("row").with_columns(pl.col("there").list.join(", "))
    table = standing(selection, ranked, shared["row"].to_numpy()).with_columns(
        *shared.select("kept there", "there"), tie=uniform(shared["key"].to_numpy(), 0)
    )
    keeping = pl.col("kept there") + pl.col("kept").cast(pl.UInt32) + pl.col("tie")
    return table.filter(pl.col("decision").is_null()).select(
        "row",
        priority=pl.col("count") + keeping / (1 + keeping),
        reason=pl.format("Also in {}; {} here, {}", "there", KEPT, MATCHES),
    )


def _in_other(selection: Selection, ranked: RankedList, other: RankedList) -> pl.DataFrame:
    keys, here, there = _shared(ranked.store, other.store)
    state = pl.coalesce(pl.col("decision") + "ed", KEPT)
    table = standing(selection, other, there).with_columns(row=here, key=keys)
    return table.select(
        "row", "key", pl.col("kept").alias("kept there"), there=pl.format("{} ({})", pl.lit(other.name), state)
    )


@lru_cache(maxsize=256)
def _shared(store: Store, other: Store) -> tuple[Array, Array, Array]:
    """The keys that two lists share, and the row of the best spelling in each."""
    if store.total > other.total:  # Looking up the shorter list in the longer is the cheap way round.
        keys, there, here = _shared(other, store)
        return keys, here, there
    (keys, rows), (other_keys, other_rows) = by_key(store), by_key(other)
    places = find(other_keys, keys)
    both = (places >= 0) & (rows < store.contenders)
    return keys[both], rows[both].astype(np.int64), other_rows[places[both]].astype(np.int64)
