"""The files that cached results are made of: JSON, NumPy arrays and Parquet tables.

Large arrays are mapped into memory and not read. A page of one counts as the process's memory from its first use until
the array is let go. So a stage maps a large array afresh for each chunk of work, with `read_array`. An array that must
stay, as in the app, comes from `mapped_array`, and `maps.release_pages` then hands its pages back.

Nothing here keeps a file open between calls, and every write that fails names its file.
"""

import contextlib
import functools
import io
import json
import mmap
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from lexcurate.algorithms.arrays import Array, Keys
from lexcurate.algorithms.hashing import even_ranges
from lexcurate.core.files import writing
from lexcurate.storage.maps import file_content, mapped_file

CHUNK_BYTES = 32 << 20
"""About how much of a mapped file one chunk of work may touch."""
_BUFFER_BYTES = 64 << 10
"""How much of an array an `ArrayWriter` holds back, to save opening its file."""
_TINY_TABLE_BYTES = 2000
_TINY_TABLES_REMEMBERED = 64
"""Each list has several tables that are mostly empty, and Polars takes a millisecond to write or read one."""
_MOST_GROUPS_READ_SINGLY = 48
"""`take_rows` reads the whole file when it needs more row groups than this."""

# A .npy file of version 1.0 is laid out as
#     | magic and version: 8 bytes | length of the header: 2 bytes, little-endian | header | data |
_NPY_MAGIC_END = 8
_NPY_LENGTH_END = 10

_parser_lock = threading.Lock()


def write_json(path: Path, value: Any) -> None:
    with writing(path):
        path.write_bytes(json.dumps(value).encode())


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_arrays(folder: Path, **arrays: Array) -> None:
    """Save each array as a .npy file with its name. `np.save` would not say why a write failed."""
    for name, array in arrays.items():
        is_fortran_order = array.flags.f_contiguous and not array.flags.c_contiguous
        path = folder / f"{name}.npy"
        with writing(path), path.open("wb") as file:
            file.write(_header(array.dtype, array.shape, is_fortran_order))
            file.write(_bytes_of(array.T if is_fortran_order else array))


def _bytes_of(array: Array) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


@functools.lru_cache(4096)
def _header(dtype: np.dtype[Any], shape: tuple[int, ...], is_fortran_order: bool = False) -> bytes:
    """Return the start of a .npy file. NumPy pads it, so that the shape can grow in place."""
    header = io.BytesIO()
    fields = {"descr": np.lib.format.dtype_to_descr(dtype), "fortran_order": is_fortran_order, "shape": shape}
    np.lib.format.write_array_header_1_0(header, fields)
    return header.getvalue()


class ArrayWriter:
    """Writes .npy files some rows at a time, given each array's name and type. They are complete once it is closed.

    NumPy cannot append to a file. For 16 million 64-bit values, this took 4 MiB and 0.13 s of CPU. `np.concatenate` and
    `np.save` took 244 MiB and 0.41 s. `np.lib.format.open_memmap` took 126 MiB and 0.10 s, and has to be told the
    length beforehand, which most stages do not know.
    """

    def __init__(self, folder: Path, **dtypes: DTypeLike) -> None:
        self._arrays = {name: _GrowingArray(folder / f"{name}.npy", np.dtype(dtype)) for name, dtype in dtypes.items()}

    def append(self, **chunks: Array) -> None:
        """Add rows to the end of some of the arrays, converting them to the arrays' types."""
        for name, chunk in chunks.items():
            self._arrays[name].append(chunk)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *error: object) -> None:
        if error_type is None:
            for array in self._arrays.values():
                array.write()


class _GrowingArray:
    """One file of an `ArrayWriter`. It is open only during a write, as every thread may be writing dozens."""

    def __init__(self, path: Path, dtype: np.dtype[Any]) -> None:
        self._path = path
        self._dtype = dtype
        self._shape: tuple[int, ...] = (0,)
        self._held = bytearray()
        self._is_started = False

    def append(self, chunk: Array) -> None:
        self._shape = (self._shape[0] + len(chunk), *chunk.shape[1:])
        content = _bytes_of(np.asarray(chunk, self._dtype))
        if len(self._held) + len(content) > _BUFFER_BYTES:
            self.write(content)
        else:
            self._held += content

    def write(self, more: memoryview | bytes = b"") -> None:
        """Bring the file up to date, with what has been held back and then some more."""
        with writing(self._path), self._path.open("r+b" if self._is_started else "wb") as file:
            file.write(_header(self._dtype, self._shape))
            if self._is_started:
                file.seek(0, io.SEEK_END)
            file.write(self._held)
            file.write(more)
        self._held.clear()
        self._is_started = True


def read_array(folder: Path, name: str) -> Array:
    """Return a saved array, read-only and mapped into memory.

    This stands in for `np.load(mmap_mode="r")` and `np.lib.format.open_memmap`, which keep the file open, and parse the
    header at every call. Ranking 1.5 million entries made 6,900 calls, and spent 0.5 s of CPU in them against 2.0 s
    with `open_memmap`, which was 15 s against 17 s in all. The peak memory was the same.
    """
    return _as_array(file_content(f"{folder}/{name}.npy"))


def _as_array(content: mmap.mmap | bytes) -> Array:
    data_start = _NPY_LENGTH_END + int.from_bytes(content[_NPY_MAGIC_END:_NPY_LENGTH_END], "little")
    shape, is_fortran_order, dtype = _parse_header(content[_NPY_MAGIC_END:data_start])
    return np.ndarray(shape, dtype, content, data_start, order="F" if is_fortran_order else "C")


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
    return _as_array(mapped_file(f"{folder}/{name}.npy"))


def write_table(table: pl.DataFrame, path: Path, rows_per_group: int = 65_536) -> None:
    """Save a table as Parquet, uncompressed so that it is quick to read."""
    with table_file(path) as file:
        if table.is_empty():
            file.write(_empty_table_file(tuple(table.schema.items())))
            return
        table.write_parquet(file, compression="uncompressed", statistics=False, row_group_size=rows_per_group)


@functools.lru_cache(_TINY_TABLES_REMEMBERED)
def _empty_table_file(columns: tuple[tuple[str, pl.DataType], ...]) -> bytes:
    file = io.BytesIO()
    pl.DataFrame(schema=list(columns)).write_parquet(file, compression="uncompressed", statistics=False)
    return file.getvalue()


@contextlib.contextmanager
def table_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file for Polars to write to, so that a full disk is an OSError and the path is not taken as a pattern."""
    with writing(path), path.open("wb") as file:
        yield file


def scan_table(*paths: Path) -> pl.LazyFrame:
    """Open Parquet files as one table. Brackets and equals signs in their paths mean nothing special."""
    return pl.scan_parquet(list(paths), glob=False, hive_partitioning=False)


def read_table(*paths: Path) -> pl.DataFrame:
    if len(paths) == 1 and paths[0].stat().st_size <= _TINY_TABLE_BYTES:
        return _parse_table(paths[0].read_bytes()).clone()
    return scan_table(*paths).collect()


@functools.lru_cache(_TINY_TABLES_REMEMBERED)
def _parse_table(content: bytes) -> pl.DataFrame:
    return pl.read_parquet(content)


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
