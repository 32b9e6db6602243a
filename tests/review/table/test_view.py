"""Views under each sort, search and queue."""

import numpy as np
import pytest

from lexcurate.review.queues.registry import queue
from lexcurate.review.table.view import SORTS, ViewSpec, build_view, find_row


def read_view(selection, **spec):
    view = build_view(selection, ViewSpec("film", **spec))
    rows = view.rows_between(0, len(view))
    assert view.positions_of(rows).tolist() == list(range(len(view)))
    return selection.describe("film", rows)


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("sort", SORTS)
def test_a_sort_shows_every_row_in_order(reviewed, sort, reverse):
    table = read_view(reviewed, sort=sort, reverse=reverse)
    assert sorted(table["row"]) == list(range(reviewed.lists["film"].total))
    values = table[sort].str.to_lowercase() if sort == "entry" else table[sort].fill_null(0).round(5)
    assert values.is_sorted(descending=(sort in ("rank", "entry")) == reverse)


def test_search_is_literal_and_folds_as_matching_does(reviewed):
    assert "C++" in read_view(reviewed, search="c++")["entry"]
    assert read_view(reviewed, search="(.*").is_empty()
    assert set(read_view(reviewed, search="don't")["row"]) <= set(read_view(reviewed, search="DONT")["row"])


def test_the_unsure_queue_has_no_decided_entry_and_puts_the_seen_first(reviewed):
    table = read_view(reviewed, queue="unsure")
    assert table["decision"].is_null().all()
    assert (table["count"] > 0).is_sorted(descending=True)
    assert queue(reviewed, "unsure", ["film"], 5)["row"].to_list() == table["row"].head(5).to_list()


def test_an_entry_is_found_again_by_its_key_and_text(reviewed):
    store = reviewed.lists["film"].store
    for row in (0, store.total - 1):
        entry = store.take(np.array([row])).row(0, named=True)
        assert find_row(store, entry["key"], entry["entry"]) == row
    assert find_row(store, 1, "gone") is None


@pytest.mark.parametrize(
    "spec",
    [
        {"sort": "entry"},
        {"sort": "entry", "search": "the", "reverse": True},
        {"sort": "count", "search": "fit<0.4"},
        {"search": "kept:yes"},
        {"queue": "audit"},
        {"queue": "harm", "sort": "entry"},
    ],
)
def test_a_view_built_in_batches_and_on_disk_is_the_same(reviewed, monkeypatch, spec):
    def build():
        view = build_view(reviewed, ViewSpec("film", **spec))
        everything = np.arange(reviewed.lists["film"].total)
        return view.rows_between(0, len(view)).tolist(), view.positions_of(everything).tolist()

    whole = build()
    monkeypatch.setattr("lexcurate.review.scan.ROWS_AT_ONCE", 300)
    monkeypatch.setattr("lexcurate.review.table.sort_orders._MAX_SORTED_IN_MEMORY", 0)
    monkeypatch.setattr("lexcurate.storage.external_sort.PART_BYTES", 50_000)
    assert build() == whole
    assert whole[0]
