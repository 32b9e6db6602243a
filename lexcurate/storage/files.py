"""The files that cached results are made of: JSON, NumPy arrays and Parquet tables.

Files that stay mapped into memory for long, and whose pages can be handed back.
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

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.hashing import even_ranges

CHUNK_BYTES = 32 << 20
_GROUPS_READ_SINGLY = 48


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_arrays(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def read_array(folder: Path, name: str) -> Array:
    """Mapped into memory. Whatever is looked at counts as memory in use until the array is let go."""
    # np.load takes ten times as long, and blocks are opened many thousands of times.
    with (folder / f"{name}.npy").open("rb", buffering=0) as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    start = 10 + int.from_bytes(mapped[8:10], "little")
    shape, by_column, kind = _header(mapped[8:start])
    return np.ndarray(shape, kind, mapped, start, order="F" if by_column else "C")


@functools.lru_cache(4096)
def _header(text: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    return np.lib.format.read_array_header_1_0(io.BytesIO(text))


def key_chunks(keys: Array, bytes_on_disk: int) -> list[slice]:
    """Sorted keys in groups. Looking one group up in files of that size, sorted by key, touches little of them."""
    return [each for each in even_ranges(keys, bytes_on_disk // CHUNK_BYTES + 1) if each.stop > each.start]


def take_rows(path: Path, rows: Array, rows_per_group: int) -> pl.DataFrame:
    """Some rows of a table, in the order asked for. Only the groups that hold them are read, if they are few."""
    groups = np.unique(rows // rows_per_group)
    if not 0 < len(groups) <= _GROUPS_READ_SINGLY:
        return read_table(path).rechunk()[rows] if len(rows) else scan_table(path).head(0).collect()
    wanted = [scan_table(path).slice(int(group) * rows_per_group, rows_per_group) for group in groups]
    places = np.searchsorted(groups, rows // rows_per_group) * rows_per_group + rows % rows_per_group
    return pl.concat(pl.collect_all(wanted))[places]


@contextlib.contextmanager
def table_file(path: Path) -> Iterator[BinaryIO]:
    """For Polars to write to, so that a full disk is an OSError, and brackets in the path are not a pattern."""
    try:
        with path.open("wb") as file:
            yield file
    except pl.exceptions.ComputeError as error:
        # The Parquet writer passes on the system's error as text only.
        if found := re.search(r"\(os error (\d+)\)", str(error)):
            raise OSError(int(found[1]), os.strerror(int(found[1])), str(path)) from error
        raise


def write_table(table: pl.DataFrame, path: Path, rows_per_group: int = 65_536) -> None:
    with table_file(path) as file:
        table.write_parquet(file, compression="uncompressed", statistics=False, row_group_size=rows_per_group)


def compact(table: pl.DataFrame) -> pl.DataFrame:
    """A few rows of a large table keep all its text in memory, unless they are copied like this."""
    return pl.read_ipc_stream(table.write_ipc_stream(None, compat_level=pl.CompatLevel.oldest()).getvalue())


def scan_table(*paths: Path) -> pl.LazyFrame:
    return pl.scan_parquet(list(paths), glob=False, hive_partitioning=False)


def read_table(*paths: Path) -> pl.DataFrame:
    return scan_table(*paths).collect()


class ArrayWriter:
    """Writes arrays some rows at a time, for `read_array`."""

    def __init__(self, folder: Path, **types: DTypeLike) -> None:
        self._types = {name: np.dtype(kind) for name, kind in types.items()}
        self._files = {name: (folder / f"{name}.npy").open("wb") for name in types}
        self._shapes: dict[str, tuple[int, ...]] = dict.fromkeys(types, (0,))
        self._write_headers()

    def append(self, **pieces: Array) -> None:
        for name, piece in pieces.items():
            self._files[name].write(np.ascontiguousarray(piece, self._types[name]).ravel().data)
            self._shapes[name] = (self._shapes[name][0] + len(piece), *piece.shape[1:])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.ExitStack() as stack:
            for file in self._files.values():
                stack.enter_context(file)
            self._write_headers()

    def _write_headers(self) -> None:
        # NumPy pads a header so that the shape can grow in place.
        for name, file in self._files.items():
            file.seek(0)
            header = {"descr": self._types[name].str, "fortran_order": False, "shape": self._shapes[name]}
            np.lib.format.write_array_header_1_0(file, header)


_open: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_listing = threading.Lock()


def mapped_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return _noted(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def mapped_array(folder: Path, name: str) -> Array:
    array = read_array(folder, name)
    assert isinstance(array.base, mmap.mmap)
    _noted(array.base)
    return array


def release_pages() -> None:
    """A page counts as the process's memory from its first use on. The arrays stay valid, and cached by the system."""
    if hasattr(mmap, "MADV_DONTNEED"):
        with _listing:
            files = list(_open)
        for file in files:
            file.madvise(mmap.MADV_DONTNEED)


def _noted(file: mmap.mmap) -> mmap.mmap:
    with _listing:
        _open.add(file)
    return file
