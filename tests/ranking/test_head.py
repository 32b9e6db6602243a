"""The head's files, and the short cuts that a long head needs, against the plain way."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from lexcurate.algorithms.float16 import times, to_float32
from lexcurate.algorithms.hashing import uniform
from lexcurate.algorithms.rrqr import residual
from lexcurate.core.layout import locate
from lexcurate.ranking import summary
from lexcurate.ranking.order.methods import Candidates
from lexcurate.ranking.store.head import Head, write_columns
from lexcurate.storage.files import release_pages
from lexcurate.workspace.session import Session


@pytest.mark.parametrize("places", [[], [0, 99], [3, 3, 1], range(100)])
def test_texts_come_back_as_they_were_written_in_pieces(tmp_path, places):
    texts = pl.Series([None if number % 3 == 1 else f"東京\n{number}" for number in range(100)])
    numbers = dict.fromkeys(("row", "count", "key", "spelling", "score", "odds", "given away"), np.arange(100))
    table = pl.DataFrame(numbers).with_columns(entry=texts, variants=texts.clear(100), synonyms=texts, leverage=0.03)
    write_columns(tmp_path / "head", [table[:40], table[:0], table[40:]])
    head, places, columns = Head(tmp_path / "head"), np.array(places, np.int64), ["entry", "variants", "row"]
    assert (len(head), head.seen, head.vector_rank) == (100, 99, 3)
    release_pages()
    assert_frame_equal(head.take(places, columns), table[places].select(columns))


def test_every_finite_half_is_widened_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    assert to_float32(halves).tobytes() == halves.astype(np.float32).tobytes()


def test_a_product_in_blocks_is_the_product():
    matrix = np.random.default_rng(0).normal(size=(5000, 8)).astype(np.float16)
    vector = np.arange(8, dtype=np.float32)
    np.testing.assert_allclose(times(matrix, vector), matrix.astype(np.float64) @ vector, atol=1e-4)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 4), st.booleans()), max_size=40))
def test_ties_go_by_the_draw_and_then_by_place(entries):
    keys, values, chosen = np.array(entries, np.int64).reshape(-1, 3).T
    keys, places = keys.astype(np.uint64), np.flatnonzero(chosen)
    candidates = Candidates(SimpleNamespace(head={"key": keys}), places, values, values, seed=1)
    expected = sorted(places, key=lambda place: (-values[place], uniform(keys, 1)[place]))
    assert candidates.by_falling(places, values).tolist() == expected


def test_the_objective_in_blocks_is_that_of_the_whole_matrix(ranked_media, monkeypatch):
    monkeypatch.setattr(summary, "_VECTORS_AT_ONCE", 7)
    monkeypatch.setattr(summary, "_RANKS_AT_ONCE", 1)
    selection = Session.open(locate(ranked_media), {"per_list": 2}).select()
    ranked, found = selection.lists["film"], summary.objective(selection, "film")
    vectors = ranked.store.vectors.astype(np.float64)
    kept = np.flatnonzero(ranked.order.position_of(ranked.store.head_rows) < 2)
    assert (found["residual"], found["norm"]) == pytest.approx((residual(vectors, kept), np.linalg.norm(vectors)))
