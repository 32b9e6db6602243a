"""How readily a list holds a common word by accident. A mined list of titles does, and a list of colours does not."""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.evidence.word_frequencies import ZIPF_EVERYDAY, WordFrequencies
from lexcurate.ranking.fit.signals import excess
from lexcurate.ranking.packed_list.entry_arrays import EntryArrays
from lexcurate.ranking.packed_list.reader import PackedList

_SAMPLE_SIZE = 8000
_ZIPF_SURE_FUNCTION_WORD = 5.8
_FEW_EVERYDAY_WORDS = 50
"""A closed list may hold this many. A language has about 7,000."""


class Noisiness(NamedTuple):
    """Two measures of one list, each from 0 to 1."""

    length: float
    """0 for 1,000 entries, up to 1 for 100,000. A list with function words counts as a part of a long one."""
    everyday_words: float
    """0 for a list of few, up to 1 for one that holds over a third of the language's."""


def sample_of(packed: PackedList) -> EntryArrays:
    """Return the best spellings among a list's first entries. Keys are hashes, so those are a random sample."""
    starts = packed.part_offsets[:-1].tolist()
    pieces = [
        packed.part(number)[: _SAMPLE_SIZE - start] for number, start in enumerate(starts) if start < _SAMPLE_SIZE
    ]
    first = EntryArrays.joined(pieces)
    return first[np.flatnonzero(first.spelling == 0)] if first.spelling.any() else first


def noisiness_of(
    frequencies: WordFrequencies, packed: PackedList, sample: EntryArrays, matched_zipf: Array
) -> Noisiness:
    """Measure a list, given `sample_of` it and how common each of its matched entries is.

    Long logs match all of a list's common words. A sample of the list stands in for short ones.
    """
    phrases = packed.word_ids(sample)
    sample_zipf = frequencies.by_chance(phrases)[phrases.lengths > 0]
    scale = max(packed.total / _SAMPLE_SIZE, 1)

    def commoner_than(zipf: float) -> float:
        return max(float((matched_zipf > zipf).sum()), float((sample_zipf > zipf).sum()) * scale)

    by_size = excess(np.log10(max(packed.total, 1)), over=3, at_most=2) / 2
    function_words = commoner_than(_ZIPF_SURE_FUNCTION_WORD)
    everyday_words = np.log(max(commoner_than(ZIPF_EVERYDAY), 1) / _FEW_EVERYDAY_WORDS)
    return Noisiness(
        length=max(float(by_size), function_words / (function_words + 2)),
        everyday_words=float(excess(everyday_words, over=0, at_most=4) / 4),
    )
