"""Word and entity error rates, with 95% intervals from resampling the sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.speech.sentences import Utterance, as_said
from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.bootstrap import bootstrap


class Estimate(NamedTuple):
    """A figure in percent, or in points, and its interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f} to {self.high:.1f})"


class Errors(NamedTuple):
    """For each sentence, how many things a recogniser got wrong, and how many there were."""

    wrong: Array
    total: Array

    def rate(self) -> Estimate:
        return _ratio(self.wrong, self.total)

    def points_above(self, other: "Errors") -> Estimate:
        """Return this rate less another's on the same sentences."""
        return _ratio(self.wrong - other.wrong, self.total)

    def percent_fewer_than(self, other: "Errors") -> Estimate:
        return _ratio(other.wrong - self.wrong, other.wrong)


class Outcome(NamedTuple):
    """The errors of one recogniser on some sentences."""

    words: Errors
    entities: Errors
    """An entity is wrong unless the transcript has all its words, exactly and in a row."""
    words_without_entity: Errors
    """The word errors of the sentences that have no entity."""


def outcome(utterances: Sequence[Utterance], transcripts: Sequence[str]) -> Outcome:
    pairs = list(zip(utterances, map(as_said, transcripts), strict=True))
    wrong_words = np.array([word_errors(utterance.text, transcript) for utterance, transcript in pairs])
    words = np.array([len(utterance.text.split()) for utterance in utterances])
    wrong_entities = np.array([_entity_errors(utterance, transcript) for utterance, transcript in pairs])
    entities = np.array([len(utterance.entities) for utterance in utterances])

    has_none = entities == 0
    return Outcome(
        words=Errors(wrong_words, words),
        entities=Errors(wrong_entities, entities),
        words_without_entity=Errors(wrong_words[has_none], words[has_none]),
    )


def word_errors(reference: str, transcript: str) -> int:
    """Return the fewest words to insert, delete or replace to make one text the other."""
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(reference.split(), transcript.split())


def _entity_errors(utterance: Utterance, transcript: str) -> int:
    return sum(f" {entity} " not in f" {transcript} " for entity in utterance.entities)


def _ratio(numerators: Array, denominators: Array) -> Estimate:
    low, high = bootstrap(np.column_stack([numerators, denominators]), lambda sums: 100 * sums[0] / sums[1])
    return Estimate(float(100 * numerators.sum() / denominators.sum()), low, high)
