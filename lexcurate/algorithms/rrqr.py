"""Row subset selection by leverage scores and pivoted QR: Figure 1 of Kim, Stratos, Liu and Sarikaya (2015)."""

import math
from collections.abc import Iterator

import numpy as np
import scipy.linalg

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.cca import orthonormal, whitening

_ROWS_AT_ONCE = 65_536


def leverage(rows: Array, rank: int | None = None) -> Array:
    """‖Uᵢ‖² for each row of an n × d matrix, over its top `rank` left singular vectors; by default all."""
    kind, starts = np.result_type(rows, np.float32), range(0, max(len(rows), 1), _ROWS_AT_ONCE)

    def blocks() -> Iterator[Array]:
        return (rows[start : start + _ROWS_AT_ONCE].astype(kind, copy=False) for start in starts)

    axes = whitening(np.sum([block.T @ block for block in blocks()], axis=0))[:, :rank]
    return np.concatenate([_squared_norms(block @ axes) for block in blocks()])


def select_rows(rows: Array, count: int, draws: Array) -> Array:
    """Figure 1: the indices of `count` rows that nearly span the rest, best first, and no more than the rank.

    `draws` holds a uniform number for each row, which decides whether the sampling keeps it.
    """
    basis = orthonormal(rows)[:, :count]
    count = basis.shape[1]
    if not count:
        return np.empty(0, np.int64)
    # ⌊m log m⌋ is below m for m < 3, which could not be expected to keep m rows.
    chances = np.minimum(1, max(math.floor(count * math.log(count)), count) * _squared_norms(basis) / count)
    sample = _sample(chances, draws, count)
    rescaled = rows[sample] / np.sqrt(chances[sample, None])
    triangle, pivots = scipy.linalg.qr(rescaled.T, mode="r", pivoting=True, check_finite=False)
    # Once the sample's own rank is used up, LAPACK's order means nothing.
    residuals = np.abs(np.diag(triangle))[:count]
    return sample[pivots[:count][residuals > residuals[0] * 1e-5]]


def select_in_rounds(rows: Array, count: int, draws: Array) -> Array:
    """Up to `count` row indices: select as many as the rank allows, set them aside, and repeat on the rest."""
    left = np.flatnonzero(rows.any(axis=1))
    chosen = [left[:0]]
    while count > 0 and len(left):
        # Fresh draws, or a row that was unlucky once would be unlucky in every round.
        picks = select_rows(rows[left], count, (draws[left] * (2 * len(chosen) - 1)) % 1)
        if not len(picks):
            break
        chosen.append(left[picks])
        left, count = np.delete(left, picks), count - len(picks)
    return np.concatenate(chosen)


def residual(rows: Array, chosen: Array) -> float:
    """The paper's objective ‖A − AB⁺B‖ (Frobenius), where B is the chosen rows of A."""
    whole = rows.astype(np.float64)
    part = whole[chosen]
    return float(np.linalg.norm(whole - (whole @ np.linalg.pinv(part)) @ part))


def _sample(chances: Array, draws: Array, at_least: int) -> Array:
    """Keep each row with its chance. Should too few survive, the nearest misses join them."""
    margins = draws / np.maximum(chances, 1e-30)
    kept = np.flatnonzero(margins < 1)
    return kept if len(kept) >= at_least else np.sort(np.argsort(margins)[:at_least])


def _squared_norms(matrix: Array) -> Array:
    return np.einsum("ij,ij->i", matrix, matrix)
