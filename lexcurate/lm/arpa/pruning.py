"""Which n-grams to keep in a smaller model: those whose loss would add the most relative entropy, after Stolcke."""

from itertools import pairwise

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.lm.arpa.ngrams import LEAST_REST, Level, Levels, stored_sums
from lexcurate.lm.arpa.traffic import Traffic


class Ranking:
    """All the n-grams, best first. Every one comes after its history and its suffix, and the unigrams come first."""

    def __init__(self, levels: Levels, traffic: Traffic) -> None:
        self._levels = levels
        self._traffic = traffic
        worths = [np.full(len(levels[0]), np.inf)]
        for (lower, level), arrivals in zip(pairwise(levels), traffic.arrivals[1:], strict=True):
            worths.append(arrivals[level.histories] * _entropy_gains(lower, level))

        for length in range(len(levels) - 1, 1, -1):  # An n-gram is worth as much as any that needs it.
            np.maximum.at(worths[length - 1], levels[length].histories, worths[length])
            np.maximum.at(worths[length - 1], levels[length].suffixes, worths[length])
        self._best_first = np.argsort(-np.concatenate(worths), kind="stable")  # In a tie, the shorter is first.

    def best(self, count: int) -> tuple[Levels, Traffic]:
        """Return the first n-grams and their traffic. Their probabilities are as before, and so need `fit`."""
        is_kept = np.zeros(len(self._best_first), bool)
        is_kept[self._best_first[:count]] = True
        level_starts = offsets_of(np.array([len(level) for level in self._levels]))[1:-1]

        levels: Levels = []
        traffic = Traffic([], [])
        kept_histories = np.ones(1, bool)
        for length, kept in enumerate(np.split(is_kept, level_starts)):
            if not kept.any():
                break
            level = self._levels[length]
            new_indices = np.cumsum(kept_histories, dtype=np.int32) - 1
            histories = new_indices[level.histories[kept]]
            suffixes = new_indices[level.suffixes[kept]]
            levels.append(Level(histories, level.words[kept], suffixes, level.probabilities[kept]))
            traffic.arrivals.append(self._traffic.arrivals[length][kept_histories])
            traffic.flows.append(self._traffic.flows[length][kept])
            kept_histories = kept
        return levels, traffic


def _entropy_gains(lower: Level, level: Level) -> Array:
    """Return the relative entropy from each n-gram's history as it is, to the same without that n-gram."""
    own_sums, lower_sums = stored_sums(lower, level)
    rests = np.maximum(1 - own_sums, LEAST_REST)[level.histories]
    lower_rests = np.maximum(1 - lower_sums, LEAST_REST)[level.histories]
    own = level.probabilities
    backed_off = lower.probabilities[level.suffixes]

    new_backoffs = (rests + own) / (lower_rests + backed_off)
    return own * np.log(own / (new_backoffs * backed_off)) + rests * np.log(rests / lower_rests / new_backoffs)
