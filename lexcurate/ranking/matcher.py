"""Find the entries of all the lists in a shard of text, each list under its own folding."""

from collections.abc import Collection

import numpy as np

from lexcurate.algorithms.arrays import distinct, find
from lexcurate.algorithms.phrases import Spans, find_phrases, in_reading_order
from lexcurate.core.keys import LOOSE, Folding
from lexcurate.ranking.entries import Entries
from lexcurate.ranking.index import Index
from lexcurate.ranking.logs import Shard
from lexcurate.sources.tokens import tokenize


class Matcher:
    def __init__(self, lists: Collection[Entries], index: Index) -> None:
        self.index = index
        self._longest: dict[Folding, int] = {}
        for entries in lists:
            longest = int(np.flatnonzero(entries.lengths).max(initial=0))
            self._longest[entries.folding] = max(self._longest.get(entries.folding, 0), longest)

    def find(self, shard: Shard) -> Spans:
        """Every match, in reading order. Foldings agree on where tokens start, so their matches can be compared."""
        found = []
        for folding, longest in self._longest.items():
            tokens = shard.tokens() if folding == LOOSE else tokenize(shard.lines()["text"], folding)
            found.append(find_phrases(tokens.words, tokens.offsets, self.index.sieve(longest)))
        likely = found[0] if len(found) == 1 else in_reading_order(found)
        phrases = distinct(likely.phrase)
        return likely.take(find(phrases[~self.index.holds(phrases)], likely.phrase) < 0)
