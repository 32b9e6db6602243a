"""The phrases of all the lists, as a tree of words with a root for each list.

A node is the start of some phrases. The roots are the first nodes, and the others follow in the order of their edges:

    edge = parent · number of words + word

The edges are sorted, so a child is found by binary search, and the children of a node lie side by side.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, offsets_of, slices

NO_WORD = -1
_LOOK_UPS_AT_ONCE = 1 << 20


class PhraseMatches(NamedTuple):
    """The spans of a text that are phrases, sorted by their starts."""

    starts: Array
    ends: Array
    lists: Array
    nodes: Array


@dataclass(frozen=True)
class PhraseTree:
    """Phrases, and the probability of each within its list."""

    list_count: int
    word_count: int
    edges: Array
    ending: Array
    """For each node, the probability of the phrase that ends there, or 0 if none does."""
    onward: Array
    """For each node, the probability of all the phrases that go on from it."""

    def children(self, nodes: Array, words: Array) -> Array:
        """Return where each word leads from its node, or -1. A word may be `NO_WORD`."""
        edges = find(self.edges, nodes.astype(np.int64) * self.word_count + words)
        return np.where((edges >= 0) & (words != NO_WORD), edges + self.list_count, -1)

    def branches(self, node: int) -> tuple[Array, Array]:
        """Return the words that may follow a node, and the probability of each, given that one does."""
        start, end = np.searchsorted(self.edges, [node * self.word_count, (node + 1) * self.word_count])
        children = slice(start + self.list_count, end + self.list_count)
        through = self.ending[children].astype(np.float64) + self.onward[children]
        return self.edges[start:end] % self.word_count, through / self.onward[node]

    def openings(self, words: Array) -> tuple[Array, Array]:
        """Return each word's index beside each list in which a phrase starts with it, in order of index."""
        lists = np.arange(self.list_count)
        found = []
        for batch in slices(len(words), _LOOK_UPS_AT_ONCE // self.list_count):
            count = batch.stop - batch.start
            children = self.children(np.tile(lists, count), np.repeat(words[batch], self.list_count))
            found.append(np.flatnonzero(children >= 0) + batch.start * self.list_count)
        return np.divmod(np.concatenate(found), self.list_count)

    def matches(self, words: Array) -> PhraseMatches:
        """Return every phrase in a text, in which each sentence ends with `NO_WORD`."""
        starts, lists = self.openings(words)
        paths = PhraseMatches(starts, starts, lists, lists)
        found = [_take(paths, np.empty(0, int))]
        while len(paths.nodes):
            paths = paths._replace(ends=paths.ends + 1, nodes=self.children(paths.nodes, words[paths.ends]))
            paths = _take(paths, paths.nodes >= 0)
            found.append(_take(paths, self.ending[paths.nodes] > 0))
        matches = PhraseMatches(*map(np.concatenate, zip(*found, strict=True)))
        return _take(matches, np.argsort(matches.starts, kind="stable"))

    def with_probabilities(self, nodes: Array, probabilities: Array) -> "PhraseTree":
        """Return the same tree with these probabilities of the phrases that end at some nodes, which may repeat."""
        node_count = self.list_count + len(self.edges)
        ending = np.bincount(nodes, probabilities, node_count)
        onward = np.zeros(node_count)
        parents = self.edges // self.word_count
        for start, end in reversed(self._levels(parents)):
            level = slice(start + self.list_count, end + self.list_count)
            onward += np.bincount(parents[start:end], ending[level] + onward[level], node_count)
        return replace(self, ending=ending, onward=onward)

    def word_frequencies(self) -> Array:
        """Return how often each word occurs, if each list gives one phrase."""
        through = self.ending[self.list_count :] + self.onward[self.list_count :]
        return np.bincount(self.edges % self.word_count, through, self.word_count)

    def _levels(self, parents: Array) -> list[tuple[int, int]]:
        """Return the start and the end of the edges that lead to each depth."""
        levels = []
        start = 0
        while start < len(parents):
            end = int(np.searchsorted(parents, start + self.list_count))
            levels.append((start, end))
            start = end
        return levels


def build_tree(phrases: pl.Series, lists: Array, list_count: int) -> tuple[PhraseTree, pl.Series, Array]:
    """Return a tree with no probabilities yet, its words in order of id, and the node at which each phrase ends."""
    split = phrases.str.split(" ")
    lengths = split.list.len().to_numpy()
    all_words = split.explode()
    words = all_words.unique().sort()
    word_ids = all_words.cast(pl.Enum(words)).to_physical().to_numpy()

    first_words = offsets_of(lengths)[:-1]
    nodes = lists.astype(np.int64)
    edges_by_depth = []
    node_count = list_count
    for depth in range(lengths.max()):
        longer = np.flatnonzero(lengths > depth)
        edge_of_phrase = nodes[longer] * len(words) + word_ids[first_words[longer] + depth]
        edges, edge_indices = np.unique(edge_of_phrase, return_inverse=True)
        nodes[longer] = node_count + edge_indices
        edges_by_depth.append(edges)
        node_count += len(edges)
    tree = PhraseTree(list_count, len(words), np.concatenate(edges_by_depth), np.empty(0), np.empty(0))
    return tree, words, nodes


def _take(matches: PhraseMatches, indices: Array) -> PhraseMatches:
    return PhraseMatches(*(column[indices] for column in matches))
