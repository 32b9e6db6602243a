"""Random sentences, drawn a word at a time and many side by side."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from lexcurate.algorithms.arrays import Array, run_starts, slices
from lexcurate.lm.corpus import BOUNDARY, UNKNOWN

_SENTENCES_AT_ONCE = 2048


class Prefixes(Protocol):
    """The words so far of some unfinished sentences, in whatever form a model needs them."""

    def draw(self, sentences: Array) -> Array:
        """Return a random word id to follow each of these sentences, whose indices are sorted."""

    def extended(self, sentences: Array, words: Array) -> "Prefixes":
        """Return only these sentences, numbered anew, each with one more word."""


def draw_sentences(start: Callable[[int], Prefixes], count: int, most_words: int) -> list[list[int]]:
    """Return the word ids of some sentences. `start` gives a number of prefixes that have no words yet."""
    sentences: list[list[int]] = [[] for _ in range(count)]
    for batch in slices(count, _SENTENCES_AT_ONCE):
        unfinished = np.arange(batch.start, batch.stop)
        prefixes = start(len(unfinished))
        for length in range(most_words):
            words = _draw_known_words(prefixes, len(unfinished), may_end=length > 0)
            going_on = np.flatnonzero(words != BOUNDARY)
            if not len(going_on):
                break
            unfinished = unfinished[going_on]
            prefixes = prefixes.extended(going_on, words[going_on])
            for sentence, word in zip(unfinished.tolist(), words[going_on].tolist(), strict=True):
                sentences[sentence].append(word)
    return sentences


def draw_in_groups(groups: Array, weights: Array, random: np.random.RandomState) -> Array:
    """Return the index of one item of each group, by weight: the first to arrive in a race of exponential times."""
    times = random.standard_exponential(len(groups)) / weights
    order = np.lexsort((times, groups))
    return order[run_starts(groups[order])]


class Urn:
    """Some items to draw from by weight, again and again."""

    def __init__(self, items: Array, weights: Array) -> None:
        self._items = items
        self._running_sums = np.cumsum(weights, dtype=np.float64)

    def draw(self, random: np.random.RandomState) -> int:
        return int(self._items[self._running_sums.searchsorted(random.random_sample() * self._running_sums[-1])])


def _draw_known_words(prefixes: Prefixes, count: int, may_end: bool) -> Array:
    """Draw again wherever the word is unknown, or would leave its sentence empty."""
    refused = [UNKNOWN] if may_end else [UNKNOWN, BOUNDARY]
    words = np.zeros(count, np.int64)
    waiting = np.arange(count)
    while len(waiting):
        words[waiting] = prefixes.draw(waiting)
        waiting = waiting[np.isin(words[waiting], refused)]
    return words
