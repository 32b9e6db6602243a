"""The phrase mixture against a sum over every segmentation, and the bootstrap against a formula."""

from collections import Counter

import numpy as np
import pytest

from lexcurate.algorithms.bootstrap import bootstrap
from lexcurate.algorithms.segmentation import Arcs, draw_arcs, fit_rates, forward_backward


def every_segmentation(arcs, contexts, rates, position=0):
    if position == len(contexts):
        yield 1.0, ()
        return
    steps = [(1 - rates[contexts[position]].sum(), position + 1, ())]
    for arc in np.flatnonzero(arcs.start == position):
        gain = rates[contexts[position], arcs.kind[arc]] * np.exp(arcs.lift[arc])
        steps.append((gain, arcs.end[arc], (arc,)))
    for chance, end, used in steps:
        for rest, later in every_segmentation(arcs, contexts, rates, end):
            yield chance * rest, used + later


@pytest.mark.parametrize("seed", range(5))
def test_the_forward_algorithm_sums_every_segmentation(seed):
    random = np.random.default_rng(seed)
    starts = np.sort(random.integers(7, size=8))
    arcs = Arcs(starts, starts + random.integers(1, 4, 8), random.integers(2, size=8), random.normal(1, 2, 8))
    contexts = random.integers(3, size=9)
    rates = random.uniform(0.01, 0.3, (3, 2))
    paths = list(every_segmentation(arcs, contexts, rates))
    total = sum(chance for chance, _ in paths)
    running, used = forward_backward(arcs, contexts, rates)
    assert running[-1] == pytest.approx(np.log(total))
    assert used == pytest.approx([sum(chance for chance, path in paths if arc in path) / total for arc in range(8)])


def test_segmentations_are_drawn_by_their_chances():
    random = np.random.default_rng(0)
    arcs = Arcs(np.array([0, 0, 1, 2]), np.array([1, 2, 3, 3]), np.array([0, 1, 0, 1]), np.array([1, 2, 1.5, 0.5]))
    contexts = np.zeros(3, int)
    rates = np.array([[0.2, 0.1]])
    chances = {path: chance for chance, path in every_segmentation(arcs, contexts, rates)}
    counts = Counter(tuple(draw_arcs(arcs, contexts, rates, random.random(3))) for _ in range(2000))
    expected = {path: chance / sum(chances.values()) for path, chance in chances.items()}
    assert {path: count / 2000 for path, count in counts.items()} == pytest.approx(expected, abs=0.03)


def test_rates_come_from_the_counted_positions_and_follow_the_context():
    contexts = np.arange(800) % 2
    starts = np.arange(0, 800, 4)
    arcs = Arcs(starts, starts + 1, (starts >= 400).astype(int), np.full(200, 20.0))
    rates = fit_rates(arcs, contexts, np.arange(800) < 400, kinds=2)
    assert rates[:, 0] == pytest.approx([0.5, 0], abs=0.01)
    assert rates[:, 1].max() < 1e-6


def test_the_bootstrap_agrees_with_the_normal_interval_of_a_mean():
    values = np.random.default_rng(0).normal(size=2000)
    low, high = bootstrap(np.column_stack([values, np.ones(2000)]), lambda sums: sums[0] / sums[1])
    assert [low, high] == pytest.approx(values.mean() + np.array([-1.96, 1.96]) / 2000**0.5, abs=0.005)
