"""Several named arrays in one file, which is mapped into memory as a whole.

The file is a .npy array of bytes, laid out as

    | length of the index: 8 bytes | index, in JSON | padding | first array | padding | second array | ...

This stands in for `np.savez`, whose archive cannot be mapped, and for a file for each array, which costs more to
create and to check than a short list's arrays do to compute.
"""

import json
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.storage.files import ArrayWriter, mapped_array, read_array

_LENGTH_BYTES = 8
_ALIGNMENT = 64


def write_array_file(folder: Path, name: str, arrays: Mapping[str, Array]) -> None:
    """Save some arrays of numbers or booleans in one file of that name."""
    index = {}
    start = 0
    for array_name, array in arrays.items():
        index[array_name] = (array.dtype.str, array.shape, start)
        start += _padded(array.nbytes)
    text = json.dumps(index).encode()
    header = np.frombuffer(len(text).to_bytes(_LENGTH_BYTES, "little") + text, np.uint8)

    padding = np.zeros(_ALIGNMENT, np.uint8)
    with ArrayWriter(folder, **{name: np.uint8}) as writer:
        for array in (header, *arrays.values()):
            writer.append(**{name: np.ascontiguousarray(array).reshape(-1).view(np.uint8)})
            writer.append(**{name: padding[: _padded(array.nbytes) - array.nbytes]})


def read_array_file(folder: Path, name: str) -> dict[str, Array]:
    """Return the arrays of a file, read-only. The file stays mapped until all of them are let go."""
    return _arrays_in(read_array(folder, name))


def mapped_array_file(folder: Path, name: str) -> dict[str, Array]:
    """Return the arrays of a file that will be held for long, as `mapped_array` does."""
    return _arrays_in(mapped_array(folder, name))


def _arrays_in(content: Array) -> dict[str, Array]:
    index_end = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES].tobytes(), "little")
    index = json.loads(content[_LENGTH_BYTES:index_end].tobytes())
    first = _padded(index_end)
    # SciPy copies an array that is a small part of another. Behind a memoryview, these are not seen as that.
    view = content.data
    return {
        name: np.frombuffer(view, dtype, math.prod(shape), first + start).reshape(shape)
        for name, (dtype, shape, start) in index.items()
    }


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT
