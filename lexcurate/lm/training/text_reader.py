"""The first step of training: the users' files become stored texts of word ids.

The reading stops as soon as the part that has been read shows that the memory limit is too small.
"""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN, EncodedLines, corpus_chunks
from lexcurate.lm.options import TrainingOptions
from lexcurate.lm.tables import POOLED
from lexcurate.lm.texts import TrainingText
from lexcurate.lm.training.memory_plan import MemoryPlan, TextSizes
from lexcurate.lm.training.stored_text import StoredText, TrainingTexts
from lexcurate.lm.training.vocabulary import Vocabulary

FEWEST_TOKENS = 10
_MOST_TOKENS = 2**31 - 2
"""Positions are int32."""
_FORECAST_TOKENS = 1 << 21
"""So much of a text is enough to judge the rest by."""


def read_texts(
    options: TrainingOptions, folder: Path, plan: MemoryPlan, progress: Progress
) -> tuple[TrainingTexts, TextSizes]:
    """Read the training texts, and then any held-out text, into files in `folder`."""
    reader = _TextReader(options, Vocabulary(folder / "words"), plan, progress)

    text = StoredText.create(folder / "text")
    file_edges = [1]
    for source in options.texts:
        text = reader.append_training_text(source, text)
        file_edges.append(len(text.tokens))
    if text.size < FEWEST_TOKENS:
        raise LexcurateError(f"The text is too short to train on: {text.size} tokens, of at least {FEWEST_TOKENS}.")

    held_out = None
    if options.held_out is not None:
        held_out = reader.read_held_out_text(options.held_out, folder / "held-out")

    source_spans = {POOLED: (1, len(text.tokens))}
    if options.corpus_tags:
        source_spans.update(enumerate(itertools.pairwise(file_edges)))

    frequencies = _count_words(text, reader.vocabulary.size)
    singletons = _find_singletons(text, frequencies)
    frequencies[UNKNOWN] = len(singletons)

    texts = TrainingTexts(text, held_out, reader.vocabulary.spellings, source_spans, frequencies, singletons)
    sizes = reader.sizes_so_far(text)._replace(held_out_tokens=0 if held_out is None else held_out.size)
    return texts, sizes


class _TextReader:
    """A reader of one run's files, which keeps their vocabulary and knows how far it has come."""

    def __init__(self, options: TrainingOptions, vocabulary: Vocabulary, plan: MemoryPlan, progress: Progress) -> None:
        self.vocabulary = vocabulary
        self._options = options
        self._plan = plan
        self._progress = progress
        self._training_bytes = sum(source.likely_bytes() for source in options.texts)
        self._held_out_bytes = 0 if options.held_out is None else options.held_out.likely_bytes()
        self._bytes_read = 0

    def append_training_text(self, source: TrainingText, earlier_text: StoredText) -> StoredText:
        """Add a file to the text and its words to the vocabulary, and return the longer text."""
        text = earlier_text
        for text in self._append_batches(source, earlier_text, self.vocabulary.learn):
            self._progress("Reading", self._bytes_read / max(self._training_bytes, self._bytes_read))
            if text.size >= _FORECAST_TOKENS and not self._plan.allows(self.sizes_so_far(text)):
                raise self._plan.refusal(self._forecast_sizes(text))
        return text

    def read_held_out_text(self, source: TrainingText, destination: Path) -> StoredText:
        """Store a file as a text of its own, in which new words are unknown."""
        growing_text = list(self._append_batches(source, StoredText.create(destination), self.vocabulary.look_up))
        text = growing_text[-1]
        if text.size < FEWEST_TOKENS:
            problem = f"is too short to fit on: {text.size} tokens. Give 30,000 or more, or no held-out text."
            raise LexcurateError(f"{source.name}: {problem}")
        return text

    def sizes_so_far(self, text: StoredText) -> TextSizes:
        """Return the sizes of what has been read. The held-out text comes last, so it is judged by its file's size."""
        return TextSizes(
            tokens=text.size,
            words=self.vocabulary.hash_count,
            spelling_bytes=len(self.vocabulary.spellings),
            held_out_tokens=self._held_out_bytes * text.size // self._bytes_read,
        )

    def _append_batches(
        self, source: TrainingText, earlier_text: StoredText, encode: Callable[[pl.Series], EncodedLines]
    ) -> Iterator[StoredText]:
        """Add a file to a text, and yield the text after each batch of lines."""
        text = earlier_text
        batches = map(encode, self._read_batches(source))
        for chunk in corpus_chunks(batches, self._options.across_sentences):
            text = text.append(chunk)
            if text.size > _MOST_TOKENS:
                raise LexcurateError(f"The text has more than {_MOST_TOKENS:,} tokens. Train on a part of it.")
            yield text
        if text.size == earlier_text.size:
            raise LexcurateError(f"{source.name}: has no words. Give text with one sentence on each line.")

    def _read_batches(self, source: TrainingText) -> Iterator[pl.Series]:
        for lines in source.batches():
            self._bytes_read += int(lines.str.len_bytes().sum()) + len(lines)  # Each line had an end.
            yield lines

    def _forecast_sizes(self, text: StoredText) -> TextSizes:
        """Return the likely sizes of the whole text.

        The vocabulary grows by Heaps' law, whose exponent is the share of the words that were seen only once.
        """
        so_far = self.sizes_so_far(text)
        text_growth = max(self._training_bytes / self._bytes_read, 1)
        singleton_share = float(np.mean(_count_words(text, so_far.words) == 1))
        vocabulary_growth = text_growth**singleton_share
        return TextSizes(
            tokens=int(so_far.tokens * text_growth),
            words=int(so_far.words * vocabulary_growth),
            spelling_bytes=int(so_far.spelling_bytes * vocabulary_growth),
            held_out_tokens=so_far.held_out_tokens,
        )


def _count_words(text: StoredText, words: int) -> Array:
    """Return the count of each word id."""
    frequencies = np.zeros(FIRST_WORD + words, np.int64)
    for _, tokens in text.read_chunks(text.tokens):
        np.add.at(frequencies, tokens, 1)
    return frequencies


def _find_singletons(text: StoredText, frequencies: Array) -> Array:
    """Return the positions of the words that occur once."""
    is_singleton = frequencies == 1
    is_singleton[:FIRST_WORD] = False
    chunks = text.read_chunks(text.tokens)
    positions = np.concatenate([start + np.flatnonzero(is_singleton[tokens]) for start, tokens in chunks])
    if not len(positions):
        return np.ones(1, np.int32)  # The first word stands in, since an unknown word must stay possible.
    return positions.astype(np.int32)
