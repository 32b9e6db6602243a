"""Canonical correlation analysis between things and their features, from counts."""

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array

_OVERSAMPLING = 8


def correlations(counts: sp.csr_array) -> sp.csr_array:
    """The matrix whose singular vectors are the canonical directions.

    Both views are indicators, so their covariances are taken as diagonal: the row and column sums. Square roots
    steady the variance of the counts, and adding one keeps a thing seen once from looking perfectly correlated.
    """
    roots = counts.sqrt().astype(np.float32)
    roots.data *= np.repeat((roots.sum(axis=1) + 1) ** -0.5, np.diff(roots.indptr))
    roots.data *= ((np.bincount(counts.indices, np.sqrt(counts.data), counts.shape[1]) + 1) ** -0.5)[roots.indices]
    return roots


def embed(counts: sp.csr_array, dimensions: int, seed: int, iterations: int = 2) -> Array:
    """CCA vectors U·S for the rows of `counts` (n × features), as n × at most `dimensions`, in float32.

    A randomised SVD (Halko, Martinsson and Tropp, 2011). Only the rows' side is made orthonormal, as it is the
    shorter by far.
    """
    matrix = correlations(counts)
    width = min(dimensions + _OVERSAMPLING, *matrix.shape)
    sketch = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), np.float32)
    for _ in range(iterations + 1):
        basis = orthonormal(sketch)
        sketch = matrix @ (matrix.T @ basis)
    squares, axes = _eigen(basis.T @ sketch)
    vectors = sketch @ (axes / np.sqrt(squares))[:, :dimensions].astype(np.float32)
    return vectors * _signs(vectors)


def orthonormal(matrix: Array) -> Array:
    """The left singular vectors of a tall matrix, largest first, through its Gram matrix, which is quick."""
    squares, axes = _eigen(matrix.T @ matrix)
    return matrix @ (axes / np.sqrt(squares)).astype(matrix.dtype)


def _eigen(symmetric: Array) -> tuple[Array, Array]:
    """The eigenvalues that stand above rounding error, largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64))
    real = values > values.max(initial=0) * np.finfo(symmetric.dtype).eps * 16
    return values[real][::-1], vectors[:, real][:, ::-1]


def _signs(vectors: Array) -> Array:
    """Fix each direction's arbitrary sign, so that equal input gives equal output."""
    return np.where(vectors.max(axis=0, initial=0) >= -vectors.min(axis=0, initial=0), 1, -1).astype(np.float32)
