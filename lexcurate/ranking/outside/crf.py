"""A linear-chain conditional random field that gives the exact probability of a labelled span.

A token's tag is O, or a class with a position: the Beginning, Inside or Last of a longer span, or a Unit by itself. A
feature has one weight for each position and one for each class, and a tag's score is the sum of the two. So what one
class shows about where names start and end serves all the others, which matters when the examples are few.

This stands in for python-crfsuite, which gives only each token's marginals, has a weight for every whole tag, and takes
its features as Python strings. Here they are one sparse matrix of tokens × features.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, offsets_of, offsets_within, ranges, reduce_segments
from lexcurate.algorithms.snm.lbfgs import minimise

BEGIN, INSIDE, LAST, UNIT = range(4)
_POSITIONS = 4
_OUTSIDE = 0
_STEPS = 50
_PENALTY = 1.0
_LOWEST_SCORE = -30
"""No tag is further than this below a token's best, so that a forced path cannot underflow."""


class ClassSpans(NamedTuple):
    """Runs of tokens, each with the number of a class."""

    start: Array
    length: Array
    classes: Array


def positions_in(lengths: Array) -> Array:
    """Return the position of every token of some spans, end to end."""
    index = offsets_within(lengths)
    length = np.repeat(lengths, lengths)
    return np.select([length == 1, index == 0, index == length - 1], [UNIT, BEGIN, LAST], INSIDE)


@dataclass(frozen=True)
class _Tags:
    """The tags of so many classes. Tag 0 is O, and each class then has one for each position."""

    class_count: int

    @property
    def count(self) -> int:
        return 1 + _POSITIONS * self.class_count

    def of(self, spans: ClassSpans) -> Array:
        """Return the tag of every token of the spans, end to end."""
        return 1 + _POSITIONS * np.repeat(spans.classes, spans.length) + positions_in(spans.length)

    @cached_property
    def parts(self) -> Array:
        """(positions + classes) × tags: which weights each tag's score adds up. That of O is always 0."""
        classes, positions = np.divmod(np.arange(self.count - 1), _POSITIONS)
        parts = np.zeros((_POSITIONS + self.class_count, self.count), np.float32)
        parts[positions, np.arange(1, self.count)] = 1
        parts[_POSITIONS + classes, np.arange(1, self.count)] = 1
        return parts

    @cached_property
    def opens(self) -> Array:
        """Whether each tag can come first in a line."""
        return self._has_position(BEGIN, UNIT)

    @cached_property
    def closes(self) -> Array:
        """Whether each tag can come last."""
        return self._has_position(LAST, UNIT)

    @cached_property
    def may_follow(self) -> Array:
        """tags × tags: 1 where the second can follow the first."""
        classes = (np.arange(self.count) - 1) // _POSITIONS
        goes_on = np.outer(~self.closes, ~self.opens) & (classes[:, None] == classes)
        return (np.outer(self.closes, self.opens) | goes_on).astype(np.float32)

    def _has_position(self, *positions: int) -> Array:
        tags = np.arange(self.count)
        return (tags == _OUTSIDE) | np.isin((tags - 1) % _POSITIONS, positions)


class _Lines:
    """Lines of tokens, laid out so that one step of a recursion is one slice.

    The *step order* has the first token of every line, the longest line first, then every second token, and so on.
    """

    def __init__(self, offsets: Array) -> None:
        lengths = np.diff(offsets)
        longest_first = np.argsort(-lengths, kind="stable")
        self.widths = np.bincount(offsets_within(lengths))
        """How many lines reach each step."""
        self.starts = offsets_of(self.widths)
        steps = np.repeat(np.arange(len(self.widths)), self.widths)
        lines = longest_first[offsets_within(self.widths)]
        self.tokens = offsets[lines] + steps
        """The index of each token in the step order."""
        self.is_first = steps == 0
        self.is_last = steps == lengths[lines] - 1
        later = np.flatnonzero(steps > 0)
        self.previous = later - self.widths[steps[later] - 1]
        """For each token that is not first in its line, where the one before it is in the step order."""


