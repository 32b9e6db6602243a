"""The step beneath the matcher: the runs of tokens whose keys are in a set, and which of them survive overlaps.

It serves lists that must stay on disk too, as it knows only keys, and nothing of lists or entries.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, distinct, find
from lexcurate.algorithms.phrases import NO_SPANS, PhraseSet, Sieve, Spans, find_phrases, in_reading_order, outermost
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import Folding
from lexcurate.text.tokens import LONGEST_MATCH, contracted_keys, permits_of
from lexcurate.text.words import CONTRACTED

Overlaps = Literal["all", "longest in each list", "longest"]
"""Which matches survive. A match gives way only to a longer one that contains it, so two that cross both stay."""

OPEN_SIEVE = Sieve(np.full(1, 0xFF, np.uint8), LONGEST_MATCH)
"""Every bit of this sieve is set, so that it turns no key away."""


@dataclass(frozen=True)
class KeySet:
    """The keys to look for under one folding, and their permits, wherever they are kept."""

    folding: Folding
    holds: Callable[[Keys], Array] | None
    """Given sorted, distinct keys, this says which are in the set. It is None if the sieve lets no others through."""
    sieve: Sieve = OPEN_SIEVE
    """A quick first test, which also knows the longest phrase. Without one, `holds` is asked about every run."""

    @classmethod
    def in_memory(
        cls,
        folding: Folding,
        sorted_keys: Iterable[Keys],
        longest: int = LONGEST_MATCH,
        prefixes: list[Keys] | None = None,
    ) -> "KeySet":
        """Return the union of some sorted arrays of keys, whose phrases have at most `longest` tokens.

        The search is quicker if it is given all the phrases' `prefix_hashes`.
        """
        return cls(folding, None, PhraseSet(sorted_keys, min(longest, LONGEST_MATCH), prefixes))

    def confirms(self, sifted: Keys) -> Array:
        """Return whether each key is in the set, given keys in any order that the sieve has let through."""
        if self.holds is None:
            return np.ones(len(sifted), bool)
        # Behind a sieve few keys are absent, so the keys are looked up among those and not among the ones held.
        keys = distinct(sifted)
        return find(keys[~self.holds(keys)], sifted) < 0

    def contains(self, keys: Keys) -> Array:
        """Return whether each of any keys is in the set."""
        sifted = self.sieve.holds(keys)
        is_held = np.zeros(len(keys), bool)
        is_held[sifted] = self.confirms(keys[sifted])
        return is_held


def find_spans(batch: TextBatch, key_sets: Iterable[KeySet]) -> Spans:
    """Return every run of tokens whose key is in one of the sets, in reading order: by start, the longest first.

    A span's `start` counts tokens through the whole batch, and its `phrase` is its key. The keys of different foldings
    are salted apart, so a key belongs to one folding alone.
    """
    groups = [_spans_in_set(batch, key_set) for key_set in key_sets]
    if len(groups) == 1:
        return groups[0]
    return in_reading_order([NO_SPANS, *groups])


def _spans_in_set(batch: TextBatch, key_set: KeySet) -> Spans:
    tokens = batch.tokens(key_set.folding)
    spans = find_phrases(tokens.words, tokens.offsets, key_set.sieve, batch.stems(key_set.folding))
    if key_set.holds is not None:
        spans = spans.take(key_set.confirms(spans.phrase))
    if not batch.flags.any():
        return spans

    is_whole_token = (spans.length == 1) & (spans.lead == 0) & (spans.trail == 0)
    is_ruled_out = is_whole_token & (batch.flags[spans.start] & CONTRACTED > 0)
    is_ruled_out |= batch.splits_a_word(spans.start, spans.length)
    crossing = np.flatnonzero(batch.crosses_sentences(spans.start, spans.length))
    is_ruled_out[crossing] |= ~key_set.contains(permits_of(spans.phrase[crossing]))

    contracted = np.flatnonzero(batch.flags & CONTRACTED)
    lone = Spans.of_whole_words(contracted, np.ones_like(contracted), contracted_keys(tokens.words[contracted]))
    lone = lone.take(key_set.contains(lone.phrase) & ~batch.splits_a_word(lone.start, lone.length))
    spans = spans.take(~is_ruled_out)
    return in_reading_order([spans, lone]) if len(lone.start) else spans


def survivors(spans: Spans, overlaps: Overlaps, lists: Array | None = None) -> Array:
    """Return a mask of the spans that survive a rule for overlaps. The spans must be in reading order.

    `lists` has the number of each span's list. Without it, the spans are taken to be of one list.
    """
    if overlaps == "all":
        return np.ones(len(spans.start), bool)
    if overlaps == "longest" or lists is None:
        return outermost(spans)

    survives = np.zeros(len(spans.start), bool)
    for number in np.flatnonzero(np.bincount(lists)):
        in_list = np.flatnonzero(lists == number)
        survives[in_list] = outermost(spans.take(in_list))
    return survives
