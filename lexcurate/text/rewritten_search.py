"""The search for phrases that a text has in a spelling which could not be derived from the list.

"WiFi" does not show where people put a hyphen, nor "Москва" which endings it takes. So the text is rewritten instead,
a word at a time, and searched again:

    the text        "turn on the wi-fi"
    rewritten       "turn on the wifi"     where "wifi" is a key of the list
    the result      the span "wi-fi", under its own key, and the key that it reached

The span keeps its own key, so that it is counted and judged apart from the entry's name.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, offsets_of, ranges, run_starts
from lexcurate.algorithms.hashing import salted
from lexcurate.algorithms.phrases import NO_SPANS, Sieve, Spans
from lexcurate.core.byte_slices import byte_slices
from lexcurate.text import rewrites
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import unescaped
from lexcurate.text.languages import ENGLISH
from lexcurate.text.spans import KeySet, find_spans
from lexcurate.text.tokens import STEM_SALT


class Reached(NamedTuple):
    """Spans of a batch, in no order, each under its own key."""

    spans: Spans
    keys: Keys
    """The key that each span has once it is rewritten."""


class _Rewritten(NamedTuple):
    """The texts of a batch in which some word has changed. Each has as many words as it had."""

    batch: TextBatch
    originals: Array
    """The index of each of its words among those of the first batch."""
    is_changed: Array


def find_respelled(batch: TextBatch, key_sets: list[KeySet], language: str) -> Iterator[Reached]:
    """Yield the spans that have a key once their signs, numbers and umlauts are in words, or they are closed up."""
    indices = batch.words.not_all_letters()
    if not len(indices):
        return
    words = _Words(batch, indices)
    for rewrite in _respellings(language):
        if rewritten := words.rewritten(rewrite):
            yield from (_find_in(batch, rewritten, key_set) for key_set in key_sets)


def find_inflected(batch: TextBatch, key_set: KeySet, language: str) -> Reached:
    """Return the spans whose stems have a key that is in the set as one of `stem_keys`."""
    words = _Words(batch, np.arange(len(batch.words.starts)))
    rewritten = words.rewritten(partial(rewrites.stemmed, language=language, folding=key_set.folding))
    if rewritten is None:
        return Reached(NO_SPANS, NO_SPANS.phrase)
    spans, keys = _find_in(batch, rewritten, KeySet(key_set.folding, None, _StemSieve(key_set)))
    return Reached(spans, stem_keys(keys))


def stem_keys(keys: Keys) -> Keys:
    """Return the keys under which stems are looked for. They are salted, so that only an inflected list has them."""
    return salted(keys, STEM_SALT)


class _StemSieve(Sieve):
    """Lets through just the keys that a set has as `stem_keys`."""

    def __init__(self, key_set: KeySet) -> None:
        self.longest = key_set.sieve.longest
        self._key_set = key_set

    def holds(self, hashes: Keys) -> Array:
        return np.flatnonzero(self._key_set.contains(stem_keys(hashes)))


def _respellings(language: str) -> Iterable[Callable[[pl.Series], pl.Series]]:
    def in_words(code: str, words: pl.Series) -> pl.Series:
        words = rewrites.and_in_words(rewrites.opened_up(words), code)
        return rewrites.numbers_in_words(rewrites.umlauts_spelled_out(words), code)

    def closed(words: pl.Series) -> pl.Series:
        return rewrites.closed_up(rewrites.initials_closed(words))

    return [*(partial(in_words, code) for code in dict.fromkeys([language, ENGLISH])), closed]


class _Words:
    """Some of a batch's words, which a rule is applied to once however often they occur."""

    def __init__(self, batch: TextBatch, indices: Array) -> None:
        self._words = batch.words
        self._indices = indices
        distinct_words, self._distinct_of_word = batch.words.distinct(indices)
        self._distinct = unescaped(distinct_words).str.normalize("NFC")

    def rewritten(self, rewrite: Callable[[pl.Series], pl.Series]) -> _Rewritten | None:
        """Return the texts that a rule changes, or None if it changes none."""
        words = self._words
        # An underscore parts tokens as a space does, but leaves the word one word.
        new_distinct = rewrite(self._distinct).str.replace_all(r"[\x00- ]", "_")
        has_changed = ((new_distinct != self._distinct) & (new_distinct != "")).to_numpy()[self._distinct_of_word]
        changed = self._indices[has_changed]
        if not len(changed):
            return None

        texts = np.searchsorted(words.offsets, changed, "right") - 1
        texts = texts[run_starts(texts)]
        lengths = np.diff(words.offsets)[texts]
        originals = ranges(words.offsets[texts], lengths)
        changed_indices = np.searchsorted(originals, changed)
        is_changed = np.zeros(len(originals), bool)
        is_changed[changed_indices] = True

        sizes = words.ends[originals] - words.starts[originals]
        new_words = byte_slices(words.data, words.starts[originals], sizes).cast(pl.String)
        new_words.scatter(changed_indices, new_distinct.gather(self._distinct_of_word[has_changed]))
        table = pl.DataFrame({"text": np.repeat(texts, lengths), "word": new_words})
        new_texts = table.group_by("text", maintain_order=True).agg(pl.col("word").str.join(" "))["word"]
        return _Rewritten(TextBatch(new_texts), originals, is_changed)


def _find_in(batch: TextBatch, rewritten: _Rewritten, key_set: KeySet) -> Reached:
    """Return the matches in the rewritten texts that are whole words, one of them changed, as spans of the batch."""
    found = find_spans(rewritten.batch, [key_set])
    word_offsets = rewritten.batch.word_offsets
    ends = found.start + found.length
    firsts, lasts = rewritten.batch.end_words(found)

    changed_before = offsets_of(rewritten.is_changed)
    is_wanted = changed_before[lasts + 1] > changed_before[firsts]
    is_wanted &= (word_offsets[firsts] == found.start) & (word_offsets[lasts + 1] == ends)
    is_wanted &= (found.lead == 0) & (found.trail == 0)

    # A word such as "&" has no tokens in the batch, so no span can start or end with one.
    tokens_per_word = np.diff(batch.word_offsets)
    firsts = rewritten.originals[firsts]
    lasts = rewritten.originals[lasts]
    is_wanted &= (tokens_per_word[firsts] > 0) & (tokens_per_word[lasts] > 0)

    starts = batch.word_offsets[firsts]
    lengths = batch.word_offsets[lasts + 1] - starts
    is_wanted &= ~batch.crosses_sentences(starts, lengths)
    starts = starts[is_wanted]
    lengths = lengths[is_wanted]
    spans = Spans.of_whole_words(starts, lengths, batch.span_keys(starts, lengths, key_set.folding))
    return Reached(spans, found.phrase[is_wanted])
