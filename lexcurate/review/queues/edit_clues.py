"""What the one edit between two spellings says: is it a slip of the pen, or does it make another word?"""

import functools
import os
import unicodedata
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.evidence.word_frequencies import RAREST, WordFrequencies
from lexcurate.text.characters import SPACELESS_SCRIPTS
from lexcurate.text.tokens import tokenize

_ZIPF_OF_A_REAL_WORD = 2.3
"""The word lists have common misspellings too, mostly below this."""
_ZIPF_TO_A_MISSPELLING = 1.5
"""A word is at least this much commoner than its misspellings."""
_ENTRIES_OF_A_REAL_WORD = 4
"""A word that so many of the list's entries have is real, though the language may not know it."""
_LONGEST_SHORT_WORD = 3
_SHORTEST_LONG_WORD = 9
_LONG_VOWEL_MARK = "ー"
_DIGRAPHS = ("ae", "oe", "ue", "ou")
"""Spellings of one name differ in whether they write one of these or a single vowel: anaemia, Mueller, harbour."""


class _Edit(NamedTuple):
    """The word that an edit changes, before and after it."""

    one: str
    other: str
    is_a_slip: bool
    """Whether a letter is doubled or swapped with the next, or a letter or a vowel is written in another form."""
    is_at_the_start: bool


def edit_clues(ones: pl.Series, others: pl.Series, entries: pl.Series, language: WordFrequencies) -> pl.DataFrame:
    """Return a column of booleans for each clue that the edit gives, for pairs of texts that are one edit apart.

    `entries` are the list's, which the pairs are among. All the texts are `folded_words`.
    """
    schema = {"one": pl.String, "other": pl.String, "is_a_slip": pl.Boolean, "is_at_the_start": pl.Boolean}
    edits = pl.DataFrame(list(map(_edit_between, ones, others)), schema, orient="row")
    words = pl.concat([edits["one"], edits["other"]])
    zipf = _zipf_as_a_word(words, language).reshape(2, -1)
    is_real = (zipf >= _ZIPF_OF_A_REAL_WORD) | (_uses(words, entries).reshape(2, -1) >= _ENTRIES_OF_A_REAL_WORD)

    has_one_real_word = (is_real[0] != is_real[1]) & (np.abs(zipf[0] - zipf[1]) >= _ZIPF_TO_A_MISSPELLING)
    has_an_unknown_word = zipf.min(axis=0) <= RAREST

    letters = pl.min_horizontal(pl.col("one", "other").str.len_chars())
    is_slip = pl.col("is_a_slip")
    is_spaceless = pl.col("one").str.contains(f"[{SPACELESS_SCRIPTS}]")
    return edits.select(
        real_words=pl.Series(is_real[0] & is_real[1]),
        unknown_word=pl.Series(has_one_real_word & has_an_unknown_word),
        rarer_word=pl.Series(has_one_real_word & ~has_an_unknown_word),
        slip=is_slip,
        long_word=(letters >= _SHORTEST_LONG_WORD) & ~is_spaceless,
        short_word=letters <= _LONGEST_SHORT_WORD,
        first_letter=pl.col("is_at_the_start") & ~is_slip,
        other_character=is_spaceless & ~is_slip,
    )


def _edit_between(one: str, other: str) -> _Edit:
    offset = len(os.path.commonprefix([one, other]))  # noqa: RUF071 - These are not paths.
    start = one.rfind(" ", 0, offset) + 1
    shorter, longer = sorted([one, other], key=len)
    letter = longer[offset]
    if len(shorter) < len(longer):
        before = longer[offset - 1 : offset]
        after = longer[offset + 1 : offset + 2]
        is_in_a_digraph = before + letter in _DIGRAPHS or letter + after in _DIGRAPHS
        is_a_slip = letter in (before, _LONG_VOWEL_MARK) or is_in_a_digraph
    else:
        is_a_swap = one[offset + 1 :] != other[offset + 1 :]
        is_a_slip = is_a_swap or _plain_form(one[offset]) == _plain_form(other[offset])
    return _Edit(one[start:].partition(" ")[0], other[start:].partition(" ")[0], is_a_slip, offset == start)


@functools.cache
def _plain_form(letter: str) -> str:
    """Return the name of a letter without its marks, and at its full size: that of ス for ズ, and of ア for ァ."""
    base = unicodedata.normalize("NFD", letter)[0]
    return unicodedata.name(base, base).replace("SMALL ", "")


def _zipf_as_a_word(words: pl.Series, language: WordFrequencies) -> Array:
    """Return how common each word is. A run of characters from a script without spaces is not one word by chance."""
    return np.where(tokenize(words).lengths == 1, language.of_texts(words), RAREST)


def _uses(words: pl.Series, entries: pl.Series) -> Array:
    """Return how often the entries have each word."""
    vocabulary, counts = np.unique(entries.str.split(" ").explode().hash().to_numpy(), return_counts=True)
    return gather(counts, find(vocabulary, words.hash().to_numpy()))
