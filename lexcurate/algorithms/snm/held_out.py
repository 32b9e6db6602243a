"""The fit of the adjustment by the multinomial loss on held-out text (Chelba and Pereira, 2016).

Under one group of masks, many links have the same code. Each distinct code is a *cell*, and the loss and its gradient
pass through the cells, so that the weights are read and written once for a cell and not once for a link:

    weights -> a factor for each cell -> a value for each link -> a numerator and a denominator for each position
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.snm.active_rows import ActiveRows
from lexcurate.algorithms.snm.id_table import IdTable
from lexcurate.algorithms.snm.jit import kernel
from lexcurate.algorithms.snm.lbfgs import minimise
from lexcurate.algorithms.snm.metafeatures import EXTENDED, GATES, factor_of, weight_index

LBFGS_STEPS = 30
_PENALTY_IN_CURVATURE = 10
"""The guessed curvature counts the penalty so many times, which shortens the first steps of rarely used weights."""

# The columns of the totals, positions × 2, whose ratio is each position's probability.
_NUMERATOR = 0
_DENOMINATOR = 1

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""The built-in `map`, or one that runs on threads and keeps the order."""


class _ByGroup(NamedTuple):
    """An array for each group of masks: the two of `EXTENDED`, which apply to links, and `GATES`, to events."""

    counts: Array
    words: Array
    gates: Array


class TablePart(NamedTuple):
    """One table's part of the loss: its `ActiveRows`, with cells instead of codes."""

    positions: Array
    """The position of each event in the fitted sample."""
    matrix_rows: Array
    links: Array
    row_offsets: Array
    shares: Array
    cells: _ByGroup
    """The cell of each link, or of each event."""
    weight_indices: _ByGroup
    """Where each cell's weights are, as cells × masks."""


class _Activations(NamedTuple):
    """What the forward pass over a `TablePart` leaves for the backward pass."""

    factors: _ByGroup
    link_values: Array
    row_sums: Array


def table_part(positions: Array, active: ActiveRows, gates: Array, table_size: int) -> TablePart:
    """Return a table's part of the loss, given the position and the gate code of each of its events."""
    count_masks, word_masks = EXTENDED
    count_cells, count_indices = _cells_of(active.codes, count_masks, table_size)
    word_cells, word_indices = _cells_of(active.codes, word_masks, table_size)
    gate_cells, gate_indices = _cells_of(gates, GATES, table_size)
    return TablePart(
        positions=positions,
        matrix_rows=active.matrix_rows,
        links=active.links,
        row_offsets=offsets_of(active.row_sizes),
        shares=active.shares,
        cells=_ByGroup(count_cells, word_cells, gate_cells),
        weight_indices=_ByGroup(count_indices, word_indices, gate_indices),
    )


def fit(
    parts: list[TablePart], table_size: int, penalty: float, mapper: Mapper, report: Callable[[float], None]
) -> Array:
    """Return the `table_size` weights, and `report` the share that is done on the way.

    The parts' positions must cover a range from zero.
    """
    loss = Loss(parts, table_size, penalty, mapper)
    weights = np.zeros(table_size, np.float32)
    weights[loss.used_indices] = minimise(loss, loss.curvature(), LBFGS_STEPS, report)
    return weights


class Loss:
    """The function −Σ log P(word | history) + penalty · ‖weights‖² / 2, of only the weights that the text uses."""

    def __init__(self, parts: list[TablePart], table_size: int, penalty: float, mapper: Mapper = map) -> None:
        """Take the parts over: their weight indices are changed in place, to count within `used_indices`."""
        self._parts = sorted(parts, key=lambda part: -len(part.positions))  # The largest first, to even out threads.
        self._penalty = penalty
        self._mapper = mapper
        self._position_count = max(int(part.positions.max(initial=0)) for part in parts) + 1

        all_indices = [indices for part in parts for indices in part.weight_indices]
        is_used = np.zeros(table_size, bool)
        for indices in all_indices:
            is_used[indices] = True
        self.used_indices = np.flatnonzero(is_used)

        index_among_used = np.cumsum(is_used, dtype=np.int32) - 1
        for indices in all_indices:
            indices[:] = index_among_used[indices]

    def __call__(self, weights: Array) -> tuple[float, Array]:
        """Return the loss and its gradient."""
        totals, activations = self._predict(weights)
        log_loss = np.log(totals[:, _DENOMINATOR] / totals[:, _NUMERATOR]).sum()
        loss = log_loss + self._penalty * (weights @ weights) / 2
        gradient = self._gradient(activations, 1 / totals) + self._penalty * weights
        return float(loss), gradient

    def curvature(self) -> Array:
        """Return roughly the Hessian's diagonal at zero, from how often each weight is expected to be used."""
        totals, activations = self._predict(np.zeros(len(self.used_indices)))
        denominators_only = np.array([0.0, 1.0]) / totals
        expected_uses = self._gradient(activations, denominators_only)
        return expected_uses + _PENALTY_IN_CURVATURE * self._penalty + 1

    def _predict(self, weights: Array) -> tuple[Array, list[_Activations]]:
        totals = np.zeros((self._position_count, 2))
        activations = []
        for part_totals, part_activations in self._mapper(partial(self._predict_part, weights), self._parts):
            totals += part_totals
            activations.append(part_activations)
        return totals, activations

    def _predict_part(self, weights: Array, part: TablePart) -> tuple[Array, _Activations]:
        totals = np.zeros((self._position_count, 2))
        factors = _ByGroup(*[_cell_factors(indices, weights) for indices in part.weight_indices])
        link_values, row_sums = _forward(part, factors, totals)
        return totals, _Activations(factors, link_values, row_sums)

    def _gradient(self, activations: list[_Activations], inverse_totals: Array) -> Array:
        def gradient_of_part(number: int) -> Array:
            part = self._parts[number]
            slopes_by_group = _backward(part, activations[number], inverse_totals)
            gradient = np.zeros(len(self.used_indices))
            for indices, slopes in zip(part.weight_indices, slopes_by_group, strict=True):
                _add_cell_slopes(indices, slopes, gradient)
            return gradient

        gradients = self._mapper(gradient_of_part, range(len(self._parts)))
        return sum(gradients, np.zeros(len(self.used_indices)))


