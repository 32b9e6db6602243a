"""A logistic regression that tells from a line's words alone whether it is of another domain than the lists'."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, distinct, find, sigmoid
from lexcurate.evidence.domain.sample import Sample
from lexcurate.evidence.domain.seeds import find_seeds
from lexcurate.storage.files import read_array, write_arrays
from lexcurate.text.tokens import Tokens

_FEWEST_LINES_OF_A_WORD = 3
_PENALTY = 0.125
_MOST_STEPS = 100


@dataclass(frozen=True)
class Vocabulary:
    """The words that the classifier knows."""

    words: Array
    """Their hashes, sorted."""
    rarity: Array
    """The inverse document frequency of each."""

    @classmethod
    def of(cls, lines: Tokens) -> "Vocabulary":
        words = distinct(lines.words)
        line_counts = _has_word(lines, words).sum(axis=0)
        is_kept = line_counts >= _FEWEST_LINES_OF_A_WORD
        # The 1 keeps a word of every line from weighing nothing.
        rarity = np.log((len(lines.lengths) + 1) / line_counts[is_kept])
        return cls(words[is_kept], rarity.astype(np.float32))

    def vectors(self, lines: Tokens) -> sp.csr_array:
        """Return lines × words, with rows of length one. A line with none of the words has zeros."""
        vectors = _has_word(lines, self.words)
        vectors.data = self.rarity[vectors.indices]
        lengths = np.sqrt(vectors.power(2).sum(axis=1))
        vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))
        return vectors


@dataclass(frozen=True)
class DomainClassifier:
    """The log odds that a line is of another domain are its vector times the weights, plus the bias."""

    vocabulary: Vocabulary
    coefficients: Array
    """A weight for each word, and then the bias."""

    @classmethod
    def learn(cls, sample: Sample) -> "DomainClassifier | None":
        """Return the classifier for some logs, or None if they show no other domain."""
        vocabulary = Vocabulary.of(sample.tokens)
        vectors = vocabulary.vectors(sample.tokens)
        seeds = find_seeds(sample, vectors)
        if seeds is None:
            return None
        examples = np.flatnonzero(seeds.inside | seeds.outside)
        return cls(vocabulary, _fit_sparse_logistic(vectors[examples], seeds.outside[examples]))

    @classmethod
    def load(cls, folder: Path) -> "DomainClassifier":
        vocabulary = Vocabulary(read_array(folder, "words"), read_array(folder, "rarity"))
        return cls(vocabulary, read_array(folder, "coefficients"))

    def save(self, folder: Path) -> None:
        write_arrays(folder, **vars(self.vocabulary), coefficients=self.coefficients)

    @property
    def weights(self) -> Array:
        return self.coefficients[:-1]

    def sets_aside(self, lines: Tokens) -> Array:
        """Return whether each line is of another domain. Nothing speaks against a line with no word that is known."""
        vectors = self.vocabulary.vectors(lines)
        has_words = np.diff(vectors.indptr) > 0
        return has_words & (vectors @ self.weights + self.coefficients[-1] > 0)


def _has_word(lines: Tokens, words: Array) -> sp.csr_array:
    """Return lines × words, with 1 where the line has the word, however often."""
    line_count = len(lines.lengths)
    columns = find(words, lines.words)
    is_known = columns >= 0
    rows = np.repeat(np.arange(line_count), lines.lengths)[is_known]
    counts = sp.csr_array((np.ones(len(rows), np.float32), (rows, columns[is_known])), (line_count, len(words)))
    return counts.sign()


def _fit_sparse_logistic(vectors: sp.csr_array, targets: Array) -> Array:
    """Return the weights and then the bias. `algorithms.logistic` would need a dense matrix of words × words."""
    from scipy.optimize import minimize  # Imported here because it takes 0.7 s, and most runs never need it.

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        weights = coefficients[:-1]
        logits = vectors @ weights + coefficients[-1]
        loss = np.sum(np.logaddexp(0, logits) - targets * logits) + 0.5 * _PENALTY * np.sum(weights**2)
        errors = sigmoid(logits) - targets
        return float(loss), np.append(vectors.T @ errors + _PENALTY * weights, errors.sum())

    start = np.zeros(vectors.shape[1] + 1)
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": _MOST_STEPS}).x
