"""The model file: a fixed prefix, arrays that are read by memory map, and a JSON description at the end.

The prefix is written last and holds the file's length, so a file that was cut short anywhere is refused.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import error_at
from lexcurate.core.files import sync

FORMAT_VERSION = 1
_MAGIC = b"lexcurate-snm\n\0\0"
_PREFIX = struct.Struct("<16sIIQQ")  # Magic, version, checksum, start of the checked part, start of the description.
_LENGTH = struct.Struct("<Q")
_DAMAGED = "is a damaged or incomplete model file. Copy or train it again."

Place = tuple[int, int]
"""An array's offset in bytes, and its number of items."""


class ModelWriter:
    """Takes the blocks first. What follows them is small, and is covered by a checksum."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._checksum, self._checked_from = file, 0, 0
        file.write(bytes(_PREFIX.size + _LENGTH.size))

    def add_block(self, keys: Array, values: Array) -> Place:
        place = self._file.tell(), len(keys)
        self._file.write(keys.astype("<i8", copy=False).data)
        self._file.write(values.astype("<f4", copy=False).data)
        self._file.write(bytes(-self._file.tell() % 8))
        return place

    def add_array(self, array: Array, dtype: str) -> Place:
        start = self._add_checked(array.astype(dtype, copy=False).data)
        self._add_checked(bytes(-self._file.tell() % 8))
        return start, len(array)

    def finish(self, description: dict[str, Any]) -> None:
        start = self._add_checked(json.dumps(description, separators=(",", ":")).encode())
        length = _LENGTH.pack(self._file.tell())
        self._file.seek(0)
        self._file.write(_PREFIX.pack(_MAGIC, FORMAT_VERSION, self._checksum, self._checked_from, start) + length)

    def _add_checked(self, data: bytes | memoryview) -> int:
        start = self._file.tell()
        self._checked_from, self._checksum = self._checked_from or start, zlib.crc32(data, self._checksum)
        self._file.write(data)
        return start


@contextmanager
def writing_model(path: Path, scratch: Path) -> Iterator[ModelWriter]:
    """The file appears whole, or not at all. Until then it is `scratch`, which must be on the same disk."""
    with scratch.open("wb") as file:
        yield ModelWriter(file)
    sync(scratch)
    scratch.replace(path)


@dataclass(frozen=True)
class ModelFile:
    data: mmap.mmap
    description: dict[str, Any]

    def array(self, place: Place, dtype: str) -> Array:
        return np.frombuffer(self.data, dtype, count=place[1], offset=place[0])

    def block(self, place: Place) -> tuple[Array, Array]:
        start, length = place
        return self.array(place, "<i8"), self.array((start + 8 * length, length), "<f4")


def open_model(path: Path) -> ModelFile:
    with path.open("rb") as file:
        prefix = file.read(_PREFIX.size + _LENGTH.size)
        if not prefix or not _MAGIC.startswith(prefix[: len(_MAGIC)]):
            raise error_at(path, None, "is not a lexcurate language model. Make one with `lexcurate lm train`.")
        if len(prefix) < _PREFIX.size + _LENGTH.size:
            raise error_at(path, None, _DAMAGED)
        _, version, checksum, checked_from, start = _PREFIX.unpack_from(prefix)
        if version > FORMAT_VERSION:
            problem = f"has model format {version}, and this release reads up to {FORMAT_VERSION}. Upgrade lexcurate."
            raise error_at(path, None, problem)
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    whole = _LENGTH.unpack_from(prefix, _PREFIX.size) == (len(data),)
    if not whole or zlib.crc32(memoryview(data)[checked_from:]) != checksum:
        raise error_at(path, None, _DAMAGED)
    try:
        return ModelFile(data, json.loads(data[start:]))
    except ValueError:
        raise error_at(path, None, _DAMAGED) from None
