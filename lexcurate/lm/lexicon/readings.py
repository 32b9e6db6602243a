"""The sum over the ways of reading a sentence as words and names, a word at a time.

A *reading* of the words so far has a history of tokens, and is either *between* names or *inside* one, at a node of the
tree. The readings' weights sum to one, and each gives a distribution over the next word. So their mixture is a
distribution too, and the product of its values is the sum over all segmentations.

Readings whose histories look alike to the features are merged, which loses nothing. Of the rest, unlikely ones are
dropped, and the weights are scaled back to one. That depends only on the words so far, so the model stays normalised.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lexcurate.algorithms.arrays import Array, find, find_all, gather, offsets_within, run_starts
from lexcurate.lm.lexicon.matrix_words import MatrixWords
from lexcurate.lm.lexicon.phrase_tree import PhraseTree
from lexcurate.lm.sampling import Urn, draw_in_groups
from lexcurate.lm.token_model import Histories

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

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, indices: Array) -> "Readings":
        return Readings(self.sentences[indices], self.histories[indices], self.nodes[indices], self.weights[indices])

    def of_sentences(self, sentences: Array) -> "Readings":
        """Return the readings of some sentences, whose indices are sorted, and which are numbered anew."""
        renumbered = replace(self, sentences=find(sentences, self.sentences))
        return renumbered[renumbered.sentences >= 0]

    @property
    def between(self) -> "Readings":
        return self[self.nodes == _BETWEEN]

    @property
    def inside(self) -> "Readings":
        return self[self.nodes != _BETWEEN]


@dataclass(frozen=True)
class Reader:
    """The matrix that has the lists' tokens, and the lists."""

    words: MatrixWords
    tree: PhraseTree
    list_tokens: Array
    """The token of each list."""
    tree_words: Array
    """For each word id, the word's id in the tree, or `NO_WORD`."""

    def start(self, count: int) -> Readings:
        """Return the one reading of each of so many sentences, before its first word."""
        histories = self.words.matrix.sentence_starts(count)
        return Readings(np.arange(count), histories, np.full(count, _BETWEEN), np.ones(count))

    def advance(self, readings: Readings, words: Array) -> tuple[Readings, Array]:
        """Return the readings after each sentence's next word, and the probability of that word."""
        between = readings.between
        word_of_reading = words[between.sentences]
        as_word = self._followed_by(between, self.words.tokens[word_of_reading], between.nodes)
        # However sure the other readings are of a long name, this one must live on in case they are wrong.
        weights = np.maximum(as_word.weights * self.words.shares[word_of_reading], _NEARLY_ZERO)
        as_word = replace(as_word, weights=weights)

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
        by_token = between.weights @ np.stack(
            [self.words.matrix.distribution(between.histories[np.array([index])]) for index in range(len(between))]
        )

        inside = readings.inside
        nodes = [*inside.nodes.tolist(), *range(self.tree.list_count)]
        weights = [*inside.weights, *by_token[self.list_tokens]]
        in_names = np.zeros(self.tree.word_count)
        for node, weight in zip(nodes, weights, strict=True):
            tree_words, probabilities = self.tree.branches(node)
            in_names[tree_words] += weight * probabilities
        return self.words.by_word(by_token) + gather(in_names, self.tree_words)

    def drawer(self, random: np.random.RandomState) -> Callable[[Readings], Array]:
        """Return a function that gives a random word id to follow each sentence of some readings."""
        draw_tokens = self.words.matrix.drawer(random)
        urn_at = functools.cache(lambda node: Urn(*self.tree.branches(node)))
        word_ids = np.argsort(self.tree_words)[-self.tree.word_count :]  # Of each word of the tree.
        lists_by_token = np.argsort(self.list_tokens)

        def draw(readings: Readings) -> Array:
            drawn = readings[draw_in_groups(readings.sentences, readings.weights, random)]
            is_between = drawn.nodes == _BETWEEN
            tokens = draw_tokens(drawn.histories[is_between])
            roots = gather(lists_by_token, find(self.list_tokens[lists_by_token], tokens), missing=_BETWEEN)
            nodes = drawn.nodes.copy()
            nodes[is_between] = roots

            is_in_name = nodes != _BETWEEN
            words = np.empty(len(nodes), np.int64)
            words[is_in_name] = word_ids[[urn_at(node).draw(random) for node in nodes[is_in_name].tolist()]]
            words[~is_in_name] = self.words.draw_words(tokens[roots == _BETWEEN], random)
            return words

        return draw

    def _followed_by(self, readings: Readings, tokens: Array, nodes: Array) -> Readings:
        weights = readings.weights * self.words.matrix.probabilities(readings.histories, tokens)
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
