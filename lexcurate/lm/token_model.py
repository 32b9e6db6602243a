"""A model's matrix, asked about histories that are not part of a text: what follows each, and how likely that is.

A *token* is what the matrix predicts. It is a word, or in a class model it may stand for a list.
"""

from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array, run_starts, slices
from lexcurate.lm.corpus import BOUNDARY, UNKNOWN, Corpus
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.scorer import FactorScorer, FiredRows, factor_scorers

_SENTENCES_AT_ONCE = 4096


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

    def draw_sentences(
        self, count: int, most_tokens: int, random: np.random.RandomState, unknown_share: float = 0
    ) -> list[list[int]]:
        """Return the tokens of random sentences, of which none is empty.

        Only `unknown_share` of the draws of the unknown word are kept, and the rest are made again.
        """
        drawers = [_FactorDrawer(scorer) for scorer in self._scorers]
        sentences: list[list[int]] = [[] for _ in range(count)]
        for batch in slices(count, _SENTENCES_AT_ONCE):
            unfinished = np.arange(batch.start, batch.stop)
            histories = self.sentence_starts(len(unfinished))
            for length in range(most_tokens):
                if not len(unfinished):
                    break
                tokens = _draw_tokens(drawers, histories, random, unknown_share, may_end=length > 0)
                goes_on = tokens != BOUNDARY
                unfinished = unfinished[goes_on]
                histories = histories.followed_by(tokens)[goes_on]
                for sentence, token in zip(unfinished.tolist(), tokens[goes_on].tolist(), strict=True):
                    sentences[sentence].append(token)
        return sentences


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

    def __init__(self, scorer: FactorScorer) -> None:
        self._scorer = scorer
        self._running_sums: dict[tuple[int, ...], tuple[Array, Array]] = {}
        targets = scorer.factor.targets
        self._token_of_target = np.zeros(targets.max() + 1, np.int32)
        self._token_of_target[targets] = np.arange(len(targets))

    def draw(self, histories: Histories, tokens: Array, random: np.random.RandomState) -> Array:
        """Return a token of the drawn target for each history. `tokens` are those from the factor before."""
        rows = self._scorer.fired_rows(*histories.as_text(tokens))
        addresses = rows.addresses[_draw_rows(rows, random)].tolist()
        shares = random.random_sample(len(addresses)).tolist()
        targets = [self._target_at(tuple(address), share) for address, share in zip(addresses, shares, strict=True)]
        return self._token_of_target[targets]

    def _target_at(self, address: tuple[int, ...], share: float) -> int:
        """Return the target whose link is so far through the sum of a row."""
        if address not in self._running_sums:
            targets, values = self._scorer.links(*address)
            self._running_sums[address] = (targets, np.cumsum(values, dtype=np.float64))
        targets, running_sums = self._running_sums[address]
        return int(targets[running_sums.searchsorted(share * running_sums[-1])])


def _draw_rows(rows: FiredRows, random: np.random.RandomState) -> Array:
    """Return a row for each history, in proportion to its sum: the first to arrive in a race of exponential times."""
    times = random.standard_exponential(len(rows.indices)) / (rows.gates * rows.row_sums)
    order = np.lexsort((times, rows.indices))
    return order[run_starts(rows.indices[order])]


def _draw_tokens(
    drawers: list[_FactorDrawer],
    histories: Histories,
    random: np.random.RandomState,
    unknown_share: float,
    may_end: bool,
) -> Array:
    tokens = np.zeros(len(histories), np.int32)
    waiting = np.arange(len(histories))
    while len(waiting):
        for drawer in drawers:
            tokens[waiting] = drawer.draw(histories[waiting], tokens[waiting], random)
        is_refused = (tokens[waiting] == UNKNOWN) & (random.random_sample(len(waiting)) >= unknown_share)
        if not may_end:
            is_refused |= tokens[waiting] == BOUNDARY
        waiting = waiting[is_refused]
    return tokens
