"""Slot taggers that are trained on the examples, and what they say of each mention.

One tagger learns from all the examples. Each of the others leaves out one *fold* of them, so that what it says of that
fold shows how good the first is on text that it has not read.
"""

from collections.abc import Sequence

import numpy as np

from lexcurate.algorithms.arrays import Array, find, offsets_of, ranges
from lexcurate.ranking.outside.crf import ClassSpans, Crf, train_crf
from lexcurate.ranking.outside.passages import LabelledPassage, Passage
from lexcurate.ranking.outside.token_features import TokenFeatures
from lexcurate.runtime.threads import in_parallel
from lexcurate.text.tokens import Tokens

FOLDS = 4
"""The taggers are numbered by the fold that each leaves out, and the last, with this number, leaves out none."""


class Taggers:
    """The taggers of one passage. They tell the `classes` apart, and take its other slots for one class more."""

    def __init__(self, features: TokenFeatures, labelled: LabelledPassage, classes: Sequence[int]) -> None:
        passage = labelled.passage
        self._features = features
        self._class_count = len(classes)
        self._vocabulary = features.vocabulary(passage)
        self._matrix = features.matrix(passage, self._vocabulary)

        indices = find(np.array(classes), labelled.slots.classes)
        self._slots = labelled.slots._replace(classes=np.where(indices >= 0, indices, len(classes)))
        self._offsets = passage.pieces(labelled.slots)
        # The folds take the distinct sentences in turn, so that a repeat cannot vouch for itself.
        hashes = Tokens(passage.batch.tokens().words, self._offsets).phrases()
        self._folds = np.unique(hashes, return_inverse=True)[1] % FOLDS
        self._models = in_parallel(self._train_without, range(FOLDS + 1))

    def folds_at(self, tokens: Array) -> Array:
        """Return the fold that each of these tokens of the examples is in."""
        return self._folds[np.searchsorted(self._offsets, tokens, "right") - 1]

    def chances(self, passage: Passage, spans: ClassSpans) -> Array:
        """Return spans × taggers: the probability that each is exactly a slot of its class, an index into `classes`."""
        matrix = self._features.matrix(passage, self._vocabulary)
        offsets = passage.pieces()
        columns = [model.lattice(matrix, offsets).span_chances(spans) for model in self._models]
        return np.column_stack(columns).astype(np.float32)

    def _train_without(self, fold: int) -> Crf:
        pieces = np.flatnonzero(self._folds != fold)
        lengths = np.diff(self._offsets)[pieces]
        tokens = ranges(self._offsets[pieces], lengths)

        starts = find(tokens, self._slots.start)
        is_kept = starts >= 0
        slots = ClassSpans(starts[is_kept], self._slots.length[is_kept], self._slots.classes[is_kept])
        class_count = max(self._class_count, self._slots.classes.max(initial=0) + 1)
        return train_crf(self._matrix[tokens], offsets_of(lengths), slots, class_count)
