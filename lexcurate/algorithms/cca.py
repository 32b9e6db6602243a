"""Canonical correlation analysis between things and their features, from counts."""

from collections.abc import Callable, Iterable

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.hashing import salted

_OVERSAMPLING = 8

Product = tuple[Array, Array]
"""For a block of rows A and a tall matrix Y with as many: YᵀY and AᵀY. Both add up over blocks."""


def column_totals(counts: sp.csr_array, totals: Array) -> None:
    """Add a block's share of the `totals` that `correlations` needs."""
    np.add.at(totals, counts.indices, np.sqrt(counts.data))


def correlations(counts: sp.csr_array, totals: Array) -> sp.csr_array:
    """A block of the matrix whose singular vectors are the canonical directions.

    Both views are indicators, so their covariances are taken as diagonal: the row and column sums. Square roots
    steady the variance of the counts, and adding one keeps a thing seen once from looking perfectly correlated.
    """
    roots = counts.sqrt().astype(np.float32, copy=False)
    roots.data *= np.repeat((roots.sum(axis=1) + 1) ** -0.5, np.diff(roots.indptr))
    roots.data *= (totals[roots.indices] + 1) ** -0.5
    return roots


def random_image(hashes: Array, dimensions: int, seed: int) -> Array:
    """The first Y: signs drawn from each row's hash, so that they do not depend on the other rows or the blocks."""
    width = dimensions + _OVERSAMPLING
    bits = np.column_stack([salted(salted(hashes, seed), part) for part in range(width // 64 + 1)]).astype("<u8")
    return np.unpackbits(bits.view(np.uint8), axis=1, count=width) * np.float32(2) - np.float32(1)


def product(block: sp.csr_array, image: Array) -> Product:
    return image.T @ image, block.T @ image


def directions(products: Callable[[Array | None], Iterable[Product]], dimensions: int, iterations: int = 2) -> Array:
    """V, as features × at most `dimensions`, so that a block times V is its CCA vectors U·S.

    A randomised SVD (Halko, Martinsson and Tropp, 2011) that never holds the rows' side. `products` gives the
    `product` of each block with its image on some axes or, given none, with its `random_image`.
    """
    axes = None
    for _ in range(iterations + 1):
        (gram, axes), *others = products(axes)
        while others:
            more_gram, more_axes = others.pop()
            gram, axes = gram + more_gram, axes + more_axes
        axes = axes @ whitening(gram)
    found = orthonormal(np.asarray(axes))[:, :dimensions]
    return found * _signs(found)


def orthonormal(matrix: Array) -> Array:
    """The left singular vectors of a tall matrix, largest first, through its Gram matrix, which is quick."""
    return matrix @ whitening(matrix.T @ matrix)


def whitening(gram: Array) -> Array:
    """What turns a matrix with this Gram matrix into its left singular vectors."""
    squares, axes = _eigen(gram)
    return (axes / np.sqrt(squares)).astype(gram.dtype)


def _eigen(symmetric: Array) -> tuple[Array, Array]:
    """The eigenvalues that stand above rounding error, largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64))
    real = values > values.max(initial=0) * np.finfo(symmetric.dtype).eps * 16
    return values[real][::-1], vectors[:, real][:, ::-1]


def _signs(vectors: Array) -> Array:
    """Fix each direction's arbitrary sign, so that equal input gives equal output."""
    return np.where(vectors.max(axis=0, initial=0) >= -vectors.min(axis=0, initial=0), 1, -1).astype(np.float32)
