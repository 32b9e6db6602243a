"""The base model mixed with a lexicon: at each step it emits a word, or else a whole entry of one of the parts.

A *step* is a word or a line's end, counted through the whole text. `algorithms.segmentation` has the arithmetic.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.segmentation import Arcs, arc_odds, fit_rates, forward_backward
from lexcurate.checks.perplexity.texts import Texts
from lexcurate.text.batch import TextBatch
from lexcurate.text.matcher import Matches, PhraseList, PhraseMatcher


@dataclass(frozen=True)
class Outcome:
    """What one lexicon does for the text."""

    gains: Array
    """For each line, log P under the mixture − log P under the base model."""
    matches: pl.DataFrame
    """Every match: its `part` and `entry`, its `start` and `end` in steps, and `gain`, its credit for the gain."""


class Mixture:
    """One text and the base model's scores of it, ready to be mixed with any lexicon."""

    def __init__(self, texts: Texts, log_probabilities: Array) -> None:
        """`log_probabilities` has the base model's value for each step."""
        self._batch = TextBatch(texts.check["text"])
        tokens = self._batch.tokens()
        self.steps_per_line = tokens.lengths + 1
        self._word_count = len(tokens.words)
        self._line_offsets = offsets_of(self.steps_per_line)
        self._log_probability_before = np.concatenate([[0], np.cumsum(log_probabilities)])
        self._is_in_first_half = np.repeat(texts.halves == 0, self.steps_per_line)

        # How likely a part is to be used depends on the word before, which is 0 at the start of a line.
        previous_words = np.insert(tokens.words, tokens.offsets[:-1], 0)
        self._contexts = np.unique(previous_words, return_inverse=True)[1]

    def score(self, parts: Sequence[PhraseList]) -> Outcome:
        """Mix in a lexicon. A part's size is the number of its entries, however many phrases each has.

        How often each part is used is fitted on one half of the text for scoring the other.
        """
        matches = PhraseMatcher(parts, overlaps="all").find(self._batch)
        arcs = self._arcs(matches, parts)

        gains = np.zeros(len(self.steps_per_line))
        credit = np.zeros(len(matches))
        for is_scored in (self._is_in_first_half, ~self._is_in_first_half):
            rates = fit_rates(arcs, self._contexts, ~is_scored, len(parts))
            running_gain, chance_of_use = forward_backward(arcs, self._contexts, rates)
            line_gains = np.diff(running_gain[self._line_offsets])
            gains += line_gains * is_scored[self._line_offsets[:-1]]
            match_gains = np.maximum(arc_odds(arcs, self._contexts, rates), 0)
            credit += chance_of_use * match_gains * is_scored[arcs.start]

        columns = {"part": matches.list, "entry": matches.entry, "start": arcs.start, "end": arcs.end, "gain": credit}
        return Outcome(gains, pl.DataFrame(columns))

    def ratio(self, gains: Array) -> float:
        """Return the perplexity with a lexicon over that without, from the lexicon's gain on each line."""
        return float(np.exp(-gains.sum() / self.steps_per_line.sum()))

    def coverage(self, matches: pl.DataFrame) -> float:
        """Return the share of the words that are inside one of these matches."""
        boundaries = len(self._log_probability_before)
        opened = np.bincount(matches["start"], minlength=boundaries)
        closed = np.bincount(matches["end"], minlength=boundaries)
        open_matches = np.cumsum(opened - closed)
        return float(np.count_nonzero(open_matches) / self._word_count)

    def _arcs(self, matches: Matches, parts: Sequence[PhraseList]) -> Arcs:
        starts = self._line_offsets[matches.text] + matches.start
        ends = starts + matches.length
        base_cost = self._log_probability_before[starts] - self._log_probability_before[ends]
        part_sizes = np.array([len(np.unique(part.entries)) for part in parts], np.int64)
        part_cost = np.log(part_sizes[matches.list])  # Each entry of a part is equally likely.
        return Arcs(starts, ends, matches.list, base_cost - part_cost)
