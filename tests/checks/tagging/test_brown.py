"""The merging of word classes into the tree that Brown clusters are read from."""

import numpy as np
import pytest

from lexcurate.algorithms.word_classes import class_paths, likelihood, merge_losses


def test_merge_losses_are_what_the_likelihood_loses():
    pairs = np.random.default_rng(0).integers(0, 9, (5, 5))
    merging = np.eye(4, dtype=int)[[0, 1, 2, 1, 3]]
    assert merge_losses(pairs)[1, 3] == pytest.approx(likelihood(pairs) - likelihood(merging.T @ pairs @ merging))


def test_classes_that_behave_alike_are_siblings():
    paths = class_paths(np.array([[0, 9, 0, 9], [9, 0, 9, 0], [0, 9, 0, 9], [9, 0, 9, 0]]))
    assert paths == ["00", "10", "01", "11"]
