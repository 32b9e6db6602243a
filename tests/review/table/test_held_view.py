"""Rows that stay where they are on screen while the view changes around them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.algorithms.order import Listing
from lexcurate.review.table.held_view import HeldView
from lexcurate.review.table.view import View


@given(st.permutations(range(12)), st.integers(0, 12), st.permutations(range(12)), st.sets(st.integers(0, 11)))
def test_held_rows_stay_and_the_others_fill_the_gaps_in_order(new_order, length, old_order, held_positions):
    rows = new_order[:length]
    held = {old_order[position]: position for position in held_positions}
    view = HeldView(View(Listing.of(np.array(rows, np.int64))), held)

    shown = view.rows_between(0, len(view)).tolist()
    assert sorted(shown) == sorted({*rows, *held})
    assert [row for row in shown if row not in held] == [row for row in rows if row not in held]
    assert [view.position_of(row) for row in shown] == list(range(len(shown)))
    if max(held_positions, default=0) < len(view):
        assert all(shown[position] == row for row, position in held.items())

    above = set(shown[: view.boundary(length // 2, near=3)])
    assert above - held.keys() == set(rows[: length // 2]) - held.keys()
