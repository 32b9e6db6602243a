"""The sum over the ways of reading a sentence as words and names, a word at a time.

A *reading* of the words so far has a history of tokens, and is either *between* names or *inside* one, at a node of the
tree. The readings' weights sum to one, and each gives a distribution over the next word. So their mixture is a
distribution too, and the product of its values is the sum over all segmentations.

Readings whose histories look alike to the features are merged, which loses nothing. Of the rest, unlikely ones are
dropped, and the weights are scaled back to one. That depends only on the words so far, so the model stays normalised.
"""

from dataclasses import dataclass, replace

import numpy as np

from lexcurate.algorithms.arrays import Array, find_all, offsets_within, run_starts
from lexcurate.lm.lexicon.phrase_tree import PhraseTree
from lexcurate.lm.token_model import Histories, TokenModel

MOST_READINGS = 16
"""Of those between names, for one sentence. Those inside a name cost little, and are all kept."""
LEAST_WEIGHT = 1e-5
"""As a share of the weight of the best reading between names."""
_BETWEEN = -1
_NEARLY_ZERO = 1e-200
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Readings:
    """Readings of several sentences, each of which has at least one that is between names."""

    sentences: Array
    histories: Histories
    """Inside a name, the history already ends with the list's token."""
    nodes: Array
    weights: Array

    def __getitem__(self, indices: Array) -> "Readings":
        return Readings(self.sentences[indices], self.histories[indices], self.nodes[indices], self.weights[indices])

    @property
    def between(self) -> "Readings":
        return self[self.nodes == _BETWEEN]

    @property
    def inside(self) -> "Readings":
        return self[self.nodes != _BETWEEN]


@dataclass(frozen=True)
class Reader:
    """The parts of a class model. The arrays have a value for each word id, unless they say otherwise."""

    matrix: TokenModel
    tree: PhraseTree
    list_tokens: Array
    """The token of each list."""
    tokens: Array
    """The token that gives the word outside a name: its own, or the unknown word."""
    shares: Array
    """P(word | that token)."""
    tree_words: Array
    """The word's id in the tree, or `NO_WORD`."""

    def start(self, count: int) -> Readings:
        """Return the one reading of each of so many sentences, before its first word."""
        return Readings(np.arange(count), self.matrix.sentence_starts(count), np.full(count, _BETWEEN), np.ones(count))

    def advance(self, readings: Readings, words: Array) -> tuple[Readings, Array]:
        """Return the readings after each sentence's next word, and the probability of that word."""
        between = readings.between
        word_of_reading = words[between.sentences]
        as_word = self._followed_by(between, self.tokens[word_of_reading], np.full(len(word_of_reading), _BETWEEN))
        as_word = replace(as_word, weights=np.maximum(as_word.weights * self.shares[word_of_reading], _NEARLY_ZERO))

        tree_words = self.tree_words[words]
        opening_sentences, lists = self.tree.openings(tree_words)
        openers, openings = find_all(opening_sentences, between.sentences)
        opened = self._followed_by(between[openers], self.list_tokens[lists[openings]], nodes=lists[openings])
        ended, going_on = self._within_names(_joined(readings.inside, opened), tree_words)

        between = _merged(_joined(as_word, ended))
        probabilities = _total_weights(_joined(between, going_on), len(words))
        kept = _joined(_likeliest(between), going_on)
        return replace(kept, weights=kept.weights / _total_weights(kept, len(words))[kept.sentences]), probabilities

    def distribution(self, readings: Readings) -> Array:
        """Return the probability of every word id, given the readings of one sentence."""
        between = readings.between
        of_tokens = sum(
            weight * self.matrix.distribution(between.histories[np.array([index])])
            for index, weight in enumerate(between.weights)
        )
        assert isinstance(of_tokens, np.ndarray)

        inside = readings.inside
        nodes = [*inside.nodes.tolist(), *range(self.tree.list_count)]
        weights = [*inside.weights, *of_tokens[self.list_tokens]]
        in_names = np.zeros(self.tree.word_count + 1)  # The last stays 0, for `NO_WORD`.
        for node, weight in zip(nodes, weights, strict=True):
            words, children = self.tree.branches(node)
            in_names[words] += (self.tree.ending[children] + self.tree.onward[children]) * (
                weight / self.tree.onward[node]
            )
        return of_tokens[self.tokens] * self.shares + in_names[self.tree_words]

    def _followed_by(self, readings: Readings, tokens: Array, nodes: Array) -> Readings:
        weights = readings.weights * self.matrix.probabilities(readings.histories, tokens)
        return Readings(readings.sentences, readings.histories.followed_by(tokens), nodes, weights)

    def _within_names(self, readings: Readings, tree_words: Array) -> tuple[Readings, Readings]:
        """Return the readings in which the next word ends the name, and those in which the name goes on after it."""
        children = self.tree.children(readings.nodes, tree_words[readings.sentences])
        readings = readings[children >= 0]
        children = children[children >= 0]
        scales = readings.weights / self.tree.onward[readings.nodes]
        ended = replace(readings, nodes=np.full(len(children), _BETWEEN), weights=scales * self.tree.ending[children])
        going_on = replace(readings, nodes=children, weights=scales * self.tree.onward[children])
        return ended[ended.weights > 0], going_on[going_on.weights > 0]


def _joined(first: Readings, second: Readings) -> Readings:
    tokens = np.concatenate([first.histories.tokens, second.histories.tokens])
    reach = np.concatenate([first.histories.reach, second.histories.reach])
    return Readings(
        sentences=np.concatenate([first.sentences, second.sentences]),
        histories=Histories(tokens, reach),
        nodes=np.concatenate([first.nodes, second.nodes]),
        weights=np.concatenate([first.weights, second.weights]),
    )


def _total_weights(readings: Readings, sentence_count: int) -> Array:
    return np.bincount(readings.sentences, readings.weights, sentence_count)


def _merged(readings: Readings) -> Readings:
    """Return one reading for each sentence and history, with the weight of all that have them."""
    hashes = readings.histories.reach.astype(np.uint64)
    for column in readings.histories.tokens.T:
        hashes = hashes * _HASH_MULTIPLIER + column.astype(np.uint64)
    order = np.lexsort((hashes, readings.sentences))
    is_first = np.ones(len(order), bool)
    is_first[1:] = (np.diff(hashes[order]) != 0) | (np.diff(readings.sentences[order]) != 0)
    starts = np.flatnonzero(is_first)
    return replace(readings[order[starts]], weights=np.add.reduceat(readings.weights[order], starts))


def _likeliest(readings: Readings) -> Readings:
    readings = readings[np.lexsort((-readings.weights, readings.sentences))]
    starts = run_starts(readings.sentences)
    counts = np.diff(starts, append=len(readings.sentences))
    best_weights = np.repeat(readings.weights[starts], counts)
    return readings[(offsets_within(counts) < MOST_READINGS) & (readings.weights >= LEAST_WEIGHT * best_weights)]
