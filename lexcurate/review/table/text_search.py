"""The text terms of a search, and the rows that hold them."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.order import to_index_dtype
from lexcurate.ranking.store.reader import Store
from lexcurate.review.scan import paced
from lexcurate.text.keys import identity, match_key


class Text(NamedTuple):
    kind: Literal["phrase", "quoted", "pattern"]
    text: str


@lru_cache(maxsize=4)
def rows_holding(store: Store, terms: tuple[Text, ...]) -> Array:
    """Ascending. They are remembered, as each decision builds the view again."""
    found = [np.empty(0, np.int32)]
    for part in paced("Searching", list(store.parts())):
        table = part.select("row", "entry").filter(map(_may_hold, terms)).collect(engine="streaming")
        for phrase in (term.text for term in terms if term.kind == "phrase"):
            table = table.filter(_resemble(table["entry"], phrase))
        found.append(to_index_dtype(table["row"].to_numpy(), store.total))
    return np.concatenate(found)


def matches(pattern: str) -> pl.Expr:
    return pl.col("entry").str.contains(f"(?i){pattern}")


def contains(text: str) -> pl.Expr:
    return pl.col("entry").str.to_lowercase().str.contains(text.lower(), literal=True)


def _may_hold(term: Text) -> pl.Expr:
    """Exact, except for a phrase: making match keys is slow, so this only rules most entries out."""
    if term.kind != "phrase":
        return matches(term.text) if term.kind == "pattern" else contains(term.text)
    text, words = _as_sought(term.text)
    # Within a word of an ASCII entry, the match key drops nothing but apostrophes.
    longest = max(words or [text], key=len)
    word = "['`]*".join(pl.escape_regex(letter) for letter in longest)
    entry = pl.col("entry")
    return matches(f"{word}|{pl.escape_regex(text)}") | (entry.str.len_bytes() != entry.str.len_chars())


def _resemble(entries: pl.Series, phrase: str) -> pl.Series:
    """The entry contains the phrase, ignoring case, or its match key contains the phrase's."""
    text, words = _as_sought(phrase)
    found = entries.to_frame().select(contains(text)).to_series()
    if not words or not len(others := (~found).arg_true()):
        return found
    return found.scatter(others, match_key(entries.gather(others)).str.contains(" +".join(map(pl.escape_regex, words))))


@lru_cache(maxsize=16)
def _as_sought(phrase: str) -> tuple[str, list[str]]:
    return identity(pl.Series([phrase]))[0], match_key(pl.Series([phrase]))[0].split()
