"""The default method's order under the uses "match" and "bias", which keep only the entries that reach a least fit.

    seen entries that reach it      by their gain, which for a dictionary is fit × count
    unseen entries that reach it    by score
    the other unseen entries        by fit
    the other seen entries          the fewest expected false matches first

For a recogniser, the first two are one order by gain. The store is laid out for all this, with `Store.least_fit`.
So of the unseen entries, only those move whose score or fit a decision has changed.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Rows, sigmoid
from lexcurate.ranking.break_even import COUNT_DISCOUNT
from lexcurate.ranking.order.candidates import Candidates, Moves
from lexcurate.ranking.store.reader import Store


class Placed(NamedTuple):
    """Unseen entries on the move, in their new order."""

    rows: Rows
    ahead_of: Rows
    """The stored row that each goes just ahead of."""
    worthwhile: int
    """How many of them, from the first, are worth keeping."""


def by_gain(candidates: Candidates) -> Moves:
    """Order the seen entries, and find the unseen ones that must move."""
    store = candidates.store
    fit = candidates.fit
    is_seen = candidates.count[candidates.indices] > 0
    seen = candidates.indices[is_seen]
    unseen = candidates.indices[~is_seen]

    reaches_it = fit[seen] >= store.least_fit
    top = candidates.sort_by_falling(seen[reaches_it], seen_gains(store, store.head_rows, candidates.count, fit))
    bottom = candidates.sort_by_falling(seen[~reaches_it], (fit - 1) * candidates.count)

    is_rescored = candidates.scores[unseen] != candidates.column("score")[unseen]
    is_refitted = candidates.odds[unseen] != store.unseen_odds(store.head_rows[unseen])
    return Moves(top=top, among_unseen=unseen[is_rescored | is_refitted], bottom=bottom)


def mingle_with_unseen(candidates: Candidates, moves: Moves, unseen_rate: float) -> tuple[Candidates, Moves]:
    """Send the seen entries that gain less than the best unseen one down among those, each with a score to match.

    A recogniser gains more from a rare name that may yet be said than from a common word that often is.
    """
    store = candidates.store
    unseen = candidates.indices[candidates.count[candidates.indices] == 0]
    if not len(unseen) or not unseen_rate:
        return candidates, moves

    gains = seen_gains(store, store.head_rows[moves.top], candidates.count[moves.top], candidates.fit[moves.top])
    scores = candidates.scores.copy()
    scores[moves.top] = np.log(gains / unseen_rate)
    sinks = scores[moves.top] < scores[unseen].max()
    among_unseen = np.concatenate([moves.among_unseen, moves.top[sinks]])
    return replace(candidates, scores=scores), replace(moves, top=moves.top[~sinks], among_unseen=among_unseen)


def seen_gains(store: Store, rows: Rows, count: Array, fit: Array) -> Array:
    """Return the gain of some seen rows: their true matches or, for a recogniser, the errors that a boost will mend."""
    if not store.is_for_speech:
        return fit * count
    # These compete with the unseen entries, whose matches to come are taken from those of the seen.
    return fit * np.maximum(count - COUNT_DISCOUNT, 0) * store.benefits(rows)


def place_unseen(store: Store, rows: Rows, scores: Array, odds: Array) -> Placed:
    """Return where some unseen entries go among the stored rows, given their new scores and log odds."""
    is_doubtful = sigmoid(odds) < store.least_fit
    best_first = np.lexsort((rows, -np.where(is_doubtful, odds, scores), is_doubtful))
    worthwhile, doubtful = np.split(best_first, [np.count_nonzero(~is_doubtful)])
    ahead_of = np.concatenate([store.rows_scoring_above(scores[worthwhile]), store.rows_fitting_above(odds[doubtful])])
    return Placed(rows[best_first], ahead_of, len(worthwhile))
