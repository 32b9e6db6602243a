"""The sizes of a Parquet file's row groups, which Polars reads but does not tell.

A file ends with its `FileMetaData` in Thrift's compact protocol, the length of that, and "PAR1". The field numbers are
those of parquet.thrift, in the format's specification.
"""

import os
from pathlib import Path
from typing import Any, NamedTuple

_TAIL_BYTES = 8
_ROW_GROUPS = 4  # Of FileMetaData.
_COLUMNS, _ROW_COUNT = 1, 3  # Of RowGroup.
_COLUMN_METADATA = 3  # Of ColumnChunk.
_UNPACKED_BYTES, _STORED_BYTES = 6, 7  # Of ColumnMetaData.

# Thrift's types.
_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)
_LONG_LIST = 15
_BITS_IN_LARGEST_NUMBER = 70


class RowGroup(NamedTuple):
    """Some rows that are stored together. To read any of them, Polars loads all their `stored_bytes`."""

    rows: int
    stored_bytes: int
    unpacked_bytes: int
    """A text that repeats may count only once."""


def row_groups(path: Path) -> list[RowGroup]:
    """Return the file's row groups, or none if it is damaged. Polars says what is wrong when it reads the file."""
    try:
        with path.open("rb") as file:
            file.seek(-_TAIL_BYTES, os.SEEK_END)
            length = int.from_bytes(file.read(4), "little")
            file.seek(-_TAIL_BYTES - length, os.SEEK_END)
            metadata = _Thrift(file.read(length)).struct()
        return [_row_group(fields) for fields in metadata[_ROW_GROUPS]]
    except (OSError, LookupError, TypeError, ValueError, RecursionError):
        return []


def _row_group(fields: dict[int, Any]) -> RowGroup:
    columns = [chunk[_COLUMN_METADATA] for chunk in fields[_COLUMNS]]
    group = RowGroup(
        rows=int(fields[_ROW_COUNT]),
        stored_bytes=sum(column[_STORED_BYTES] for column in columns),
        unpacked_bytes=sum(column[_UNPACKED_BYTES] for column in columns),
    )
    if min(group) < 0:
        raise ValueError("a negative size")
    return group


class _Thrift:
    """Reads whole numbers, lists and structs, and passes over other values, giving None for them."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset = 0

    def struct(self) -> dict[int, Any]:
        """Return the fields by their numbers."""
        fields = {}
        number = 0
        while header := self._byte():
            step, kind = divmod(header, 16)
            number = number + step if step else self._signed()
            # A field that is a boolean has its value in its type.
            fields[number] = None if kind in (_TRUE, _FALSE) else self._value(kind)
        return fields

    def _value(self, kind: int) -> Any:
        if kind in (_I16, _I32, _I64):
            return self._signed()
        if kind == _STRUCT:
            return self.struct()
        if kind in (_LIST, _SET):
            length, item_kind = divmod(self._byte(), 16)
            if length == _LONG_LIST:
                length = self._unsigned()
            return [self._value(item_kind) for _ in range(length)]

        if kind == _BINARY:
            self._skip(self._unsigned())
        elif kind == _DOUBLE:
            self._skip(8)
        elif kind in (_TRUE, _FALSE, _BYTE):
            self._skip(1)
        else:
            raise ValueError("a type that Parquet does not use")
        return None

    def _skip(self, count: int) -> None:
        self._offset += count
        if self._offset > len(self._data):
            raise ValueError("a value past the end")

    def _byte(self) -> int:
        self._offset += 1
        return self._data[self._offset - 1]

    def _unsigned(self) -> int:
        """Return a number that has seven bits in each byte, the lowest first. The top bit says that more follow."""
        number = 0
        for shift in range(0, _BITS_IN_LARGEST_NUMBER, 7):
            byte = self._byte()
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
        raise ValueError("a number that is too long")

    def _signed(self) -> int:
        """Return a number that is stored with its sign in the lowest bit."""
        number = self._unsigned()
        return (number >> 1) ^ -(number & 1)
