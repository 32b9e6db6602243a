"""The cost of spelling a word that a model does not know, under a second model, of the bytes of the known words."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of, reduce_segments
from lexcurate.core.progress import silent
from lexcurate.lm.corpus import Corpus, encode, ids_by_word
from lexcurate.lm.scorer import log_probabilities
from lexcurate.lm.training.small_model import train_small_model

_MOST_WORDS = 50_000
"""So many words of a vocabulary teach its spelling in under a second."""
_LONGEST_WORD = 100
"""In characters. Only the start of a longer word is learned from."""
_BYTE_VALUES = 256
_LEAST_UNKNOWN_SHARE = 1e-3


class SpellingModel:
    """An n-gram model in which a sentence is a word, and a token is one of its bytes."""

    def __init__(
        self,
        words: Sequence[str],
        folder: Path | None = None,
        memory: float | None = None,
        scheduler: str | None = None,
    ) -> None:
        """Train on some words, in a temporary folder within `folder`. The model is then held in memory."""
        self._file = train_small_model(_as_bytes(words), folder, memory, scheduler)
        self._byte_ids = ids_by_word(self._file.words())

    def log_probabilities(self, words: Sequence[str]) -> Array:
        """Return the log probability of each word, where all the bytes that training lacked are one outcome."""
        corpus, logs = self._score_bytes(words)
        return reduce_segments(np.add, logs, offsets_of(corpus.lengths))

    def exact_log_probabilities(self, words: Sequence[str]) -> Array:
        """Return the same, with that outcome divided evenly among those bytes."""
        corpus, logs = self._score_bytes(words)
        logs -= corpus.is_unknown * math.log(_BYTE_VALUES - len(self._byte_ids))
        return reduce_segments(np.add, logs, offsets_of(corpus.lengths))

    def _score_bytes(self, words: Sequence[str]) -> tuple[Corpus, Array]:
        corpus = encode(_as_bytes(words), self._byte_ids, across_sentences=False)
        return corpus, log_probabilities(self._file, corpus, silent)


class UnknownWords:
    """A distribution over the words that are outside a vocabulary."""

    def __init__(self, vocabulary: Sequence[str], folder: Path | None = None) -> None:
        step = math.ceil(len(vocabulary) / _MOST_WORDS)
        words = vocabulary[::step]
        self._spelling = SpellingModel([word[:_LONGEST_WORD] for word in words], folder)

        # An unknown word is none of the known ones, so what their spellings take goes back to the rest.
        short_words = [word for word in words if len(word) <= _LONGEST_WORD]
        known_share = np.exp(self._spelling.exact_log_probabilities(short_words)).sum()
        self._log_unknown_share = math.log(max(1 - known_share, _LEAST_UNKNOWN_SHARE))

    def log_probabilities(self, words: Sequence[str]) -> Array:
        """Return log P(word | the word is unknown) for each word."""
        indices = {word: index for index, word in enumerate(dict.fromkeys(words))}
        logs = self._spelling.exact_log_probabilities(list(indices)) - self._log_unknown_share
        return logs[[indices[word] for word in words]]


def _as_bytes(words: Sequence[str]) -> list[str]:
    """Return each word as a line whose tokens are its bytes: "né" becomes "6e c3 a9"."""
    return [word.encode(errors="surrogatepass").hex(" ") for word in words]
