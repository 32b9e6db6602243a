"""Find the entries of all the lists in a shard of text, each list under its own folding."""

from collections.abc import Collection

import numpy as np

from lexcurate.algorithms.phrases import PhraseSet, Spans, find_phrases, in_reading_order
from lexcurate.core.keys import LOOSE
from lexcurate.ranking.entries import Entries
from lexcurate.ranking.logs import Shard
from lexcurate.sources.tokens import tokenize


class Matcher:
    def __init__(self, lists: Collection[Entries]) -> None:
        foldings = dict.fromkeys(entries.folding for entries in lists)
        self._phrases = {
            folding: _phrase_set([each for each in lists if each.folding == folding]) for folding in foldings
        }

    def find(self, shard: Shard) -> Spans:
        """Every match, in reading order. Foldings agree on where tokens start, so their matches can be compared."""
        found = []
        for folding, phrases in self._phrases.items():
            tokens = shard.tokens() if folding == LOOSE else tokenize(shard.lines()["text"], folding)
            found.append(find_phrases(tokens.words, tokens.offsets, phrases))
        return found[0] if len(found) == 1 else in_reading_order(found)


def _phrase_set(lists: list[Entries]) -> PhraseSet:
    longest = max(int(np.flatnonzero(entries.lengths).max(initial=0)) for entries in lists)
    return PhraseSet([part for entries in lists for part in entries.key_parts], longest)
