"""The weights of some features under which the best hypotheses have the fewest errors.

Hypotheses are in segments, one for each list: see `algorithms/arrays.py`. The number of errors is a step function of
the weights, and its exact minimum on a few hundred lists is mostly luck. So this minimises the errors to be expected
when a hypothesis is drawn by the softmax of its total, and a small penalty keeps that draw from becoming certain.
"""

import numpy as np
from scipy.optimize import minimize

from lexcurate.algorithms.arrays import Array

_PENALTY = 0.3
"""On the squared weights of the scaled features, in errors."""


def fit_weights(features: Array, errors: Array, offsets: Array) -> Array:
    """Return a weight for each column of `features` (hypotheses × k), given each hypothesis's number of errors.

    Only their ratios matter. A feature that never differs within a list gets zero.
    """
    starts = offsets[:-1]
    lengths = np.diff(offsets)
    differences = features - np.repeat(features[starts], lengths, axis=0)
    scales = np.array([_usual_size(column) for column in differences.T])
    scaled = differences / scales

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        totals = scaled @ weights
        chances = np.exp(totals - np.repeat(np.maximum.reduceat(totals, starts), lengths))
        chances /= np.repeat(np.add.reduceat(chances, starts), lengths)
        expected_errors = np.add.reduceat(chances * errors, starts)
        gradient = (chances * (errors - np.repeat(expected_errors, lengths))) @ scaled
        return expected_errors.sum() + _PENALTY * weights @ weights, gradient + 2 * _PENALTY * weights

    # The loss can have several minima, so start from no feature, and from each alone.
    differs = differences.any(axis=0)
    first_guesses = [np.zeros(len(scales)), *np.eye(len(scales))[differs]]
    fits = [minimize(loss_and_gradient, guess, jac=True, method="L-BFGS-B") for guess in first_guesses]
    return min(fits, key=lambda fit: fit.fun).x / scales


def best_of_each(totals: Array, offsets: Array) -> Array:
    """Return the index of each list's highest total. In a tie, it is the earlier."""
    return best_first(totals, offsets)[offsets[:-1]]


def best_first(totals: Array, offsets: Array) -> Array:
    """Return the indices that put each list in order of its totals."""
    list_numbers = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    return np.lexsort((-totals, list_numbers))


def _usual_size(differences: Array) -> float:
    """Return the median size, which a recogniser's -1e30 for a hopeless hypothesis does not move."""
    sizes = np.abs(differences[differences != 0])
    return float(np.median(sizes)) if len(sizes) else 1.0
