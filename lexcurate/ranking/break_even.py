"""The break-even fit: the least at which a text is expected to improve a lexicon that is used as a dictionary.

Suppose that the kept texts match N times, that TP of those matches are true, and that there are G mentions to find:

    F-beta = (1 + beta²) TP / (beta² G + N)

One more match that is true with probability p raises this if p > F-beta / (1 + beta²), whatever its text and its list.
So the best lexicon holds just the texts that reach the best F-beta / (1 + beta²).
"""

import numpy as np

from lexcurate.algorithms.arrays import Array

LISTED_SHARE = 0.7
"""The share of all the true mentions that some list is taken to hold. It was 0.36 to 0.79 on mined lists."""
LEAST_F = 0.4
"""The best F-beta is taken to be at least this. Or logs in which only junk matches would let that junk break even."""
LOWEST_FIT = 0.01
"""No use but "feature" asks for less than this, so that a text which is sure to be false is never worth keeping."""
COUNT_DISCOUNT = 0.75
"""The usual absolute discount: what was said once will be said about a quarter of a time in as much text again."""
HOPELESS_FIT = 0.05
"""A user is not told that a text with a lower fit is left out. It is nearly always an ordinary word."""


def break_even_fit(fit: Array, count: Array, beta: float) -> float:
    """Return the break-even fit, given the fit and the count of each matched key, once for each list that holds it.

    With no matches, F-beta is taken to be `LEAST_F`.
    """
    best_f = best_expected_f(fit, count, beta) if count.any() else 0
    break_even = max(best_f, LEAST_F) / (1 + beta**2)
    return max(break_even, LOWEST_FIT)


def best_expected_f(fit: Array, count: Array, beta: float) -> float:
    """Return the highest F-beta of the expected matches, over all the sets of keys. Some count must be above 0."""
    is_matched = count > 0
    fit = fit[is_matched].astype(np.float64)
    count = count[is_matched].astype(np.float64)

    best_first = np.argsort(-fit)
    matches = np.cumsum(count[best_first])
    true_matches = np.cumsum((fit * count)[best_first])
    mentions = true_matches[-1] / LISTED_SHARE
    return float(np.max((1 + beta**2) * true_matches / (beta**2 * mentions + matches)))
