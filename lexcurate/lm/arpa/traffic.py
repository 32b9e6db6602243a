"""How often each n-gram occurs in new text, as the model itself expects.

Counts of the training text would not do: there, every history matches at full length, and nothing ever backs off.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.lm.arpa.mixture import Mixture
from lexcurate.lm.arpa.ngrams import Levels, history_count

_SETTLING_STEPS = 12
"""Words to follow the text for, after its histories have reached full length."""


class Traffic(NamedTuple):
    """The expected share of positions at which the text so far ends with each history, and then with each n-gram."""

    arrivals: list[Array]
    """By length of history, from zero."""
    flows: list[Array]
    """By level."""


def expected_traffic(mixture: Mixture) -> Traffic:
    """Return the traffic of the SNM model's own text."""
    levels = mixture.levels
    arrivals = _settled_arrivals(levels)
    visits = visits_of(levels, arrivals)
    return Traffic(arrivals, mixture.flows(visits) if mixture.has_gates else _back_off_flows(levels, visits))


def visits_of(levels: Levels, arrivals: list[Array]) -> list[Array]:
    """Return, by length, how often each history is the longest match: its arrivals less those of longer ones."""
    visits = [shares.copy() for shares in arrivals]
    for length in range(1, len(levels)):
        visits[length - 1] -= np.bincount(levels[length - 1].suffixes, arrivals[length], len(visits[length - 1]))
    return [np.maximum(shares, 0) for shares in visits]


def _settled_arrivals(levels: Levels) -> list[Array]:
    """Follow the back-off model word by word from no history, and return the mean of the arrivals.

    The mean settles even where all sentences have one length, and the last step alone would not.
    """
    is_history = [np.bincount(level.histories, minlength=len(lower)) > 0 for lower, level in pairwise(levels)]
    if is_history:
        is_history[0][:] = True  # Even the unknown word, so that it can be given n-grams.
    arrivals = [np.full(history_count(levels, length), float(length == 0)) for length in range(len(levels))]
    sums = [np.zeros_like(shares) for shares in arrivals]
    steps = len(levels) + _SETTLING_STEPS
    for _ in range(steps):
        flows = _back_off_flows(levels, visits_of(levels, arrivals))
        arrivals = [np.ones(1), *map(np.multiply, flows, is_history)]
        for total, shares in zip(sums, arrivals, strict=True):
            total += shares
    return [total / steps for total in sums]


def _back_off_flows(levels: Levels, visits: list[Array]) -> list[Array]:
    """Return how often each n-gram occurs under the back-off model, given the visits to its histories."""
    weights = visits[-1]  # A history's visits, and those of longer ones × their back-off weights down to it.
    flows = [weights[levels[-1].histories] * levels[-1].probabilities]
    for length in range(len(levels) - 2, -1, -1):
        level = levels[length]
        higher = levels[length + 1]
        backed_off = weights * level.backoffs
        weights = visits[length] + np.bincount(level.suffixes, backed_off, len(visits[length]))

        # Where a longer history stores the word, its own flow takes the place of backing off.
        replaced = np.bincount(higher.suffixes, backed_off[higher.histories], len(level))
        own_flow = np.maximum(weights[level.histories] - replaced, 0) * level.probabilities
        flows.append(own_flow + np.bincount(higher.suffixes, flows[-1], len(level)))
    return flows[::-1]
