"""Many texts, cut into tokens at once: the arrays that the matcher searches.

A word of ASCII letters and digits is its own token, and never leaves NumPy. Any other goes through `words.cut_word`,
once however often it occurs.
"""

import itertools
from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, offsets_of, ranges
from lexcurate.algorithms.hashing import hash_spans, mix
from lexcurate.algorithms.phrases import PhraseSet, Spans, Stems
from lexcurate.text.grammar import number_word_pairs
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.tokens import SpacedWords, Tokens, contracted_keys, hash_texts, salted_for
from lexcurate.text.words import CONTRACTED, JOINED, OPENS_SENTENCE, Word, cut_word, fold_token

_CONTINUATION_BITS = 0b10
"""The top two bits of a byte of UTF-8 that is not the first of its character."""


class TextBatch:
    """Texts to be matched. A token's index counts through all of them, and is the same under every folding."""

    def __init__(self, texts: pl.Series) -> None:
        self.texts = texts
        self.words = SpacedWords(texts)
        self._tokens: dict[Folding, Tokens] = {}

        self._unusual = self.words.unusual
        distinct_words, self._cut_of_unusual = self.words.distinct(self._unusual)
        self._cuts: list[Word] = [cut_word(word) for word in distinct_words.to_list()]

        tokens_per_cut = _array(len(cut.texts) for cut in self._cuts)
        tokens_per_unusual = tokens_per_cut[self._cut_of_unusual]
        self._tokens_per_word = np.ones(len(self.words.starts), np.int64)
        self._tokens_per_word[self._unusual] = tokens_per_unusual
        self.word_offsets = offsets_of(self._tokens_per_word)
        """The index of each word's first token, and then the number of tokens."""
        self.offsets = self.word_offsets[self.words.offsets]
        """The index of each text's first token, and then the number of tokens."""

        # The tokens that come from the cuts, and the index of each among all the cuts' tokens, end to end.
        self._cut_tokens = ranges(self.word_offsets[self._unusual], tokens_per_unusual)
        self._sources = ranges(offsets_of(tokens_per_cut)[self._cut_of_unusual], tokens_per_unusual)

    def tokens(self, folding: Folding = LOOSE) -> Tokens:
        """Return the tokens that `tokens.tokenize` would."""
        if folding not in self._tokens:
            self._tokens[folding] = Tokens(salted_for(folding, self._unsalted_hashes(folding)), self.offsets)
        return self._tokens[folding]

    def text_of(self, token_indices: Array) -> Array:
        """Return the index of the text that each of these tokens is in."""
        return np.searchsorted(self.offsets, token_indices, side="right") - 1

    def end_words(self, spans: Spans) -> tuple[Array, Array]:
        """Return the index of the word that each span starts in, and of the one that it ends in."""
        firsts = np.searchsorted(self.word_offsets, spans.start, "right") - 1
        lasts = np.searchsorted(self.word_offsets, spans.start + spans.length - 1, "right") - 1
        return firsts, lasts

    def stems(self, folding: Folding) -> Stems:
        """Return the tokens' stems, with their hashes under a folding."""
        stems = [stem for cut in self._cuts for stem in cut.stems]
        stems_per_cut = _array(len(cut.stems) for cut in self._cuts)
        stems_per_word = stems_per_cut[self._cut_of_unusual]
        sources = ranges(offsets_of(stems_per_cut)[self._cut_of_unusual], stems_per_word)
        first_tokens = np.repeat(self.word_offsets[self._unusual], stems_per_word)
        return Stems(
            at=first_tokens + _array(stem.token for stem in stems)[sources],
            word=salted_for(folding, _hash_folded((stem.text for stem in stems), folding))[sources],
            lead=_array(stem.lead for stem in stems)[sources].astype(np.uint8),
            trail=_array(stem.trail for stem in stems)[sources].astype(np.uint8),
        )

    @cached_property
    def flags(self) -> Array:
        """The bits of `words.py` for each token, and then a 0 for the end of the batch."""
        flags = np.zeros(self.word_offsets[-1] + 1, np.uint8)
        flags[self._cut_tokens] = self._from_cuts(cut.flags for cut in self._cuts)
        ends_sentence = _array(cut.ends_sentence for cut in self._cuts).astype(bool)
        last_words = self._unusual[ends_sentence[self._cut_of_unusual]]
        flags[self.word_offsets[last_words + 1]] |= OPENS_SENTENCE

        words = self.tokens().words
        goes_on = 1 + _number_pairs().holds(mix(words[:-1]) + words[1:])
        is_first_in_text = self.offsets[self.text_of(goes_on)] == goes_on
        flags[goes_on[~is_first_in_text & (flags[goes_on] & OPENS_SENTENCE == 0)]] |= JOINED
        return flags

    @cached_property
    def capitals(self) -> Array:
        """Whether each token was written with a capital letter."""
        return self._unsalted_hashes(Folding(case=False)) != self.tokens().words

    def splits_a_word(self, starts: Array, lengths: Array) -> Array:
        """Return whether each run of tokens starts or ends inside a number or a katakana word."""
        return (self.flags[starts] | self.flags[starts + lengths]) & JOINED > 0

    def crosses_sentences(self, starts: Array, lengths: Array) -> Array:
        """Return whether a sentence ends within each run of tokens."""
        openers = np.flatnonzero(self.flags & OPENS_SENTENCE)
        return np.searchsorted(openers, starts, "right") < np.searchsorted(openers, starts + lengths)

    def span_keys(self, starts: Array, lengths: Array, folding: Folding) -> Keys:
        """Return the key that an entry would need to match each run of whole tokens."""
        keys = Tokens.from_ranges(self.tokens(folding).words, starts, lengths).phrases()
        is_contracted = (lengths == 1) & (self.flags[starts] & CONTRACTED > 0)
        return np.where(is_contracted, contracted_keys(keys), keys)

    def character_offsets(self, spans: Spans) -> tuple[Array, Array]:
        """Return where each span starts and ends in its own text, in characters."""
        starts, ends = self._offsets_in_batch(spans)
        text_starts = self._text_starts[self.text_of(spans.start)]
        return starts - text_starts, ends - text_starts

    def written(self, spans: Spans) -> pl.Series:
        """Return each span as it is written."""
        starts, ends = self._offsets_in_batch(spans)
        text = self._joined_text
        bounds = zip(starts.tolist(), ends.tolist(), strict=True)
        return pl.Series([text[start:end] for start, end in bounds], dtype=pl.String)

    def code_points(self) -> Array:
        """Return the characters of all the texts as numbers, with a newline before and after each text."""
        if self.words.data.isascii():
            return np.frombuffer(self.words.data, np.uint8)
        return np.frombuffer(self._joined_text.encode("utf-32-le"), "<u4")

    def written_alike(self, spans: Spans) -> Array:
        """Return a hash for each span, which only spans that are written in the same way share."""
        firsts, lasts = self.end_words(spans)
        whole_words = hash_spans(self.words.data, self.words.starts[firsts], self.words.ends[lasts])
        tokens_skipped = spans.start - self.word_offsets[firsts]
        return mix(whole_words + spans.phrase) + tokens_skipped.astype(np.uint64)

    def is_whole_words(self, spans: Spans) -> Array:
        """Return whether each span has all the tokens of its words, and cuts nothing from them."""
        starts_a_word = np.zeros(len(self.flags), bool)
        starts_a_word[self.word_offsets] = True
        return starts_a_word[spans.start] & starts_a_word[spans.start + spans.length] & (spans.lead | spans.trail == 0)

    def is_plain(self, spans: Spans) -> Array:
        """Return whether each span is written just as its loose match key is: as words of a to z and digits."""
        is_odd = self.capitals.copy()
        is_odd[self._cut_tokens] = True
        odd_before = offsets_of(is_odd)
        # A word with no tokens, such as "&", shows in the distance between its neighbours.
        word_of_token = np.repeat(np.arange(len(self._tokens_per_word)), self._tokens_per_word)
        lasts = spans.start + spans.length - 1
        skips_no_word = word_of_token[lasts] - word_of_token[spans.start] == spans.length - 1
        return (odd_before[lasts + 1] == odd_before[spans.start]) & skips_no_word

    def _unsalted_hashes(self, folding: Folding) -> Array:
        data = self.words.data.lower() if folding.case else self.words.data
        hashes = np.repeat(hash_spans(data, self.words.starts, self.words.ends), self._tokens_per_word)
        texts = itertools.chain.from_iterable(cut.texts for cut in self._cuts)
        hashes[self._cut_tokens] = _hash_folded(texts, folding)[self._sources]
        return hashes

    def _offsets_in_batch(self, spans: Spans) -> tuple[Array, Array]:
        """Return where each span starts and ends in `_joined_text`."""
        starts, ends = self.token_offsets
        return starts[spans.start] + spans.lead, ends[spans.start + spans.length - 1] - spans.trail

    @cached_property
    def token_offsets(self) -> tuple[Array, Array]:
        """Where each token starts and ends in `code_points`."""
        starts = np.repeat(self._characters_before(self.words.starts), self._tokens_per_word)
        ends = starts + np.repeat(self.words.ends - self.words.starts, self._tokens_per_word)
        ends[self._cut_tokens] = starts[self._cut_tokens] + self._from_cuts(cut.ends for cut in self._cuts)
        starts[self._cut_tokens] += self._from_cuts(cut.starts for cut in self._cuts)
        return starts, ends

    @cached_property
    def _text_starts(self) -> Array:
        return self._characters_before(self.words.text_starts)

    @cached_property
    def _joined_text(self) -> str:
        return self.words.data.decode()

    def _characters_before(self, byte_offsets: Array) -> Array:
        if self.words.data.isascii():
            return byte_offsets
        continuations = np.flatnonzero(np.frombuffer(self.words.data, np.uint8) >> 6 == _CONTINUATION_BITS)
        return byte_offsets - np.searchsorted(continuations, byte_offsets)

    def _from_cuts(self, values: Iterable[list[int]]) -> Array:
        """Return a value for each of `_cut_tokens`, given those of each cut's tokens."""
        return _array(itertools.chain.from_iterable(values))[self._sources]


@cache
def _number_pairs() -> PhraseSet:
    """Return a hash of each of `number_word_pairs`."""
    firsts, seconds = (hash_texts(pl.Series(words)) for words in zip(*number_word_pairs(), strict=True))
    return PhraseSet([np.sort(mix(firsts) + seconds)], longest=2)


def _array(numbers: Iterable[int]) -> Array:
    return np.fromiter(numbers, np.int64)


def _hash_folded(texts: Iterable[str], folding: Folding) -> Array:
    """Return the hash of each token under a folding. Each distinct one is folded once."""
    tokens = pl.Series(list(texts), dtype=pl.String)
    if tokens.is_empty():
        return np.empty(0, np.uint64)
    distinct_tokens = tokens.unique()
    folded = pl.Series([fold_token(token, folding) for token in distinct_tokens.to_list()])
    return tokens.replace_strict(distinct_tokens, hash_texts(folded)).to_numpy()
