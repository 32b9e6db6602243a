"""Both ways of training descend the loss that they claim to."""

import numpy as np
import pytest

from lexcurate import LanguageModel
from lexcurate.algorithms.snm import active_rows, held_out, leave_one_out
from lexcurate.algorithms.snm.blocks import count_block, look_up
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.lbfgs import minimise
from lexcurate.algorithms.snm.metafeatures import basic_code, weight_index

SIZE = 61  # Small, so that meta-features collide.


def finite_differences(loss, point):
    return np.array([(loss(point + step) - loss(point - step)) / 2e-5 for step in 1e-5 * np.eye(len(point))])


def test_held_out_gradient_and_loss(texts, tmp_path, monkeypatch):
    weights = np.random.default_rng(0).normal(0, 0.1, SIZE).astype(np.float32)
    losses = []

    def keep_loss(parts, size, penalty, *_):
        losses.append(held_out.Loss(parts, size, penalty))
        return weights

    monkeypatch.setattr(held_out, "fit", keep_loss)
    monkeypatch.setattr(active_rows, "DRAWS_PER_USE", 10**6)
    options = {"features": "ngram:3,tied:1:1-4:0", "held_out": texts["dev"], "table_size": SIZE, "penalty": 3}
    model = LanguageModel.train(texts["music"], tmp_path / "model", **options)
    (loss,) = losses
    point = weights[loss.used_indices].astype(np.float64)
    value, gradient = loss(point)
    assert gradient == pytest.approx(finite_differences(lambda nearby: loss(nearby)[0], point), abs=1e-4)
    assert value - 3 * (point @ point) / 2 == pytest.approx(-model.score(texts["dev"])["logprob"], rel=1e-6)


def test_leave_one_out_gradient_is_that_of_the_poisson_loss_over_all_words():
    """Two features fire at each position, and every word's predictor is summed there, with nothing gathered."""
    chance = np.random.default_rng(1)
    keying = Keying(0, 0, 0, 1, witness_bits=6, target_bits=4, partitions=1)
    words = chance.integers(0, 5, 40)
    features = np.stack([np.zeros(40, np.int64), chance.integers(1, 7, 40)], axis=1)

    def link_key(feature, word):
        return (feature << 4 | word + 1) << 7

    def loss(weights):
        total = 0.0
        for position, right in enumerate(words):
            predicted = np.zeros(5)
            for column, feature in enumerate(features[position]):
                others = words[(features[:, column] == feature) & (np.arange(40) != position)]
                for word, count in zip(*np.unique(others, return_counts=True), strict=True):
                    code = basic_code(link_key(feature, word), len(others), count, keying, 0)
                    indices = [weight_index(code, mask, SIZE) for mask in leave_one_out.MASKS]
                    predicted[word] += np.exp(weights[indices].sum()) * count / len(others)
            total += predicted.sum() - np.log(predicted[right])
        return total

    event_keys = link_key(features, words[:, None]).ravel()
    block_keys, counts = count_block([np.sort(event_keys)], keying)
    matrix_rows, links, _ = look_up(block_keys, event_keys, keying)
    turns = np.repeat(np.arange(40, dtype=np.int32), 2)
    events = leave_one_out.SampleEvents(turns, matrix_rows, links, is_counted=np.ones(80, bool))
    terms = leave_one_out.terms_of(block_keys, counts, events, keying, 0)

    # With a huge accumulator, an epoch is one tiny step down the whole gradient.
    point = chance.normal(0, 0.05, SIZE)
    state = np.stack([point, np.full(SIZE, 1e16)], axis=1)
    offsets = np.searchsorted(terms.turns, np.arange(41))
    leave_one_out.adagrad(offsets, *terms[1:], leave_one_out.MASKS, state, 0.01)
    gradient = (point - state[:, 0]) * 1e10
    for direction in chance.normal(size=(4, SIZE)):
        slope = (loss(point + 1e-6 * direction) - loss(point - 1e-6 * direction)) / 2e-6
        assert gradient @ direction == pytest.approx(slope, rel=1e-4)


def test_lbfgs_finds_the_minimum_of_a_quadratic():
    root = np.random.default_rng(0).normal(size=(12, 6))
    hessian = root.T @ root
    pull = np.arange(6.0)

    def loss(point):
        return point @ hessian @ point / 2 - pull @ point, hessian @ point - pull

    minimum = minimise(loss, np.diag(hessian), 30, lambda _: None)
    assert minimum == pytest.approx(np.linalg.solve(hessian, pull), abs=1e-5)
