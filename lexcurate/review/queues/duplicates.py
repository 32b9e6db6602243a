"""The `duplicates` queue: groups of entries that seem to be one thing, by their ids, spellings and contexts.

A group has a *leader*, and *followers*, which the reviewer may merge under it. The queue's facts are `partner`, the
leader's row; `likeness`, how a follower resembles the leader; the pair's `clues`; whether it `is_likely`; `group_size`;
and `leads_by_rank`.
"""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows, distinct, find
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.evidence.word_frequencies import WordFrequencies
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.queues.duplicate_clues import (
    LIKENESS,
    ODDS_OF_LIKENESS,
    SAME_ID,
    SAME_KEY,
    Background,
    clues_in_words,
    with_clues,
)
from lexcurate.review.queues.near_spellings import similar_pairs
from lexcurate.review.queues.reasons import MATCHES, with_commas
from lexcurate.review.row_status import keys_and_rows, most_matched, row_status, seen_rows

POOL_SIZE = 2**18
"""Entries are compared among at most this many of a list's best scored, and as many of its most matched."""
_POOL_MARGIN = 1000
"""The pool reaches at least this many rows past the budget, to hold the entries that decisions bring within it."""
_LIKELY_ODDS = 1.5
"""From these log odds up, a pair is among those that open the queue."""
_LEAST_ODDS = -1.0
"""Below these, it is taken for two names, and left out."""
_MEMBER_FIT = 0.5
_MOST_NAMES_OF_AN_ID = 20
"""An id that more entries share is that of a category, such as their country."""

_PAIRS = pl.Schema(
    {"row": pl.Int64(), "partner": pl.Int64(), "likeness": LIKENESS, "clues": pl.Int64(), "odds": pl.Float64()}
)


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the likely groups first, by their true matches, and then the doubtful ones, by their odds.

    A group's entries share a priority, so they stay together: the leader, unless it is decided, and then its followers.
    A leader's doubtful followers are a group apart from its likely ones.
    """
    group = ("partner", "is_likely")
    true_matches = (pl.col("count") * pl.col("fit")).max().over(group) + pl.col("count_of_leader") * pl.col(
        "fit_of_leader"
    )
    if_likely = 1 + pl.col("kept_of_leader") + true_matches / (true_matches + 1)
    if_doubtful = (pl.col("odds").max().over(group) - _LEAST_ODDS) / (_LIKELY_ODDS - _LEAST_ODDS)
    followers = _followers(selection, ranked).with_columns(
        pl.col("likeness").to_physical(),
        priority=pl.when("is_likely").then(if_likely).otherwise(if_doubtful),
        group_size=pl.len().over(group) + 1,
        leads_by_rank=(pl.col("rank_of_leader") < pl.col("rank")).all().over(group),
    )
    followers = followers.sort("odds", "rank", descending=[True, False])
    one_for_each_leader = followers.filter(
        pl.col("decision_of_leader").is_null(), pl.col("partner").is_first_distinct()
    )
    leaders = one_for_each_leader.with_columns(row="partner")

    entries = pl.concat([leaders, followers]).sort("rank_of_leader", maintain_order=True)
    return entries.select("row", "priority", "partner", "likeness", "clues", "is_likely", "group_size", "leads_by_rank")


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say how large a leader's group is, and what speaks for and against a follower's being the same thing."""
    leader_text = ranked.store.take(entries["partner"].to_numpy(), ["entry"])["entry"]
    likeness = LIKENESS.categories.gather(entries["likeness"])
    clues = entries["clues"].replace_strict({bits: clues_in_words(bits) for bits in entries["clues"].unique()})
    doubt = pl.when("is_likely").then(pl.lit("")).otherwise(pl.lit("Perhaps another name. "))
    merit = pl.when("leads_by_rank").then(pl.lit("best ranked")).otherwise(pl.lit("most matched"))

    for_leader = pl.format("The {} of {} alike; {}", merit, with_commas(pl.col("group_size")), MATCHES)
    for_follower = pl.format("{}{} “{}”{}; {}", doubt, pl.lit(likeness), pl.lit(leader_text), pl.lit(clues), MATCHES)
    return pl.when(pl.col("row") == pl.col("partner")).then(for_leader).otherwise(for_follower)


