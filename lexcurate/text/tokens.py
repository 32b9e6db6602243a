"""Text as arrays of hashed tokens, which is how every later stage sees it, and the keys that are made from them."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, offsets_of, ranges, reduce_segments, run_starts
from lexcurate.algorithms.hashing import hash_sequences, hash_spans, salted
from lexcurate.core.byte_slices import byte_slices
from lexcurate.text.characters import APOSTROPHE, HTML_ESCAPE, SENTENCE_MARK
from lexcurate.text.keys import FEW_TEXTS, LOOSE, Folding, identity, match_key, unescaped
from lexcurate.text.words import CONTRACTED, cut_word

LONGEST_MATCH = 64
"""A phrase of more tokens than this is ranked and exported like any other, but is never looked for in a text."""

# The salts from 0 to 2 are those of the foldings.
CONTRACTION_SALT = 4
PERMIT_SALT = 5
STEM_SALT = 6

_MAY_BE_CONTRACTED = re.compile(f"{APOSTROPHE}|{HTML_ESCAPE}")
_LETTERS = 26
_LOWER_CASE_BIT = 0x20
"""Setting this bit turns an ASCII capital into its small letter."""


@dataclass(frozen=True)
class Tokens:
    """The tokens of many texts, end to end. Those of text i are `words[offsets[i]:offsets[i + 1]]`."""

    words: Array
    """A number for each token: its 64-bit hash, as `tokenize` gives it, or an id made from that."""
    offsets: Array

    @classmethod
    def joined(cls, parts: list["Tokens"]) -> "Tokens":
        """Return the texts of all the parts, in order."""
        words = np.concatenate([part.words for part in parts])
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(words, offsets_of(lengths))

    @classmethod
    def from_ranges(cls, words: Array, starts: Array, lengths: Array) -> "Tokens":
        """Return each span of the words as a text of its own."""
        return cls(words[ranges(starts, lengths)], offsets_of(lengths))

    @property
    def lengths(self) -> Array:
        """The number of tokens in each text."""
        return np.diff(self.offsets)

    def take(self, texts: Array) -> "Tokens":
        """Return the texts with these indices."""
        return Tokens.from_ranges(self.words, self.offsets[texts], self.lengths[texts])

    def phrases(self) -> Keys:
        """Return one hash for each text, which is the key of an entry with those tokens."""
        return hash_sequences(self.words, self.offsets)

    def total(self, values: Array) -> Array:
        """Return each text's sum of a value that is given for every token."""
        return reduce_segments(np.add, values, self.offsets)

    def least(self, values: Array) -> Array:
        """Return each text's minimum of a value that is given for every token, or 0 for an empty text."""
        return reduce_segments(np.minimum, values, self.offsets)

    def text_of(self, token_indices: Array) -> Array:
        """Return the index of the text that each of these tokens is in."""
        return np.searchsorted(self.offsets, token_indices, side="right") - 1


def tokenize(texts: pl.Series, folding: Folding = LOOSE) -> Tokens:
    """Return the hashed tokens of each text's match key.

    Each folding has its own hashes, so a list's keys match only text that was folded in the list's way.
    """
    tokens = key_tokens(texts, folding)
    return Tokens(salted_for(folding, tokens.words), tokens.offsets)


def salted_for(folding: Folding, hashes: Array) -> Array:
    """Return the hashes of some folded tokens as that folding's own."""
    return hashes if folding == LOOSE else salted(hashes, folding_salt(folding))


def folding_salt(folding: Folding) -> int:
    return 2 * folding.case + folding.accents


