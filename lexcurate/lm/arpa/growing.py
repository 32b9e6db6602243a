"""More n-grams than the training text had, for a model that its own n-grams fit badly.

A word that never followed a history shares one back-off weight with all other such words. Stored as an n-gram, it gets
a probability of its own. The words to store are those that new text is most often expected to back off for.
"""

import numpy as np

from lexcurate.algorithms.arrays import Array, ranges
from lexcurate.lm.arpa.mixture import Mixture
from lexcurate.lm.arpa.ngrams import Level, Levels, ngram_keys
from lexcurate.lm.arpa.traffic import Traffic


def grow(mixture: Mixture, traffic: Traffic, least_flow: float) -> Mixture:
    """Return the mixture on a tree that also has the n-grams with at least this flow: at most 1 / flow of an order."""
    levels: Levels = [mixture.levels[0].renumbered(np.zeros(1, np.int32))]
    new_indices = [np.zeros(1, np.int32), np.arange(len(levels[0]), dtype=np.int32)]  # By length.
    for length, level in enumerate(mixture.levels[1:], 1):
        lower = levels[-1]
        backoffs = np.zeros(len(lower))
        backoffs[new_indices[length]] = mixture.levels[length - 1].backoffs
        arrivals = np.zeros(len(lower))
        arrivals[new_indices[length]] = traffic.arrivals[length]

        known = level.renumbered(new_indices[length])
        histories, suffixes = _likely_words(lower, arrivals * backoffs, least_flow)
        is_new = known.find(histories, lower.words[suffixes]) < 0
        histories = histories[is_new]
        suffixes = suffixes[is_new]
        added = Level(histories, lower.words[suffixes], suffixes, backoffs[histories] * lower.probabilities[suffixes])
        levels.append(_merged(known, added))
        new_indices.append(levels[-1].find(known.histories, known.words).astype(np.int32))
    return mixture.on_tree(levels, new_indices)


def _likely_words(lower: Level, weights: Array, least_flow: float) -> tuple[Array, Array]:
    """Return each history and n-gram of its suffix, both in `lower`, whose weight × probability is enough."""
    histories = np.flatnonzero(weights >= least_flow).astype(np.int32)
    # These keys put the n-grams of each history together, likeliest first.
    keys = 2.0 * lower.histories - lower.probabilities
    in_order = np.argsort(keys)
    keys = keys[in_order]
    base_keys = 2.0 * lower.suffixes[histories]
    starts = np.searchsorted(keys, base_keys - 1.5)
    lengths = np.searchsorted(keys, base_keys - least_flow / weights[histories], side="right") - starts
    return np.repeat(histories, lengths), in_order[ranges(starts, lengths)].astype(np.int32)


def _merged(first: Level, second: Level) -> Level:
    histories = np.concatenate([first.histories, second.histories])
    words = np.concatenate([first.words, second.words])
    suffixes = np.concatenate([first.suffixes, second.suffixes])
    probabilities = np.concatenate([first.probabilities, second.probabilities])
    in_order = np.argsort(ngram_keys(histories, words), kind="stable")
    return Level(histories[in_order], words[in_order], suffixes[in_order], probabilities[in_order])