def _followers(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Return each undecided entry that resembles one that precedes it, with the likeliest such as its `partner`.

    The other columns are those of `_PAIRS`, `is_likely`, the entry's `_status`, and the partner's with the suffix
    `_of_leader`.
    """
    pairs = _relevant_pairs(selection, ranked).with_columns(is_likely=pl.col("odds") >= _LIKELY_ODDS)
    pairs = pl.concat([pairs, pairs.with_columns(row="partner", partner="row")])
    status = _status(selection, ranked, pairs)
    followers = (
        pairs.join(status, on="row")
        .join(status, left_on="partner", right_on="row", suffix="_of_leader")
        .filter(pl.col("decision").is_null(), pl.col("precedence_of_leader") < pl.col("precedence"))
        .sort(pl.col("likeness") != SAME_ID, ~pl.col("is_likely"), "precedence_of_leader")
        .unique("row", keep="first", maintain_order=True)
    )
    # Likeness does not carry along a chain, and nothing should be merged under an entry that is about to go. So a
    # chain loses one of its links: the doubtful one, or else the later.
    likely_leaders = followers.filter("is_likely")["partner"].implode()
    followers = followers.filter(pl.col("is_likely") | ~pl.col("row").is_in(likely_leaders))
    return followers.filter(~pl.col("partner").is_in(followers["row"].implode()))


def _status(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.DataFrame:
    """Return the `row_status` of a table's distinct rows, with a `precedence` that is lowest for the best leader.

    A rare misspelling can outrank the name, so an accepted entry leads, or else the member with the most matches.
    """
    status = row_status(selection, ranked, distinct(table["row"].to_numpy()))
    is_accepted = pl.col("decision").eq_missing("accept")
    matches_if_a_member = pl.col("count") * (pl.col("fit") >= _MEMBER_FIT)
    return status.sort(~is_accepted, -matches_if_a_member, "rank").with_row_index("precedence")


def _relevant_pairs(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Return the `_PAIRS` that are worth a reviewer's time: those that are kept or seen."""
    store = ranked.store
    kept_count = min(selection.kept[ranked.name], POOL_SIZE)
    kept = ranked.order.row_at(np.arange(kept_count))
    relevant = distinct(np.concatenate([kept, seen_rows(store)]))
    relevant = relevant[relevant < store.best_spellings]

    # Rounded up to a power of two, the pool stays the same, and memoised, while decisions move the budget line.
    rows_needed = kept_count + len(ranked.verdicts) + _POOL_MARGIN
    best_scored = min(2 ** rows_needed.bit_length(), POOL_SIZE, store.best_spellings)
    extra_rows = relevant[(relevant >= best_scored) & (find(store.head_rows, relevant) < 0)]
    evidence = selection.evidence
    background = (evidence.word_frequencies_folder, evidence.types_folder)
    by_spelling = _pairs_by_spelling(store, best_scored, tuple(extra_rows.tolist()), *background)

    relevant_set = pl.Series(relevant).implode()
    row_is_relevant = pl.col("row").is_in(relevant_set) | (pl.col("likeness") == SAME_KEY)
    by_spelling = by_spelling.filter(row_is_relevant, pl.col("partner").is_in(relevant_set))
    return pl.concat([_pairs_by_id(selection, ranked, relevant), by_spelling])


def _pairs_by_id(selection: Selection, ranked: RankedList, relevant: Rows) -> pl.DataFrame:
    """Return `_PAIRS` of each entry with the best leader that shares an id, where one of the sharers is relevant."""
    sharers = _sharers_of_ids(ranked.store)
    sharers = sharers.filter(pl.col("row").is_in(pl.Series(relevant).implode()).any().over("id"))
    sharers = sharers.join(_status(selection, ranked, sharers), "row")
    pairs = sharers.select("row", partner=pl.col("row").get(pl.col("precedence").arg_min()).over("id"))
    pairs = pairs.with_columns(likeness=pl.lit(SAME_ID), clues=0, odds=ODDS_OF_LIKENESS[SAME_ID])
    return pairs.filter(pl.col("row") != pl.col("partner")).cast(_PAIRS)


@memoise(limit=64)
def _sharers_of_ids(store: Store) -> pl.DataFrame:
    """Return a `row` and a number as its `id`, for each id that a few entries share."""
    rows = _pool(store, min(POOL_SIZE, store.total))
    ids = store.take(rows, ["ids"]).select(row=rows, id=pl.col("ids").str.split("\n")).drop_nulls()
    ids = ids.explode("id").unique().with_columns(pl.col("id").hash())
    return ids.filter(pl.len().over("id").is_between(2, _MOST_NAMES_OF_AN_ID))


@memoise(limit=16)
def _pairs_by_spelling(
    store: Store, best_scored: int, extra_rows: tuple[int, ...], language_folder: Path, types_folder: Path
) -> pl.DataFrame:
    """Return the `_PAIRS` of similar entries in a pool, and of its entries with their keys' spare spellings.

    The pool is the best spellings among the store's first `best_scored` rows, its most matched, and `extra_rows`.
    """
    pool = np.union1d(_pool(store, best_scored), np.array(extra_rows, np.int64))
    pool = pool[pool < store.best_spellings]
    entries = store.take(pool, ["entry"])["entry"]
    similar = similar_pairs(entries)
    near = _pair_table(pool[similar["one"].to_numpy()], pool[similar["other"].to_numpy()], similar["likeness"])

    pairs = pl.concat([near, _same_key_pairs(store, np.union1d(pool, store.head_rows))])
    if pairs.is_empty():
        return _PAIRS.to_frame()
    background = Background(WordFrequencies(language_folder), KeyLabels(types_folder))
    return with_clues(pairs, store, entries, background).filter(pl.col("odds") >= _LEAST_ODDS)


def _pool(store: Store, best_scored: int) -> Rows:
    """Return the store's first rows and its most matched, ascending."""
    return distinct(np.concatenate([np.arange(best_scored), store.head_rows[most_matched(store, POOL_SIZE)]]))


def _same_key_pairs(store: Store, best_rows: Rows) -> pl.DataFrame:
    """Pair every spare spelling in the list with the best spelling of its key, if that is among some sorted rows."""
    keys, rows = keys_and_rows(store)
    spare = np.flatnonzero(rows >= store.best_spellings)
    best = np.searchsorted(keys, keys[spare])
    pairs = _pair_table(rows[spare], rows[best], pl.repeat(SAME_KEY, len(spare), dtype=LIKENESS, eager=True))
    return pairs.filter(find(best_rows, pairs["partner"].to_numpy()) >= 0)


def _pair_table(rows: Rows, partners: Rows, likeness: pl.Series) -> pl.DataFrame:
    columns = {"row": rows.astype(np.int64), "partner": partners.astype(np.int64), "likeness": likeness.cast(LIKENESS)}
    return pl.DataFrame(columns)