def entry_keys(entries: pl.Series, tokens: Tokens | None = None) -> Keys:
    """Return each entry's key, which is the hash of its tokens. Those are folded loosely unless they are given.

    An entry with no tokens, such as "?", gets a key that no other entry shares. One that is a lone contraction gets
    another key than the same letters have without the apostrophe, so that "She'll" is not "Shell".
    """
    if tokens is None:
        tokens = tokenize(entries)
    keys = tokens.phrases()

    without_tokens = np.flatnonzero(tokens.lengths == 0)
    if len(without_tokens):
        keys[without_tokens] = ~hash_texts(identity(entries.gather(without_tokens)))

    one_token = np.flatnonzero(tokens.lengths == 1)
    if len(one_token) > FEW_TEXTS:
        one_token = one_token[entries.gather(one_token).str.contains(_MAY_BE_CONTRACTED.pattern).to_numpy()]
    contracted = one_token[np.array([_is_contraction(entry) for entry in entries.gather(one_token).to_list()], bool)]
    if len(contracted):
        keys[contracted] = contracted_keys(keys[contracted])
    return keys


def keys_under(folding: Folding, entries: pl.Series) -> Keys:
    """Return the keys that these texts have in a list with that folding."""
    return entry_keys(entries, tokenize(entries, folding))


def contracted_keys(keys: Keys) -> Keys:
    """Return the keys of lone contractions, given those of their letters."""
    return salted(keys, CONTRACTION_SALT)


def permits_of(keys: Keys) -> Keys:
    """Return each key's *permit*. A key matches across the end of a sentence only where its permit is a key too."""
    return salted(keys, PERMIT_SALT)


def needs_permit(entries: pl.Series) -> Array:
    """Return whether each entry has a mark within it that could end a sentence, as "Mamma Mia! The Musical" has."""
    # As in running text, a lone full stop within a word is no such mark.
    mark = rf"[{SENTENCE_MARK}--.]|\.[^\p{{L}}\p{{N}}]"
    # Every escape ends in a semicolon, so this finds those too.
    suspects = entries.str.contains(SENTENCE_MARK).arg_true()
    needs = np.zeros(len(entries), bool)
    needs[suspects] = unescaped(entries.gather(suspects)).str.contains(rf"(?:{mark}).*[\p{{L}}\p{{N}}]")
    return needs


def is_plain(texts: pl.Series) -> Array:
    """Return whether each text is only ASCII letters and spaces, with no two capitals in a row.

    Most names are, and need none of the searches for marks, digits and acronyms. This takes half the time of one.
    """
    if texts.is_empty():
        return np.ones(0, bool)
    data, text_starts = _joined(texts)
    codes = np.frombuffer(data, np.uint8)
    is_odd = _is_no_letter(codes) & (codes != ord(" "))
    is_odd[text_starts - 1] = False
    is_capital = codes - ord("A") < _LETTERS
    is_odd[1:] |= is_capital[1:] & is_capital[:-1]

    are_plain = np.ones(len(texts), bool)
    are_plain[_segments_with(is_odd, text_starts)] = False
    return are_plain


def _is_contraction(entry: str) -> bool:
    if not _MAY_BE_CONTRACTED.search(entry):
        return False
    return any(flags & CONTRACTED for word in entry.split() for flags in cut_word(word).flags)


def key_tokens(texts: pl.Series, folding: Folding) -> Tokens:
    """Return the same as `split_at_spaces(match_key(texts, folding))`, but sooner.

    No rule of the match key looks across a space. So a word of ASCII letters and digits is its own token, and any other
    word needs the rules only once, however often it occurs.
    """
    words = SpacedWords(texts)
    data = words.data.lower() if folding.case else words.data
    tokens = Tokens(hash_spans(data, words.starts, words.ends), words.offsets)
    if not len(words.unusual):
        return tokens
    distinct_words, index_of_word = words.distinct(words.unusual)
    distinct_tokens = split_at_spaces(match_key(distinct_words, folding))
    return replace_tokens(tokens, words.unusual, distinct_tokens.take(index_of_word))


