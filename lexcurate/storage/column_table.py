"""A table on disk with each column mapped into memory, so that reading a few rows is quick however long it is.

NAME.npy          the values of a column of numbers, or the UTF-8 bytes of a column of texts, end to end
NAME-offsets.npy  for texts: where each one starts, and where the last one ends
NAME-nulls.npy    for numbers: which are null
columns.json      which columns are texts, which have nulls, and the number of rows
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from lexcurate.algorithms.arrays import Array, offsets_of, ranges
from lexcurate.core.byte_slices import byte_slices
from lexcurate.storage.files import ArrayWriter, mapped_array, read_json, write_json
from lexcurate.storage.maps import has_room_for_maps

_WORTH_COPYING_ALL = 16
"""Picking one byte out costs about as much as copying this many in a run."""


class ColumnTable:
    """The reader of what `write_columns` wrote."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._arrays: dict[str, Array] = {}

        columns = read_json(folder / "columns.json")
        self._text_columns = set(columns["texts"])
        self._columns_with_nulls = set(columns["with_nulls"])
        self._length: int = columns["length"]

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, name: str) -> Array:
        """Return a whole column of numbers. A null reads as 0 here, and as null from `take`."""
        if name in self._arrays:
            return self._arrays[name]
        array = mapped_array(self._folder, name)
        if has_room_for_maps():
            self._arrays[name] = array
        return array

    def take(self, indices: Array, columns: Sequence[str]) -> pl.DataFrame:
        """Return any columns for some rows, in the order given. An empty text comes back as null."""
        return pl.DataFrame({name: self._take_column(name, indices) for name in columns})

    def _take_column(self, name: str, indices: Array) -> pl.Series:
        if name in self._text_columns:
            return self._take_texts(name, indices)
        numbers = pl.Series(self[name][indices])
        if name in self._columns_with_nulls:
            return numbers.set(pl.Series(self[f"{name}-nulls"][indices]), None)
        return numbers

    def _take_texts(self, name: str, indices: Array) -> pl.Series:
        offsets = self[f"{name}-offsets"]
        starts = offsets[indices]
        sizes = offsets[indices + 1] - starts

        text_bytes, starts = _bytes_holding(self[name], starts, sizes)
        texts = byte_slices(text_bytes.tobytes(), starts, sizes).cast(pl.String)
        return texts.set(pl.Series(sizes == 0), None)


def _bytes_holding(column_bytes: Array, starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Return enough of a column's bytes to hold some texts, and where each text starts in those."""
    packed_offsets = offsets_of(sizes)
    wanted_size = packed_offsets[-1]
    if wanted_size:
        first = starts.min()
        stop = (starts + sizes).max()
        if stop - first < _WORTH_COPYING_ALL * wanted_size:
            return column_bytes[first:stop], starts - first
    return column_bytes[ranges(starts, sizes)], packed_offsets[:-1]


def write_columns(folder: Path, batches: Iterable[pl.DataFrame], schema: pl.Schema) -> None:
    """Write a table from its batches, in order. Each column must hold texts, numbers or booleans."""
    texts = [name for name, dtype in schema.items() if dtype == pl.String]
    numbers = [name for name in schema if name not in texts]
    bytes_written = dict.fromkeys(texts, 0)
    with_nulls = set()
    length = 0

    folder.mkdir()
    with ArrayWriter(folder, **_array_types(schema)) as writer:
        writer.append(**{f"{name}-offsets": np.zeros(1) for name in texts})
        for batch in batches:
            for name in texts:
                text_bytes, ends = _pack_texts(batch[name])
                writer.append(**{name: text_bytes, f"{name}-offsets": bytes_written[name] + ends})
                bytes_written[name] += len(text_bytes)

            for name in numbers:
                values = batch[name].fill_null(strategy="zero").to_numpy()
                writer.append(**{name: values, f"{name}-nulls": batch[name].is_null().to_numpy()})
                if batch[name].has_nulls():
                    with_nulls.add(name)

            length += len(batch)

    write_json(folder / "columns.json", {"texts": texts, "with_nulls": sorted(with_nulls), "length": length})


def _array_types(schema: pl.Schema) -> dict[str, DTypeLike]:
    """Return the NumPy type of each of the table's files."""
    types: dict[str, DTypeLike] = {}
    for name, dtype in schema.items():
        if dtype == pl.String:
            types[name] = np.uint8
            types[f"{name}-offsets"] = np.int64
        elif dtype.is_integer() or dtype.is_float() or dtype == pl.Boolean:
            types[name] = pl.Series(dtype=dtype).to_numpy().dtype
            types[f"{name}-nulls"] = np.bool_
        else:
            raise TypeError(f"A stored column must hold texts, numbers or booleans, and {name!r} holds {dtype}.")
    return types


def _pack_texts(texts: pl.Series) -> tuple[Array, Array]:
    """Return the texts' bytes, end to end, and where each text ends. A null takes no bytes."""
    text_bytes = np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8)
    sizes = texts.str.len_bytes().fill_null(0).to_numpy()
    return text_bytes, offsets_of(sizes)[1:]
