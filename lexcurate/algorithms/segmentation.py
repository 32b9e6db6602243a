"""A mixture that emits either one word from a base model, or a whole phrase from one of several classes.

Everything is relative to the base model, so a word's probability is 1 and a sentence's total is its gain.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from lexcurate.algorithms.arrays import Array

STEPS = 20
PSEUDO_COUNTS = 5.0


class Arcs(NamedTuple):
    """Places where a class could have emitted a phrase, sorted by start. None crosses the end of a sentence."""

    start: Array
    end: Array
    kind: Array
    lift: Array
    """log P(phrase | class) − log P(phrase | base)."""


def fit_rates(arcs: Arcs, contexts: Array, counted: Array, kinds: int) -> Array:
    """By EM, P(class | context) as contexts × kinds, from the positions where `counted` is true."""
    width = int(contexts.max(initial=0)) + 1
    arcs = Arcs(*(column[counted[arcs.start]] for column in arcs))
    rates = np.full((width, kinds), 0.05 / kinds)
    for _ in range(STEPS):
        _, used = explain(arcs, contexts, rates)
        emitted = np.bincount(contexts[arcs.start] * kinds + arcs.kind, used, rates.size).reshape(rates.shape)
        # A position inside a phrase was no chance to start one.
        edges = np.bincount(arcs.start + 1, used, len(contexts) + 1) - np.bincount(arcs.end, used, len(contexts) + 1)
        chances = np.bincount(contexts, counted * (1 - np.cumsum(edges)[:-1]), width)
        overall = (emitted.sum(axis=0) + 1e-6) / (chances.sum() + 1)
        rates = (emitted + PSEUDO_COUNTS * overall) / (chances + PSEUDO_COUNTS)[:, None]
    return rates


def explain(arcs: Arcs, contexts: Array, rates: Array) -> tuple[Array, Array]:
    """The log gain of the text up to each position, over all segmentations; and each arc's chance of being used."""
    staying = np.log1p(-rates.sum(axis=1))[contexts]
    return _forward_backward(staying, arcs.start, arcs.end, arc_odds(arcs, contexts, rates))


def arc_odds(arcs: Arcs, contexts: Array, rates: Array) -> Array:
    return np.log(rates[contexts[arcs.start], arcs.kind]) + arcs.lift


@njit(cache=True, nogil=True)
def _forward_backward(staying: Array, starts: Array, ends: Array, odds: Array) -> tuple[Array, Array]:
    forward, backward = np.full(len(staying) + 1, -np.inf), np.zeros(len(staying) + 1)
    forward[0], arc = 0.0, 0
    for at in range(len(staying)):
        forward[at + 1] = np.logaddexp(forward[at + 1], forward[at] + staying[at])
        while arc < len(starts) and starts[arc] == at:
            forward[ends[arc]] = np.logaddexp(forward[ends[arc]], forward[at] + odds[arc])
            arc += 1
    for at in range(len(staying) - 1, -1, -1):
        backward[at] = backward[at + 1] + staying[at]
        while arc > 0 and starts[arc - 1] == at:
            arc -= 1
            backward[at] = np.logaddexp(backward[at], backward[ends[arc]] + odds[arc])
    return forward, np.exp(forward[starts] + odds + backward[ends] - forward[-1])
