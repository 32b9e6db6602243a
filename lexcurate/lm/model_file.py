"""The model file: a fixed prefix, arrays that are read by memory map, and a JSON description at the end.

    | prefix | blocks of the matrix ... | small arrays: gates, words, classes, lexicon | description |
                                        |<------------------ under the checksum -------------------->|

Opening a file checks that part. The blocks have a checksum of their own in the description, for `model_check.py`.
The prefix is written last and holds the file's length, so a file that was cut short anywhere is refused. Numbers are
little-endian, and every array starts at a multiple of eight bytes.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, NotRequired, TypedDict

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import error_at
from lexcurate.core.files import sync, writing
from lexcurate.storage.maps import file_content

FORMAT_VERSION = 2
_VERSION_WITHOUT_LEXICON = 1
"""Only a model with a lexicon needs version 2, so the others can still be read by earlier releases."""

KEY_DTYPE = np.dtype("<i8")
VALUE_DTYPE = np.dtype("<f4")
CLASS_DTYPE = np.dtype("<i4")
SPELLING_DTYPE = np.dtype("u1")

_MAGIC = b"lexcurate-snm\n\0\0"
_PREFIX_FORMAT = struct.Struct("<16sIIQQQ")
_ALIGNMENT = 8
_DAMAGED = "is a damaged or incomplete model file. Copy or train it again."

Location = tuple[int, int]
"""An array's offset in bytes, and its number of items."""


class _Prefix(NamedTuple):
    magic: bytes
    version: int
    checksum: int
    checked_start: int
    description_start: int
    file_length: int


class ModelSummary(TypedDict):
    """How a model was trained, and its size, as users see it."""

    features: str
    training: str
    across_sentences: bool
    corpus_tags: list[str]
    classes: int | None
    tokens: int
    words: int
    templates: int
    parameters: int
    lexicon: NotRequired[dict[str, int]]
    """The number of entries in each list of a class model. Its `tokens` and `words` count a list's token as a word."""
    warnings: NotRequired[list[str]]
    """What is amiss with the text, or went unused in the lexicon."""


class TableDescription(TypedDict):
    """A `Table`, with the fields of its `Keying` by name."""

    source: int
    keying: dict[str, int]


class FactorDescription(TypedDict):
    """One factor of a model."""

    tables: list[TableDescription]
    blocks: list[list[Location]]
    """The block of each table and partition."""
    gates: Location | None
    """The hashed weights of a held-out model."""


class LexiconDescription(TypedDict):
    """The lists of a class model. `lexicon/phrase_tree.py` explains the arrays."""

    tokens: dict[str, str]
    """The word of the matrix that stands for each list, in the order of the tree's roots."""
    words: Location
    """The words of the phrases, as lines of UTF-8."""
    edges: Location
    ending: Location
    onward: Location
    strays: Location
    """For each of those words that the matrix lacks, its share of the matrix's unknown word."""
    plain: "Description"
    """A second matrix, of the same text with its names left as words."""
    plain_strays: Location
    plain_weight: float
    """That matrix's weight in the mixture."""


class Description(TypedDict):
    """The JSON at the end of the file."""

    summary: ModelSummary
    words: Location
    """The words in order of id, as lines of UTF-8."""
    classes: Location | None
    """The class of each word id, in a hierarchical model."""
    factors: list[FactorDescription]
    lexicon: NotRequired[LexiconDescription]
    matrix_checksum: NotRequired[int]
    """The CRC-32 of all the blocks. Earlier releases neither write nor read it."""


class ModelWriter:
    """The writer of a model file. Add all the blocks, then the small arrays, and then `finish`."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file = file
        self._path = path
        """The model's own name, for when the disk is full."""
        self._checksum = 0
        self._matrix_checksum = 0
        self._checked_start = 0
        file.write(bytes(_PREFIX_FORMAT.size))

    def add_block(self, block_keys: Array, values: Array) -> Location:
        start = self._file.tell()
        self._write_to_matrix(block_keys.astype(KEY_DTYPE, copy=False).data)
        self._write_to_matrix(values.astype(VALUE_DTYPE, copy=False).data)
        self._write_to_matrix(self._padding())
        return start, len(block_keys)

    def add_array(self, array: Array, dtype: np.dtype[np.generic]) -> Location:
        start = self._write_checked(array.astype(dtype, copy=False).data)
        self._write_checked(self._padding())
        return start, len(array)

    def finish(self, description: Description) -> None:
        """Write the description, and then the prefix that makes the file valid."""
        description = {**description, "matrix_checksum": self._matrix_checksum}
        description_start = self._write_checked(json.dumps(description, separators=(",", ":")).encode())
        file_length = self._file.tell()
        version = FORMAT_VERSION if "lexicon" in description else _VERSION_WITHOUT_LEXICON
        prefix = _Prefix(_MAGIC, version, self._checksum, self._checked_start, description_start, file_length)
        with writing(self._path):
            self._file.seek(0)
            self._file.write(_PREFIX_FORMAT.pack(*prefix))

    def _padding(self) -> bytes:
        return bytes(-self._file.tell() % _ALIGNMENT)

    def _write_to_matrix(self, data: bytes | memoryview) -> None:
        self._matrix_checksum = zlib.crc32(data, self._matrix_checksum)
        with writing(self._path):
            self._file.write(data)

    def _write_checked(self, data: bytes | memoryview) -> int:
        """Write bytes that the checksum covers, and return their offset."""
        start = self._file.tell()
        if not self._checked_start:
            self._checked_start = start
        self._checksum = zlib.crc32(data, self._checksum)
        with writing(self._path):
            self._file.write(data)
        return start


