"""A numbered text that stays in files, and is read a stretch at a time.

The training text, and which parts of it each table counts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.snm.events import Text
from lexcurate.lm.corpus import LONGEST_REACH, START, UNKNOWN, Piece
from lexcurate.lm.scratch import OnDisk, Stored, loaded
from lexcurate.lm.tables import POOLED, Table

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


@dataclass(frozen=True)
class Sources:
    text: StoredText
    held_out: StoredText | None
    spelling: Stored  # The words in order of number, as lines of UTF-8.
    spans: dict[int, Span]  # The range of positions of all the text and, if they are tagged, of each file.
    frequencies: Array  # Of each word.
    novel: Array  # The positions of the words that occur once.

    @property
    def sizes(self) -> dict[int, int]:
        return {source: end - start for source, (start, end) in self.spans.items()}


@dataclass(frozen=True)
class FactorText:
    """A text as one factor sees it."""

    text: StoredText
    spans: dict[int, Span]
    targets: Stored
    given: Stored
    novel: Stored

    def counted(self, table: Table, span: Span) -> list[Text]:
        """What a table counts in a span."""
        text = self._window(span, *loaded([self.targets, self.given]))
        return [text, *_as_unknown(text, within(self._novel(table), span))]

    def sampled(self, positions: Array, table: Table | None = None) -> Iterator[Text]:
        """The text at some positions, a stretch at a time. For a table, as that table counts it."""
        factor, novel = loaded([self.targets, self.given]), self._novel(table)
        novel = novel[find(positions, novel) >= 0]
        for span in self.text.stretches():
            text = self._window(span, *factor)
            yield _only_at(text, within(positions, span))
            yield from _as_unknown(text, within(novel, span))

    def _window(self, span: Span, targets: Array, given: Array) -> Text:
        tokens, reach, origin = self.text.window(span)
        return Text(tokens, reach, np.array([span]) - origin, targets, given, origin)

    def _novel(self, table: Table | None) -> Array:
        """A word seen once would have been unknown without that line, so the empty context counts it as both."""
        is_empty = table and table.source == POOLED and not table.keying.remote + table.keying.adjacent
        return np.asarray(self.novel) if is_empty else np.empty(0, np.int32)


def _only_at(text: Text, positions: Array) -> Text:
    starts = positions.astype(np.int64) - text.origin
    return text._replace(spans=np.stack([starts, starts + 1], axis=1))


def _as_unknown(text: Text, positions: Array) -> list[Text]:
    if not len(positions):
        return []
    targets, given = (np.full_like(each, each[UNKNOWN]) for each in (text.targets, text.given))
    return [_only_at(text, positions)._replace(targets=targets, given=given)]
