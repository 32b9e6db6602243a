"""The files that cached results are made of: JSON, NumPy arrays and Parquet tables."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from lexcurate.algorithms.arrays import Array

_GROUPS_READ_SINGLY = 48


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_arrays(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def read_array(folder: Path, name: str) -> Array:
    """Mapped into memory, so that only the parts in use are read."""
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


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
        table.write_parquet(file, compression="lz4", row_group_size=rows_per_group)


def scan_table(*paths: Path) -> pl.LazyFrame:
    return pl.scan_parquet(list(paths), glob=False, hive_partitioning=False)


def read_table(*paths: Path) -> pl.DataFrame:
    return scan_table(*paths).collect()


class ArrayWriter:
    """Writes one-dimensional arrays a piece at a time, for `read_array`."""

    def __init__(self, folder: Path, **types: DTypeLike) -> None:
        self._types = {name: np.dtype(kind) for name, kind in types.items()}
        self._files = {name: (folder / f"{name}.npy").open("wb") for name in types}
        self._lengths = dict.fromkeys(types, 0)
        self._write_headers()

    def append(self, **pieces: Array) -> None:
        for name, piece in pieces.items():
            self._files[name].write(np.ascontiguousarray(piece, self._types[name]).data)
            self._lengths[name] += len(piece)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.ExitStack() as stack:
            for file in self._files.values():
                stack.enter_context(file)
            self._write_headers()

    def _write_headers(self) -> None:
        # NumPy pads a header so that the length can grow in place.
        for name, file in self._files.items():
            file.seek(0)
            header = {"descr": self._types[name].str, "fortran_order": False, "shape": (self._lengths[name],)}
            np.lib.format.write_array_header_1_0(file, header)
