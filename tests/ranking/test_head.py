"""The head's files, and the short cuts that a long head needs, against the plain way."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.algorithms.float16 import matvec, to_float32
from lexcurate.algorithms.hashing import uniform
from lexcurate.algorithms.rrqr import residual
from lexcurate.core.layout import locate
from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.ranking import summary
from lexcurate.ranking.order.candidates import Candidates
from lexcurate.ranking.store.head import HEAD_SCHEMA, Head, write_head
from lexcurate.workspace.session import Session


def head_table(size):
    """Return a table in `HEAD_SCHEMA` whose numbers count up, and whose texts are null."""
    numbers = pl.int_range(size, eager=True)
    columns = {name: numbers.clear(size) if dtype == pl.String else numbers for name, dtype in HEAD_SCHEMA.items()}
    return pl.DataFrame(columns).cast(HEAD_SCHEMA)


def test_a_head_knows_its_totals(tmp_path):
    packed = SimpleNamespace(text_sizes=lambda indices, columns: {})
    write_head(tmp_path, packed, head_table(100).with_columns(leverage=0.03, entry_index="row"))
    head = Head(tmp_path)
    assert (len(head), head.seen, head.vector_rank) == (100, 99, 3)


def test_a_wide_column_is_not_copied_to_the_head_and_still_comes_back(make):
    plot = "x" * 500
    root = make({"gazetteers/film.csv": ["name,id,plot", f"Zorvek,Q1,{plot}", f"Malquin,Q2,{plot}y"]})
    store = Session.open(locate(root), {}).select().lists["film"].store
    assert ("ids" in store.head, "cells" in store.head) == (True, False)
    entries = store.take(np.array([1, 0]), ["cells", "entry", "ids"]).sort("ids")
    assert entries["entry"].to_list() == ["Zorvek", "Malquin"]
    assert entries["cells"].str.contains("xy").to_list() == [False, True]


def test_every_stored_column_is_described(ranked_media):
    selection = Session.open(locate(ranked_media), {}).select()
    assert set(selection.describe("film", np.arange(3)).columns) >= set(STORED_SCHEMA)


def test_every_finite_half_is_widened_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    assert to_float32(halves).tobytes() == halves.astype(np.float32).tobytes()


def test_a_product_in_blocks_is_the_product():
    matrix = np.random.default_rng(0).normal(size=(5000, 8)).astype(np.float16)
    vector = np.arange(8, dtype=np.float32)
    np.testing.assert_allclose(matvec(matrix, vector), matrix.astype(np.float64) @ vector, atol=1e-4)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 4), st.booleans()), max_size=40))
def test_ties_go_by_the_draw_and_then_by_head_index(entries):
    keys, values, chosen = np.array(entries, np.int64).reshape(-1, 3).T
    keys = keys.astype(np.uint64)
    indices = np.flatnonzero(chosen)
    candidates = Candidates(SimpleNamespace(head={"key": keys}), indices, values, values, values, values, seed=1)
    expected = sorted(indices, key=lambda index: (-values[index], uniform(keys, 1)[index]))
    assert candidates.sort_by_falling(indices, values).tolist() == expected


def test_the_objective_in_chunks_is_that_of_the_whole_matrix(ranked_media, monkeypatch):
    monkeypatch.setattr(summary, "_VECTORS_AT_ONCE", 7)
    monkeypatch.setattr(summary, "_RANKS_AT_ONCE", 1)
    selection = Session.open(locate(ranked_media), {"per_list": 2}).select()
    objective = summary.objective(selection, "film")

    ranked = selection.lists["film"]
    vectors = ranked.store.vectors.astype(np.float64)
    kept = np.flatnonzero(ranked.order.position_of(ranked.store.head_rows) < 2)
    assert objective["residual"] == pytest.approx(residual(vectors, kept))
    assert objective["norm"] == pytest.approx(np.linalg.norm(vectors))
