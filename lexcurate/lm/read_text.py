"""Number the words of a recipe's texts and store them, for as long as the budget allows what has been read."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN, Numbered, pieces_of
from lexcurate.lm.memory_plan import Budget, Extent
from lexcurate.lm.options import SHORTEST_TEXT, Recipe
from lexcurate.lm.tables import POOLED
from lexcurate.lm.training_text import Sources, StoredText
from lexcurate.lm.vocabulary import Vocabulary
from lexcurate.sources.lines import read_lines

_MOST_TOKENS = 2**31 - 2
_TELLING_TOKENS = 1 << 21  # Enough of a text to judge the rest by.
_GZIP_RATIO = 4


def read_sources(recipe: Recipe, folder: Path, budget: Budget, progress: Progress) -> tuple[Sources, Extent]:
    reader = _Reader(recipe, Vocabulary(folder / "words"), budget, progress)
    text, edges = StoredText.started(folder / "text"), [1]
    for path in recipe.texts:
        text = reader.training_text(path, text)
        edges.append(len(text.tokens))
    if text.size < SHORTEST_TEXT:
        raise LexcurateError(f"The text is too short to train on: {text.size} tokens, of at least {SHORTEST_TEXT}.")
    held_out = reader.held_out_text(recipe.held_out, folder / "held-out") if recipe.held_out else None
    spans = {POOLED: (1, edges[-1])} | dict(enumerate(itertools.pairwise(edges)) if recipe.corpus_tags else ())
    frequencies = _frequencies(text, reader.vocabulary.size)
    novel = _novel_positions(text, frequencies)
    frequencies[UNKNOWN] = len(novel)
    sources = Sources(text, held_out, reader.vocabulary.spelling, spans, frequencies, novel)
    return sources, reader.extent(text)._replace(held_out=held_out.size if held_out else 0)


class _Reader:
    def __init__(self, recipe: Recipe, vocabulary: Vocabulary, budget: Budget, progress: Progress) -> None:
        self._recipe, self.vocabulary, self._budget, self._progress = recipe, vocabulary, budget, progress
        self._bytes, self._bytes_read = sum(map(_likely_bytes, recipe.texts)), 0
        self._held_out_bytes = _likely_bytes(recipe.held_out) if recipe.held_out else 0

    def training_text(self, path: Path, start: StoredText) -> StoredText:
        for text in self._growing(path, start, self.vocabulary.learn):
            self._progress("ReadOptions", self._bytes_read / max(self._bytes, self._bytes_read))
            if text.size >= _TELLING_TOKENS and not self._budget.allows(self.extent(text)):
                raise self._budget.refusal(self._forecast(text))
        return text

    def held_out_text(self, path: Path, to: Path) -> StoredText:
        *_, text = self._growing(path, StoredText.started(to), self.vocabulary.look_up)
        if text.size < SHORTEST_TEXT:
            problem = f"is too short to fit on: {text.size} tokens. Give 30,000 or more, or no held-out text."
            raise error_at(path, None, problem)
        return text

    def extent(self, text: StoredText) -> Extent:
        """Of what has been read. The held-out text comes last, so it is judged by the size of its file."""
        held_out = self._held_out_bytes * text.size // self._bytes_read
        return Extent(text.size, self.vocabulary.met, len(self.vocabulary.spelling), held_out)

    def _growing(self, path: Path, start: StoredText, number: Callable[[pl.Series], Numbered]) -> Iterator[StoredText]:
        text = start
        for piece in pieces_of(map(number, self._batches(path)), self._recipe.across_sentences):
            text = text.extended(piece)
            if text.size > _MOST_TOKENS:
                raise LexcurateError(f"The text has more than {_MOST_TOKENS:,} tokens. Train on a part of it.")
            yield text
        if text.size == start.size:
            raise error_at(path, None, "has no words. Give text with one sentence on each line.")

    def _batches(self, path: Path) -> Iterator[pl.Series]:
        for batch in read_lines(path, self._recipe.encoding):
            self._bytes_read += int(batch["text"].str.len_bytes().sum()) + len(batch)
            yield batch["text"]

    def _forecast(self, text: StoredText) -> Extent:
        """The whole text's extent, by Heaps' law. Its exponent is the share of the words that were seen only once."""
        read, times = self.extent(text), max(self._bytes / self._bytes_read, 1)
        growth = times ** float(np.mean(_frequencies(text, read.words) == 1))
        return Extent(int(read.tokens * times), int(read.words * growth), int(read.spelling * growth), read.held_out)


def _likely_bytes(path: Path) -> int:
    return path.stat().st_size * (_GZIP_RATIO if path.suffix.lower() == ".gz" else 1)


def _frequencies(text: StoredText, words: int) -> Array:
    frequencies = np.zeros(FIRST_WORD + words, np.int64)
    for _, tokens in text.in_stretches(text.tokens):
        np.add.at(frequencies, tokens, 1)
    return frequencies


def _novel_positions(text: StoredText, frequencies: Array) -> Array:
    is_novel = frequencies == 1
    is_novel[:FIRST_WORD] = False
    novel = np.concatenate([at + np.flatnonzero(is_novel[tokens]) for at, tokens in text.in_stretches(text.tokens)])
    return novel.astype(np.int32) if len(novel) else np.ones(1, np.int32)  # An unknown word must stay possible.
