"""Logistic regression and affinity against slow, exact versions."""

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse as sp
import scipy.special

from lexcurate.algorithms.affinity import Affinity
from lexcurate.algorithms.logistic import fit_logistic


@pytest.mark.parametrize("offset_scale", [0, 1, 15])
def test_logistic_regression_finds_the_minimum(offset_scale):
    random = np.random.default_rng(0)
    features, offset = random.standard_normal((80, 4)), offset_scale * random.standard_normal(80)
    targets, weights, penalty = random.random(80), 3 * random.random(80), np.array([0.1, 1, 3, 10])

    def loss(at):
        logits = features @ at + offset
        likelihood = targets * scipy.special.log_expit(logits) + (1 - targets) * scipy.special.log_expit(-logits)
        return -weights @ likelihood + penalty @ at**2 / 2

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
    return shares[row] @ (scipy.special.logit(rates) - scipy.special.logit(base))


def test_affinity_leaves_each_row_out():
    random = np.random.default_rng(0)
    counts, membership = random.poisson(0.8, (15, 12)).astype(np.float32), random.random(15)
    rows = np.array([9, 0, 4, 14])
    expected = [affinity_by_loops(counts, membership, row) for row in rows]
    np.testing.assert_allclose(Affinity(sp.csr_array(counts)).of(rows, membership), expected, atol=1e-4)


def test_affinity_is_zero_without_shared_features():
    counts = sp.csr_array(np.array([[2, 0], [1, 0], [0, 5], [0, 0]], np.float32))
    found = Affinity(counts).of(np.arange(4), np.array([1.0, 1, 0, 1]))
    assert found[0] > 0
    np.testing.assert_allclose(found[2:], 0, atol=1e-4)
