"""The clues to whether two entries that look alike are one thing, and the odds that those add up to.

A pair starts with the log odds of its likeness, and each clue that it has adds its weight. The weights were set by
reading the queues of real lists, and only their order of size means much.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Rows, find, gather
from lexcurate.algorithms.float16 import to_float32
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.evidence.word_counts import id_pairs
from lexcurate.evidence.word_frequencies import WordFrequencies
from lexcurate.ranking.store.reader import Store
from lexcurate.review.queues.edit_clues import edit_clues
from lexcurate.review.queues.near_spellings import (
    ARTICLE_APART,
    ONE_EDIT_APART,
    REORDERED,
    RESPACED,
    SAME_LETTERS,
    folded_words,
    without_article,
)
from lexcurate.review.row_status import head_values
from lexcurate.text.characters import APOSTROPHE
from lexcurate.text.tokens import entry_keys

SAME_KEY = "The same words as"
SAME_ID = "The same id as"
ODDS_OF_LIKENESS = {
    SAME_ID: 6.0,
    SAME_KEY: 3.0,
    RESPACED: 3.0,
    ARTICLE_APART: 1.5,
    REORDERED: -0.5,
    ONE_EDIT_APART: 0.0,
    SAME_LETTERS: 0.0,
}
LIKENESS = pl.Enum(list(ODDS_OF_LIKENESS))
"""An enum, as a queue's facts must be numbers."""


class Clue(NamedTuple):
    weight: float
    """What it adds to the log odds that the two entries are one."""
    words: str
    """How a reason says it."""


CLUES = {
    "other_ids": Clue(-4.0, "their ids differ"),
    "inverted": Clue(3.0, "a comma marks the inversion"),
    "possessive": Clue(3.5, "the letter follows an apostrophe"),
    "unknown_word": Clue(1.5, "only one spelling is a known word"),
    "slip": Clue(1.5, "the edit is a common slip"),
    "long_word": Clue(1.0, "the word is long"),
    "rarer_word": Clue(0.75, "one spelling is a far rarer word"),
    "used_alike": Clue(0.75, "the logs use them alike"),
    "real_words": Clue(-2.5, "both are real words"),
    "everyday": Clue(-2.0, "the words are everyday ones"),
    "much_used": Clue(-2.0, "both are much used"),
    "used_otherwise": Clue(-1.5, "the logs use them differently"),
    "other_types": Clue(-1.5, "the graph gives them different types"),
    "first_letter": Clue(-2.0, "a word's first letter differs"),
    "short_word": Clue(-1.5, "the word is short"),
    "other_character": Clue(-2.0, "a whole character differs"),
    "crowded": Clue(-1.0, "several entries are as near"),
    "other_signs": Clue(-2.0, "their signs differ"),
}
"""A pair's `clues` has a bit for each of these, from the lowest."""

_ZIPF_OF_EVERYDAY_WORDS = 2.5
"""Words that would meet this often by chance may well be the names of two things."""
_MANY_MENTIONS = 3
_TIMES_RARER_IF_MISSPELLED = 10
_COSINE_IF_ALIKE = 0.5
_COSINE_IF_OTHERWISE = 0.1
_MOST_NEIGHBOURS = 2
_MOST_NEIGHBOURS_WEIGHED = 4
"""Entries that are each one edit from more than this are of a series, such as codes, with millions of pairs."""
_MOST_CLUES_SAID = 2
_SIGNS = r"[?−\p{Math_Symbol}]|\(-\)"
"""Keys leave these out, though they are more than punctuation: (+)-carvone is not (-)-carvone."""
_LETTER_AFTER_APOSTROPHE = rf"{APOSTROPHE}\p{{L}}\b"
_INVERTING_COMMA = r"^[^,]+, [^,]+$"


class Background(NamedTuple):
    """What is known of words and things beyond one list."""

    language: WordFrequencies
    types: KeyLabels


