"""The entries of a list that are used most like a given one."""

from functools import lru_cache

import numpy as np

from lexcurate.algorithms.arrays import Array, find, slices
from lexcurate.algorithms.float16 import to_float32
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.row_status import most_matched
from lexcurate.storage.files import release_pages

POOL = 60_000
"""Neighbours come from this many of a list's most matched entries, so that they can follow the cursor."""
_VECTORS_AT_ONCE = 4096


def nearest_rows(selection: Selection, name: str, row: int, count: int) -> Array:
    """The entries of the same list whose CCA vectors point most nearly the same way."""
    store = selection.lists[name].store
    place = int(find(store.head_rows, np.array([row]))[0])
    if place < 0:
        return np.empty(0, np.int64)
    rows, keys, vectors = _pool(store)
    # Not BLAS, whose threads would go on spinning while the screen is drawn.
    closeness = np.einsum("ij,j->i", vectors, to_float32(store.vectors[place]))
    rivals = np.flatnonzero((closeness > 1e-3) & (keys != store.head["key"][place]))
    if len(rivals) > count:
        rivals = rivals[closeness[rivals] >= np.partition(closeness[rivals], -count)[-count]]
    return rows[rivals[np.argsort(-closeness[rivals], kind="stable")[:count]]]


@lru_cache(maxsize=2)
def _pool(store: Store) -> tuple[Array, Array, Array]:
    places = most_matched(store, POOL)
    places = places[store.head_rows[places] < store.best_spellings]
    vectors = np.empty((len(places), store.vectors.shape[1]), np.float32)
    for at in slices(len(places), _VECTORS_AT_ONCE):
        vectors[at] = to_float32(store.vectors[places[at]])
        release_pages()
    return store.head_rows[places], store.head["key"][places], vectors
