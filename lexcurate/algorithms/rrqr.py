"""Row subset selection by leverage scores and pivoted QR: Figure 1 of Kim, Stratos, Liu and Sarikaya (2015)."""

import math
from collections.abc import Iterator

import numpy as np
import scipy.linalg

from lexcurate.algorithms.arrays import Array, slices
from lexcurate.algorithms.cca import orthonormal, whitening
from lexcurate.algorithms.float16 import to_float32

_ROWS_AT_ONCE = 65_536
_NEGLIGIBLE_RESIDUAL = 1e-5
"""A pivot whose residual is below this share of the first one's adds nothing to the span."""


def leverage(rows: Array, rank: int | None = None) -> Array:
    """Return ‖Uᵢ‖² for each row of an n × d matrix, over its top `rank` left singular vectors; by default all."""
    dtype = np.result_type(rows, np.float32)

    def blocks() -> Iterator[Array]:
        for block in slices(len(rows), _ROWS_AT_ONCE):
            yield to_float32(rows[block]) if rows.dtype == np.float16 else rows[block].astype(dtype, copy=False)

    gram = np.sum([block.T @ block for block in blocks()], axis=0)
    axes = whitening(gram)[:, :rank]
    return np.concatenate([_squared_norms(block @ axes) for block in blocks()])


def select_rows(rows: Array, count: int, draws: Array) -> Array:
    """Return the indices of `count` rows that nearly span the rest, best first, and no more than the matrix's rank.

    This is Figure 1. `rows` is n × d, and `draws` holds a uniform number for each row, which decides whether the
    sampling keeps it.
    """
    chances, count = _chances(rows, count)
    if not count:
        return np.empty(0, np.int64)
    sample = _sample(chances, draws, count)

    rescaled = rows[sample] / np.sqrt(chances[sample, None])
    triangle, pivots = scipy.linalg.qr(rescaled.T, mode="r", pivoting=True, check_finite=False)

    # Once the sample's own rank is used up, LAPACK's order means nothing.
    residuals = np.abs(np.diag(triangle))[:count]
    adds_to_span = residuals > residuals[0] * _NEGLIGIBLE_RESIDUAL
    return sample[pivots[:count][adds_to_span]]


def select_in_rounds(rows: Array, count: int, draws: Array) -> Array:
    """Return up to `count` row indices: select as many as the rank allows, set them aside, and repeat on the rest."""
    remaining = np.flatnonzero(rows.any(axis=1))
    rounds: list[Array] = []
    while count > 0 and len(remaining):
        # Fresh draws, or a row that was unlucky once would be unlucky in every round.
        round_draws = (draws[remaining] * (2 * len(rounds) + 1)) % 1
        picks = select_rows(rows[remaining], count, round_draws)
        if not len(picks):
            break
        rounds.append(remaining[picks])
        remaining = np.delete(remaining, picks)
        count -= len(picks)
    return np.concatenate([remaining[:0], *rounds])


def residual(rows: Array, chosen: Array) -> float:
    """Return the paper's objective ‖A − AB⁺B‖ (Frobenius), where B is the chosen rows of A."""
    matrix = rows.astype(np.float64)
    subset = matrix[chosen]
    return float(np.linalg.norm(matrix - (matrix @ np.linalg.pinv(subset)) @ subset))


def _chances(rows: Array, count: int) -> tuple[Array, int]:
    """Return each row's chance of being sampled, and `count`, lowered to the matrix's rank."""
    # If all are wanted and they are independent, each is certain. Their own Gram matrix is the quicker to tell that.
    are_all_wanted = 0 < len(rows) <= min(count, rows.shape[1] // 2)
    if are_all_wanted and whitening(rows @ rows.T).shape[1] == len(rows):
        return np.ones(len(rows), rows.dtype), len(rows)

    basis = orthonormal(rows)[:, :count]
    count = basis.shape[1]
    if not count:
        return np.zeros(len(rows)), 0
    # The paper's ⌊m log m⌋ is below m for m < 3, and such a sample could not be expected to hold m rows.
    sample_size = max(math.floor(count * math.log(count)), count)
    return np.minimum(1, sample_size * _squared_norms(basis) / count), count


def _sample(chances: Array, draws: Array, at_least: int) -> Array:
    """Keep each row with its chance. Should too few survive, the nearest misses join them."""
    margins = draws / np.maximum(chances, 1e-30)
    survivors = np.flatnonzero(margins < 1)
    if len(survivors) >= at_least:
        return survivors
    return np.sort(np.argsort(margins)[:at_least])


def _squared_norms(matrix: Array) -> Array:
    return np.einsum("ij,ij->i", matrix, matrix)
