"""What keeps a long list quick gives the same as the plain way."""

import itertools

import numpy as np
import polars as pl
import pytest

from lexcurate.review.explain import nearest
from lexcurate.review.queues.reasons import grouped
from lexcurate.review.queues.registry import queue_rows
from lexcurate.review.table import text_search as searching
from lexcurate.review.table.view import ViewSpec, build_view
from lexcurate.text.keys import identity, match_key

ENTRIES = ["".join(letters) for letters in itertools.product("aBse '`-.+!ßé", repeat=3)]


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
def test_a_view_built_in_blocks_and_on_disk_is_the_same(reviewed, monkeypatch, spec):
    def built():
        view = build_view(reviewed, ViewSpec("film", **spec))
        everything = np.arange(reviewed.lists["film"].total)
        return view.rows_between(0, len(view)).tolist(), view.positions_of(everything).tolist()

    whole = built()
    monkeypatch.setattr("lexcurate.review.scan.ROWS_AT_ONCE", 300)
    monkeypatch.setattr("lexcurate.review.table.view._FEW", 0)
    monkeypatch.setattr("lexcurate.storage.external_sort.PART_BYTES", 50_000)
    assert built() == whole
    assert whole[0]


@pytest.mark.parametrize("phrase", ["a", "ab", "A b", "a'b", "a-s", "ß", "é", "!!", "a+", ".", "'"])
def test_ruling_entries_out_first_loses_no_match(phrase):
    entries, text = pl.Series("entry", ENTRIES), pl.Series([phrase])
    folded, words = identity(text)[0], " ".join(match_key(text)[0].split())
    expected = [
        entry
        for entry, key in zip(entries, match_key(entries), strict=True)
        if folded in entry.lower() or (words and words in " ".join(key.split()))
    ]
    likely = entries.to_frame().filter(searching._may_hold(searching.Text("phrase", phrase)))["entry"]
    assert likely.filter(searching._resemble(likely, phrase)).to_list() == expected != []


@pytest.mark.parametrize("pool", [10**6, 50])
def test_the_nearest_are_the_closest_of_the_most_matched(reviewed, monkeypatch, pool):
    monkeypatch.setattr(nearest, "POOL", pool)
    monkeypatch.setattr(nearest, "_pool", nearest._pool.__wrapped__)
    store = reviewed.lists["film"].store
    places = np.argsort(-store.head["count"], kind="stable")[:pool]
    rivals = places[(store.head["key"][places] != store.head["key"][places[0]]) & (store.head["spelling"][places] == 0)]
    closeness = store.vectors.astype(np.float64) @ store.vectors[places[0]].astype(np.float64)
    found = nearest.nearest_rows(reviewed, "film", int(store.head_rows[places[0]]), 5)
    assert closeness[np.searchsorted(store.head_rows, found)] == pytest.approx(np.sort(closeness[rivals])[::-1][:5])


@pytest.mark.parametrize("kind", ["duplicates", "junk", "overlap"])
def test_a_reason_does_not_depend_on_how_much_of_the_queue_is_read(reviewed, kind):
    assert queue_rows(reviewed, kind, "film", limit=1).rows() == queue_rows(reviewed, kind, "film").rows()[:1] != []


def test_numbers_in_reasons_have_separators():
    numbers = [0, 999, 1000, 123_456, 62_000_000]
    assert pl.select(grouped(pl.lit(pl.Series(numbers)))).to_series().to_list() == [f"{each:,}" for each in numbers]
