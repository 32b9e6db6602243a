"""Sentences drawn from a mixture, many at a time, on which to measure an export when the user gives no text."""

import numpy as np

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.lm.arpa.mixture import Component, Mixture
from lexcurate.lm.corpus import BOUNDARY
from lexcurate.lm.tables import POOLED

_SENTENCES = 5_000
_LONGEST_SENTENCE = 100


def draw_sentences(mixture: Mixture) -> list[list[int]]:
    """Return the word ids of some sentences, which are the same on every run."""
    random = np.random.RandomState(0)
    levels = mixture.levels
    drawers = [_LinkDrawer(component, levels[component.length].words) for component in mixture.components]
    sentences: list[list[int]] = [[] for _ in range(_SENTENCES)]

    unfinished = np.arange(_SENTENCES)
    words = np.full(_SENTENCES, BOUNDARY, np.int32)
    histories = np.full((len(levels), _SENTENCES), -1)  # Each sentence's last words, by length.
    histories[0] = 0
    for _ in range(_LONGEST_SENTENCE):
        for length in range(len(levels) - 1, 0, -1):
            histories[length] = levels[length - 1].find(histories[length - 1], words)
        words = _draw_words(mixture, drawers, histories, random)

        goes_on = words != BOUNDARY
        unfinished = unfinished[goes_on]
        words = words[goes_on]
        histories = histories[:, goes_on]
        for sentence, word in zip(unfinished.tolist(), words.tolist(), strict=True):
            sentences[sentence].append(word)
        if not len(unfinished):
            break
    return sentences


class _LinkDrawer:
    """A component's links end to end on a line, on which each is as long as its value."""

    def __init__(self, component: Component, level_words: Array) -> None:
        self._sums = component.sums
        self._words = level_words[component.ngrams]
        self._row_ends = np.cumsum(component.sums)
        self._link_ends = np.cumsum(component.values, dtype=np.float64)

    def draw(self, rows: Array, random: np.random.RandomState) -> Array:
        """Return a word of each row."""
        points = self._row_ends[rows] - random.random_sample(len(rows)) * self._sums[rows]
        return self._words[np.minimum(np.searchsorted(self._link_ends, points), len(self._words) - 1)]


def _draw_words(mixture: Mixture, drawers: list[_LinkDrawer], histories: Array, random: np.random.RandomState) -> Array:
    """Return a next word for each sentence: draw one of the rows that it fires, and then a word of that row."""
    count = histories.shape[1]
    rows_by_component = [find(component.histories, histories[component.length]) for component in mixture.components]
    longest_codes = np.zeros(count, np.int64)
    for component, rows in zip(mixture.components, rows_by_component, strict=True):
        if component.table.source == POOLED:
            has_row = rows >= 0
            longest_codes[has_row] = mixture.longest_codes[component.length][component.histories[rows[has_row]]]

    # Each row replaces the choice so far with its share of the weight so far.
    words = np.empty(count, np.int32)
    totals = np.zeros(count)
    for component, rows, drawer in zip(mixture.components, rows_by_component, drawers, strict=True):
        weights = gather(component.sums, rows) * mixture.gates(component, gather(component.kinds, rows), longest_codes)
        totals += weights
        is_chosen = random.random_sample(count) * totals < weights
        words[is_chosen] = drawer.draw(rows[is_chosen], random)
    return words
