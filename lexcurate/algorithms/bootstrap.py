"""Confidence intervals, all at 95%."""

from collections.abc import Callable

import numpy as np

from lexcurate.algorithms.arrays import Array

_RESAMPLES = 1000


def bootstrap(counts: Array, statistic: Callable[[Array], Array], seed: int = 0) -> tuple[float, float]:
    """Resample the rows of `counts` (n × k). `statistic` takes their column sums, as k × resamples.

    Columns of one row stay together, so a statistic that compares two systems gets a paired interval.
    """
    random, size = np.random.default_rng(seed), len(counts)
    sums = [np.bincount(random.integers(size, size=size), minlength=size) @ counts for _ in range(_RESAMPLES)]
    low, high = np.quantile(statistic(np.array(sums).T), [0.025, 0.975])
    return float(low), float(high)
