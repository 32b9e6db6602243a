"""How the kernels are compiled, and the scalar helpers that they share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_SMALL_BUCKETS = (2 * np.log2(np.maximum(np.arange(1024), 1))).astype(np.int8)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and run without the interpreter's lock."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@kernel
def scramble(value: Any) -> Any:
    """A 63-bit hash of an integer: SplitMix64, less a bit so that keys and codes can be signed."""
    mixed = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(1))


@kernel
def index_among(hashed: int, count: int) -> int:
    """Which of `count` equal ranges a 63-bit hash is in, without a division. `count` is below 2^31."""
    return ((hashed >> 31) * count) >> 32


@kernel
def bucket(count: int) -> Any:
    """The half-octave of a count: 0 for 1, 2 for 2, 3 for 3, 4 for 4 and 5, and so on to 63."""
    if count < len(_SMALL_BUCKETS):
        return np.int64(_SMALL_BUCKETS[count])
    return min(np.int64(2 * np.log2(np.float64(count))), 63)
