"""The head's files, and the short cuts that a long head needs, against the plain way."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from lexcurate.algorithms.float16 import matvec, to_float32
from lexcurate.algorithms.hashing import uniform
from lexcurate.algorithms.rrqr import residual
from lexcurate.core.layout import locate
from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.ranking import summary
from lexcurate.ranking.order.candidates import Candidates
from lexcurate.ranking.store.head import HEAD_SCHEMA, Head, write_columns
from lexcurate.storage.files import release_pages
from lexcurate.workspace.session import Session


def head_table(size):
    """Return a table in `HEAD_SCHEMA` whose numbers count up, and whose texts are null."""
    numbers = pl.int_range(size, eager=True)
    columns = {name: numbers.clear(size) if dtype == pl.String else numbers for name, dtype in HEAD_SCHEMA.items()}
    return pl.DataFrame(columns).cast(HEAD_SCHEMA)


@pytest.mark.parametrize("indices", [[], [0, 99], [3, 3, 1], range(100)])
def test_texts_come_back_as_they_were_written_in_batches(tmp_path, indices):
    texts = pl.Series([None if number % 3 == 1 else f"東京\n{number}" for number in range(100)])
    table = head_table(100).with_columns(entry=texts, synonyms=texts, leverage=0.03)
    write_columns(tmp_path / "head", [table[:40], table[:0], table[40:]])

    head = Head(tmp_path / "head")
    assert (len(head), head.seen, head.vector_rank) == (100, 99, 3)
    release_pages()
    indices = np.array(indices, np.int64)
    columns = ["entry", "variants", "row"]
    assert_frame_equal(head.take(indices, columns), table[indices].select(columns))


@pytest.mark.parametrize(
    "column",
    [
        pl.Series(["a", "b", None, "東京"]),
        pl.Series([0, 2**63, None, 7], dtype=pl.UInt64),
        pl.Series([0.0, float("nan"), None, 0.1], dtype=pl.Float32),
        pl.Series([False, True, None, True]),
    ],
    ids=lambda column: str(column.dtype),
)
def test_a_new_column_comes_back_with_its_type_and_its_nulls(tmp_path, column):
    table = head_table(4).with_columns(extra=column)
    write_columns(tmp_path / "head", [table[:2], table[2:]], table.schema)
    indices = np.array([3, 2, 1, 0])
    assert_frame_equal(Head(tmp_path / "head").take(indices, table.columns), table[indices])


def test_a_column_that_the_head_cannot_hold_is_named(tmp_path):
    table = head_table(1).with_columns(tags=pl.Series([["a"]]))
    with pytest.raises(TypeError, match="'tags'"):
        write_columns(tmp_path / "head", [table], table.schema)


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
    candidates = Candidates(SimpleNamespace(head={"key": keys}), indices, values, values, seed=1)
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
