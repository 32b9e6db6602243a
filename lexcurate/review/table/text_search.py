"""The text terms of a search, and the rows whose entries satisfy them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows
from lexcurate.algorithms.order import to_index_dtype
from lexcurate.review.memo import memoise
from lexcurate.review.scan import with_progress
from lexcurate.text.keys import identity, match_key

if TYPE_CHECKING:  # For the time to the first unranked rows, which are searched here too.
    from lexcurate.ranking.store.reader import Store


class TextTerm(NamedTuple):
    """Something that an entry's text must contain. Case is always ignored.

    A "phrase" also ignores accents and punctuation, as matching does. A "quoted" term is sought as it is written, and a
    "pattern" is a regular expression.
    """

    kind: Literal["phrase", "quoted", "pattern"]
    text: str


class _PhraseForms(NamedTuple):
    """The two forms in which a phrase is sought."""

    text: str
    """The phrase with its spacing and Unicode form normalised, to be sought in the entry."""
    words: list[str]
    """The phrase's folded words, to be sought among the entry's."""


@memoise(limit=4)  # A result may hold a number for every entry of the list.
def search_rows(store: "Store", terms: tuple[TextTerm, ...]) -> Rows:
    """Return the rows that satisfy every term, ascending. This reads the text of the whole list."""
    rows = [np.empty(0, np.int32)]
    for part in with_progress("Searching", list(store.parts())):
        rows.append(to_index_dtype(rows_with_terms(part, terms), store.total))
    return np.sort(np.concatenate(rows))


def rows_with_terms(table: pl.LazyFrame, terms: Sequence[TextTerm]) -> Rows:
    """Return each `row` of a table whose `entry` satisfies every term."""
    entries = table.select("row", "entry").filter(True, *map(_prefilter, terms)).collect(engine="streaming")
    for term in terms:
        if term.kind == "phrase":
            entries = entries.filter(_contains_phrase(entries["entry"], term.text))
    return entries["row"].to_numpy()


def matches_pattern(pattern: str) -> pl.Expr:
    """Return whether a regular expression matches somewhere in `entry`, ignoring case."""
    return pl.col("entry").str.contains(f"(?i){pattern}")


def contains_text(text: str) -> pl.Expr:
    """Return whether `entry` contains the text, ignoring case."""
    return pl.col("entry").str.to_lowercase().str.contains(text.lower(), literal=True)


def _prefilter(term: TextTerm) -> pl.Expr:
    """Return a quick test that every entry which satisfies the term passes.

    The test is exact except for a phrase. Folding is slow, so for a phrase this only rules most entries out.
    """
    if term.kind == "pattern":
        return matches_pattern(term.text)
    if term.kind == "quoted":
        return contains_text(term.text)

    text, words = _phrase_forms(term.text)
    # Within a word of an ASCII entry, folding drops nothing but apostrophes. Other entries cannot be ruled out.
    longest_word = max(words or [text], key=len)
    word_pattern = "['`]*".join(pl.escape_regex(letter) for letter in longest_word)
    entry = pl.col("entry")
    is_not_ascii = entry.str.len_bytes() != entry.str.len_chars()
    return matches_pattern(f"{word_pattern}|{pl.escape_regex(text)}") | is_not_ascii


def _contains_phrase(entries: pl.Series, phrase: str) -> pl.Series:
    """Return whether each entry contains the phrase, either as it is written or when both are folded."""
    text, words = _phrase_forms(phrase)
    contains = entries.to_frame().select(contains_text(text)).to_series()
    remaining = (~contains).arg_true()
    if not words or not len(remaining):
        return contains

    words_pattern = " +".join(pl.escape_regex(word) for word in words)
    folded = match_key(entries.gather(remaining))
    return contains.scatter(remaining, folded.str.contains(words_pattern))


@lru_cache(maxsize=16)  # A search asks again for each file of the store.
def _phrase_forms(phrase: str) -> _PhraseForms:
    series = pl.Series([phrase])
    return _PhraseForms(text=identity(series)[0], words=match_key(series)[0].split())
