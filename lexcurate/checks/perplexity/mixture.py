"""Score one text under the base model mixed with any lexicon."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, offsets_of
from lexcurate.algorithms.phrases import PhraseSet, find_phrases
from lexcurate.algorithms.segmentation import Arcs, arc_odds, explain, fit_rates
from lexcurate.checks.perplexity.texts import Texts
from lexcurate.evidence.entries import LONGEST_MATCH
from lexcurate.text.tokens import split_at_spaces


@dataclass(frozen=True)
class Outcome:
    gains: Array
    """For each line, log P under the mixture − log P under the base model."""
    arcs: pl.DataFrame
    """Every match: `part`, `key`, `start`, `end`, and `gain`, its credit for what was gained."""


class Mixture:
    def __init__(self, texts: Texts, log_probabilities: Array) -> None:
        """`log_probabilities` has a value for each word and each line's end; those are the positions."""
        self._tokens = split_at_spaces(texts.check["words"].list.join(" "))
        self.sizes = self._tokens.lengths + 1
        self._offsets = offsets_of(self.sizes)
        self._spent = np.concatenate([[0], np.cumsum(log_probabilities)])
        previous = np.insert(self._tokens.words, self._tokens.offsets[:-1], 0)
        self._contexts = np.unique(previous, return_inverse=True)[1]
        self._in_first_half = np.repeat(texts.halves == 0, self.sizes)

    def ratio(self, gains: Array) -> float:
        return float(np.exp(-gains.sum() / self.sizes.sum()))

    def score(self, parts: list[Array]) -> Outcome:
        """`parts` are sorted keys. How often each part is used is fitted on each half of the text for the other."""
        arcs, keys = self._arcs(parts)
        gains, credit = np.zeros(len(self.sizes)), np.zeros(len(keys))
        for half in (self._in_first_half, ~self._in_first_half):
            rates = fit_rates(arcs, self._contexts, ~half, len(parts))
            running, used = explain(arcs, self._contexts, rates)
            gains += np.diff(running[self._offsets]) * half[self._offsets[:-1]]
            credit += used * np.maximum(arc_odds(arcs, self._contexts, rates), 0) * half[arcs.start]
        table = {"part": arcs.kind, "key": keys, "start": arcs.start, "end": arcs.end, "gain": credit}
        return Outcome(gains, pl.DataFrame(table))

    def coverage(self, arcs: pl.DataFrame) -> float:
        """The share of the words that are inside some match."""
        opened, closed = (np.bincount(arcs[edge], minlength=len(self._spent)) for edge in ("start", "end"))
        return float(np.count_nonzero(np.cumsum(opened - closed)) / len(self._tokens.words))

    def _arcs(self, parts: list[Array]) -> tuple[Arcs, Array]:
        spans = find_phrases(self._tokens.words, self._tokens.offsets, PhraseSet(parts, LONGEST_MATCH))
        matches, kinds = np.nonzero(np.column_stack([find(keys, spans.phrase) >= 0 for keys in parts]))
        spans = spans.take(matches)
        starts = spans.start + self._tokens.text_of(spans.start)
        ends = starts + spans.length
        sizes = np.array([len(keys) for keys in parts])
        return Arcs(starts, ends, kinds, self._spent[starts] - self._spent[ends] - np.log(sizes[kinds])), spans.phrase