@contextmanager
def model_writer(path: Path, temporary_path: Path) -> Iterator[ModelWriter]:
    """Give a writer whose file appears at `path` whole, or not at all. Both paths must be on the same disk."""
    _refuse_other_file(path)
    file = temporary_path.open("wb")
    try:
        yield ModelWriter(file, path)
    finally:
        with writing(path):  # Only round the model's own writes, as training writes other files too.
            file.close()
    with writing(path):
        sync(temporary_path)
    _refuse_other_file(path)  # Training may have taken hours.
    temporary_path.replace(path)


def _refuse_other_file(path: Path) -> None:
    """Raise an error unless `path` is free, an empty file, or a model, which may be damaged or of any version."""
    if not path.exists():
        return
    if not path.is_file():
        raise error_at(path, None, "is not a file. Name a file for the model.")
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) not in (b"", _MAGIC):
            raise error_at(path, None, "exists, and is not a language model. Name another file, or delete it first.")


@dataclass(frozen=True)
class ModelFile:
    """An open model file. Its arrays are views of the memory map, or of a small model's bytes."""

    data: mmap.mmap | bytes
    description: Description
    name: str = "The model"
    """What messages call it."""

    def matrix_bytes(self) -> memoryview:
        """Return all the blocks, as they are stored."""
        prefix = _Prefix(*_PREFIX_FORMAT.unpack_from(self.data))
        return memoryview(self.data)[_PREFIX_FORMAT.size : prefix.checked_start]

    def release_pages(self) -> None:
        """Stop what has been read from counting as this process's memory. The system still caches it."""
        if isinstance(self.data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self.data.madvise(mmap.MADV_DONTNEED)

    def array(self, location: Location, dtype: np.dtype[np.generic]) -> Array:
        offset, length = location
        return np.frombuffer(self.data, dtype, count=length, offset=offset)

    def block(self, location: Location) -> tuple[Array, Array]:
        """Return a block's keys, and its values, which follow them."""
        offset, length = location
        values_location = (offset + KEY_DTYPE.itemsize * length, length)
        return self.array(location, KEY_DTYPE), self.array(values_location, VALUE_DTYPE)

    def words(self) -> list[str]:
        """Return the vocabulary in order of id."""
        return self.lines(self.description["words"])

    def lines(self, location: Location) -> list[str]:
        return self.array(location, SPELLING_DTYPE).tobytes().decode().split("\n")

    def classes(self) -> Array | None:
        """Return the class of each word id, if the model is hierarchical."""
        location = self.description["classes"]
        return None if location is None else self.array(location, CLASS_DTYPE)


def open_model(path: Path) -> ModelFile:
    """Map a model file, and refuse one that is foreign, newer, cut short or damaged."""
    data = file_content(path)
    prefix = _read_prefix(path, data[: _PREFIX_FORMAT.size])
    if prefix.file_length != len(data) or zlib.crc32(memoryview(data)[prefix.checked_start :]) != prefix.checksum:
        raise error_at(path, None, _DAMAGED)
    try:
        return ModelFile(data, json.loads(data[prefix.description_start :]), str(path))
    except ValueError:
        raise error_at(path, None, _DAMAGED) from None


def _read_prefix(path: Path, first_bytes: bytes) -> _Prefix:
    if not first_bytes or not _MAGIC.startswith(first_bytes[: len(_MAGIC)]):
        raise error_at(path, None, "is not a lexcurate language model. Make one with `lexcurate lm train`.")
    if len(first_bytes) < _PREFIX_FORMAT.size:
        raise error_at(path, None, _DAMAGED)

    prefix = _Prefix(*_PREFIX_FORMAT.unpack(first_bytes))
    if prefix.version > FORMAT_VERSION:
        problem = f"has model format {prefix.version}, and this release reads up to {FORMAT_VERSION}."
        raise error_at(path, None, f"{problem} Upgrade lexcurate.")
    if prefix.version < _VERSION_WITHOUT_LEXICON or prefix.checked_start > prefix.description_start:
        raise error_at(path, None, _DAMAGED)
    return prefix
