"""A numbered text that stays in files, and is read a stretch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.lm.corpus import LONGEST_REACH, START, Piece
from lexcurate.lm.shelf import OnDisk

STRETCH_TOKENS = 1 << 20

Span = tuple[int, int]


@dataclass(frozen=True)
class StoredText:
    """The `tokens` and `reach` of a `Corpus`."""

    tokens: OnDisk
    reach: OnDisk

    @classmethod
    def started(cls, path: Path) -> "StoredText":
        tokens = OnDisk(path.with_suffix(".tokens"), START.tokens.dtype, 0, 0)
        return cls(tokens, OnDisk(path.with_suffix(".reach"), START.reach.dtype, 0, 0)).extended(START)

    @property
    def size(self) -> int:
        """The number of predictions: the positions from 1 on."""
        return len(self.tokens) - 1

    def extended(self, piece: Piece) -> "StoredText":
        return StoredText(self.tokens.extended(piece.tokens), self.reach.extended(piece.reach))

    def stretches(self) -> list[Span]:
        return stretches_of((1, len(self.tokens)), STRETCH_TOKENS)

    def window(self, span: Span) -> tuple[Array, Array, int]:
        """The tokens and reach of a span and of its history, and the position at which they start."""
        origin = max(span[0] - LONGEST_REACH, 0)
        return np.asarray(self.tokens[origin : span[1]]), np.asarray(self.reach[origin : span[1]]), origin

    def in_stretches(self, column: OnDisk) -> Iterator[tuple[int, Array]]:
        """`tokens` or `reach`, a stretch at a time, with the first position of each."""
        for start, end in self.stretches():
            yield start, np.asarray(column[start:end])


def stretches_of(span: Span, length: int) -> list[Span]:
    return [(start, min(start + length, span[1])) for start in range(*span, length)]


def within(positions: Array, span: Span) -> Array:
    """Those of sorted positions that are in a span."""
    return positions[slice(*np.searchsorted(positions, np.array(span, positions.dtype)))]
