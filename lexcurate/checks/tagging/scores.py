"""Exact-span precision, recall and F1, from 0 to 100, as the CoNLL shared tasks define them.

seqeval gives the same figures, and a test holds these to them. It does not give the counts of each sentence, which the
paired bootstrap resamples.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.bootstrap import bootstrap

_CORRECT, _PREDICTED, _LABELLED = range(3)
"""The three counts of spans that all the scores follow from."""


@dataclass(frozen=True)
class Scores:
    """How well one tagger did on one test set."""

    counts: Array
    """The correct, predicted and labelled spans of each sentence, as sentences × 3."""
    slots: dict[str, float]
    """The F1 of each slot."""

    @property
    def f1(self) -> float:
        return float(_f1(self.counts.sum(axis=0)))

    @property
    def precision(self) -> float:
        totals = self.counts.sum(axis=0)
        return float(100 * totals[_CORRECT] / max(totals[_PREDICTED], 1))

    @property
    def recall(self) -> float:
        totals = self.counts.sum(axis=0)
        return float(100 * totals[_CORRECT] / max(totals[_LABELLED], 1))

    def interval_against(self, other: "Scores", seed: int) -> tuple[float, float]:
        """Return the 95% interval of this F1 minus the other's, with both scored on the same resampled sentences."""

        def difference(totals: Array) -> Array:
            ours, theirs = np.split(totals, 2)
            return _f1(ours) - _f1(theirs)

        return bootstrap(np.hstack([self.counts, other.counts]), difference, seed)


class _SlotSpan(NamedTuple):
    slot: str
    start: int
    end: int


def score(labelled: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]]) -> Scores:
    """Compare the predicted BIO tags of each sentence with its labels."""
    counts = np.zeros((len(labelled), 3), np.int64)
    counts_by_slot: dict[str, Array] = defaultdict(lambda: np.zeros(3, np.int64))
    for sentence, (labelled_tags, predicted_tags) in enumerate(zip(labelled, predicted, strict=True)):
        labelled_spans = _slot_spans(labelled_tags)
        predicted_spans = _slot_spans(predicted_tags)
        groups = {_CORRECT: labelled_spans & predicted_spans, _PREDICTED: predicted_spans, _LABELLED: labelled_spans}
        for column, spans in groups.items():
            counts[sentence, column] = len(spans)
            for span in spans:
                counts_by_slot[span.slot][column] += 1
    return Scores(counts, {slot: float(_f1(counts_by_slot[slot])) for slot in sorted(counts_by_slot)})


def _slot_spans(tags: Sequence[str]) -> set[_SlotSpan]:
    """Return the spans that BIO tags describe. An I- that continues nothing opens a span, as it does for conlleval."""
    spans = set()
    open_slot = ""
    start = 0
    for index, tag in enumerate([*tags, "O"]):
        if tag == f"I-{open_slot}":
            continue
        if open_slot:
            spans.add(_SlotSpan(open_slot, start, index))
        open_slot = tag[len("B-") :]  # An O leaves this empty.
        start = index
    return spans


def _f1(totals: Array) -> Array:
    return 200 * totals[_CORRECT] / np.maximum(totals[_PREDICTED] + totals[_LABELLED], 1)
