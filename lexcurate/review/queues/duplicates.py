"""The queue of near-identical spellings, in groups that each have one to merge the others under."""

from functools import lru_cache

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store import Store
from lexcurate.review.queues.similar import similar_pairs
from lexcurate.review.queues.wording import MATCHES
from lexcurate.review.standing import by_key, kept_rows, seen_rows, standing

_RESPELLED = "The same words as"


def duplicates(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Kept groups first, and then the most matched, each led by its best-ranked entry, which has no partner."""
    members = _members(selection, ranked)
    names = ranked.store.take(members["partner"].to_numpy())["entry"]
    matches = pl.col("count").max().over("partner") + pl.col("count_best")
    members = members.with_columns(name=names, priority=pl.col("kept_best") + matches / (matches + 1))
    followers = members.sort("rank").select(
        "row", "priority", "rank_best", "partner", reason=pl.format("{} “{}”; {}", "how", "name", MATCHES)
    )
    leaders = (
        members.filter(pl.col("decision_best").is_null())
        .group_by(row="partner")
        .agg(pl.col("priority", "rank_best").first(), count=pl.col("count_best").first(), size=pl.len() + 1)
        .select("row", "priority", "rank_best", reason=pl.format("The best ranked of {} alike; {}", "size", MATCHES))
    )
    return pl.concat([leaders, followers], how="diagonal").sort("rank_best", maintain_order=True)


def _members(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Each undecided entry that is like a better one: its standing, `how`, `partner`, and that one's standing."""
    pairs = _pairs(selection, ranked)
    pairs = pl.concat([pairs, pairs.select(row="partner", partner="row", how="how")])
    table = standing(selection, ranked, distinct(pairs["row"].to_numpy()))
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
    matter = distinct(np.concatenate([kept_rows(selection, ranked), seen_rows(store)]))
    matter = matter[matter < store.contenders]
    # The pool is rounded up, so that it stays the same, and cached, while decisions move the budget line.
    reach = min(2 ** (selection.kept[ranked.name] + len(ranked.verdicts) + 1000).bit_length(), store.contenders)
    strays = np.setdiff1d(matter[matter >= reach], store.head_rows)
    alike = _alike(store, reach, tuple(strays.tolist()))
    row, partner = (pl.col(name).is_in(pl.Series(matter).implode()) for name in ("row", "partner"))
    return pl.concat([alike.filter(row, partner), _respellings(store).filter(partner)])


@lru_cache(maxsize=16)
def _alike(store: Store, reach: int, strays: tuple[int, ...]) -> pl.DataFrame:
    rows = distinct(np.concatenate([np.arange(reach), store.head_rows, np.array(strays, np.int64)]))
    rows = rows[rows < store.contenders]
    pairs = similar_pairs(store.take(rows)["entry"])
    return _paired(rows[pairs["one"].to_numpy()], rows[pairs["other"].to_numpy()]).with_columns(pairs["how"])


@lru_cache(maxsize=64)
def _respellings(store: Store) -> pl.DataFrame:
    keys, rows = by_key(store)
    others = np.flatnonzero(rows >= store.contenders)
    pairs = _paired(rows[others], rows[np.searchsorted(keys, keys[others])])
    return pairs.with_columns(how=pl.repeat(_RESPELLED, pl.len(), dtype=pl.String))


def _paired(rows: Array, partners: Array) -> pl.DataFrame:
    return pl.DataFrame({"row": rows.astype(np.int64), "partner": partners.astype(np.int64)})
