"""The one matcher, which finds the phrases of lists in texts.

A phrase matches a run of whole tokens, within one text, that has the same key under the folding of the phrase's list.
Every folding cuts a text into the same tokens, so the matches of lists with different foldings can be compared.

There are two ways in. `PhraseMatcher` holds its lists in memory, and says which entry of which list each match is.
`find_spans` is the step beneath it, for lists that must stay on disk: it gives spans and keys, and `survivors` then
applies a rule for overlaps.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, find_all, offsets_of, ranges
from lexcurate.algorithms.phrases import PhraseSet, Sieve, Spans, find_phrases, in_reading_order, outermost
from lexcurate.core.settings import Settings
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.offsets import character_offsets
from lexcurate.text.tokens import Tokens, entry_keys, tokenize

LONGEST_MATCH = 64
"""A phrase of more tokens than this is ranked and exported like any other, but is never looked for in a text."""

Overlaps = Literal["all", "longest in each list", "longest"]
"""Which matches survive. A match gives way only to a longer one that contains it, so two that cross both stay."""

_NO_NUMBERS = np.empty(0, np.int64)
_NO_SPANS = Spans(_NO_NUMBERS, _NO_NUMBERS, np.empty(0, np.uint64))
_OPEN_SIEVE = Sieve(np.full(1, 0xFF, np.uint8), LONGEST_MATCH)
"""Every bit of this sieve is set, so that it turns no key away."""


def folding_of(list_name: str, settings: Settings) -> Folding:
    """Return the differences that a list ignores: all, unless the settings say that it minds case or accents."""
    return Folding(case=list_name not in settings.case_sensitive, accents=list_name not in settings.accent_sensitive)


class TextBatch:
    """Texts to be matched. They are read, and tokenised under a folding, at most once and only when needed."""

    def __init__(self, read_texts: Callable[[], pl.Series], loose_tokens: Tokens | None = None) -> None:
        """With `loose_tokens` from a cache, the texts are not read unless a list minds case or accents."""
        self._read_texts = read_texts
        self._tokens = {} if loose_tokens is None else {LOOSE: loose_tokens}

    @classmethod
    def of(cls, texts: pl.Series) -> "TextBatch":
        """Return a batch of texts that are already in memory."""
        return cls(lambda: texts)

    @cached_property
    def texts(self) -> pl.Series:
        return self._read_texts()

    def tokens(self, folding: Folding = LOOSE) -> Tokens:
        if folding not in self._tokens:
            self._tokens[folding] = tokenize(self.texts, folding)
        return self._tokens[folding]

    def span_keys(self, starts: Array, lengths: Array, folding: Folding) -> Keys:
        """Return the key that an entry would need to match each span. `starts` count tokens through the batch."""
        return Tokens.from_ranges(self.tokens(folding).words, starts, lengths).phrases()


@dataclass(frozen=True)
class KeySet:
    """The keys to look for under one folding, wherever they are kept."""

    folding: Folding
    holds: Callable[[Keys], Array] | None
    """Given sorted, distinct keys, this says which are in the set. It is None if the sieve lets no others through."""
    sieve: Sieve = _OPEN_SIEVE
    """A quick first test, which also knows the longest phrase. Without one, `holds` is asked about every run."""

    @classmethod
    def in_memory(cls, folding: Folding, sorted_keys: Iterable[Keys], longest: int = LONGEST_MATCH) -> "KeySet":
        """Return the union of some sorted arrays of keys, whose phrases have at most `longest` tokens."""
        return cls(folding, None, PhraseSet(sorted_keys, min(longest, LONGEST_MATCH)))


def find_spans(batch: TextBatch, key_sets: Iterable[KeySet]) -> Spans:
    """Return every run of tokens whose key is in one of the sets, in reading order: by start, the longest first.

    A span's `start` counts tokens through the whole batch, and its `phrase` is its key. The keys of different foldings
    are salted apart, so a key belongs to one folding alone.
    """
    groups = [_spans_in_set(batch, key_set) for key_set in key_sets]
    if len(groups) == 1:
        return groups[0]
    return in_reading_order([_NO_SPANS, *groups])


def _spans_in_set(batch: TextBatch, key_set: KeySet) -> Spans:
    tokens = batch.tokens(key_set.folding)
    likely = find_phrases(tokens.words, tokens.offsets, key_set.sieve)
    if key_set.holds is None:
        return likely

    # Behind a sieve few keys are absent, so the spans are looked up among those and not among the keys that are held.
    keys = distinct(likely.phrase)
    absent = keys[~key_set.holds(keys)]
    return likely.take(find(absent, likely.phrase) < 0)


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


@dataclass(frozen=True)
class PhraseList:
    """The phrases of one list, as sorted keys under its folding, each with the entry that it stands for.

    An entry is a number of the caller's choosing, such as an index into a table. Several phrases may stand for one
    entry, and one phrase for several entries.
    """

    folding: Folding
    keys: Keys
    entries: Array
    longest: int = LONGEST_MATCH
    """No phrase has more tokens than this."""

    @classmethod
    def from_texts(cls, phrases: pl.Series, folding: Folding, entries: Array | None = None) -> "PhraseList":
        """Return a list of phrases as they are written. By default, phrase i stands for entry i."""
        tokens = tokenize(phrases, folding)
        longest = int(tokens.lengths.max(initial=0))
        return cls.from_keys(entry_keys(phrases, tokens), folding, entries, longest)

    @classmethod
    def from_keys(
        cls, keys: Keys, folding: Folding, entries: Array | None = None, longest: int = LONGEST_MATCH
    ) -> "PhraseList":
        """Return a list of keys, in any order, that were made under `folding`. By default, key i stands for entry i."""
        if entries is None:
            order = np.argsort(keys, kind="stable")
            return cls(folding, keys[order], order, longest)

        # Two spellings of an entry that have one key must not make it match twice.
        pairs = pl.DataFrame({"key": keys, "entry": entries}).unique(maintain_order=True)
        pairs = pairs.sort("key", maintain_order=True)
        return cls(folding, pairs["key"].to_numpy(), pairs["entry"].to_numpy(), longest)


@dataclass(frozen=True)
class Matches:
    """The matches in a batch of texts, as arrays with a value for each match.

    They come by text and by start, the longest first. Matches of the same tokens come by list, and then in the order
    in which their phrases were given.
    """

    batch: TextBatch
    text: Array
    """The number of the text in its batch."""
    list: Array
    """The number of the list in its matcher."""
    entry: Array
    start: Array
    """The first token, counted from the start of its text."""
    length: Array
    """The number of tokens."""
    key: Keys
    """The key that matched, under its list's folding."""

    def __len__(self) -> int:
        return len(self.text)

    def span_numbers(self) -> Array:
        """Return a number for each match, ascending, that only matches of the very same tokens share."""
        is_new_span = np.zeros(len(self), bool)
        for column in (self.text, self.start, self.length):
            is_new_span[1:] |= column[1:] != column[:-1]
        return np.cumsum(is_new_span)

    def character_offsets(self) -> tuple[Array, Array]:
        """Return where each match starts and ends in its text as written. This costs far more than finding them."""
        return character_offsets(self.batch.texts.gather(self.text), self.start, self.length)


