import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.algorithms.order import Listing
from lexcurate.review.queues.registry import queue
from lexcurate.review.table.held_view import HeldView
from lexcurate.review.table.view import SORTS, View, ViewSpec, build_view, find_row


def shown(selection, **spec):
    view = build_view(selection, ViewSpec("film", **spec))
    rows = view.rows_between(0, len(view))
    assert view.positions_of(rows).tolist() == list(range(len(view)))
    return selection.describe("film", rows)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("sort", SORTS)
def test_a_sort_shows_every_row_in_order(reviewed, sort, reverse):
    table = shown(reviewed, sort=sort, reverse=reverse)
    assert sorted(table["row"]) == list(range(reviewed.lists["film"].total))
    values = table[sort].str.to_lowercase() if sort == "entry" else table[sort].fill_null(0).round(5)
    assert values.is_sorted(descending=(sort in ("rank", "entry")) == reverse)


def test_search_is_literal_and_folds_as_matching_does(reviewed):
    assert "C++" in shown(reviewed, search="c++")["entry"]
    assert shown(reviewed, search="(.*").is_empty()
    assert set(shown(reviewed, search="don't")["row"]) <= set(shown(reviewed, search="DONT")["row"])


def test_the_unsure_queue_has_no_decided_entry_and_puts_the_seen_first(reviewed):
    table = shown(reviewed, queue="unsure")
    assert table["decision"].is_null().all()
    assert (table["count"] > 0).is_sorted(descending=True)
    assert queue(reviewed, "unsure", ["film"], 5)["row"].to_list() == table["row"].head(5).to_list()


def test_an_entry_is_found_again_by_its_key_and_text(reviewed):
    store = reviewed.lists["film"].store
    for row in (0, store.total - 1):
        entry = store.take(np.array([row])).row(0, named=True)
        assert find_row(store, entry["key"], entry["entry"]) == row
    assert find_row(store, 1, "gone") is None


@given(st.permutations(range(12)), st.integers(0, 12), st.permutations(range(12)), st.sets(st.integers(0, 11)))
def test_held_rows_stay_and_the_others_fill_the_gaps_in_order(new, length, old, places):
    rows, held = new[:length], {old[place]: place for place in places}
    view = HeldView(View(Listing.of(np.array(rows, np.int64))), held)
    result = view.rows_between(0, len(view)).tolist()
    assert sorted(result) == sorted({*rows, *held})
    assert [row for row in result if row not in held] == [row for row in rows if row not in held]
    assert [view.position_of(row) for row in result] == list(range(len(result)))
    if max(places, default=0) < len(view):
        assert all(result[place] == row for row, place in held.items())
    above = set(result[: view.boundary(length // 2, near=3)])
    assert above - held.keys() == set(rows[: length // 2]) - held.keys()
