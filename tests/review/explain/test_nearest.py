"""An entry's nearest neighbours, against a plain comparison of every vector."""

import numpy as np
import pytest

from lexcurate.review.explain import nearest


@pytest.mark.parametrize("pool_size", [10**6, 50])
def test_the_nearest_are_the_closest_of_the_most_matched(reviewed, monkeypatch, pool_size):
    monkeypatch.setattr(nearest, "POOL_SIZE", pool_size)
    monkeypatch.setattr(nearest, "_pool", nearest._pool.__wrapped__)  # A memo would hold a pool of another size.
    store = reviewed.lists["film"].store
    pool = np.argsort(-store.head["count"], kind="stable")[:pool_size]
    most_matched = pool[0]
    has_another_key = store.head["key"][pool] != store.head["key"][most_matched]
    candidates = pool[has_another_key & (store.head["spelling"][pool] == 0)]
    cosines = store.vectors.astype(np.float64) @ store.vectors[most_matched].astype(np.float64)

    rows = nearest.nearest_rows(reviewed, "film", int(store.head_rows[most_matched]), 5)
    assert cosines[np.searchsorted(store.head_rows, rows)] == pytest.approx(np.sort(cosines[candidates])[::-1][:5])