class SpacedWords:
    """The words of many texts, as they stand between spaces or control characters."""

    def __init__(self, texts: pl.Series) -> None:
        data, text_starts = _joined(texts)
        self.data = data
        """The texts in UTF-8, with a newline before and after each, so that no word touches an end."""
        gaps = np.flatnonzero(np.frombuffer(self.data, np.uint8) <= ord(" "))
        self.starts = gaps[:-1] + 1
        """The byte at which each word starts."""
        self.ends = gaps[1:]
        is_word = self.ends > self.starts
        if not is_word.all():
            self.starts = self.starts[is_word]
            self.ends = self.ends[is_word]
        self.text_starts = text_starts
        """The byte at which each text starts."""
        self.offsets = np.searchsorted(self.starts, self.text_starts)
        """The index of each text's first word, and then the number of words."""

    @cached_property
    def unusual(self) -> Array:
        """The indices of the words that hold anything but ASCII letters and digits."""
        codes = np.frombuffer(self.data, np.uint8)
        is_unusual = _is_no_letter(codes)
        is_unusual &= codes > ord(" ")
        is_unusual &= codes - ord("0") >= 10
        return _segments_with(is_unusual, self.starts)

    def not_all_letters(self) -> Array:
        """Return the indices of the words that hold anything but ASCII letters."""
        codes = np.frombuffer(self.data, np.uint8)
        return _segments_with(_is_no_letter(codes) & (codes > ord(" ")), self.starts)

    def distinct(self, indices: Array) -> tuple[pl.Series, Array]:
        """Return the distinct texts of some words, and the index of each word's text among those."""
        hashes = hash_spans(self.data, self.starts[indices], self.ends[indices])
        distinct_hashes, index_of_word = np.unique(hashes, return_inverse=True)
        examples = np.empty(len(distinct_hashes), np.int64)
        examples[index_of_word] = indices
        sizes = self.ends[examples] - self.starts[examples]
        return byte_slices(self.data, self.starts[examples], sizes).cast(pl.String), index_of_word


def _joined(texts: pl.Series) -> tuple[bytes, Array]:
    """Return the texts in UTF-8, with a newline before and after each, and the byte at which each starts."""
    data, sizes = _bytes_of(texts, "\n")
    return b"".join([b"\n", data, b"\n"]), offsets_of(sizes + 1) + 1


def _bytes_of(texts: pl.Series, separator: str) -> tuple[bytes, Array]:
    """Return the texts in UTF-8 with a separator between them, and the size of each."""
    if len(texts) > FEW_TEXTS or texts.has_nulls():
        return texts.str.join(separator).cast(pl.Binary).item(), texts.str.len_bytes().to_numpy()
    encoded = texts.cast(pl.Binary).to_list()
    return separator.encode().join(encoded), np.fromiter(map(len, encoded), np.int64, len(encoded))


def _is_no_letter(codes: Array) -> Array:
    # The bytes are unsigned, so a code below "a" wraps round to a large number.
    return (codes | _LOWER_CASE_BIT) - ord("a") >= _LETTERS


def _segments_with(is_wanted_byte: Array, starts: Array) -> Array:
    """Return the indices of the words or texts that hold a wanted byte, given the byte at which each starts."""
    first_of_each_run = np.flatnonzero(is_wanted_byte[1:] > is_wanted_byte[:-1]) + 1
    segments = np.searchsorted(starts, first_of_each_run, side="right") - 1
    return segments[run_starts(segments)]


def split_at_spaces(lines: pl.Series) -> Tokens:
    """Return the hash of each word of each line, exactly as it is written."""
    words = SpacedWords(lines)
    return Tokens(hash_spans(words.data, words.starts, words.ends), words.offsets)


def hash_texts(texts: pl.Series) -> Array:
    """Return a hash of each whole text, exactly as it is written."""
    data, sizes = _bytes_of(texts, "")
    offsets = offsets_of(sizes)
    return hash_spans(data, offsets[:-1], offsets[1:])


def replace_tokens(tokens: Tokens, indices: Array, replacements: Tokens) -> Tokens:
    """Replace the token at each index by all the tokens of one of the replacements, which may be none."""
    widths = np.ones(len(tokens.words), np.int64)
    widths[indices] = replacements.lengths
    new_indices = offsets_of(widths)

    words = np.repeat(tokens.words, widths)
    words[ranges(new_indices[indices], replacements.lengths)] = replacements.words
    return Tokens(words, new_indices[tokens.offsets])
