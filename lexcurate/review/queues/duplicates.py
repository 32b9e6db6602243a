"""The queue of near-identical spellings, in groups that each have one to merge the others under."""

from functools import lru_cache

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.queues.near_spellings import WAYS, similar_pairs
from lexcurate.review.queues.reasons import MATCHES, grouped
from lexcurate.review.row_status import by_key, most_matched, row_status, seen_rows

POOL = 2**18
"""Spellings are compared among this many of a list's best scored entries, and as many of its most matched."""
_RESPELLED = "The same words as"
_HOW = pl.Enum(sorted([*WAYS, _RESPELLED]))


def duplicates(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Kept groups first, and then the most matched, each led by its best-ranked entry, which is its own `partner`."""
    matches = pl.col("count").max().over("partner") + pl.col("count_best")
    members = _members(selection, ranked).with_columns(
        pl.col("how").to_physical(),
        priority=pl.col("kept_best") + matches / (matches + 1),
        size=pl.len().over("partner") + 1,
    )
    leaders = members.filter(pl.col("decision_best").is_null(), pl.col("partner").is_first_distinct())
    table = pl.concat([leaders.with_columns(row="partner"), members.sort("rank")])
    return table.sort("rank_best", maintain_order=True).select("row", "priority", "partner", "how", "size")


def why_duplicates(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    names = ranked.store.take(table["partner"].to_numpy(), ["entry"])["entry"]
    leads = pl.format("The best ranked of {} alike; {}", grouped(pl.col("size")), MATCHES)
    follows = pl.format("{} “{}”; {}", pl.lit(_HOW.categories.gather(table["how"])), pl.lit(names), MATCHES)
    return pl.when(pl.col("row") == pl.col("partner")).then(leads).otherwise(follows)


def _members(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Each undecided entry that is like a better one: its standing, `how`, `partner`, and that one's standing."""
    pairs = _pairs(selection, ranked)
    pairs = pl.concat([pairs, pairs.select(row="partner", partner="row", how="how")])
    table = row_status(selection, ranked, distinct(pairs["row"].to_numpy()))
    members = (
        pairs.join(table, "row")
        .join(table, left_on="partner", right_on="row", suffix="_best")
        .filter(pl.col("decision").is_null(), pl.col("rank_best") < pl.col("rank"))
        .sort("rank_best", "how")
        .unique("row", keep="first", maintain_order=True)
    )
    # Likeness does not carry along a chain, and nothing should be merged under an entry that is about to go.
    return members.filter(~pl.col("partner").is_in(members["row"].implode()))


def _pairs(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    store = ranked.store
    kept = min(selection.kept[ranked.name], POOL)
    matter = distinct(np.concatenate([ranked.order.row_at(np.arange(kept)), seen_rows(store)]))
    matter = matter[matter < store.best_spellings]
    # The pool is rounded up, so that it stays the same, and cached, while decisions move the budget line.
    reach = min(2 ** (kept + len(ranked.verdicts) + 1000).bit_length(), POOL, store.best_spellings)
    strays = matter[(matter >= reach) & (find(store.head_rows, matter) < 0)]
    alike = _alike(store, reach, tuple(strays.tolist()))
    row, partner = (pl.col(name).is_in(pl.Series(matter).implode()) for name in ("row", "partner"))
    return pl.concat([alike.filter(row, partner), _respellings(store).filter(partner)])


@lru_cache(maxsize=16)
def _alike(store: Store, reach: int, strays: tuple[int, ...]) -> pl.DataFrame:
    rows = distinct(
        np.concatenate([np.arange(reach), store.head_rows[most_matched(store, POOL)], np.array(strays, np.int64)])
    )
    rows = rows[rows < store.best_spellings]
    pairs = similar_pairs(store.take(rows, ["entry"])["entry"])
    return _paired(rows[pairs["one"].to_numpy()], rows[pairs["other"].to_numpy()]).with_columns(pairs["how"].cast(_HOW))


@lru_cache(maxsize=64)
def _respellings(store: Store) -> pl.DataFrame:
    keys, rows = by_key(store)
    others = np.flatnonzero(rows >= store.best_spellings)
    pairs = _paired(rows[others], rows[np.searchsorted(keys, keys[others])])
    return pairs.with_columns(how=pl.repeat(_RESPELLED, pl.len(), dtype=_HOW))


def _paired(rows: Array, partners: Array) -> pl.DataFrame:
    return pl.DataFrame({"row": rows.astype(np.int64), "partner": partners.astype(np.int64)})
