"""The `harm` queue: entries and aliases that match often and fit badly, so that many matches are likely false."""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.reasons import FALSE_MATCHES, FIT, KEPT, MATCHES, about, kept_first
from lexcurate.review.row_status import alias_rows, head_values, seen_rows, undecided_status, without_settled

_MIN_FALSE_MATCHES = 0.5
"""Fewer would round to none in the reason."""


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the kept entries first, and otherwise go by the expected number of false matches."""
    store = ranked.store
    entries = undecided_status(selection, ranked, without_settled(ranked, seen_rows(store)))
    entries = entries.filter(FALSE_MATCHES >= _MIN_FALSE_MATCHES)

    # Spellings of one key share their matches, so the queue shows one of them: the best that is undecided. A further
    # spelling is worth a look only if it is kept, as it would then go on matching after the best one is rejected.
    is_best_spelling = pl.col("row") < store.best_spellings
    entries = entries.filter(pl.col("kept") | is_best_spelling)
    entries = entries.with_columns(key=head_values(store, "key", entries["row"].to_numpy()))
    entries = entries.sort("rank").filter(pl.col("key").is_first_distinct())

    aliases = undecided_status(selection, ranked, alias_rows(ranked)).filter(FALSE_MATCHES >= _MIN_FALSE_MATCHES)
    return pl.concat([entries.drop("key"), aliases]).select("row", priority=kept_first(FALSE_MATCHES))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say how many of each entry's matches are likely false."""
    return pl.format("{}, {} likely false ({}); {}", MATCHES, about(FALSE_MATCHES), FIT, KEPT)
