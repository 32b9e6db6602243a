"""CCA, leverage and RRQR against slow, exact versions."""

import itertools

import numpy as np
import pytest
import scipy.sparse as sp

from lexcurate.algorithms import cca
from lexcurate.algorithms.rrqr import leverage, residual, select_in_rounds, select_rows


def gaussian(height, width, seed=0):
    return np.random.default_rng(seed).standard_normal((height, width))


def topical_counts(topics):
    """Each row draws mostly on the features of one topic, so that there is a gap after `topics` directions."""
    same = np.arange(120)[:, None] % topics == np.arange(200) % topics
    return np.random.default_rng(0).poisson(np.where(same, 3, 0.02)).astype(np.float32)


def whitened(counts):
    roots = np.sqrt(counts.astype(np.float64))
    left = np.diag((roots.sum(axis=1) + 1) ** -0.5)
    right = np.diag((roots.sum(axis=0) + 1) ** -0.5)
    return left @ roots @ right


def exact_leverage(rows, rank):
    return (np.linalg.svd(rows, full_matrices=False)[0][:, :rank] ** 2).sum(axis=1)


def greedy_gram_schmidt(rows, count):
    rows = rows.copy()
    picks = []
    for _ in range(count):
        picks.append(int(np.linalg.norm(rows, axis=1).argmax()))
        direction = rows[picks[-1]] / np.linalg.norm(rows[picks[-1]])
        rows -= np.outer(rows @ direction, direction)
    return picks


def whitened_blocks(counts, count):
    blocks = [sp.csr_array(rows.astype(np.float32)) for rows in np.array_split(counts, count)]
    totals = np.zeros(counts.shape[1], np.float32)
    for block in blocks:
        cca.add_column_totals(block, totals)
    return [cca.correlations(block, totals, np.arange(len(totals))) for block in blocks]


def test_columns_that_are_left_out_change_none_of_the_others():
    counts = np.random.default_rng(0).poisson(0.5, (9, 4))
    (whole,) = whitened_blocks(counts, 1)
    totals = np.sqrt(counts).sum(axis=0)
    chosen = cca.correlations(sp.csr_array(counts.astype(np.float32)), totals[[1, 3]], np.array([-1, 0, -1, 1]))
    np.testing.assert_allclose(chosen.toarray(), whole.toarray()[:, [1, 3]], rtol=1e-5)


def embed(counts, dimensions, seed, blocks=1):
    parts = whitened_blocks(counts, blocks)
    hashes = np.array_split(np.arange(len(counts), dtype=np.uint64), blocks)

    def products(axes):
        for part, part_hashes in zip(parts, hashes, strict=True):
            image = cca.random_image(part_hashes, dimensions, seed) if axes is None else part @ axes
            yield cca.product(part, image)

    return sp.vstack(parts) @ cca.directions(products, dimensions)


@pytest.mark.parametrize("blocks", [1, 3])
def test_correlations_are_the_whitened_counts(blocks):
    counts = topical_counts(4)
    np.testing.assert_allclose(sp.vstack(whitened_blocks(counts, blocks)).toarray(), whitened(counts), atol=1e-6)


@pytest.mark.parametrize(("seed", "blocks"), [(0, 1), (1, 4)])
def test_embedding_matches_a_dense_svd(seed, blocks):
    counts = topical_counts(6)
    left, values, _ = np.linalg.svd(whitened(counts))
    exact = left[:, :6] * values[:6]
    vectors = embed(counts, 6, seed, blocks)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=0), values[:6], rtol=1e-2)
    np.testing.assert_allclose(vectors @ vectors.T, exact @ exact.T, atol=2e-3)


@pytest.mark.parametrize("counts", [[[3.0]], [[1, 2], [1, 2], [0, 0]], [[1, 0, 4, 2]], [[0, 0], [0, 0]]])
def test_embedding_of_low_rank_counts_is_exact_and_no_wider_than_the_rank(counts):
    counts = np.array(counts, np.float32)
    vectors = embed(counts, 64, 0)
    exact = whitened(counts)
    assert vectors.shape == (len(counts), np.linalg.matrix_rank(counts))
    np.testing.assert_allclose(vectors @ vectors.T, exact @ exact.T, atol=1e-5)


@pytest.mark.parametrize("rank", [1, 3, None])
def test_leverage_matches_a_dense_svd(rank):
    rows = gaussian(50, 6)
    np.testing.assert_allclose(leverage(rows, rank), exact_leverage(rows, rank), atol=1e-9)


def test_leverage_sums_to_the_rank_and_not_the_width():
    rows = (gaussian(80, 3) @ gaussian(3, 10, seed=1)).astype(np.float32)
    assert leverage(rows).sum() == pytest.approx(3, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_selection_is_greedy_gram_schmidt_on_the_rescaled_sample(seed):
    rows = gaussian(60, 12, seed)
    draws = np.random.default_rng(seed).random(60)
    chances = np.minimum(1, np.floor(8 * np.log(8)) * exact_leverage(rows, 8) / 8)
    sample = np.flatnonzero(draws < chances)
    expected = sample[greedy_gram_schmidt(rows[sample] / np.sqrt(chances[sample, None]), 8)]
    assert select_rows(rows, 8, draws).tolist() == expected.tolist()


def test_unlucky_draws_still_give_enough_rows():
    assert len(set(select_rows(gaussian(200, 5), 4, np.full(200, 0.999)))) == 4


def test_objective_is_what_least_squares_leaves():
    rows = gaussian(20, 6)
    chosen = np.array([3, 7, 11])
    left_over = np.linalg.lstsq(rows[chosen].T, rows.T)[1].sum()
    assert residual(rows, chosen) == pytest.approx(np.sqrt(left_over))
    assert residual(rows, chosen[:0]) == pytest.approx(np.linalg.norm(rows))
    assert residual(rows, np.arange(6)) == pytest.approx(0, abs=1e-9)


def test_objective_is_near_that_of_exhaustive_search():
    ours = []
    by_chance = []
    for seed in range(20):
        rows = gaussian(10, 6, seed) * 0.5 ** np.arange(6)
        every = [residual(rows, np.array(subset)) for subset in itertools.combinations(range(10), 3)]
        ours.append(residual(rows, select_rows(rows, 3, np.random.default_rng(seed).random(10))) / min(every))
        by_chance.append(np.mean(every) / min(every))
    assert min(ours) >= 1 - 1e-9
    assert np.median(ours) < 1.5
    assert np.mean(ours) < np.mean(by_chance)


@pytest.mark.parametrize("count", [0, 3, 4, 25, 40, 100])
def test_rounds_go_on_past_the_rank(count):
    picks = select_in_rounds(gaussian(40, 4), count, np.random.default_rng(0).random(40))
    assert len(picks) == len(set(picks)) == min(count, 40)


def test_each_round_spans_the_space():
    rows = gaussian(60, 5)
    picks = select_in_rounds(rows, 30, np.random.default_rng(0).random(60))
    assert [np.linalg.matrix_rank(rows[one_round]) for one_round in picks.reshape(6, 5)] == [5] * 6


def test_rounds_take_copies_in_turn_and_never_a_zero_row():
    rows = np.vstack([np.eye(3), np.eye(3), np.zeros((2, 3))])
    picks = select_in_rounds(rows, 8, np.full(8, 0.01))
    assert sorted(picks) == list(range(6))
    assert sorted(picks[:3] % 3) == [0, 1, 2]
