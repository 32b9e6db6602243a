"""The one matcher, which finds the phrases of lists in texts.

A phrase matches a run of tokens, within one text, that has the same key under the folding of the phrase's list. Every
folding cuts a text into the same tokens, so the matches of lists with different foldings can be compared. A match may
leave out what is attached to its first or last word. It never splits a number or a katakana word, and it crosses the
end of a sentence only if the phrase has such a mark of its own. `words.py` finds all those places.

`PhraseMatcher` holds its lists in memory, and says which entry of which list each match is. Lists that must stay on
disk use `spans.py`, which is the step beneath it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find_all, offsets_of, ranges
from lexcurate.algorithms.hashing import salted_number
from lexcurate.algorithms.phrases import Spans, outermost, prefix_hashes, reading_order_values
from lexcurate.core.settings import Settings
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import Folding
from lexcurate.text.sentence_search import runs_in
from lexcurate.text.spans import KeySet, Overlaps, find_spans, survivors
from lexcurate.text.tokens import LONGEST_MATCH, PERMIT_SALT, entry_keys, needs_permit, permits_of, tokenize

_LONGEST_SENTENCE = 2000
"""Past so many characters, a text is matched sooner in arrays."""
_MOST_REMEMBERED = 100_000

_NO_NUMBERS = np.empty(0, np.int64)
_NO_KEYS = np.empty(0, np.uint64)


def folding_of(list_name: str, settings: Settings) -> Folding:
    """Return the differences that a list ignores: all, unless the settings say that it minds case or accents."""
    return Folding(case=list_name not in settings.case_sensitive, accents=list_name not in settings.accent_sensitive)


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
    permits: Keys = field(default_factory=_NO_KEYS.copy)
    """Those of the phrases that may cross the end of a sentence, sorted."""
    prefixes: Keys | None = None
    """The phrases' `prefix_hashes`, which only make the search quicker. A list that was made from keys has none."""

    @classmethod
    def from_texts(cls, phrases: pl.Series, folding: Folding, entries: Array | None = None) -> "PhraseList":
        """Return a list of phrases as they are written. By default, phrase i stands for entry i."""
        tokens = tokenize(phrases, folding)
        longest = int(tokens.lengths.max(initial=0))
        keys = entry_keys(phrases, tokens)
        permits = distinct(permits_of(keys[needs_permit(phrases)]))
        prefixes = prefix_hashes(tokens.words, tokens.offsets)
        return replace(cls.from_keys(keys, folding, entries, longest), permits=permits, prefixes=prefixes)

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
    spans: Spans
    """The tokens, counted through the whole batch."""

    @cached_property
    def start(self) -> Array:
        """The first token, counted from the start of its text."""
        return self.spans.start - self.batch.offsets[self.text]

    @property
    def length(self) -> Array:
        """The number of tokens."""
        return self.spans.length

    @property
    def key(self) -> Keys:
        """The key that matched, under its list's folding."""
        return self.spans.phrase

    def __len__(self) -> int:
        return len(self.text)

    def span_numbers(self) -> Array:
        """Return a number for each match, ascending, that only matches of the very same tokens share."""
        is_new_span = np.zeros(len(self), bool)
        for column in (self.text, self.start, self.length):
            is_new_span[1:] |= column[1:] != column[:-1]
        return np.cumsum(is_new_span)

    def character_offsets(self) -> tuple[Array, Array]:
        """Return where each match starts and ends in its text as written."""
        return self.batch.character_offsets(self.spans)


