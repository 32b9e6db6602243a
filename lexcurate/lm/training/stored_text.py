"""A text of word ids that stays in files and is read a chunk at a time, and what each table counts in it.

A *singleton* is a word that occurs once. Without its line it would have been unknown, so the empty context counts it
both as itself and as `UNKNOWN`. That is where unknown words get their probability.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.snm.events import Text
from lexcurate.lm.corpus import LONGEST_REACH, OPENING_BOUNDARY, UNKNOWN, CorpusChunk
from lexcurate.lm.tables import POOLED, Factor, Table
from lexcurate.lm.templates import EMPTY_CONTEXT
from lexcurate.lm.training.scratch import DiskArray, StoredArray

CHUNK_TOKENS = 1 << 20

Span = tuple[int, int]
"""The start and the end of a range of positions."""


@dataclass(frozen=True)
class StoredText:
    """The `tokens` and `reach` of a `Corpus`, in files."""

    tokens: DiskArray
    reach: DiskArray

    @classmethod
    def create(cls, path: Path) -> "StoredText":
        """Start a text in two files that are named after `path`."""
        tokens = DiskArray(path.with_suffix(".tokens"), OPENING_BOUNDARY.tokens.dtype)
        reach = DiskArray(path.with_suffix(".reach"), OPENING_BOUNDARY.reach.dtype)
        return cls(tokens, reach).append(OPENING_BOUNDARY)

    @property
    def size(self) -> int:
        """The number of predictions: the positions from 1 on."""
        return len(self.tokens) - 1

    def append(self, chunk: CorpusChunk) -> "StoredText":
        """Write a chunk at the end, and return the longer text."""
        return StoredText(self.tokens.append(chunk.tokens), self.reach.append(chunk.reach))

    def chunks(self) -> list[Span]:
        """Return spans that cover the predictions, each short enough to read at once."""
        return split_span((1, len(self.tokens)), CHUNK_TOKENS)

    def read_chunks(self, column: DiskArray) -> Iterator[tuple[int, Array]]:
        """Yield `tokens` or `reach` a chunk at a time, each after its first position."""
        for start, end in self.chunks():
            yield start, np.asarray(column[start:end])

    def read_window(self, span: Span, factor: Factor) -> Text:
        """Return a span to predict, with as much before it as a history can reach."""
        start, end = span
        origin = max(start - LONGEST_REACH, 0)
        tokens = np.asarray(self.tokens[origin:end])
        reach = np.asarray(self.reach[origin:end])
        return Text(tokens, reach, np.array([span]) - origin, factor.targets, factor.given, origin)


@dataclass(frozen=True)
class TrainingTexts:
    """All that is known of the texts once they have been read."""

    text: StoredText
    held_out: StoredText | None
    spellings: StoredArray
    """The words in order of id, as lines of UTF-8."""
    source_spans: dict[int, Span]
    """The span of all the text, under `POOLED`, and under corpus tags that of each file."""
    frequencies: Array
    """The count of each word id."""
    singletons: Array
    """The positions of the words that occur once."""

    @property
    def vocabulary_size(self) -> int:
        """The number of word ids, with the boundary and the unknown word."""
        return len(self.frequencies)

    @property
    def tokens_by_source(self) -> dict[int, int]:
        return {source: end - start for source, (start, end) in self.source_spans.items()}


@dataclass(frozen=True)
class FactorText:
    """A stored text with the arrays of one `Factor`, in a form that is small to send to a worker."""

    stored: StoredText
    source_spans: dict[int, Span]
    targets: StoredArray
    given: StoredArray
    singletons: StoredArray

    def read_span(self, table: Table, span: Span) -> list[Text]:
        """Return what a table counts in a span."""
        window = self.stored.read_window(span, self._load_factor())
        singletons = positions_within(self._singletons_for(table), span)
        return [window, *_as_unknown(window, singletons)]

    def read_sample(self, positions: Array, table: Table | None = None) -> Iterator[Text]:
        """Yield the text at some sorted positions, a chunk at a time. Given a table, yield what it counts there."""
        factor = self._load_factor()
        singletons = self._singletons_for(table)
        singletons = singletons[find(positions, singletons) >= 0]
        for span in self.stored.chunks():
            window = self.stored.read_window(span, factor)
            yield _only_at(window, positions_within(positions, span))
            yield from _as_unknown(window, positions_within(singletons, span))

    def _load_factor(self) -> Factor:
        return Factor(np.asarray(self.targets), np.asarray(self.given))

    def _singletons_for(self, table: Table | None) -> Array:
        """Return the positions that a table counts a second time, as unknown words."""
        if table is not None and table.source == POOLED and table.template == EMPTY_CONTEXT:
            return np.asarray(self.singletons)
        return np.empty(0, np.int32)


def split_span(span: Span, length: int) -> list[Span]:
    """Return consecutive spans of at most `length` that cover a span."""
    start, end = span
    return [(first, min(first + length, end)) for first in range(start, end, length)]


def positions_within(positions: Array, span: Span) -> Array:
    """Return those of some sorted positions that are in a span."""
    first, last = np.searchsorted(positions, np.array(span, positions.dtype))
    return positions[first:last]


def _only_at(window: Text, positions: Array) -> Text:
    """Return a window in which only these positions of the whole text are predicted."""
    starts = positions.astype(np.int64) - window.origin
    return window._replace(spans=np.stack([starts, starts + 1], axis=1))


def _as_unknown(window: Text, positions: Array) -> list[Text]:
    """Return a window in which the words at these positions are predicted as unknown, if there are any."""
    if not len(positions):
        return []
    targets = np.full_like(window.targets, window.targets[UNKNOWN])
    given = np.full_like(window.given, window.given[UNKNOWN])
    return [_only_at(window, positions)._replace(targets=targets, given=given)]
