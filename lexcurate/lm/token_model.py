"""A model's matrix, asked about histories that are not part of a text: what follows each, and how likely that is.

A *token* is what the matrix predicts. It is a word, or in a class model it may stand for a list.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.lm.corpus import BOUNDARY, Corpus
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.sampling import Urn, draw_in_groups
from lexcurate.lm.scorer import FactorScorer, factor_scorers


@dataclass(frozen=True)
class Histories:
    """Some histories, each cut to what the features can see."""

    tokens: Array
    """The last tokens of each, as n × width, with the latest last."""
    reach: Array
    """How many tokens each has. One more than the width stands for any more than that."""

    def __len__(self) -> int:
        return len(self.reach)

    def __getitem__(self, indices: Array) -> "Histories":
        return Histories(self.tokens[indices], self.reach[indices])

    def followed_by(self, tokens: Array) -> "Histories":
        longer = np.column_stack([self.tokens[:, 1:], tokens]).astype(np.int32)
        return Histories(longer, np.minimum(self.reach + 1, self.tokens.shape[1] + 1))

    def as_text(self, next_tokens: Array) -> tuple[Array, Array, slice]:
        """Return what a `FactorScorer` takes: each history and its next token, end to end."""
        step = self.tokens.shape[1] + 1
        tokens = np.column_stack([self.tokens, next_tokens]).astype(np.int32).ravel()
        return tokens, np.repeat(self.reach, step), slice(step - 1, len(tokens), step)


class TokenModel:
    """P(token | history), for any features, gates, tags and word clusters."""

    def __init__(self, file: ModelFile) -> None:
        self._scorers = factor_scorers(file)
        templates = [table.template for table in self._scorers[0].tables]
        self._width = max(1, *(template.words + template.last_skip for template in templates))

    def sentence_starts(self, count: int) -> Histories:
        return Histories(np.full((count, self._width), BOUNDARY, np.int32), np.ones(count, np.uint8))

    def history_at(self, corpus: Corpus, position: int) -> Histories:
        tokens = np.concatenate([np.full(self._width, BOUNDARY, np.int32), corpus.tokens[:position]])
        reach = np.minimum(corpus.reach[position : position + 1], self._width + 1)
        return Histories(tokens[None, -self._width :], reach)

    def probabilities(self, histories: Histories, tokens: Array) -> Array:
        """Return the probability of each token after its own history."""
        text = histories.as_text(tokens)
        return np.prod([scorer.probabilities(*text) for scorer in self._scorers], axis=0)

    def distribution(self, history: Histories) -> Array:
        """Return the probability of every token after one history."""
        return np.prod([_factor_distribution(scorer, history) for scorer in self._scorers], axis=0)

    def drawer(self, random: np.random.RandomState) -> Callable[[Histories], Array]:
        """Return a function that gives a random token to follow each of some histories."""
        factors = [_FactorDrawer(scorer, random) for scorer in self._scorers]

        def draw(histories: Histories) -> Array:
            tokens = np.zeros(len(histories), np.int32)
            for factor in factors:
                tokens = factor.draw(histories, tokens)
            return tokens

        return draw


def _factor_distribution(scorer: FactorScorer, history: Histories) -> Array:
    """Return one factor's probability of every token, by adding up the rows that the history fires."""
    factor = scorer.factor
    # A factor that is given the word's cluster fires other rows for each cluster. Any of its words can stand for it.
    givens, examples = np.unique(factor.given, return_index=True)
    rows = scorer.fired_rows(*history[np.zeros(len(givens), int)].as_text(examples))
    given_of_target = np.zeros(factor.targets.max() + 1, int)
    given_of_target[factor.targets] = factor.given

    sums = np.bincount(rows.indices, rows.gates * rows.row_sums)
    by_target = np.zeros(len(given_of_target))
    for index, address, gate in zip(rows.indices, rows.addresses.tolist(), rows.gates, strict=True):
        targets, values = scorer.links(*address)
        is_possible = given_of_target[targets] == givens[index]  # Two features may share a row.
        by_target[targets[is_possible]] += values[is_possible] * (gate / sums[index])
    return by_target[factor.targets]


class _FactorDrawer:
    """Draws from one factor: first one of the rows that a history fires, and then one of that row's links."""

    def __init__(self, scorer: FactorScorer, random: np.random.RandomState) -> None:
        self._scorer = scorer
        self._random = random
        self._urn_at = functools.cache(lambda *address: Urn(*scorer.links(*address)))
        targets = scorer.factor.targets
        self._token_of_target = np.zeros(targets.max() + 1, np.int32)
        self._token_of_target[targets] = np.arange(len(targets))

    def draw(self, histories: Histories, tokens: Array) -> Array:
        """Return a token of the drawn target for each history. `tokens` are those from the factor before."""
        rows = self._scorer.fired_rows(*histories.as_text(tokens))
        drawn_rows = draw_in_groups(rows.indices, rows.gates * rows.row_sums, self._random)
        targets = [self._urn_at(*address).draw(self._random) for address in rows.addresses[drawn_rows].tolist()]
        return self._token_of_target[targets]
