"""Text as word numbers. A line is a sentence, and a blank line ends a document."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.text import read_lines

# These two have no spelling, so `<s>`, `</s>` and `<unk>` in a text are words like any other.
BOUNDARY, UNKNOWN = 0, 1
FIRST_WORD = 2
_LONGEST_REACH = 255
_MOST_TOKENS = 2**31 - 1
_BATCH_LINES = 4096

Numbering = Callable[[Iterable[str]], Iterable[int]]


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


def numbering_by(vocabulary: dict[str, int]) -> Numbering:
    return lambda words: map(vocabulary.get, words, itertools.repeat(UNKNOWN))


def vocabulary_of(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(words, itertools.count(FIRST_WORD)))


def read_training_text(paths: Sequence[Path], encoding: str, across_sentences: bool) -> tuple[Corpus, list[str], Array]:
    """The files as one corpus, its words in order of number, and the range of positions that each file holds."""
    vocabulary: dict[str, int] = defaultdict(itertools.count(FIRST_WORD).__next__)
    corpora = [
        read_corpus(path, encoding, lambda words: map(vocabulary.__getitem__, words), across_sentences)
        for path in paths
    ]
    edges = 1 + offsets_of(np.array([corpus.size for corpus in corpora]))
    if edges[-1] > _MOST_TOKENS:
        raise LexcurateError(f"The text has more than {_MOST_TOKENS:,} tokens. Train on a part of it.")
    pieces = [(corpus.tokens[1:], corpus.reach[1:], corpus.lines, corpus.lengths) for corpus in corpora]
    return corpora[0] if len(paths) == 1 else _joined(pieces), list(vocabulary), np.stack([edges[:-1], edges[1:]], 1)


def read_corpus(path: Path, encoding: str, numbering: Numbering, across_sentences: bool) -> Corpus:
    corpus = encode(lines_of(path, encoding), numbering, across_sentences)
    if not corpus.size:
        raise error_at(path, None, "has no words. Give text with one sentence on each line.")
    return corpus


def encode(lines: Iterable[str], numbering: Numbering, across_sentences: bool) -> Corpus:
    pieces, remaining, first_line, carried = [], iter(lines), 1, 0
    while batch := [line.split() for line in itertools.islice(remaining, _BATCH_LINES)]:
        words = np.fromiter(map(len, batch), np.int32, len(batch))
        lengths = words + (words > 0)
        offsets = offsets_of(lengths)
        tokens, is_word = np.zeros(offsets[-1], np.int32), np.ones(offsets[-1], bool)
        is_word[offsets[1:][words > 0] - 1] = False
        tokens[is_word] = np.fromiter(numbering(itertools.chain.from_iterable(batch)), np.int32, int(words.sum()))
        starts = offsets[:-1]
        if across_sentences:
            starts = np.maximum.accumulate(np.where(words == 0, starts, -carried))
            carried = int(offsets[-1] - starts[-1])
        reach = np.minimum(np.arange(1, offsets[-1] + 1) - np.repeat(starts, lengths), _LONGEST_REACH)
        pieces.append((tokens, reach.astype(np.uint8), np.flatnonzero(words) + first_line, lengths[words > 0]))
        first_line += len(batch)
    return _joined(pieces)


def _joined(pieces: list[tuple[Array, Array, Array, Array]]) -> Corpus:
    start = np.full(1, BOUNDARY, np.int32), np.zeros(1, np.uint8), np.empty(0, np.int64), np.empty(0, np.int32)
    return Corpus(*map(np.concatenate, zip(start, *pieces, strict=True)))