def with_clues(pairs: pl.DataFrame, store: Store, entries: pl.Series, background: Background) -> pl.DataFrame:
    """Add `clues` and `odds` to a table of `row`, `partner` and `likeness`, and drop the pairs that are of a series.

    `entries` are all the texts that were compared.
    """
    neighbours = _edit_neighbours(pairs)
    is_worth_weighing = (neighbours.min(axis=0) <= _MOST_NEIGHBOURS_WEIGHED) | (
        pairs["likeness"] != ONE_EDIT_APART
    ).to_numpy()
    pairs = pairs.filter(is_worth_weighing)
    neighbours = neighbours[:, is_worth_weighing]

    one = _describe(store, pairs["row"].to_numpy(), background.language)
    other = _describe(store, pairs["partner"].to_numpy(), background.language)
    likeness = pairs["likeness"]
    is_an_edit = likeness == ONE_EDIT_APART
    # A name is much used both with its article and without, and a graph has both forms too.
    is_rewritten = is_an_edit | (likeness == REORDERED)
    is_inverted = one["entry"].str.contains(_INVERTING_COMMA) != other["entry"].str.contains(_INVERTING_COMMA)
    cosines = _cosines(store, pairs, one["count"] * other["count"] > 0).set(likeness == SAME_KEY, None)
    fewer = one["count"].zip_with(one["count"] < other["count"], other["count"])
    more = one["count"] + other["count"] - fewer

    clues: dict[str, pl.Series | Array] = {
        "other_ids": one["ids"].list.set_intersection(other["ids"]).list.len() == 0,
        "inverted": (likeness == REORDERED) & is_inverted,
        "used_alike": cosines >= _COSINE_IF_ALIKE,
        "used_otherwise": cosines < _COSINE_IF_OTHERWISE,
        "everyday": likeness.is_in([ARTICLE_APART, REORDERED]) & (one["zipf"] >= _ZIPF_OF_EVERYDAY_WORDS),
        "much_used": is_rewritten & (fewer >= _MANY_MENTIONS) & (more < fewer * _TIMES_RARER_IF_MISSPELLED),
        "other_types": _have_other_types(one["entry"], other["entry"], background.types),
        "possessive": is_an_edit & (one["without_possessive"] == other["without_possessive"]),
        "other_signs": one["signs"] != other["signs"],
    }
    edited = is_an_edit.arg_true()
    of_edits = edit_clues(one["folded"][edited], other["folded"][edited], folded_words(entries), background.language)
    for clue in of_edits:
        clues[clue.name] = pl.repeat(False, len(pairs), eager=True).scatter(edited, clue)
    # A well-known name has many misspellings, and those do not make one another less likely.
    is_crowded = pl.Series(neighbours.max(axis=0) > _MOST_NEIGHBOURS)
    clues["crowded"] = is_an_edit & is_crowded & ~pl.Series(clues["unknown_word"])

    table = pl.DataFrame(clues).fill_null(False)
    bits = pl.sum_horizontal(pl.col(name) * (1 << bit) for bit, name in enumerate(CLUES))
    weights = pl.sum_horizontal(pl.col(name) * clue.weight for name, clue in CLUES.items())
    prior = likeness.replace_strict(ODDS_OF_LIKENESS, return_dtype=pl.Float64)
    return pairs.with_columns(table.select(clues=bits.cast(pl.Int64), odds=weights + prior))


def clues_in_words(bits: int) -> str:
    """Return what a reason says of a pair's `clues`: the weightiest in favour, and then the weightiest against."""
    clues = [clue for bit, clue in enumerate(CLUES.values()) if bits >> bit & 1]
    clues.sort(key=lambda clue: -abs(clue.weight))
    in_favour = " and ".join([clue.words for clue in clues if clue.weight > 0][:_MOST_CLUES_SAID])
    against = " and ".join([clue.words for clue in clues if clue.weight < 0][:_MOST_CLUES_SAID])
    return (f": {in_favour}" if in_favour else "") + (f", but {against}" if against else "")


def _describe(store: Store, rows: Rows, language: WordFrequencies) -> pl.DataFrame:
    """Return what the clues need of the entry on one side of each pair."""
    entries = store.take(rows, ["entry", "ids"])
    folded = folded_words(entries["entry"])
    return entries.with_columns(
        pl.col("ids").str.split("\n"),
        folded=folded,
        without_possessive=folded_words(entries["entry"].str.replace_all(_LETTER_AFTER_APOSTROPHE, "")),
        signs=pl.col("entry").str.extract_all(_SIGNS).list.join(""),
        count=head_values(store, "count", rows),
        zipf=language.of_texts(without_article(folded)),
    )


def _cosines(store: Store, pairs: pl.DataFrame, are_seen: pl.Series) -> pl.Series:
    """Return the cosine between the CCA vectors of each pair, or null unless the logs have both entries."""
    seen = pairs.filter(are_seen)
    ones = to_float32(store.vectors[find(store.head_rows, seen["row"].to_numpy())])
    others = to_float32(store.vectors[find(store.head_rows, seen["partner"].to_numpy())])
    cosines = pl.repeat(None, len(pairs), dtype=pl.Float32, eager=True)
    have_vectors = np.logical_and(ones.any(axis=1), others.any(axis=1))
    return cosines.scatter(are_seen.arg_true().filter(have_vectors), (ones * others).sum(axis=1)[have_vectors])


def _have_other_types(ones: pl.Series, others: pl.Series, types: KeyLabels) -> Array:
    """Return whether the graph has types for both texts of each pair, and none for both."""
    pairs_of_ones, labels_of_ones, _ = types.of(entry_keys(ones))
    pairs_of_others, labels_of_others, _ = types.of(entry_keys(others))
    is_shared = np.isin(id_pairs(pairs_of_ones, labels_of_ones), id_pairs(pairs_of_others, labels_of_others))

    differ = np.zeros(len(ones), bool)
    differ[np.intersect1d(pairs_of_ones, pairs_of_others)] = True
    differ[pairs_of_ones[is_shared]] = False
    return differ


def _edit_neighbours(pairs: pl.DataFrame) -> Array:
    """Return how many entries each entry of each pair is one edit from, as 2 × pairs."""
    edits = pairs.filter(likeness=ONE_EDIT_APART)
    rows, counts = np.unique(edits.select("row", "partner").to_numpy(), return_counts=True)
    return np.stack([gather(counts, find(rows, pairs[side].to_numpy())) for side in ("row", "partner")])