class PhraseMatcher:
    """A matcher for lists that fit in memory. One pass over the texts serves all the lists that share a folding."""

    def __init__(self, lists: Sequence[PhraseList], overlaps: Overlaps = "longest") -> None:
        self._lists = list(lists)
        self._overlaps = overlaps

        by_folding = defaultdict(list)
        for phrases in lists:
            by_folding[phrases.folding].append(phrases)
        self._key_sets = []
        for folding, alike in by_folding.items():
            longest = max(phrases.longest for phrases in alike)
            self._key_sets.append(KeySet.in_memory(folding, [phrases.keys for phrases in alike], longest))

    def find(self, texts: pl.Series | TextBatch) -> Matches:
        """Return a match for each span, each list that holds it, and each entry that it stands for there."""
        batch = texts if isinstance(texts, TextBatch) else TextBatch.of(texts)
        spans = find_spans(batch, self._key_sets)
        span_indices, lists, entries = self._look_up(spans)
        spans = spans.take(span_indices)

        survives = survivors(spans, self._overlaps, lists)
        spans = spans.take(survives)

        # Any folding tells where the texts start, so take one under which they are tokenised already.
        tokens = batch.tokens(self._lists[0].folding if self._lists else LOOSE)
        text_numbers = tokens.text_of(spans.start)
        starts = spans.start - tokens.offsets[text_numbers]
        return Matches(batch, text_numbers, lists[survives], entries[survives], starts, spans.length, spans.phrase)

    def _look_up(self, spans: Spans) -> tuple[Array, Array, Array]:
        """Return the index of the span, the list and the entry of every match, in the order that `Matches` has."""
        # Most spans repeat a few keys, so each key is looked up once, and its phrases are then dealt out to its spans.
        keys, key_of_span = np.unique(spans.phrase, return_inverse=True)
        key_of_phrase, lists, entries = self._phrases_with(keys)
        phrases_per_key = np.bincount(key_of_phrase, minlength=len(keys))
        phrases_per_span = phrases_per_key[key_of_span]
        phrase_indices = ranges(offsets_of(phrases_per_key)[key_of_span], phrases_per_span)
        span_indices = np.repeat(np.arange(len(key_of_span)), phrases_per_span)

        if len(self._key_sets) > 1:  # The same tokens then have a span for each folding, whose lists must be merged.
            order = np.lexsort((lists[phrase_indices], -spans.length[span_indices], spans.start[span_indices]))
            span_indices = span_indices[order]
            phrase_indices = phrase_indices[order]
        return span_indices, lists[phrase_indices], entries[phrase_indices]

    def _phrases_with(self, keys: Keys) -> tuple[Array, Array, Array]:
        """Return the index of the key, the list and the entry of every phrase with one of the keys, by key and list."""
        key_indices = [_NO_NUMBERS]
        lists = [_NO_NUMBERS]
        entries = [_NO_NUMBERS]
        for number, phrases in enumerate(self._lists):
            hits, phrase_indices = find_all(phrases.keys, keys)
            key_indices.append(hits)
            lists.append(np.full(len(hits), number))
            entries.append(phrases.entries[phrase_indices].astype(np.int64))

        all_hits = np.concatenate(key_indices)
        by_key = np.argsort(all_hits, kind="stable")
        return all_hits[by_key], np.concatenate(lists)[by_key], np.concatenate(entries)[by_key]
