"""The queue of entries that several lists share."""

from functools import lru_cache

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, slices
from lexcurate.algorithms.hashing import uniform
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.queues.reasons import KEPT, MATCHES
from lexcurate.review.row_status import by_key, row_status
from lexcurate.review.scan import ROWS_AT_ONCE, paced
from lexcurate.text.tokens import entry_keys


def overlap(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """An entry has the same priority in each of its lists, which puts them side by side when the queues are merged."""
    others = [_kept_there(selection, ranked, other) for other in paced("Comparing lists", _others(selection, ranked))]
    if not others:
        return pl.DataFrame()
    shared = pl.concat(others).group_by("row").agg(pl.col("key").first(), pl.col("there").sum()).sort("row")
    table = row_status(selection, ranked, shared["row"].to_numpy())
    table = table.with_columns(shared["there"], tie=uniform(shared["key"].to_numpy(), 0))
    keeping = pl.col("there") + pl.col("kept").cast(pl.UInt32) + pl.col("tie")
    return table.filter(pl.col("decision").is_null()).select("row", priority=pl.col("count") + keeping / (1 + keeping))


def why_overlap(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    entries = ranked.store.take(table["row"].to_numpy(), ["entry", "key"])
    keys = np.column_stack([entries["key"].to_numpy(), entry_keys(entries["entry"])])
    states = [pl.lit(_states(selection, other, keys)) for other in _others(selection, ranked)]
    there = pl.concat_str(states, separator=", ", ignore_nulls=True)
    return pl.format("Also in {}; {} here, {}", there, KEPT, MATCHES)


def _others(selection: Selection, ranked: RankedList) -> list[RankedList]:
    return [other for other in selection.lists.values() if other.name != ranked.name]


def _states(selection: Selection, other: RankedList, keys: Array) -> pl.Series:
    """How each entry stands in another list, or null. `keys` has a row for each: its own key, and its loose one."""
    owners, rows = other.store.rows_with(keys.ravel())
    entries, firsts = np.unique(owners // keys.shape[1], return_index=True)
    state = pl.format("{} ({})", pl.lit(other.name), pl.coalesce(pl.col("decision") + "ed", KEPT))
    states = row_status(selection, other, rows[firsts]).select(state).to_series()
    return states.clear(len(keys)).scatter(entries, states)


def _kept_there(selection: Selection, ranked: RankedList, other: RankedList) -> pl.DataFrame:
    shared = _shared(ranked.store, other.store)
    kept = other.order.position_of(shared["there"].to_numpy()) < selection.kept[other.name]
    return shared.with_columns(there=kept)


@lru_cache(maxsize=64)
def _shared(store: Store, other: Store) -> pl.DataFrame:
    """Each `key` that two lists share, with the best spelling's `row` in the first and row `there`, by the latter."""
    if store.total > other.total:  # Looking up the shorter list in the longer is the cheap way round.
        return (
            _looked_up(other, store)
            .rename({"row": "there", "there": "row"})
            .select("key", "row", "there")
            .sort("there")
        )
    return _looked_up(store, other).sort("there")


def _looked_up(store: Store, other: Store) -> pl.DataFrame:
    (keys, rows), (other_keys, other_rows), found = by_key(store), by_key(other), []
    for at in slices(len(keys), ROWS_AT_ONCE):
        places = find(other_keys, keys[at])
        both = (places >= 0) & (rows[at] < store.best_spellings)
        found.append(pl.DataFrame({"key": keys[at][both], "row": rows[at][both], "there": other_rows[places[both]]}))
    return pl.concat(found)
