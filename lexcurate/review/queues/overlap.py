"""The `overlap` queue: entries whose key is in another list too."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Keys, find, slices
from lexcurate.algorithms.hashing import uniform
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.queues.reasons import KEPT, MATCHES
from lexcurate.review.row_status import keys_and_rows, row_status
from lexcurate.review.scan import ROWS_AT_ONCE, with_progress
from lexcurate.text.tokens import entry_keys


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Go by the number of matches, then by how many lists keep the entry, and then by a hash of its key.

    So an entry has the same priority in each of its lists, which puts them side by side when the queues are merged.
    A dictionary has already left out most of what matches often, so there the entries that some list keeps go first.
    """
    others = _other_lists(selection, ranked)
    if not others:
        return pl.DataFrame()

    overlaps = [_overlap_with(selection, ranked, other) for other in with_progress("Comparing lists", others)]
    shared = pl.concat(overlaps).group_by("row").agg(pl.col("key").first(), others_keeping=pl.col("kept_there").sum())
    shared = shared.sort("row")

    entries = row_status(selection, ranked, shared["row"].to_numpy())
    entries = entries.with_columns(shared["others_keeping"], key_hash=uniform(shared["key"].to_numpy(), 0))
    lists_keeping = pl.col("others_keeping") + pl.col("kept").cast(pl.UInt32)
    tie_break = lists_keeping + pl.col("key_hash")
    priority = pl.col("count") + tie_break / (1 + tie_break)
    if any(selection.settings.cut_of(name) == "match" for name in selection.lists):
        priority = pl.when(lists_keeping > 0).then(priority).otherwise(-1 / (1 + priority))
    return entries.filter(pl.col("decision").is_null()).select("row", priority=priority)


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Name each entry's other lists, and say what became of it in each."""
    stored = ranked.store.take(entries["row"].to_numpy(), ["entry", "key"])
    keys = np.column_stack([stored["key"].to_numpy(), entry_keys(stored["entry"])])
    outcomes = [pl.lit(_outcomes_in(selection, other, keys)) for other in _other_lists(selection, ranked)]
    elsewhere = pl.concat_str(outcomes, separator=", ", ignore_nulls=True)
    return pl.format("Also in {}; {} here, {}", elsewhere, KEPT, MATCHES)


def _other_lists(selection: Selection, ranked: RankedList) -> list[RankedList]:
    return [other for other in selection.lists.values() if other.name != ranked.name]


def _outcomes_in(selection: Selection, other: RankedList, keys: Keys) -> pl.Series:
    """Return text such as "city (kept)" for each entry, or null where the other list does not have it.

    `keys` is entries × 2: an entry's own key and its loose one, which differ in a list that minds case or accents.
    """
    entry_count, keys_per_entry = keys.shape
    key_indices, rows = other.store.rows_with(keys.ravel())
    entry_indices, first_hits = np.unique(key_indices // keys_per_entry, return_index=True)

    decided = pl.col("decision") + "ed"
    outcome = pl.format("{} ({})", pl.lit(other.name), pl.coalesce(decided, KEPT))
    outcomes = row_status(selection, other, rows[first_hits]).select(outcome).to_series()
    return outcomes.clear(entry_count).scatter(entry_indices, outcomes)


def _overlap_with(selection: Selection, ranked: RankedList, other: RankedList) -> pl.DataFrame:
    """Return the `key` and `row` of the entries that another list shares, and whether each is `kept_there`."""
    shared = _shared_keys(ranked.store, other.store.folder)
    positions = other.order.position_of(shared["other_row"].to_numpy())
    return shared.select("key", "row", kept_there=positions < selection.kept[other.name])


@memoise(limit=64)
def _shared_keys(store: Store, other_folder: Path) -> pl.DataFrame:
    """Return each `key` that two stores share, with its best spelling's `row` and `other_row`, sorted by the latter.

    The other store is named by its folder, so that this store's memo does not keep it alive.
    """
    other = Store(other_folder)
    # Looking up the shorter list in the longer is the cheap way round.
    if store.total <= other.total:
        shared = _look_up_keys(store, other)
    else:
        shared = _look_up_keys(other, store).select("key", row="other_row", other_row="row")
    return shared.sort("other_row")


def _look_up_keys(store: Store, other: Store) -> pl.DataFrame:
    """Return the `key`, `row` and `other_row` of each best spelling in `store` whose key `other` has."""
    keys, rows = keys_and_rows(store)
    other_keys, other_rows = keys_and_rows(other)

    tables = []
    for batch in slices(len(keys), ROWS_AT_ONCE):
        other_indices = find(other_keys, keys[batch])
        is_shared = (other_indices >= 0) & (rows[batch] < store.best_spellings)
        columns = {
            "key": keys[batch][is_shared],
            "row": rows[batch][is_shared],
            "other_row": other_rows[other_indices[is_shared]],
        }
        tables.append(pl.DataFrame(columns))
    return pl.concat(tables)
