"""Logistic regression and affinity against slow, exact versions."""

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse as sp
import scipy.special

from lexcurate.algorithms.affinity import Affinity, Votes
from lexcurate.algorithms.logistic import fit_logistic


@pytest.mark.parametrize("offset_scale", [0, 1, 15])
def test_logistic_regression_finds_the_minimum(offset_scale):
    random = np.random.default_rng(0)
    features = random.standard_normal((80, 4))
    offset = offset_scale * random.standard_normal(80)
    targets = random.random(80)
    weights = 3 * random.random(80)
    penalty = np.array([0.1, 1, 3, 10])

    def loss(coefficients):
        logits = features @ coefficients + offset
        likelihood = targets * scipy.special.log_expit(logits) + (1 - targets) * scipy.special.log_expit(-logits)
        return -weights @ likelihood + penalty @ coefficients**2 / 2

    expected = scipy.optimize.minimize(loss, np.zeros(4)).x
    np.testing.assert_allclose(fit_logistic(features, targets, weights, penalty, offset), expected, atol=5e-3)


def test_logistic_regression_stays_finite_on_separable_examples():
    (slope,) = fit_logistic(np.array([[1.0], [-1.0]]), np.array([1, 0]), np.ones(2), 0.01)
    assert 2 * scipy.special.expit(-slope) == pytest.approx(0.01 * slope, rel=1e-2)


def affinity_by_loops(counts, membership, row):
    shares = counts / counts.sum(axis=1, keepdims=True)
    votes = np.minimum(counts, np.sqrt(shares))
    base = membership @ votes.sum(axis=1) / votes.sum()
    others = np.delete(votes, row, axis=0)
    rates = (np.delete(membership, row) @ others + base) / (others.sum(axis=0) + 1)
    odds_ratios = np.exp(scipy.special.logit(rates) - scipy.special.logit(base))
    return 2 * np.log(shares[row] @ np.sqrt(odds_ratios))


def affinity(counts, edges):
    counts = sp.csr_array(np.array(counts, np.float32))
    return Affinity(lambda block: Votes.of(counts[edges[block] : edges[block + 1]]), np.array(edges), counts.shape[1])


@pytest.mark.parametrize("edges", [[0, 15], [0, 4, 4, 5, 15]])
@pytest.mark.parametrize("cells_held", [0, 1000])
def test_affinity_leaves_each_row_out_however_the_rows_are_split(edges, cells_held, monkeypatch):
    monkeypatch.setattr("lexcurate.algorithms.affinity._MOST_CELLS_HELD", cells_held)
    random = np.random.default_rng(0)
    counts = random.poisson(0.8, (15, 12))
    prepared = affinity(counts, edges)
    for rows in (np.arange(15), np.array([0, 4, 9, 14])):
        membership = random.random(15) * np.isin(np.arange(15), rows)
        expected = [affinity_by_loops(counts, membership, row) for row in rows]
        np.testing.assert_allclose(prepared.of(rows, membership[rows]), expected, atol=1e-4)


def test_affinity_is_zero_without_shared_features():
    affinities = affinity([[2, 0], [1, 0], [0, 5], [0, 0]], [0, 4]).of(np.arange(4), np.array([1.0, 1, 0, 1]))
    assert affinities[0] > 0
    np.testing.assert_allclose(affinities[2:], 0, atol=1e-4)
