"""A mixture that emits either one word from a base model, or a whole phrase from one of several classes.

At each position, a class is chosen at a *rate* that depends on the position's context, and otherwise the base model
speaks. Probabilities are taken relative to the base model's, so a word's is 1 and a text's total is its *gain*.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from lexcurate.algorithms.arrays import Array

EM_STEPS = 20
PSEUDO_COUNTS = 5.0
"""Each context's rates are smoothed towards the overall rates, as if by so many more positions."""
_INITIAL_RATE = 0.05
"""EM starts from this rate, shared equally between the classes."""


class Arcs(NamedTuple):
    """The spans that a class could have emitted, sorted by start. None crosses the end of a sentence."""

    start: Array
    end: Array
    kind: Array
    """The number of the class."""
    lift: Array
    """log P(phrase | class) − log P(phrase | base)."""


def fit_rates(arcs: Arcs, contexts: Array, counted: Array, kinds: int) -> Array:
    """Return P(class | context) as contexts × kinds, fitted by EM.

    `contexts` holds the number of each position's context. Only the positions where `counted` is true are fitted on.
    """
    context_count = int(contexts.max(initial=0)) + 1
    is_counted = counted[arcs.start]
    arcs = Arcs(arcs.start[is_counted], arcs.end[is_counted], arcs.kind[is_counted], arcs.lift[is_counted])
    rate_of_arc = contexts[arcs.start] * kinds + arcs.kind  # An index into the flattened rates.

    rates = np.full((context_count, kinds), _INITIAL_RATE / kinds)
    for _ in range(EM_STEPS):
        _, arc_chances = forward_backward(arcs, contexts, rates)
        emissions = np.bincount(rate_of_arc, arc_chances, rates.size).reshape(rates.shape)
        # A position inside a phrase was no opportunity to start one.
        is_free = 1 - _chance_inside_a_phrase(arcs, arc_chances, len(contexts))
        opportunities = np.bincount(contexts, counted * is_free, context_count)

        overall_rates = (emissions.sum(axis=0) + 1e-6) / (opportunities.sum() + 1)
        rates = (emissions + PSEUDO_COUNTS * overall_rates) / (opportunities + PSEUDO_COUNTS)[:, None]
    return rates


def forward_backward(arcs: Arcs, contexts: Array, rates: Array) -> tuple[Array, Array]:
    """Return the log gain of the text up to each position, over all segmentations, and each arc's chance of use.

    A text of n positions has n + 1 gains, of which the first is 0.
    """
    word_odds = np.log1p(-rates.sum(axis=1))[contexts]
    return _forward_backward(word_odds, arcs.start, arcs.end, arc_odds(arcs, contexts, rates))


def arc_odds(arcs: Arcs, contexts: Array, rates: Array) -> Array:
    """Return the log gain of taking each arc: that of choosing its class, and then its phrase."""
    return np.log(rates[contexts[arcs.start], arcs.kind]) + arcs.lift


def draw_arcs(arcs: Arcs, contexts: Array, rates: Array, uniforms: Array) -> Array:
    """Return the indices of the arcs of one segmentation, which is drawn by its chance.

    `uniforms` has a random number from 0 to 1 for each position.
    """
    _, arc_chances = forward_backward(arcs, contexts, rates)
    chance_of_arriving = 1 - _chance_inside_a_phrase(arcs, arc_chances, len(contexts))
    return _draw_arcs(arcs.start, arcs.end, arc_chances, uniforms * chance_of_arriving)


def _chance_inside_a_phrase(arcs: Arcs, arc_chances: Array, length: int) -> Array:
    """Return the chance that each position is a later word of an emitted phrase."""
    entering = np.bincount(arcs.start + 1, arc_chances, length + 1)
    leaving = np.bincount(arcs.end, arc_chances, length + 1)
    return np.cumsum(entering - leaving)[:-1]


@njit(cache=True, nogil=True)
def _forward_backward(word_odds: Array, starts: Array, ends: Array, odds: Array) -> tuple[Array, Array]:
    length = len(word_odds)

    forward = np.full(length + 1, -np.inf)
    forward[0] = 0.0
    arc = 0
    for position in range(length):
        forward[position + 1] = np.logaddexp(forward[position + 1], forward[position] + word_odds[position])
        while arc < len(starts) and starts[arc] == position:
            forward[ends[arc]] = np.logaddexp(forward[ends[arc]], forward[position] + odds[arc])
            arc += 1

    backward = np.zeros(length + 1)
    for position in range(length - 1, -1, -1):
        backward[position] = backward[position + 1] + word_odds[position]
        while arc > 0 and starts[arc - 1] == position:
            arc -= 1
            backward[position] = np.logaddexp(backward[position], backward[ends[arc]] + odds[arc])

    arc_chances = np.exp(forward[starts] + odds + backward[ends] - forward[-1])
    return forward, arc_chances


@njit(cache=True, nogil=True)
def _draw_arcs(starts: Array, ends: Array, arc_chances: Array, thresholds: Array) -> Array:
    """Walk through the text, and take the arc at which the chances from a position first add up to its threshold."""
    is_drawn = np.zeros(len(starts), np.bool_)
    position = 0
    chance_so_far = 0.0
    for arc in range(len(starts)):
        if starts[arc] < position:
            continue
        if starts[arc] > position:
            position = starts[arc]
            chance_so_far = 0.0
        chance_so_far += arc_chances[arc]
        if chance_so_far > thresholds[position]:
            is_drawn[arc] = True
            position = ends[arc]
            chance_so_far = 0.0
    return np.flatnonzero(is_drawn)
