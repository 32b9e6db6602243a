"""Canonical correlation analysis (CCA) between things and their features, as Kim, Stratos, Liu and Sarikaya (2015) use.

The counts, things × features, are scaled into a matrix A whose top singular vectors are the canonical directions.
A comes in blocks of rows, and the steps are:

1. `column_totals`, over every block of counts;
2. `correlations`, which turns a block of counts into a block of A;
3. `directions`, which finds V from the `product` of each block;
4. A · V, which gives each thing's vector.

Step 3 stands in for `scipy.sparse.linalg.svds`, which would hold the left singular vectors: a row for every thing.
"""

from collections.abc import Callable, Iterable

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, reduce_segments
from lexcurate.algorithms.hashing import salted

_OVERSAMPLING = 8
"""The randomised SVD carries this many more directions than are wanted, which makes the wanted ones more exact."""
_ROUNDING_MARGIN = 16
"""An eigenvalue counts as zero below this many rounding errors of the largest."""

Product = tuple[Array, Array]
"""YᵀY and AᵀY, for a block A and a tall matrix Y with as many rows. Both add up over blocks."""


def add_column_totals(counts: sp.csr_array, totals: Array) -> None:
    """Add a block's share to the `totals`, one for each feature, that `correlations` needs."""
    np.add.at(totals, counts.indices, np.sqrt(counts.data))


def correlations(counts: sp.csr_array, totals: Array, new_columns: Array) -> sp.csr_array:
    """Return the block of A for a block of counts.

    `new_columns` gives each feature its column in A, or -1 if it is left out. `totals` are those of A's columns.

    Both views are indicators, so their covariances are taken as diagonal: the row and column sums. Square roots
    steady the variance of the counts, and adding one keeps a thing seen once from looking perfectly correlated.
    """
    roots = np.sqrt(counts.data, dtype=np.float32)
    row_scales = (reduce_segments(np.add, roots, counts.indptr) + 1) ** -0.5

    columns = new_columns.take(counts.indices)
    kept = np.flatnonzero(columns >= 0)
    offsets = np.searchsorted(kept, counts.indptr).astype(np.int32)
    columns = columns.take(kept)
    values = roots.take(kept)
    values *= np.repeat(row_scales, np.diff(offsets))
    values *= ((totals + 1) ** -0.5).take(columns)
    return sp.csr_array((values, columns, offsets), shape=(counts.shape[0], len(totals)))


def random_image(hashes: Array, dimensions: int, seed: int) -> Array:
    """Return the first Y of a block: random signs, as rows × a little over `dimensions`.

    The signs are the bits of each row's hash, so that they depend neither on the other rows nor on the blocks.
    """
    width = dimensions + _OVERSAMPLING
    seeded = salted(hashes, seed)
    words = np.column_stack([salted(seeded, word) for word in range(width // 64 + 1)]).astype("<u8")
    bits = np.unpackbits(words.view(np.uint8), axis=1, count=width)
    return bits * np.float32(2) - np.float32(1)


def product(block: sp.csr_array, image: Array) -> Product:
    """Return a block's share of one pass of `directions`, where `image` is its Y."""
    return image.T @ image, block.T @ image


def directions(products: Callable[[Array | None], Iterable[Product]], dimensions: int, iterations: int = 2) -> Array:
    """Return V, as features × at most `dimensions`, so that a block times V is its CCA vectors U·S.

    This is a randomised SVD (Halko, Martinsson and Tropp, 2011) that never holds the rows' side. `products(axes)` gives
    the `product` of each block with `block @ axes`, and `products(None)` that with its `random_image`.
    """
    axes = None
    for _ in range(iterations + 1):
        gram, axes = _sum_products(list(products(axes)))
        axes = axes @ whitening(gram)

    vectors = orthonormal(np.asarray(axes))[:, :dimensions]
    return vectors * _signs(vectors)


def orthonormal(matrix: Array) -> Array:
    """Return the left singular vectors of a tall matrix, largest first, by way of its small Gram matrix."""
    return matrix @ whitening(matrix.T @ matrix)


def whitening(gram: Array) -> Array:
    """Return W (d × rank), such that M · W is the left singular vectors of any M whose Gram matrix MᵀM this is."""
    eigenvalues, eigenvectors = _eigenpairs(gram)
    return (eigenvectors / np.sqrt(eigenvalues)).astype(gram.dtype)


def _sum_products(products: list[Product]) -> Product:
    """Add the products up. The list is emptied on the way, so that each is freed once it has been added."""
    gram, axes = products.pop(0)
    while products:
        block_gram, block_axes = products.pop()
        gram = gram + block_gram
        axes = axes + block_axes
    return gram, axes


def _eigenpairs(symmetric: Array) -> tuple[Array, Array]:
    """Return the eigenvalues that stand above rounding error, largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64))
    is_significant = values > values.max(initial=0) * np.finfo(symmetric.dtype).eps * _ROUNDING_MARGIN
    return values[is_significant][::-1], vectors[:, is_significant][:, ::-1]


def _signs(vectors: Array) -> Array:
    """Return the sign that makes each column's largest element positive, so that equal input gives equal output."""
    is_positive = vectors.max(axis=0, initial=0) >= -vectors.min(axis=0, initial=0)
    return np.where(is_positive, 1, -1).astype(np.float32)
