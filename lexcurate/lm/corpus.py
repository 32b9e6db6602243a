"""Text as word numbers. A line is a sentence, and a blank line ends a document."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.sources.lines import read_lines

# These two have no spelling, so `<s>`, `</s>` and `<unk>` in a text are words like any other.
BOUNDARY, UNKNOWN = 0, 1
FIRST_WORD = 2
LONGEST_REACH = 255
_BATCH_LINES = 4096

Numbered = tuple[Array, Array]
"""Of some lines: how many words each has, and the number of every word."""


class Piece(NamedTuple):
    """What some lines add to each column of a `Corpus`."""

    tokens: Array
    reach: Array
    lines: Array
    lengths: Array


START = Piece(np.full(1, BOUNDARY, np.int32), np.zeros(1, np.uint8), np.empty(0, np.int64), np.empty(0, np.int32))


@dataclass(frozen=True)
class Corpus:
    tokens: Array  # A boundary, and then each sentence's words and a boundary.
    reach: Array  # How many tokens before each position are in its history.
    lines: Array  # The line, from 1, of each sentence.
    lengths: Array  # Of each sentence, with its end.

    @property
    def size(self) -> int:
        """The number of predictions: the positions from 1 on."""
        return len(self.tokens) - 1


def lines_of(path: Path, encoding: str) -> Iterator[str]:
    for batch in read_lines(path, encoding):
        yield from batch["text"].to_list()


def vocabulary_of(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(words, itertools.count(FIRST_WORD)))


def encode(lines: Iterable[str], vocabulary: dict[str, int], across_sentences: bool) -> Corpus:
    pieces = pieces_of(_looked_up(iter(lines), vocabulary), across_sentences)
    return Corpus(*map(np.concatenate, zip(START, *pieces, strict=True)))


def _looked_up(lines: Iterator[str], vocabulary: dict[str, int]) -> Iterator[Numbered]:
    while batch := [line.split() for line in itertools.islice(lines, _BATCH_LINES)]:
        numbers = map(vocabulary.get, itertools.chain.from_iterable(batch), itertools.repeat(UNKNOWN))
        yield np.fromiter(map(len, batch), np.int32, len(batch)), np.fromiter(numbers, np.int32)


def pieces_of(batches: Iterable[Numbered], across_sentences: bool) -> Iterator[Piece]:
    first_line, carried = 1, 0
    for words, numbers in batches:
        lengths = words + (words > 0)
        offsets = offsets_of(lengths)
        tokens, is_word = np.zeros(offsets[-1], np.int32), np.ones(offsets[-1], bool)
        is_word[offsets[1:][words > 0] - 1] = False
        tokens[is_word] = numbers
        starts = offsets[:-1]
        if across_sentences:
            starts = np.maximum.accumulate(np.where(words == 0, starts, -carried))
            carried = int(offsets[-1] - starts[-1])
        reach = np.minimum(np.arange(1, offsets[-1] + 1) - np.repeat(starts, lengths), LONGEST_REACH)
        yield Piece(tokens, reach.astype(np.uint8), np.flatnonzero(words) + first_line, lengths[words > 0])
        first_line += len(words)
