"""The default method's order under the uses "match" and "bias", which keep only the entries that reach a least fit.

    seen entries that reach it      by their expected true matches, fit × count
    unseen entries that reach it    by score
    the other unseen entries        by fit
    the other seen entries          the fewest expected false matches first

The store is laid out for this, with `Store.least_fit`. So of the unseen entries, only those move whose score or fit a
decision has changed.
"""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Rows, sigmoid
from lexcurate.ranking.order.candidates import Candidates, Moves
from lexcurate.ranking.order.tiers import LIKELY
from lexcurate.ranking.store.reader import Store


class Placed(NamedTuple):
    """Unseen entries on the move, in their new order."""

    rows: Rows
    ahead_of: Rows
    """The stored row that each goes just ahead of."""
    worthwhile: int
    """How many of them, from the first, are worth keeping."""


def by_gain(candidates: Candidates, use: str) -> Moves:
    """Order the seen entries. For a recogniser, the likely members go before all the others."""
    store = candidates.store
    fit = candidates.fit
    is_seen = candidates.count[candidates.indices] > 0
    seen = candidates.indices[is_seen]
    unseen = candidates.indices[~is_seen]

    reaches_it = fit[seen] >= store.least_fit
    top = candidates.sort_by_falling(seen[reaches_it], fit * candidates.count)
    if use == "bias":
        top = top[np.argsort(fit[top] < LIKELY, kind="stable")]

    is_rescored = candidates.scores[unseen] != candidates.column("score")[unseen]
    is_refitted = candidates.odds[unseen] != store.unseen_odds(store.head_rows[unseen])
    bottom = candidates.sort_by_falling(seen[~reaches_it], (fit - 1) * candidates.count)
    return Moves(top=top, among_unseen=unseen[is_rescored | is_refitted], bottom=bottom)


def place_unseen(store: Store, rows: Rows, scores: Array, odds: Array) -> Placed:
    """Return where some unseen entries go among the stored rows, given their new scores and log odds."""
    is_doubtful = sigmoid(odds) < store.least_fit
    best_first = np.lexsort((rows, -np.where(is_doubtful, odds, scores), is_doubtful))
    worthwhile, doubtful = np.split(best_first, [np.count_nonzero(~is_doubtful)])
    ahead_of = np.concatenate([store.rows_scoring_above(scores[worthwhile]), store.rows_fitting_above(odds[doubtful])])
    return Placed(rows[best_first], ahead_of, len(worthwhile))
