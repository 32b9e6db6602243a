"""Text as word ids. A line is a sentence, and a blank line ends a document."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.sources.lines import read_lines

# The first two ids have no spelling, so `<s>`, `</s>` and `<unk>` in a text are words like any other.
BOUNDARY = 0
UNKNOWN = 1
FIRST_WORD = 2

LONGEST_REACH = 255
"""A history is cut to so many tokens, so that its length fits in a byte."""
LONGEST_SENTENCE = 10_000
"""In words, for a class model and so for rescoring. A batch takes about a millisecond for each word of its longest."""
_BATCH_LINES = 4096


class EncodedLines(NamedTuple):
    """A batch of lines: how many words each has, and the id of every word."""

    word_counts: Array
    word_ids: Array


class CorpusChunk(NamedTuple):
    """What a batch of lines adds to each column of a `Corpus`."""

    tokens: Array
    reach: Array
    lines: Array
    lengths: Array


OPENING_BOUNDARY = CorpusChunk(
    tokens=np.full(1, BOUNDARY, np.int32),
    reach=np.zeros(1, np.uint8),
    lines=np.empty(0, np.int64),
    lengths=np.empty(0, np.int32),
)
"""The chunk that every text starts with. Its one token is the first word's history, and is not predicted."""


@dataclass(frozen=True)
class Corpus:
    """A whole text, in memory."""

    tokens: Array
    """A boundary, and then each sentence's words and a boundary."""
    reach: Array
    """How many tokens before each position are in its history."""
    lines: Array
    """The line number, from 1, of each sentence."""
    lengths: Array
    """The number of tokens in each sentence, with its end."""

    @property
    def size(self) -> int:
        """The number of predictions: the positions from 1 on."""
        return len(self.tokens) - 1

    @property
    def is_unknown(self) -> Array:
        """Whether each predicted token is outside the vocabulary."""
        return self.tokens[1:] == UNKNOWN


def lines_of(path: Path, encoding: str) -> Iterator[str]:
    for batch in read_lines(path, encoding):
        yield from batch["text"].to_list()


def ids_by_word(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(words, itertools.count(FIRST_WORD)))


def encode(lines: Iterable[str], vocabulary: dict[str, int], across_sentences: bool) -> Corpus:
    """Return the corpus of some lines, whose words are split at white space."""
    chunks = corpus_chunks(_encode_batches(iter(lines), vocabulary), across_sentences)
    columns = zip(OPENING_BOUNDARY, *chunks, strict=True)
    return Corpus(*map(np.concatenate, columns))


def corpus_chunks(batches: Iterable[EncodedLines], across_sentences: bool) -> Iterator[CorpusChunk]:
    """Yield the chunk of each batch. A history starts with its sentence or, `across_sentences`, with its document."""
    first_line = 1
    open_document_tokens = 0  # Of the document that the batch before left unfinished.
    for word_counts, word_ids in batches:
        is_sentence = word_counts > 0
        lengths = word_counts + is_sentence  # A sentence has an end, and a blank line has no token at all.
        offsets = offsets_of(lengths)
        size = offsets[-1]

        is_word = np.ones(size, bool)
        is_word[offsets[1:][is_sentence] - 1] = False
        tokens = np.full(size, BOUNDARY, np.int32)
        tokens[is_word] = word_ids

        history_starts = offsets[:-1]
        if across_sentences:
            # Each line's history goes back to the last blank line, which may be in an earlier batch.
            history_starts = np.maximum.accumulate(np.where(is_sentence, -open_document_tokens, history_starts))
            open_document_tokens = int(size - history_starts[-1])
        reach = np.minimum(np.arange(1, size + 1) - np.repeat(history_starts, lengths), LONGEST_REACH)

        yield CorpusChunk(
            tokens, reach.astype(np.uint8), np.flatnonzero(is_sentence) + first_line, lengths[is_sentence]
        )
        first_line += len(word_counts)


def _encode_batches(lines: Iterator[str], vocabulary: dict[str, int]) -> Iterator[EncodedLines]:
    while batch := [line.split() for line in itertools.islice(lines, _BATCH_LINES)]:
        words = itertools.chain.from_iterable(batch)
        word_ids = map(vocabulary.get, words, itertools.repeat(UNKNOWN))  # With `map`, the loop runs in C.
        word_counts = np.fromiter(map(len, batch), np.int32, len(batch))
        yield EncodedLines(word_counts, np.fromiter(word_ids, np.int32))
