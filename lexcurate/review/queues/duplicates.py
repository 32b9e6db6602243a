"""The `duplicates` queue: groups of near-identical spellings.

A group has a *leader*, its best ranked entry, and *followers*, which the reviewer may merge under it. The queue's facts
are `partner`, the leader's row; `likeness`, how a follower resembles the leader; and `group_size`.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows, distinct, find
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.queues.near_spellings import LIKENESSES, similar_pairs
from lexcurate.review.queues.reasons import MATCHES, with_commas
from lexcurate.review.row_status import keys_and_rows, most_matched, row_status, seen_rows

POOL_SIZE = 2**18
"""Spellings are compared among at most this many of a list's best scored entries, and as many of its most matched."""
_POOL_MARGIN = 1000
"""The pool reaches at least this many rows past the budget, to hold the entries that decisions bring within it."""

_SAME_KEY = "The same words as"
_LIKENESS = pl.Enum(sorted([*LIKENESSES, _SAME_KEY]))
"""An enum, as a queue's facts must be numbers. Of two entries that are alike in several ways, the first is named."""


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the groups with a kept leader first, and otherwise go by the number of matches.

    A group's entries share a priority, so they stay together: the leader, unless it is decided, and then its followers.
    """
    matches = pl.col("count").max().over("partner") + pl.col("count_of_leader")
    followers = _followers(selection, ranked).with_columns(
        pl.col("likeness").to_physical(),
        priority=pl.col("kept_of_leader") + matches / (matches + 1),
        group_size=pl.len().over("partner") + 1,
    )
    one_for_each_group = followers.filter(pl.col("decision_of_leader").is_null(), pl.col("partner").is_first_distinct())
    leaders = one_for_each_group.with_columns(row="partner")

    entries = pl.concat([leaders, followers.sort("rank")]).sort("rank_of_leader", maintain_order=True)
    return entries.select("row", "priority", "partner", "likeness", "group_size")


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say how large a leader's group is, and how a follower resembles its leader."""
    leader_text = ranked.store.take(entries["partner"].to_numpy(), ["entry"])["entry"]
    likeness = _LIKENESS.categories.gather(entries["likeness"])
    for_leader = pl.format("The best ranked of {} alike; {}", with_commas(pl.col("group_size")), MATCHES)
    for_follower = pl.format("{} “{}”; {}", pl.lit(likeness), pl.lit(leader_text), MATCHES)
    return pl.when(pl.col("row") == pl.col("partner")).then(for_leader).otherwise(for_follower)


def _followers(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Return each undecided entry that resembles a better ranked one, with the best such as its `partner`.

    The other columns are `likeness`, the entry's `row_status`, and the partner's with the suffix `_of_leader`.
    """
    pairs = _relevant_pairs(selection, ranked)
    mirrored = pairs.select(row="partner", partner="row", likeness="likeness")
    pairs = pl.concat([pairs, mirrored])
    status = row_status(selection, ranked, distinct(pairs["row"].to_numpy()))
    followers = (
        pairs.join(status, on="row")
        .join(status, left_on="partner", right_on="row", suffix="_of_leader")
        .filter(pl.col("decision").is_null(), pl.col("rank_of_leader") < pl.col("rank"))
        .sort("rank_of_leader", "likeness")
        .unique("row", keep="first", maintain_order=True)
    )
    # Likeness does not carry along a chain, and nothing should be merged under an entry that is about to go.
    partner_is_a_follower = pl.col("partner").is_in(followers["row"].implode())
    return followers.filter(~partner_is_a_follower)


def _relevant_pairs(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Return `row`, `partner` and `likeness` for the pairs worth a reviewer's time: those that are kept or seen."""
    store = ranked.store
    kept_count = min(selection.kept[ranked.name], POOL_SIZE)
    kept = ranked.order.row_at(np.arange(kept_count))
    relevant = distinct(np.concatenate([kept, seen_rows(store)]))
    relevant = relevant[relevant < store.best_spellings]

    # Rounded up to a power of two, the pool stays the same, and memoised, while decisions move the budget line.
    rows_needed = kept_count + len(ranked.verdicts) + _POOL_MARGIN
    best_scored = min(2 ** rows_needed.bit_length(), POOL_SIZE, store.best_spellings)
    extra_rows = relevant[(relevant >= best_scored) & (find(store.head_rows, relevant) < 0)]
    near_pairs = _near_pairs(store, best_scored, tuple(extra_rows.tolist()))

    relevant_set = pl.Series(relevant).implode()
    row_is_relevant = pl.col("row").is_in(relevant_set)
    partner_is_relevant = pl.col("partner").is_in(relevant_set)
    return pl.concat(
        [
            near_pairs.filter(row_is_relevant, partner_is_relevant),
            _same_key_pairs(store).filter(partner_is_relevant),
        ]
    )


@memoise(limit=16)
def _near_pairs(store: Store, best_scored: int, extra_rows: tuple[int, ...]) -> pl.DataFrame:
    """Return the pairs of similar entries with different keys in a pool.

    The pool is the best spellings among the store's first `best_scored` rows, its most matched, and `extra_rows`.
    """
    most_matched_rows = store.head_rows[most_matched(store, POOL_SIZE)]
    pool = distinct(np.concatenate([np.arange(best_scored), most_matched_rows, np.array(extra_rows, np.int64)]))
    pool = pool[pool < store.best_spellings]

    pairs = similar_pairs(store.take(pool, ["entry"])["entry"])
    rows = pool[pairs["one"].to_numpy()]
    partners = pool[pairs["other"].to_numpy()]
    return _pair_table(rows, partners).with_columns(pairs["likeness"].cast(_LIKENESS))


@memoise(limit=64)
def _same_key_pairs(store: Store) -> pl.DataFrame:
    """Pair every spare spelling in the list with the best spelling of its key."""
    keys, rows = keys_and_rows(store)
    spare = np.flatnonzero(rows >= store.best_spellings)
    best = np.searchsorted(keys, keys[spare])
    return _pair_table(rows[spare], rows[best]).with_columns(likeness=pl.repeat(_SAME_KEY, pl.len(), dtype=_LIKENESS))


def _pair_table(rows: Rows, partners: Rows) -> pl.DataFrame:
    return pl.DataFrame({"row": rows.astype(np.int64), "partner": partners.astype(np.int64)})