class Lattice(NamedTuple):
    """The scaled forward and backward sums. Each is tokens × tags, and their product is the marginals."""

    forward: Array
    backward: Array
    potentials: Array
    """The exponential of each tag's score, divided by the scale of its step."""
    transitions: Array
    log_total: float
    """The log of the sum over all the ways to tag the lines."""

    def span_chances(self, spans: ClassSpans) -> Array:
        """Return the probability that each span, no more and no less, is a name of its class."""
        tags = _Tags(self.forward.shape[1] // _POSITIONS).of(spans)
        tokens = ranges(spans.start, spans.length)
        offsets = offsets_of(spans.length)
        firsts = offsets[:-1]
        lasts = offsets[1:] - 1

        factors = self.transitions[np.roll(tags, 1), tags] * self.potentials[tokens, tags].astype(np.float64)
        factors[firsts] = self.forward[tokens[firsts], tags[firsts]]
        return reduce_segments(np.multiply, factors, offsets) * self.backward[tokens[lasts], tags[lasts]]


@dataclass(frozen=True)
class Crf:
    """A trained model."""

    tags: _Tags
    weights: Array
    """features × (positions + classes)."""
    transitions: Array
    """tags × tags: the score of the second after the first."""

    def lattice(self, features: sp.csr_array, offsets: Array) -> Lattice:
        """Return the sums for some lines, in the order of their tokens."""
        lines = _Lines(offsets)
        lattice = self._sum_paths(features[lines.tokens], lines)
        by_token = np.argsort(lines.tokens)
        return lattice._replace(
            forward=lattice.forward[by_token],
            backward=lattice.backward[by_token],
            potentials=lattice.potentials[by_token],
        )

    def _sum_paths(self, features: sp.csr_array, lines: _Lines) -> Lattice:
        """Run the forward-backward algorithm. The features and the result are in the step order."""
        scores = features @ self.weights @ self.tags.parts
        best = scores.max(axis=1, keepdims=True)
        potentials = np.exp(np.maximum(scores - best, _LOWEST_SCORE))
        potentials[lines.is_first] *= self.tags.opens
        potentials[lines.is_last] *= self.tags.closes
        transitions = np.exp(np.clip(self.transitions, _LOWEST_SCORE, -_LOWEST_SCORE)) * self.tags.may_follow

        forward = potentials.copy()
        scales = np.empty((len(scores), 1), np.float32)
        for step, width in enumerate(lines.widths):
            here = slice(lines.starts[step], lines.starts[step + 1])
            if step:
                forward[here] *= forward[lines.starts[step - 1] :][:width] @ transitions
            scales[here] = forward[here].sum(axis=1, keepdims=True)
            forward[here] /= scales[here]
        potentials /= scales

        backward = np.ones_like(forward)
        for step in range(len(lines.widths) - 1, 0, -1):
            here = slice(lines.starts[step], lines.starts[step + 1])
            backward[lines.starts[step - 1] :][: lines.widths[step]] = potentials[here] * backward[here] @ transitions.T

        log_total = np.log(scales).sum(dtype=np.float64) + best.sum(dtype=np.float64)
        return Lattice(forward, backward, potentials, transitions, float(log_total))


def train_crf(features: sp.csr_array, offsets: Array, spans: ClassSpans, class_count: int) -> Crf:
    """Return the model that makes the labelled spans of some lines likeliest, under an L2 penalty."""
    tags = _Tags(class_count)
    lines = _Lines(offsets)
    features = features[lines.tokens]
    transposed = features.T.tocsr()

    labels = np.full(len(lines.tokens), _OUTSIDE)
    labels[ranges(spans.start, spans.length)] = tags.of(spans)
    labels = labels[lines.tokens]
    labelled_pairs = np.zeros((tags.count, tags.count))
    np.add.at(labelled_pairs, (labels[lines.previous], labels[~lines.is_first]), 1)
    labelled = np.concatenate([(transposed @ tags.parts.T[labels]).ravel(), labelled_pairs.ravel()])

    def model_at(point: Array) -> Crf:
        weights, transitions = np.split(point.astype(np.float32), [-labelled_pairs.size])
        return Crf(tags, weights.reshape(-1, len(tags.parts)), transitions.reshape(labelled_pairs.shape))

    def loss(point: Array) -> tuple[float, Array]:
        lattice = model_at(point)._sum_paths(features, lines)
        expected_weights = transposed @ (lattice.forward * lattice.backward @ tags.parts.T)
        onward = (lattice.potentials * lattice.backward)[~lines.is_first]
        expected_pairs = lattice.forward[lines.previous].T @ onward * lattice.transitions
        expected = np.concatenate([expected_weights.ravel(), expected_pairs.ravel()])
        value = lattice.log_total - labelled @ point + _PENALTY / 2 * (point @ point)
        return float(value), expected - labelled + _PENALTY * point

    # The loss curves more along a common feature, but less than in proportion, as its tokens are soon tagged surely.
    feature_uses = np.repeat(transposed.power(2).sum(axis=1), len(tags.parts))
    uses = np.concatenate([feature_uses, labelled_pairs.ravel() + 10])
    curvature = _PENALTY + 0.1 * uses**0.75
    return model_at(minimise(loss, curvature, _STEPS, lambda done: None))
