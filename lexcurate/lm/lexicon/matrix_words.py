"""One of a class model's two matrices, as a source of the words of the model's whole vocabulary.

A word that the matrix lacks may still be one of the lexicon's, which has *strayed* from its entries, as "zeppelin"
does. So the matrix's unknown word is divided among such words, and the rest of it is the model's unknown word.
"""

import functools
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.lm.corpus import UNKNOWN
from lexcurate.lm.sampling import Urn
from lexcurate.lm.token_model import TokenModel


@dataclass(frozen=True)
class MatrixWords:
    """A matrix, with arrays that have a value for each word id."""

    matrix: TokenModel
    tokens: Array
    """The token that gives the word: its own, or the unknown word."""
    shares: Array
    """P(word | that token)."""

    @classmethod
    def create(cls, matrix: TokenModel, tokens: Array, stray_shares: Array) -> "MatrixWords":
        """`stray_shares` has a value for each word id too, which is 0 unless the word strays."""
        shares = np.where(tokens == UNKNOWN, stray_shares.astype(np.float64), 1)
        shares[UNKNOWN] = 1 - stray_shares.sum(dtype=np.float64)
        return cls(matrix, tokens, shares)

    def by_word(self, by_token: Array) -> Array:
        """Return the probability of each word id, given that of each token."""
        return by_token[self.tokens] * self.shares

    def draw_words(self, tokens: Array, random: np.random.RandomState) -> Array:
        """Return the word of each token, with a random one for the unknown word. No token may be a list's."""
        words = self._word_of_token[tokens]
        is_unknown = tokens == UNKNOWN
        words[is_unknown] = [self._unknown_words.draw(random) for _ in range(is_unknown.sum())]
        return words

    @functools.cached_property
    def _word_of_token(self) -> Array:
        words = np.zeros(self.tokens.max() + 1, np.int64)
        words[self.tokens] = np.arange(len(self.tokens))
        return words

    @functools.cached_property
    def _unknown_words(self) -> Urn:
        words = np.flatnonzero(self.tokens == UNKNOWN)
        return Urn(words, self.shares[words])
