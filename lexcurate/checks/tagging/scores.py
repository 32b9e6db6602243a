"""Exact-span precision, recall and F1, from 0 to 100, as the CoNLL shared tasks define them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.bootstrap import bootstrap


@dataclass(frozen=True)
class Scores:
    counts: Array
    """For each sentence: the spans that are right, that were given, and that are marked."""
    slots: dict[str, float]

    @property
    def f1(self) -> float:
        return float(_f1(self.counts.sum(axis=0)))

    @property
    def precision(self) -> float:
        return float(100 * self.counts[:, 0].sum() / max(self.counts[:, 1].sum(), 1))

    @property
    def recall(self) -> float:
        return float(100 * self.counts[:, 0].sum() / max(self.counts[:, 2].sum(), 1))

    def interval_against(self, other: "Scores", seed: int) -> tuple[float, float]:
        """For this F1 minus the other's, with both scored on the same resampled sentences."""
        return bootstrap(np.hstack([self.counts, other.counts]), lambda sums: _f1(sums[:3]) - _f1(sums[3:]), seed)


def score(marked: Sequence[Sequence[str]], given: Sequence[Sequence[str]]) -> Scores:
    counts = np.zeros((len(marked), 3), np.int64)
    slots: dict[str, Array] = defaultdict(lambda: np.zeros(3, np.int64))
    for row, (truth, guess) in enumerate(zip(map(_spans, marked), map(_spans, given), strict=True)):
        for column, spans in enumerate((truth & guess, guess, truth)):
            counts[row, column] = len(spans)
            for slot, _, _ in spans:
                slots[slot][column] += 1
    return Scores(counts, {slot: float(_f1(slots[slot])) for slot in sorted(slots)})


def _spans(tags: Sequence[str]) -> set[tuple[str, int, int]]:
    """An I- that continues nothing opens a span, as it does for conlleval."""
    spans, slot, start = set(), "", 0
    for at, tag in enumerate([*tags, "O"]):
        if tag != f"I-{slot}":
            if slot:
                spans.add((slot, start, at))
            slot, start = tag[2:], at
    return spans


def _f1(sums: Array) -> Array:
    return 200 * sums[0] / np.maximum(sums[1] + sums[2], 1)