def _cells_of(codes: Array, masks: Array, table_size: int) -> tuple[Array, Array]:
    """Return the cell of each code under a group of masks, and the weight indices of each cell."""
    cell_ids = IdTable()
    cells = cell_ids.assign_ids(codes & np.bitwise_or.reduce(masks))
    return cells, _weight_indices(cell_ids.values, masks, table_size)


@kernel
def _weight_indices(codes: Array, masks: Array, table_size: int) -> Array:
    indices = np.empty((len(codes), len(masks)), np.int32)
    for cell in range(len(codes)):
        for mask in range(len(masks)):
            indices[cell, mask] = weight_index(codes[cell], masks[mask], table_size)
    return indices


@kernel
def _cell_factors(weight_indices: Array, weights: Array) -> Array:
    factors = np.empty(len(weight_indices), np.float64)
    for cell in range(len(weight_indices)):
        weight_sum = 0.0
        for mask in range(weight_indices.shape[1]):
            weight_sum += weights[np.uint32(weight_indices[cell, mask])]  # Unsigned, so Numba checks for no sign.
        factors[cell] = factor_of(weight_sum)
    return factors


@kernel
def _add_cell_slopes(weight_indices: Array, slopes: Array, gradient: Array) -> None:
    for cell in range(len(weight_indices)):
        for mask in range(weight_indices.shape[1]):
            gradient[np.uint32(weight_indices[cell, mask])] += slopes[cell]


@kernel
def _forward(part: TablePart, factors: _ByGroup, totals: Array) -> tuple[Array, Array]:
    """Add a table's share to each position's totals. Return the value of each link, and the sum of each row."""
    positions, matrix_rows, links, row_offsets, shares, cells, _ = part
    count_cells, word_cells, gate_cells = cells
    count_factors, word_factors, gate_factors = factors

    link_values = np.empty(len(shares) + 1, np.float64)
    link_values[-1] = 0  # For link -1: the events whose row lacks the target.
    for link in range(len(shares)):
        link_values[link] = shares[link] * count_factors[count_cells[link]] * word_factors[word_cells[link]]

    row_sums = np.empty(len(row_offsets) - 1, np.float64)
    for matrix_row in range(len(row_sums)):
        row_sum = 0.0
        for link in range(row_offsets[matrix_row], row_offsets[matrix_row + 1]):
            row_sum += link_values[link]
        row_sums[matrix_row] = row_sum

    for event in range(len(positions)):
        gate = gate_factors[gate_cells[event]]
        totals[positions[event], _NUMERATOR] += gate * link_values[links[event]]
        totals[positions[event], _DENOMINATOR] += gate * row_sums[matrix_rows[event]]
    return link_values, row_sums


@kernel
def _backward(part: TablePart, activations: _Activations, inverse_totals: Array) -> tuple[Array, Array, Array]:
    """Return, for each group, the loss's slope in the sum of each cell's weights."""
    positions, matrix_rows, links, row_offsets, _, cells, _ = part
    count_cells, word_cells, gate_cells = cells
    factors, link_values, row_sums = activations
    gate_factors = factors.gates

    # The loss falls with the value of an event's own link, which is its pull, and rises with its row's sum, its push.
    pull_by_link = np.zeros(len(link_values), np.float64)
    push_by_row = np.zeros(len(row_sums), np.float64)
    gate_slopes = np.zeros(len(gate_factors), np.float64)
    for event in range(len(positions)):
        gate = gate_factors[gate_cells[event]]
        pull = gate * inverse_totals[positions[event], _NUMERATOR]
        push = gate * inverse_totals[positions[event], _DENOMINATOR]
        pull_by_link[links[event]] += pull
        push_by_row[matrix_rows[event]] += push
        gate_slopes[gate_cells[event]] += push * row_sums[matrix_rows[event]] - pull * link_values[links[event]]

    count_slopes = np.zeros(len(factors.counts), np.float64)
    word_slopes = np.zeros(len(factors.words), np.float64)
    for matrix_row in range(len(row_sums)):
        for link in range(row_offsets[matrix_row], row_offsets[matrix_row + 1]):
            slope = link_values[link] * (push_by_row[matrix_row] - pull_by_link[link])
            count_slopes[count_cells[link]] += slope
            word_slopes[word_cells[link]] += slope
    return count_slopes, word_slopes, gate_slopes
