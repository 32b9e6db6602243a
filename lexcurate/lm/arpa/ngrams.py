"""A back-off model in memory: a tree of n-grams, with a level for each order.

    P(w | h) = the stored probability of the n-gram (h, w), if the tree has it
               the back-off weight of h × P(w | h less its first word), if not

Each n-gram's history and suffix are in the tree too, as decoders need. The unigram `BOUNDARY` is the end of a sentence
where it is predicted, and the start where it is a history.
"""

import functools
import itertools
from dataclasses import dataclass, field

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.lm.corpus import BOUNDARY, Corpus

_WORD_BITS = 31
LEAST_REST = 1e-12
"""A smaller remainder of a sum of probabilities is only rounding."""


@dataclass
class Level:
    """The n-grams of one order, sorted by history and then by word. A unigram's history and suffix are 0."""

    histories: Array
    """The index, in the level below, of each n-gram less its last word."""
    words: Array
    suffixes: Array
    """The index, in the level below, of each n-gram less its first word."""
    probabilities: Array
    backoffs: Array = field(init=False)
    """The weight of each n-gram as a history. `normalise` sets it."""

    def __post_init__(self) -> None:
        self.backoffs = np.ones(len(self))

    def __len__(self) -> int:
        return len(self.words)

    def find(self, histories: Array, words: Array) -> Array:
        """Return the index of each n-gram, or -1. A history of -1 has no n-grams."""
        return find(self._keys, ngram_keys(histories, words))

    def renumbered(self, new_indices: Array) -> "Level":
        """Return the same n-grams, given the new index of each n-gram of the level below."""
        return Level(new_indices[self.histories], self.words, new_indices[self.suffixes], self.probabilities)

    @functools.cached_property
    def _keys(self) -> Array:
        return ngram_keys(self.histories, self.words)


Levels = list[Level]
"""The unigrams, the bigrams, and so on."""


def ngram_keys(histories: Array, words: Array) -> Array:
    """Return an integer for each n-gram, which sorts as a level does."""
    return (histories.astype(np.int64) << _WORD_BITS) | words


def split_keys(keys: Array) -> tuple[Array, Array]:
    """Return the histories and the words that `ngram_keys` was given."""
    return (keys >> _WORD_BITS).astype(np.int32), (keys & ((1 << _WORD_BITS) - 1)).astype(np.int32)


def history_count(levels: Levels, length: int) -> int:
    """Return the number of histories of a length. They are the n-grams of that order, or the one empty history."""
    return len(levels[length - 1]) if length else 1


def words_of(levels: Levels, indices: Array) -> Array:
    """Return the words of some n-grams of the last level, as n × order."""
    words = np.empty((len(indices), len(levels)), np.int32)
    for column, level in reversed(list(enumerate(levels))):
        words[:, column] = level.words[indices]
        indices = level.histories[indices]
    return words


def normalise(lower: Level, level: Level) -> None:
    """Set the back-off weights of `lower`, so that the distribution of each history sums to one."""
    own_sums, lower_sums = stored_sums(lower, level)
    rests = np.maximum(1 - own_sums, LEAST_REST)
    lower_rests = 1 - lower_sums

    # A history that stores nearly all that its suffix predicts has no word left to give the rest to.
    is_full = lower_rests < LEAST_REST
    lower.backoffs = np.where(is_full, 1, rests / np.maximum(lower_rests, LEAST_REST))
    totals = own_sums + lower.backoffs * lower_rests
    level.probabilities = level.probabilities / totals[level.histories]
    lower.backoffs /= totals


def stored_sums(lower: Level, level: Level) -> tuple[Array, Array]:
    """Return the probability of each history's stored words: after the history itself, and after its suffix."""
    own_sums = np.bincount(level.histories, level.probabilities, len(lower))
    lower_sums = np.bincount(level.histories, lower.probabilities[level.suffixes], len(lower))
    return own_sums, lower_sums


def log_probabilities(levels: Levels, corpus: Corpus) -> Array:
    """Return the natural log probability of each token and sentence end, as a decoder would give it."""
    words = corpus.tokens[1:]
    # The n-gram of each order in turn that ends at each position, or -1.
    ending_here = levels[0].find(np.zeros_like(corpus.tokens), corpus.tokens)
    logs = np.log(levels[0].probabilities[ending_here[1:]])
    for lower, level in itertools.pairwise(levels):
        histories = ending_here[:-1]
        if lower is not levels[0]:  # Nothing before a sentence's start is in its history.
            histories = np.where(corpus.tokens[:-1] == BOUNDARY, -1, histories)
        ngrams = level.find(histories, words)
        backed_off = logs + np.where(histories >= 0, np.log(lower.backoffs[histories]), 0)
        logs = np.where(ngrams >= 0, np.log(level.probabilities[ngrams]), backed_off)
        ending_here = np.concatenate([[-1], ngrams])
    return logs
