"""How much a decision would teach the ranking about the entries that are used in the same way.

This looks at the vectors' part of the regression in `ranking/order/feedback.py`. A verdict narrows the uncertainty of
its coefficients, and with it that of every doubtful entry with a similar vector (Cohn, Ghahramani and Jordan, 1996).
So the best teacher is doubtful itself, is used like many other doubtful entries, and is unlike those already decided.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, sigmoid
from lexcurate.algorithms.float16 import to_float32
from lexcurate.ranking.order.feedback import MOST_EXAMPLES, VECTOR_PENALTY
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.runtime.threads import one_blas_thread

_MOST_MATCHES = 5
"""An entry counts for no more matches than this. One with many is asked about for its own sake."""
_WORTH_OF_VARIANCE = 0.01
"""Turns a fall in the variance of the log odds into matches. It was chosen on the domains of docs/method.md."""


@one_blas_thread()
def lessons(ranked: RankedList, texts: pl.DataFrame) -> Array:
    """Return the worth, in matches, of what each of some undecided texts would teach about the rest of them.

    `texts` has `row`, `count` and `fit`. An alias teaches nothing.
    """
    head_indices = find(ranked.store.head_rows, texts["row"].to_numpy())
    is_entry = head_indices >= 0
    vectors = to_float32(ranked.store.vectors[head_indices[is_entry]])
    doubt = _doubt(texts["fit"].to_numpy()[is_entry])
    at_stake = doubt * np.minimum(texts["count"].to_numpy()[is_entry], _MOST_MATCHES).astype(np.float32)

    # A row of `shifts` is the way that the coefficients would move on that entry's verdict.
    shifts = vectors @ _covariance(ranked)
    spread_of_doubtful = (vectors.T * at_stake) @ vectors
    reach = np.einsum("ij,ij->i", shifts @ spread_of_doubtful, shifts)
    own_variance = np.einsum("ij,ij->i", shifts, vectors)
    reach_on_others = np.maximum(reach - at_stake * own_variance**2, 0)

    worth = np.zeros(len(texts))
    worth[is_entry] = _WORTH_OF_VARIANCE * doubt * reach_on_others / (1 + doubt * own_variance)
    return worth


def _covariance(ranked: RankedList) -> Array:
    """Return the covariance of the vectors' coefficients after the verdicts so far, by Laplace's approximation."""
    store = ranked.store
    decided = store.head_indices_among(ranked.verdicts.drop_nulls("decision")["row"].to_numpy())
    decided = decided[ranked.head_count[decided] > 0][:MOST_EXAMPLES]
    vectors = to_float32(store.vectors[decided])
    known = (vectors.T * _doubt(sigmoid(ranked.head_odds[decided]))) @ vectors
    return np.linalg.inv(known + VECTOR_PENALTY * np.eye(vectors.shape[1])).astype(np.float32)


def _doubt(fit: Array) -> Array:
    return (fit * (1 - fit)).astype(np.float32)
