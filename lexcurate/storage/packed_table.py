"""A table as plain arrays, so that reading any few rows of a saved one is quick however long it is.

NAME          the values of a column of numbers, or the UTF-8 bytes of a column of texts, end to end
NAME offsets  for texts: where each one starts, and where the last one ends; empty if every text is
NAME nulls    for numbers of which some are null: which those are
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, ranges, slices
from lexcurate.core.byte_slices import byte_slices

_WORTH_COPYING_ALL = 2
"""Texts are copied in one run, with all that lies between them, if that is at most this many times their size."""
_MOST_BYTES_PICKED_SINGLY = 100
"""Texts of up to this mean size are gathered byte by byte, and longer ones by a slice for each."""
_TEXTS_AT_ONCE = 2048
_MOST_DECODED_IN_PYTHON = 500
"""For a screenful of rows, an object for each text costs less than the calls to Polars."""


class PackedTable:
    """The reader of what `pack_table` returned. The arrays may have others among them."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays

    def __len__(self) -> int:
        return int(self._arrays["length"][0])

    def __getitem__(self, name: str) -> Array:
        """Return a whole column of numbers. A null reads as 0 here, and as null from `take`."""
        return self._arrays[name]

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def take(self, indices: Array, columns: Sequence[str]) -> pl.DataFrame:
        """Return any columns for some rows, in the order given. An empty text comes back as null."""
        return take_from_tables([(self, indices)], columns)

    def text_sizes(self, name: str, indices: Array) -> Array:
        """Return the number of bytes that some rows have in a column of texts."""
        offsets = self._arrays[f"{name} offsets"]
        if not len(offsets):
            return np.zeros(len(indices), np.int64)
        return (offsets[1:][indices] - offsets[indices]).astype(np.int64)

    def _copy(self, name: str, indices: Array) -> "_Texts | _Numbers":
        values = self._arrays[name]
        if f"{name} offsets" not in self._arrays:
            nulls = self._arrays.get(f"{name} nulls")
            return _Numbers(values[indices], np.zeros(len(indices), bool) if nulls is None else nulls[indices])

        sizes = self.text_sizes(name, indices)
        if not len(values) or not sizes.any():
            return _Texts(b"", sizes, sizes)
        return _copy_texts(values, self._arrays[f"{name} offsets"][indices].astype(np.int64), sizes)


class _Numbers(NamedTuple):
    values: Array
    nulls: Array


class _Texts(NamedTuple):
    content: bytes
    starts: Array
    sizes: Array


def pack_table(table: pl.DataFrame) -> dict[str, Array]:
    """Return the arrays of a table. Each column must hold texts, numbers or booleans."""
    arrays = {"length": np.array([len(table)])}
    for column in table:
        name, dtype = column.name, column.dtype
        if isinstance(dtype, pl.String):
            arrays |= blank_texts(name) if column.null_count() == len(column) else _pack_texts(column)
        elif not (dtype.is_integer() or dtype.is_float() or dtype == pl.Boolean):
            raise TypeError(f"A stored column must hold texts, numbers or booleans, and {name!r} holds {dtype}.")
        elif column.has_nulls():
            arrays[name] = column.fill_null(strategy="zero").to_numpy()
            arrays[f"{name} nulls"] = column.is_null().to_numpy()
        else:
            arrays[name] = column.to_numpy()
    return arrays


def blank_texts(name: str) -> dict[str, Array]:
    """Return the arrays of a column of texts that are all null, however long it is."""
    return {name: np.empty(0, np.uint8), f"{name} offsets": np.empty(0, np.uint8)}


def take_from_tables(
    picks: Iterable[tuple[PackedTable, Array]], columns: Sequence[str], order: Array | slice = slice(None)
) -> pl.DataFrame:
    """Return some rows of each of one or more tables, end to end, and then rearranged by `order`.

    Each table is let go before the next is opened. Polars is called once for a column, and not for each table too.
    """
    copies = [[table._copy(name, indices) for name in columns] for table, indices in picks]
    series = []
    for name, pieces in zip(columns, zip(*copies, strict=True), strict=True):
        join = _join_texts if isinstance(pieces[0], _Texts) else _join_numbers
        series.append(join(name, pieces, order))
    return pl.DataFrame(series)


def _pack_texts(texts: pl.Series) -> dict[str, Array]:
    """A null takes no bytes."""
    content = texts.str.join("").cast(pl.Binary).item()
    offsets = offsets_of(texts.str.len_bytes().fill_null(0).to_numpy()).astype(np.min_scalar_type(len(content)))
    return {texts.name: np.frombuffer(content, np.uint8), f"{texts.name} offsets": offsets}


def _copy_texts(content: Array, starts: Array, sizes: Array) -> _Texts:
    stops = starts + sizes
    if len(sizes) == 1:
        return _Texts(content[starts[0] : stops[0]].tobytes(), np.zeros(1, np.int64), sizes)

    first, last = starts.min(), stops.max()
    if last - first <= _WORTH_COPYING_ALL * sizes.sum():
        return _Texts(content[first:last].tobytes(), starts - first, sizes)

    if sizes.mean() > _MOST_BYTES_PICKED_SINGLY:
        pieces = [content[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
    else:
        pieces = [content.take(ranges(starts[rows], sizes[rows])) for rows in slices(len(sizes), _TEXTS_AT_ONCE)]
    return _Texts(b"".join(piece.data for piece in pieces), offsets_of(sizes)[:-1], sizes)


def _join_numbers(name: str, pieces: Sequence[_Numbers], order: Array | slice) -> pl.Series:
    numbers = pl.Series(name, np.concatenate([piece.values for piece in pieces])[order])
    nulls = np.concatenate([piece.nulls for piece in pieces])[order]
    return numbers.set(pl.Series(nulls), None) if nulls.any() else numbers


def _join_texts(name: str, pieces: Sequence[_Texts], order: Array | slice) -> pl.Series:
    sizes = np.concatenate([piece.sizes for piece in pieces])[order]
    if len(sizes) > _MOST_DECODED_IN_PYTHON and not sizes.any():
        return pl.Series(name, dtype=pl.String).clear(len(sizes))

    content_starts = offsets_of(np.array([len(piece.content) for piece in pieces]))[:-1]
    starts = np.concatenate([piece.starts for piece in pieces])
    starts += np.repeat(content_starts, [len(piece.starts) for piece in pieces])
    content = b"".join([piece.content for piece in pieces])
    if len(sizes) <= _MOST_DECODED_IN_PYTHON:
        bounds = zip(starts[order].tolist(), sizes.tolist(), strict=True)
        return pl.Series(name, [content[start : start + size].decode() or None for start, size in bounds], pl.String)

    texts = byte_slices(content, starts[order], sizes).cast(pl.String).alias(name)
    return texts if sizes.all() else texts.set(pl.Series(sizes == 0), None)
