"""The fit of the adjustment on the counted text itself, by Adagrad, with each position taken out of its own counts.

There is one binary Poisson predictor for each word. Their loss at a position is

    Σ mass · exp(A) − log Σ hit · exp(A)

over a few *terms*, because a link's cost at all the positions where it was wrong can be gathered at those where it was
right. So no step sums over the vocabulary. An event gives at most two terms: one in which its link predicts the target,
and one for the link's cost elsewhere.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.jit import kernel, scramble
from lexcurate.algorithms.snm.metafeatures import BASIC, basic_code, factor_of, weight_index

LEARNING_RATE = 0.01
"""This did better on development text than a higher rate."""
MASKS = np.concatenate(BASIC)

# The columns of Adagrad's state. A weight lies beside its accumulator, so that both are in one cache line.
_WEIGHT = 0
_ACCUMULATOR = 1


class SampleEvents(NamedTuple):
    """The events of the fitted sample whose matrix rows are in one block."""

    turns: Array
    """When the event's position is visited: the sample's positions are numbered from zero, in that order."""
    matrix_rows: Array
    links: Array
    is_counted: Array
    """Whether the event is in the block's counts. It is not if the table counts another corpus."""


class Terms(NamedTuple):
    """Terms of the loss, each with the turn of its position and the basic code that gives its A."""

    turns: Array
    codes: Array
    hits: Array
    masses: Array


def terms_of(block_keys: Array, counts: Array, events: SampleEvents, keying: Keying, table: int) -> Terms:
    """Return the terms of one block's events."""
    needs_draws = not events.is_counted.all()
    running_counts = np.cumsum(counts, dtype=np.int64) if needs_draws else np.empty(0, np.int64)
    columns = _terms(block_keys, counts, running_counts, *events, keying, table)
    return Terms(*[column.copy() for column in columns])  # The copies let go of the unused room.


def offsets_by_turn(turns_by_block: Iterable[Array], sample_size: int) -> Array:
    """Return where each turn's terms would start, if those of all the blocks were sorted by turn."""
    sizes = np.zeros(sample_size, np.int64)
    for turns in turns_by_block:
        np.add.at(sizes, turns, 1)
    return offsets_of(sizes)


def fit(terms_by_block: Iterable[Terms], offsets: Array, table_size: int) -> Array:
    """Return the weights after one epoch, given the terms and their `offsets_by_turn`."""
    codes = np.empty(offsets[-1], np.int64)
    hits = np.empty(offsets[-1], np.float32)
    masses = np.empty(offsets[-1], np.float32)
    cursors = offsets.copy()
    for terms in terms_by_block:
        _sort_by_turn(*terms, cursors, codes, hits, masses)

    state = np.zeros((table_size, 2), np.float32)
    state[:, _ACCUMULATOR] = 1
    adagrad(offsets, codes, hits, masses, MASKS, state, LEARNING_RATE)
    return state[:, _WEIGHT].copy()


@kernel
def adagrad(offsets: Array, codes: Array, hits: Array, masses: Array, masks: Array, state: Array, rate: float) -> None:
    """Take a step for the terms of each turn. `state` is weights × 2: each weight, and its accumulator."""
    most_terms = 0
    for turn in range(len(offsets) - 1):
        most_terms = max(most_terms, offsets[turn + 1] - offsets[turn])
    weight_indices = np.empty((most_terms, len(masks)), np.int64)
    factors = np.empty(most_terms, np.float64)

    for turn in range(len(offsets) - 1):
        first = offsets[turn]
        term_count = offsets[turn + 1] - first
        for term in range(term_count):
            for mask in range(len(masks)):
                weight_indices[term, mask] = weight_index(codes[first + term], masks[mask], len(state))

        prediction = 1e-30  # Never zero, as it is divided by.
        for term in range(term_count):
            weight_sum = 0.0
            for mask in range(len(masks)):
                weight_sum += state[weight_indices[term, mask], _WEIGHT]
            factors[term] = factor_of(weight_sum)
            prediction += hits[first + term] * factors[term]

        for term in range(term_count):
            gradient = np.float32(factors[term] * (masses[first + term] - hits[first + term] / prediction))
            for mask in range(len(masks)):
                index = weight_indices[term, mask]
                state[index, _ACCUMULATOR] += gradient * gradient
                state[index, _WEIGHT] -= np.float32(rate) * gradient / np.sqrt(state[index, _ACCUMULATOR])


@kernel
def _terms(
    block_keys: Array,
    counts: Array,
    running_counts: Array,
    event_turns: Array,
    matrix_rows: Array,
    links: Array,
    is_counted: Array,
    keying: Keying,
    table: int,
) -> tuple[Array, Array, Array, Array]:
    most_terms = 2 * len(matrix_rows)
    turns = np.empty(most_terms, np.int32)
    codes = np.empty(most_terms, np.int64)
    hits = np.empty(most_terms, np.float32)
    masses = np.empty(most_terms, np.float32)

    size = 0
    for event in range(len(matrix_rows)):
        matrix_row = matrix_rows[event]
        link = links[event]
        left_out = np.int64(is_counted[event])
        total = counts[matrix_row] - left_out
        if total == 0:
            continue

        # The link predicts the target, if it was seen elsewhere too.
        count = counts[link] * np.int64(link >= 0)
        if count > left_out:
            turns[size] = event_turns[event]
            codes[size] = basic_code(block_keys[link], total, count - left_out, keying, table)
            hits[size] = (count - left_out) / total
            masses[size] = hits[size] * left_out
            size += 1

        if left_out:
            # This occurrence bears its share of the link's cost at the row's other positions.
            wrong_link = link
            mass = (total + 1 - count) / total
        else:
            # Another corpus's row has no occurrence here at which to gather its cost, so one link, drawn by its
            # count, stands for the row's sum.
            wrong_link = _draw_link(running_counts, matrix_row, total, event_turns[event])
            mass = 1.0
        if mass > 0:
            turns[size] = event_turns[event]
            codes[size] = basic_code(block_keys[wrong_link], total, counts[wrong_link], keying, table)
            hits[size] = 0
            masses[size] = mass
            size += 1
    return turns[:size], codes[:size], hits[:size], masses[:size]


@kernel
def _draw_link(running_counts: Array, matrix_row: int, total: int, seed: int) -> int:
    """Return a link of a row whose count is `total`, drawn in proportion to the links' counts."""
    if total == 1:
        return matrix_row  # The row has no header, and is its one link.

    draw = running_counts[matrix_row] + scramble(seed + matrix_row) % total
    low = matrix_row + 1
    high = min(matrix_row + total, len(running_counts) - 1)
    while low < high:
        middle = (low + high) >> 1
        if running_counts[middle] > draw:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def _sort_by_turn(
    turns: Array,
    codes: Array,
    hits: Array,
    masses: Array,
    cursors: Array,
    sorted_codes: Array,
    sorted_hits: Array,
    sorted_masses: Array,
) -> None:
    """Copy each of a block's terms to the cursor of its turn, and advance the cursor."""
    for term in range(len(turns)):
        cursor = cursors[turns[term]]
        sorted_codes[cursor] = codes[term]
        sorted_hits[cursor] = hits[term]
        sorted_masses[cursor] = masses[term]
        cursors[turns[term]] += 1
