"""How the kernels are compiled, and the scalar helpers that they share. Model files depend on the helpers' values."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_LAST_BUCKET = 63
_SMALL_BUCKETS = (2 * np.log2(np.maximum(np.arange(1024), 1))).astype(np.int8)


def kernel(function: Function) -> Function:
    """Compile a function on first use, keep the result on disk, and run it without the interpreter's lock.

    Numba compiles a kernel again only when its own file changes. After editing a kernel or a constant that another
    file's kernels use, delete this folder's `__pycache__`.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@kernel
def scramble(value: Any) -> Any:
    """Return a 63-bit hash of an integer: SplitMix64, less one bit so that keys and codes can be signed."""
    mixed = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed = mixed ^ (mixed >> np.uint64(31))
    return np.int64(mixed >> np.uint64(1))


@kernel
def hash_to_index(hashed: int, count: int) -> int:
    """Return which of `count` equal ranges a 63-bit hash is in, without a division. `count` must be below 2³¹."""
    top_32_bits = hashed >> 31
    return (top_32_bits * count) >> 32


@kernel
def bucket(count: int) -> Any:
    """Return the half-octave of a count: 0 for 1, 2 for 2, 3 for 3, 4 for 4 and 5, and so on to 63."""
    if count < len(_SMALL_BUCKETS):
        return np.int64(_SMALL_BUCKETS[count])
    return min(np.int64(2 * np.log2(np.float64(count))), _LAST_BUCKET)
