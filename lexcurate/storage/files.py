"""The files that cached results are made of: JSON, NumPy arrays and Parquet tables.

Arrays are mapped into memory and not read. A page of one counts as the process's memory from its first use until the
array is let go. So a stage maps a large array afresh for each chunk of work, with `read_array`. An array that must stay
open, as in the app, comes from `mapped_array`, and `release_pages` then hands its pages back.
"""

import contextlib
import functools
import io
import json
import mmap
import os
import re
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from lexcurate.algorithms.arrays import Array, Keys
from lexcurate.algorithms.hashing import even_ranges

CHUNK_BYTES = 32 << 20
"""About how much of a mapped file one chunk of work may touch."""
_MOST_GROUPS_READ_SINGLY = 48
"""`take_rows` reads the whole file when it needs more row groups than this."""

# A .npy file of version 1.0 is laid out as
#     | magic and version: 8 bytes | length of the header: 2 bytes, little-endian | header | data |
_NPY_MAGIC_END = 8
_NPY_LENGTH_END = 10

_parser_lock = threading.Lock()
_long_lived_maps: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_long_lived_maps_lock = threading.Lock()


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_arrays(folder: Path, **arrays: Array) -> None:
    """Save each array as a .npy file with its name."""
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


class ArrayWriter:
    """Writes .npy files some rows at a time, given each array's name and type. They are complete once it is closed.

    NumPy cannot append to a file. For 16 million 64-bit values, this took 4 MiB and 0.13 s of CPU. `np.concatenate` and
    `np.save` took 244 MiB and 0.41 s. `np.lib.format.open_memmap` took 126 MiB and 0.10 s, and has to be told the
    length beforehand, which most stages do not know.
    """

    def __init__(self, folder: Path, **dtypes: DTypeLike) -> None:
        self._dtypes = {name: np.dtype(dtype) for name, dtype in dtypes.items()}
        self._files = {name: (folder / f"{name}.npy").open("wb") for name in dtypes}
        self._shapes: dict[str, tuple[int, ...]] = dict.fromkeys(dtypes, (0,))
        self._write_headers()

    def append(self, **chunks: Array) -> None:
        """Add rows to the end of some of the arrays, converting them to the arrays' types."""
        for name, chunk in chunks.items():
            self._files[name].write(np.ascontiguousarray(chunk, self._dtypes[name]).ravel().data)
            length = self._shapes[name][0] + len(chunk)
            self._shapes[name] = (length, *chunk.shape[1:])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        # Every file is closed, even if a full disk makes one of them fail.
        with contextlib.ExitStack() as open_files:
            for file in self._files.values():
                open_files.enter_context(file)
            self._write_headers()

    def _write_headers(self) -> None:
        # NumPy pads a header so that the shape can grow in place.
        for name, file in self._files.items():
            header = {"descr": self._dtypes[name].str, "fortran_order": False, "shape": self._shapes[name]}
            file.seek(0)
            np.lib.format.write_array_header_1_0(file, header)


def read_array(folder: Path, name: str) -> Array:
    """Return a saved array, read-only and mapped into memory.

    This stands in for `np.load(mmap_mode="r")` and `np.lib.format.open_memmap`, which parse the header at every call.
    A call took 34 µs, against their 155 and 126. Ranking 1.5 million entries made 6,900 calls, and spent 0.5 s of CPU
    in them against 2.0 s with `open_memmap`, which was 15 s against 17 s in all. The peak memory was the same.
    """
    with (folder / f"{name}.npy").open("rb", buffering=0) as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    data_start = _NPY_LENGTH_END + int.from_bytes(mapped[_NPY_MAGIC_END:_NPY_LENGTH_END], "little")
    shape, is_fortran_order, dtype = _parse_header(mapped[_NPY_MAGIC_END:data_start])
    return np.ndarray(shape, dtype, mapped, data_start, order="F" if is_fortran_order else "C")


@functools.lru_cache(4096)
def _parse_header(length_and_header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    # NumPy reads a header with Python's own parser, which in 3.11 can raise SystemError if two threads use it at once.
    with _parser_lock:
        return np.lib.format.read_array_header_1_0(io.BytesIO(length_and_header))


def key_chunks(keys: Keys, bytes_on_disk: int) -> list[slice]:
    """Cut sorted keys into chunks, for looking them up in files of that size which are sorted by key.

    Keys are spread evenly, so each chunk touches about `CHUNK_BYTES` of the files. No chunk is empty.
    """
    chunks = even_ranges(keys, bytes_on_disk // CHUNK_BYTES + 1)
    return [chunk for chunk in chunks if chunk.stop > chunk.start]


def mapped_array(folder: Path, name: str) -> Array:
    """Return a saved array that will stay open for long, and whose pages `release_pages` can hand back."""
    array = read_array(folder, name)
    assert isinstance(array.base, mmap.mmap)
    _register(array.base)
    return array


def mapped_file(path: Path) -> mmap.mmap:
    """Return the bytes of any file, mapped as `mapped_array` maps an array."""
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    _register(mapped)
    return mapped


def release_pages() -> None:
    """Stop the long-lived maps from counting as this process's memory. They stay valid, and cached by the system."""
    if not hasattr(mmap, "MADV_DONTNEED"):
        return
    with _long_lived_maps_lock:
        maps = list(_long_lived_maps)
    for mapped in maps:
        mapped.madvise(mmap.MADV_DONTNEED)


def _register(mapped: mmap.mmap) -> None:
    with _long_lived_maps_lock:
        _long_lived_maps.add(mapped)


def write_table(table: pl.DataFrame, path: Path, rows_per_group: int = 65_536) -> None:
    """Save a table as Parquet, uncompressed so that it is quick to read."""
    with table_file(path) as file:
        table.write_parquet(file, compression="uncompressed", statistics=False, row_group_size=rows_per_group)


@contextlib.contextmanager
def table_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file for Polars to write to, so that a full disk is an OSError and the path is not taken as a pattern."""
    try:
        with path.open("wb") as file:
            yield file
    except pl.exceptions.ComputeError as error:
        # The Parquet writer passes on the system's error as text only.
        if match := re.search(r"\(os error (\d+)\)", str(error)):
            code = int(match[1])
            raise OSError(code, os.strerror(code), str(path)) from error
        raise


def scan_table(*paths: Path) -> pl.LazyFrame:
    """Open Parquet files as one table. Brackets and equals signs in their paths mean nothing special."""
    return pl.scan_parquet(list(paths), glob=False, hive_partitioning=False)


def read_table(*paths: Path) -> pl.DataFrame:
    return scan_table(*paths).collect()


def take_rows(path: Path, indices: Array, rows_per_group: int) -> pl.DataFrame:
    """Return some rows of a table, in the order asked for. If few row groups hold them, only those are read."""
    if not len(indices):
        return scan_table(path).head(0).collect()
    groups = np.unique(indices // rows_per_group)
    if len(groups) > _MOST_GROUPS_READ_SINGLY:
        return read_table(path).rechunk()[indices]

    scans = [scan_table(path).slice(int(group) * rows_per_group, rows_per_group) for group in groups]
    rows_of_groups = pl.concat(pl.collect_all(scans))
    group_starts = np.searchsorted(groups, indices // rows_per_group) * rows_per_group
    return rows_of_groups[group_starts + indices % rows_per_group]


def compact(table: pl.DataFrame) -> pl.DataFrame:
    """Return a copy that holds only its own text. Without it, a few rows of a large table keep all that table's."""
    stream = table.write_ipc_stream(None, compat_level=pl.CompatLevel.oldest())
    return pl.read_ipc_stream(stream.getvalue())
