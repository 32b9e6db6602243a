"""The probabilities with which a tree of n-grams comes nearest to an SNM model, in relative entropy.

A history's distribution serves twice: when the history is the longest match, and when a longer one backs off to it.
Gates make the SNM model differ between the two, and pruning sends it the words of the n-grams that are gone. So it is
fitted to all the traffic that reaches it. With y its probabilities, c(w) the flow that it predicts, and b the flow
that backs off from it, that means maximising

    Σ c(w) log y(w)  +  b log(1 − Σ y)  −  Σ over the histories one longer: their b × log(1 − Σ y over their words)

for each history apart. Each step below divides a count by how often its word was on offer, which never lowers that.
"""

from itertools import pairwise

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.lm.arpa.ngrams import LEAST_REST, Levels, normalise
from lexcurate.lm.arpa.traffic import Traffic, visits_of

_STEPS = 8
_PRIOR_SHARE = 1e-6
"""Of a history's arrivals, this share goes by its first probabilities, so that none is left to rounding."""
_TINY = 1e-200


def fit(levels: Levels, traffic: Traffic) -> None:
    """Replace the probabilities and the back-off weights."""
    visits = visits_of(levels, traffic.arrivals)
    leaving = [
        np.maximum(arrivals - np.bincount(level.histories, flows, len(arrivals)), 0)
        for level, arrivals, flows in zip(levels, traffic.arrivals, traffic.flows, strict=True)
    ]
    for length, level in enumerate(levels[:-1]):
        level.probabilities = _fit_level(levels, traffic, length, visits[length], leaving)

    last = levels[-1]  # Nothing backs off to it, so its probabilities are plain shares.
    last_counts = traffic.flows[-1] + _TINY * last.probabilities
    last.probabilities = last_counts / (traffic.arrivals[-1][last.histories] + _TINY)

    levels[0].probabilities /= levels[0].probabilities.sum()
    for lower, level in pairwise(levels):
        normalise(lower, level)


def _fit_level(levels: Levels, traffic: Traffic, length: int, visits: Array, leaving: list[Array]) -> Array:
    """Return the probabilities after the histories of one length. `leaving` is the flow that backs off, by length."""
    level = levels[length]
    higher = levels[length + 1]
    probabilities = level.probabilities
    prior = _PRIOR_SHARE * traffic.arrivals[length] + _TINY

    predicted_higher = np.bincount(higher.suffixes, traffic.flows[length + 1], len(level))
    counts = np.maximum(traffic.flows[length] - predicted_higher, 0) + prior[level.histories] * probabilities
    own_rests = np.maximum(1 - np.bincount(level.histories, probabilities, len(visits)), 0)
    rest_counts = leaving[length] + prior * own_rests
    own_offers = visits + prior

    # A word is on offer at each visit to its history, and when a longer history that lacks the word backs off to it.
    for _ in range(_STEPS):
        rests = 1 - np.bincount(higher.histories, probabilities[higher.suffixes], len(level))
        offers_by_longer = leaving[length + 1] / np.maximum(rests, LEAST_REST)
        offers = np.bincount(level.suffixes, offers_by_longer, len(visits))
        withheld = np.bincount(higher.suffixes, offers_by_longer[higher.histories], len(level))
        word_offers = own_offers[level.histories] + np.maximum(offers[level.histories] - withheld, 0)

        probabilities = counts / word_offers
        totals = np.bincount(level.histories, probabilities, len(visits)) + rest_counts / (own_offers + offers)
        probabilities /= totals[level.histories]
    return probabilities
