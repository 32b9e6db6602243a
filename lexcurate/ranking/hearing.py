"""What a boost does for a name in a speech recogniser, as far as its spelling can tell.

A recogniser knows a word about as well as the word is common. So it needs no help with "Yesterday", and much with
"Siouxsie". A name of a few letters is little helped however rare it is: it sounds like a part of many other words, and
in sherpa-onnx it cuts short the boost of every longer name that starts with it.

The constants were chosen with `benchmarks.speech`, on its training sentences.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, sigmoid
from lexcurate.evidence.word_counts import tokenize_to_ids
from lexcurate.evidence.word_frequencies import WordFrequencies, zipf_of
from lexcurate.text.characters import SPACELESS_SCRIPTS
from lexcurate.text.rewrites import without_qualifier
from lexcurate.text.tokens import Tokens

SLIGHT_BENEFIT = 0.2
"""Below this, a name is not worth pointing out to someone who biases a recogniser."""

_ZIPF_OF_EVEN_ODDS = 3.5
"""A word of this frequency is misheard half the time."""
_LOG_ODDS_PER_ZIPF = 2.0
_BEYOND_MENDING = 0.05
"""Any phrase is misheard now and then. Without this, "Thanks a Lot" would earn a boost just by being said so often."""
_DISTINCT_LETTERS = 10
"""A name with this many letters is seldom heard by accident."""
_LETTERS_PER_SYLLABLE = 3
_SYLLABLE = rf"[{SPACELESS_SCRIPTS}\p{{Hangul}}]"
_LEAST_BENEFIT = 1e-4

_NATS_FOR_FULL_STRENGTH = 1.33
"""For each letter."""
_LEAST_STRENGTH = 0.1


@dataclass(frozen=True)
class Names:
    """Some names, as a recogniser of the language meets them."""

    texts: pl.Series
    frequencies: WordFrequencies

    def benefits(self) -> Array:
        """Return the share of each name's mentions that a boost is expected to mend, up to a common factor."""
        distinctness = np.minimum(self._letters / _DISTINCT_LETTERS, 1) ** 3
        mended = self._chance_of_mishearing() - _BEYOND_MENDING
        return np.maximum(mended * distinctness, _LEAST_BENEFIT).astype(np.float32)

    def strengths(self, shares: Array) -> Array:
        """Return the share of the top boost that each name should get, given its mentions for each word of speech.

        A boost should make up the difference between how often users say a name, and how often the language at large
        has its words in a row. Recognisers add a boost for every token, so that difference is spread over the letters.
        """
        surprise = np.log(10) * (zipf_of(shares) - self.frequencies.by_chance(self._words))
        nats_per_letter = surprise / np.maximum(self._letters, 1)
        return np.clip(nats_per_letter / _NATS_FOR_FULL_STRENGTH, _LEAST_STRENGTH, 1)

    def _chance_of_mishearing(self) -> Array:
        """Return the chance that any word of each name is misheard. Without spaces, a name is taken for one word."""
        if self.frequencies.spaceless:
            return 1 - _chance_of_hearing(self.frequencies.by_chance(self._words))
        word_chances = _chance_of_hearing(self.frequencies.of(self._words.words))
        return 1 - np.exp(self._words.total(np.log(word_chances)))

    @cached_property
    def _said(self) -> pl.Series:
        return without_qualifier(self.texts)

    @cached_property
    def _words(self) -> Tokens:
        return tokenize_to_ids(self._said)

    @cached_property
    def _letters(self) -> Array:
        """The length of each name, with its spaces. A digit, or a character that is a syllable, stands for several."""
        syllables = self._said.str.count_matches(rf"\d|{_SYLLABLE}")
        return (self._said.str.len_chars() + (_LETTERS_PER_SYLLABLE - 1) * syllables).to_numpy()


def _chance_of_hearing(zipf: Array) -> Array:
    return sigmoid(_LOG_ODDS_PER_ZIPF * (zipf - _ZIPF_OF_EVEN_ODDS))
