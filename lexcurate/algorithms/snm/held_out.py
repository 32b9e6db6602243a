"""Fit the adjustment by the multinomial loss on held-out text (Chelba and Pereira, 2016)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.snm.active_rows import ActiveRows, Cells, cells_of
from lexcurate.algorithms.snm.jit import kernel
from lexcurate.algorithms.snm.lbfgs import minimise
from lexcurate.algorithms.snm.metafeatures import EXTENDED, GATES, LIMIT

STEPS = 30
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
Factors = list[Array]


@dataclass(frozen=True)
class Part:
    """One table's share of the loss."""

    positions: Array
    rows: Array
    links: Array
    row_offsets: Array
    shares: Array
    groups: tuple[Cells, ...]  # The links' two groups, and the events' gates.

    def arguments(self, *more: Array) -> list[Array]:
        """What both kernels take first, and then `more`."""
        cells = (each.of for each in self.groups)
        return [self.positions, self.rows, self.links, self.row_offsets, self.shares, *cells, *more]


def progress_between(positions: Array, active: ActiveRows, gates: Array, size: int) -> Part:
    groups = (*(cells_of(active.codes, masks, size) for masks in EXTENDED), cells_of(gates, GATES, size))
    return Part(positions, active.rows, active.links, offsets_of(active.sizes), active.shares, groups)


class Loss:
    """−Σ log P(word | history) + penalty · ‖weights‖² / 2, as a function of the weights that the text touches."""

    def __init__(self, parts: list[Part], size: int, penalty: float, mapper: Mapper = map) -> None:
        """Takes over the parts: their slots are renumbered to index `self.slots`."""
        self.parts, self.penalty, self.mapper = sorted(parts, key=lambda part: -len(part.rows)), penalty, mapper
        self.length = max(int(part.positions.max(initial=0)) for part in parts) + 1
        used = np.zeros(size, bool)
        for cells in (groups := [cells for part in parts for cells in part.groups]):
            used[cells.slots] = True
        self.slots, numbers = np.flatnonzero(used), np.cumsum(used, dtype=np.int32) - 1
        for cells in groups:
            cells.slots[:] = numbers[cells.slots]

    def __call__(self, weights: Array) -> tuple[float, Array]:
        totals, states = self._predict(weights)
        loss = np.log(totals[:, 1] / totals[:, 0]).sum() + self.penalty * (weights @ weights) / 2
        return float(loss), self._gradient(states, 1 / totals) + self.penalty * weights

    def curvature(self) -> Array:
        """Roughly the Hessian's diagonal at zero, from how often each weight is expected to be used."""
        totals, states = self._predict(np.zeros(len(self.slots)))
        return self._gradient(states, np.array([0.0, 1.0]) / totals) + 10 * self.penalty + 1

    def _predict(self, weights: Array) -> tuple[Array, list[Factors]]:
        def forward(part: Part) -> tuple[Array, Factors]:
            totals = np.zeros((self.length, 2))
            factors = [_factors(cells.slots, weights) for cells in part.groups]
            return totals, [*factors, *_forward(*part.arguments(*factors, totals))]

        totals, states = np.zeros((self.length, 2)), []
        for own, state in self.mapper(forward, self.parts):
            totals += own
            states.append(state)
        return totals, states

    def _gradient(self, states: list[Factors], inverses: Array) -> Array:
        def backward(at: int) -> Array:
            part, gradient = self.parts[at], np.zeros(len(self.slots))
            for cells, slopes in zip(part.groups, _backward(*part.arguments(*states[at], inverses)), strict=True):
                _spread(cells.slots, slopes, gradient)
            return gradient

        return sum(self.mapper(backward, range(len(self.parts))), np.zeros(len(self.slots)))


def fit(parts: list[Part], size: int, penalty: float, mapper: Mapper, stepped: Callable[[float], None]) -> Array:
    """The table of weights. The parts' positions must cover a range from zero."""
    loss = Loss(parts, size, penalty, mapper)
    weights = np.zeros(size, np.float32)
    weights[loss.slots] = minimise(loss, loss.curvature(), STEPS, stepped)
    return weights


@kernel
def _factors(slots: Array, weights: Array) -> Array:
    factors = np.empty(len(slots), np.float64)
    for cell in range(len(slots)):
        total = 0.0
        for each in range(slots.shape[1]):
            total += weights[np.uint32(slots[cell, each])]
        factors[cell] = np.exp(min(max(total, -LIMIT), LIMIT))
    return factors


@kernel
def _spread(slots: Array, slopes: Array, gradient: Array) -> None:
    for cell in range(len(slots)):
        for each in range(slots.shape[1]):
            gradient[np.uint32(slots[cell, each])] += slopes[cell]


@kernel
def _forward(
    positions: Array, rows: Array, links: Array, row_offsets: Array, shares: Array,
    count_cells: Array, word_cells: Array, gate_cells: Array,
    count_factors: Array, word_factors: Array, gate_factors: Array,
    totals: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """Add to each position's numerator and denominator. Gives the links' values, then a zero for link -1; and sums."""
    values, sums = np.empty(len(shares) + 1, np.float64), np.empty(len(row_offsets) - 1, np.float64)
    values[-1] = 0
    for link in range(len(shares)):
        values[link] = shares[link] * count_factors[count_cells[link]] * word_factors[word_cells[link]]
    for row in range(len(sums)):
        total = 0.0
        for link in range(row_offsets[row], row_offsets[row + 1]):
            total += values[link]
        sums[row] = total
    for at in range(len(positions)):
        gate = gate_factors[gate_cells[at]]
        totals[positions[at], 0] += gate * values[links[at]]
        totals[positions[at], 1] += gate * sums[rows[at]]
    return values, sums


@kernel
def _backward(
    positions: Array, rows: Array, links: Array, row_offsets: Array, shares: Array,
    count_cells: Array, word_cells: Array, gate_cells: Array,
    count_factors: Array, word_factors: Array, gate_factors: Array,
    values: Array, sums: Array, inverses: Array,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The loss's slope in the sum of each cell's weights."""
    by_row, by_link = np.zeros(len(sums), np.float64), np.zeros(len(values), np.float64)
    by_count, by_word = np.zeros(len(count_factors), np.float64), np.zeros(len(word_factors), np.float64)
    by_gate = np.zeros(len(gate_factors), np.float64)
    for at in range(len(positions)):
        gate = gate_factors[gate_cells[at]]
        pull, push = gate * inverses[positions[at], 0], gate * inverses[positions[at], 1]
        by_link[links[at]] += pull
        by_row[rows[at]] += push
        by_gate[gate_cells[at]] += push * sums[rows[at]] - pull * values[links[at]]
    for row in range(len(sums)):
        for link in range(row_offsets[row], row_offsets[row + 1]):
            slope = values[link] * (by_row[row] - by_link[link])
            by_count[count_cells[link]] += slope
            by_word[word_cells[link]] += slope
    return by_count, by_word, by_gate
