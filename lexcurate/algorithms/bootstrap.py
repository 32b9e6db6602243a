"""Confidence intervals at 95%, by the percentile bootstrap.

This stands in for `scipy.stats.bootstrap`, which copies every resample where a statistic of sums needs only one
product. On 5,000 × 6 counts that took 181 ms against 62 ms, and `scipy.stats` took 1.5 s to import.
"""

from collections.abc import Callable

import numpy as np

from lexcurate.algorithms.arrays import Array

_RESAMPLES = 1000
_QUANTILES = (0.025, 0.975)


def bootstrap(counts: Array, statistic: Callable[[Array], Array], seed: int = 0) -> tuple[float, float]:
    """Return the low and high ends of a statistic's interval, by resampling the rows of `counts`.

    `counts` is n × k. `statistic` takes the resamples' column sums, as k × resamples, and gives a value for each.
    The columns of one row stay together, so a statistic that compares two systems gets a paired interval.
    """
    random = np.random.default_rng(seed)
    size = len(counts)
    column_sums = []
    for _ in range(_RESAMPLES):
        times_drawn = np.bincount(random.integers(size, size=size), minlength=size)
        column_sums.append(times_drawn @ counts)

    low, high = np.quantile(statistic(np.array(column_sums).T), _QUANTILES)
    return float(low), float(high)
