"""Fit the adjustment on the counted text itself, by Adagrad, with each position taken out of its own counts.

There is one binary Poisson predictor for each word. Their loss at a position is Σ mass · exp(A) − log Σ hit · exp(A)
over a few terms, because a link's cost at all the positions where it was wrong can be gathered at those where it was
right. So no step sums over the vocabulary.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.jit import kernel, scramble
from lexcurate.algorithms.snm.metafeatures import BASIC, LIMIT, basic_code, slot

RATE = 0.01
MASKS = np.concatenate(BASIC)


class Terms(NamedTuple):
    positions: Array
    codes: Array
    hits: Array
    masses: Array


def terms_of(
    keys: Array, counts: Array, found: tuple[Array, Array, Array], counted: Array, keying: Keying, table: int
) -> Terms:
    """The terms of one block. `found` is the events' positions, rows and links; `counted` marks those in its counts."""
    running = np.cumsum(counts, dtype=np.int64) if not counted.all() else np.empty(0, np.int64)
    terms = _terms(keys, counts, running, *found, counted, keying, table)
    return Terms(*(column.copy() for column in terms))


@kernel
def _terms(
    keys: Array,
    counts: Array,
    running: Array,
    positions: Array,
    rows: Array,
    links: Array,
    counted: Array,
    keying: Keying,
    table: int,
) -> tuple[Array, Array, Array, Array]:
    places, codes = np.empty(2 * len(rows), np.int32), np.empty(2 * len(rows), np.int64)
    hits, masses, size = np.empty(2 * len(rows), np.float32), np.empty(2 * len(rows), np.float32), 0
    for at in range(len(rows)):
        row, right, own = rows[at], links[at], np.int64(counted[at])
        total = counts[row] - own
        if total == 0:
            continue
        count = counts[right] * np.int64(right >= 0)
        if count > own:
            places[size], codes[size] = positions[at], basic_code(keys[right], total, count - own, keying, table)
            hits[size] = (count - own) / total
            masses[size] = hits[size] * own
            size += 1
        # Another corpus's row has no occurrence here at which to gather its cost, so one link, drawn by its
        # count, stands for the row's sum.
        wrong = right if own else _drawn_link(running, row, total, positions[at])
        mass = (total + 1 - count) / total if own else 1.0
        if mass > 0:
            places[size], hits[size], masses[size] = positions[at], 0, mass
            codes[size] = basic_code(keys[wrong], total, counts[wrong], keying, table)
            size += 1
    return places[:size], codes[:size], hits[:size], masses[:size]


@kernel
def _drawn_link(running: Array, row: int, total: int, seed: int) -> int:
    if total == 1:
        return row
    wanted, low, high = running[row] + scramble(seed + row) % total, row + 1, min(row + total, len(running) - 1)
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if running[middle] > wanted else (middle + 1, high)
    return low


def offsets_by_position(parts: Iterable[Array], length: int) -> Array:
    """Where each position's terms would start, if parts with these positions were joined and sorted by them."""
    sizes = np.zeros(length, np.int64)
    for positions in parts:
        np.add.at(sizes, positions, 1)
    return offsets_of(sizes)


def fit(parts: Iterable[Terms], offsets: Array, size: int) -> Array:
    """The weights after one epoch. Positions are numbered from zero, in the order in which to visit them."""
    cursors = offsets.copy()
    ordered = np.empty(offsets[-1], np.int64), np.empty(offsets[-1], np.float32), np.empty(offsets[-1], np.float32)
    for part in parts:
        _deal(*part, cursors, *ordered)
    state = np.zeros((size, 2), np.float32)
    state[:, 1] = 1
    adagrad(offsets, *ordered, MASKS, state, RATE)
    return state[:, 0].copy()


@kernel
def _deal(
    positions: Array,
    codes: Array,
    hits: Array,
    masses: Array,
    cursors: Array,
    all_codes: Array,
    all_hits: Array,
    all_masses: Array,
) -> None:
    for at in range(len(positions)):
        place = cursors[positions[at]]
        all_codes[place], all_hits[place], all_masses[place] = codes[at], hits[at], masses[at]
        cursors[positions[at]] += 1


@kernel
def adagrad(offsets: Array, codes: Array, hits: Array, masses: Array, masks: Array, state: Array, rate: float) -> None:
    """A step for each position's terms. `state` holds each weight beside its accumulator, in one cache line."""
    widest = 0
    for position in range(len(offsets) - 1):
        widest = max(widest, offsets[position + 1] - offsets[position])
    slots, factors = np.empty((widest, len(masks)), np.int64), np.empty(widest, np.float64)
    for position in range(len(offsets) - 1):
        first, terms, predicted = offsets[position], offsets[position + 1] - offsets[position], 1e-30
        for term in range(terms):
            for each in range(len(masks)):
                slots[term, each] = slot(codes[first + term], masks[each], len(state))
        for term in range(terms):
            total = 0.0
            for each in range(len(masks)):
                total += state[slots[term, each], 0]
            factors[term] = np.exp(min(max(total, -LIMIT), LIMIT))
            predicted += hits[first + term] * factors[term]
        for term in range(terms):
            gradient = np.float32(factors[term] * (masses[first + term] - hits[first + term] / predicted))
            for each in range(len(masks)):
                place = slots[term, each]
                state[place, 1] += gradient * gradient
                state[place, 0] -= np.float32(rate) * gradient / np.sqrt(state[place, 1])
