"""The full check of a model file. Opening one checks all but the matrix, which is too large to read each time."""

import zlib
from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress
from lexcurate.lm.model_file import Description, Location, ModelFile

_CHUNK_BYTES = 16 << 20
_NO_CHECKSUM = (
    "The model was saved by an earlier release, with no checksum of its matrix. Its keys are in order and its values "
    "are possible ones, but most changes to a value would not show. Train it again to get a checksum."
)


class ModelCheck(TypedDict):
    """What a check that found no damage can say."""

    verified: bool
    """Whether the matrix has a checksum, so that damage anywhere in it would have shown."""
    warnings: list[str]


def check_model(file: ModelFile, progress: Progress) -> ModelCheck:
    """Read the whole matrix, and raise an error if it is damaged."""
    expected = file.description.get("matrix_checksum")
    is_sound = _has_possible_blocks(file, progress) if expected is None else _checksum(file, progress) == expected
    if not is_sound:
        raise LexcurateError(f"{file.name}: has a damaged matrix, so its scores may be wrong. Copy or train it again.")
    return {"verified": expected is not None, "warnings": [_NO_CHECKSUM] if expected is None else []}


def _checksum(file: ModelFile, progress: Progress) -> int:
    matrix = file.matrix_bytes()
    checksum = 0
    for start in range(0, len(matrix), _CHUNK_BYTES):
        progress("Checking the matrix", start / len(matrix))
        checksum = zlib.crc32(matrix[start : start + _CHUNK_BYTES], checksum)
        file.release_pages()
    return checksum


def _has_possible_blocks(file: ModelFile, progress: Progress) -> bool:
    """Return whether each block's keys ascend, and its values are finite and not negative."""
    locations = list(_block_locations(file.description))
    for done, location in enumerate(locations):
        progress("Checking the matrix", done / len(locations))
        keys, values = file.block(location)
        if not (np.all(keys[1:] > keys[:-1]) and np.all(np.isfinite(values)) and np.all(values >= 0)):
            return False
        file.release_pages()
    return True


def _block_locations(description: Description) -> Iterator[Location]:
    for factor in description["factors"]:
        for of_table in factor["blocks"]:
            yield from of_table
    if "lexicon" in description:
        yield from _block_locations(description["lexicon"]["plain"])