class PhraseMatcher:
    """A matcher for lists that fit in memory. One pass over the texts serves all the lists that share a folding."""

    def __init__(self, lists: Sequence[PhraseList], overlaps: Overlaps = "longest") -> None:
        self._overlaps = overlaps
        self._remembered_phrases: dict[int, list[tuple[int, int]]] = {}

        # One table of all the phrases, by key and then by list.
        keys = np.concatenate([_NO_KEYS, *(phrases.keys for phrases in lists)])
        by_key = np.argsort(keys, kind="stable")
        self._keys = keys[by_key]
        self._lists = np.repeat(np.arange(len(lists)), [len(phrases.keys) for phrases in lists])[by_key]
        self._entries = np.concatenate([_NO_NUMBERS, *(phrases.entries.astype(np.int64) for phrases in lists)])[by_key]
        self._permits = distinct(np.concatenate([_NO_KEYS, *(phrases.permits for phrases in lists)]))

        foldings = dict.fromkeys(phrases.folding for phrases in lists)
        self._key_sets = [self._key_set(folding, lists) for folding in foldings]

    def _key_set(self, folding: Folding, all_lists: Sequence[PhraseList]) -> KeySet:
        lists = [phrases for phrases in all_lists if phrases.folding == folding]
        longest = max(phrases.longest for phrases in lists)
        prefixes = [phrases.prefixes for phrases in lists if phrases.prefixes is not None]
        all_prefixes = prefixes if len(prefixes) == len(lists) else None
        return KeySet.in_memory(folding, [self._keys, self._permits], longest, all_prefixes)

    def find(self, texts: pl.Series | TextBatch) -> Matches:
        """Return a match for each span, each list that holds it, and each entry that it stands for there."""
        batch = texts if isinstance(texts, TextBatch) else TextBatch(texts)
        spans = find_spans(batch, self._key_sets)
        if self._overlaps == "longest":  # This rule needs no lists, so fewer spans are looked up.
            spans = spans.take(outermost(spans))
        span_indices, phrases = self._look_up(spans)
        spans = spans.take(span_indices)
        if self._overlaps == "longest in each list":
            survives = survivors(spans, self._overlaps, self._lists[phrases])
            spans = spans.take(survives)
            phrases = phrases[survives]
        return Matches(batch, batch.text_of(spans.start), self._lists[phrases], self._entries[phrases], spans)

    def find_one(self, text: str) -> list[tuple[int, int, int, int]]:
        """Return what `find` would in one text: the start and end in characters, the list and the entry of each."""
        if len(text) > _LONGEST_SENTENCE or self._overlaps != "longest" or not len(self._keys):
            matches = self.find(pl.Series([text]))
            columns = (*matches.character_offsets(), matches.list, matches.entry)
            return list(zip(*(column.tolist() for column in columns), strict=True))

        runs = [run for key_set in self._key_sets for run in runs_in(text, key_set.folding, key_set.sieve)]
        runs.sort()
        found: list[tuple[int, int, int, int]] = []
        furthest_last = -1
        outermost_run = None
        for first, minus_last, characters_cut, start, end, crosses_sentences, key in runs:
            is_further = -minus_last > furthest_last
            if not is_further and (first, minus_last, characters_cut) != outermost_run:
                continue
            phrases = self._phrases_with(key)
            if not phrases or (crosses_sentences and salted_number(key, PERMIT_SALT) not in self._permit_set):
                continue
            if is_further:
                furthest_last = -minus_last
                outermost_run = (first, minus_last, characters_cut)
                first_of_run = len(found)
            found += [(start, end, number, entry) for number, entry in phrases]
            if not is_further:  # The same tokens matched under another folding too, and the lists must be merged.
                found[first_of_run:] = sorted(found[first_of_run:], key=lambda match: match[2])
        return found

    def _phrases_with(self, key: int) -> list[tuple[int, int]]:
        """Return the list and the entry of each phrase with a key. Most matches are of a few, which are remembered."""
        phrases = self._remembered_phrases.get(key)
        if phrases is None:
            wanted = np.uint64(key)
            indices = slice(self._keys.searchsorted(wanted), self._keys.searchsorted(wanted, "right"))
            phrases = list(zip(self._lists[indices].tolist(), self._entries[indices].tolist(), strict=True))
            if len(self._remembered_phrases) >= _MOST_REMEMBERED:
                self._remembered_phrases = {}
            self._remembered_phrases[key] = phrases
        return phrases

    @cached_property
    def _permit_set(self) -> set[int]:
        return set(self._permits.tolist())

    def _look_up(self, spans: Spans) -> tuple[Array, Array]:
        """Return the index of the span and of the phrase of every match, in the order that `Matches` has."""
        # Most spans repeat a few keys, so each key is looked up once, and its phrases are then dealt out to its spans.
        keys, key_of_span = np.unique(spans.phrase, return_inverse=True)
        key_of_phrase, phrases = find_all(self._keys, keys)
        phrases_per_key = np.bincount(key_of_phrase, minlength=len(keys))
        phrases_per_span = phrases_per_key[key_of_span]
        phrases = phrases[ranges(offsets_of(phrases_per_key)[key_of_span], phrases_per_span)]
        span_indices = np.repeat(np.arange(len(key_of_span)), phrases_per_span)

        if len(self._key_sets) > 1:  # The same tokens then have a span for each folding, whose lists must be merged.
            order = np.lexsort((self._lists[phrases], reading_order_values(spans)[span_indices]))
            return span_indices[order], phrases[order]
        return span_indices, phrases
