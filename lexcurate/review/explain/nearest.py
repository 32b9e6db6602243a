"""The entries of a list that are used most like a given one, by the cosine of their CCA vectors."""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, Rows, find, slices
from lexcurate.algorithms.float16 import to_float32
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.row_status import most_matched
from lexcurate.storage.maps import release_pages

POOL_SIZE = 60_000
"""Neighbours come from this many of a list's most matched entries, so that finding them keeps up with the cursor."""
_MIN_COSINE = 1e-3
"""At or below this, two entries have nothing in common. An entry with no features has a cosine of 0 with all."""
_VECTORS_AT_ONCE = 4096


class _Pool(NamedTuple):
    """The entries that neighbours are chosen from."""

    rows: Rows
    keys: Keys
    vectors: Array
    """entries × dimensions, in float32 and of length one."""


def nearest_rows(selection: Selection, name: str, row: int, count: int) -> Rows:
    """Return up to `count` neighbours of a row, the nearest first. Other spellings of its key are not among them."""
    store = selection.lists[name].store
    head_index = int(find(store.head_rows, np.array([row]))[0])
    if head_index < 0:  # Only the head has vectors.
        return np.empty(0, np.int64)

    pool = _pool(store)
    # `@` would use BLAS, whose threads go on spinning while the screen is drawn.
    cosines = np.einsum("ij,j->i", pool.vectors, to_float32(store.vectors[head_index]))
    has_another_key = pool.keys != store.head["key"][head_index]
    candidates = np.flatnonzero((cosines > _MIN_COSINE) & has_another_key)

    if len(candidates) > count:
        lowest_cosine = np.partition(cosines[candidates], -count)[-count]
        candidates = candidates[cosines[candidates] >= lowest_cosine]
    nearest_first = np.argsort(-cosines[candidates], kind="stable")
    return pool.rows[candidates[nearest_first[:count]]]


@memoise(limit=2)  # A full pool takes 15 MB.
def _pool(store: Store) -> _Pool:
    """Read the vectors of the list's most matched entries, taking only the best spelling of each key."""
    head_indices = most_matched(store, POOL_SIZE)
    head_indices = head_indices[store.head_rows[head_indices] < store.best_spellings]

    vectors = np.empty((len(head_indices), store.vectors.shape[1]), np.float32)
    for batch in slices(len(head_indices), _VECTORS_AT_ONCE):
        vectors[batch] = to_float32(store.vectors[head_indices[batch]])
        release_pages()
    return _Pool(store.head_rows[head_indices], store.head["key"][head_indices], vectors)
