"""The hashing that finds near spellings, against a comparison of every pair."""

import itertools

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.review.queues.near_spellings import similar_pairs


def with_a_letter_dropped(text):
    return {text[:offset] + text[offset + 1 :] for offset in range(len(text))}


def with_two_letters_swapped(text):
    return {text[:offset] + text[offset + 1] + text[offset] + text[offset + 2 :] for offset in range(len(text) - 1)}


def are_one_edit_apart(one, other):
    is_changed = len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1
    is_dropped = other in with_a_letter_dropped(one) or one in with_a_letter_dropped(other)
    return is_changed or is_dropped or other in with_two_letters_swapped(one)


@given(st.lists(st.text("bж", min_size=6, max_size=8), unique=True, max_size=25))
def test_hashing_finds_the_pairs_that_comparing_them_all_does(texts):
    pairs = similar_pairs(pl.Series(texts, dtype=pl.String))
    by_hashing = {frozenset((texts[one], texts[other])) for one, other in pairs.select("one", "other").iter_rows()}
    assert by_hashing == {frozenset(pair) for pair in itertools.combinations(texts, 2) if are_one_edit_apart(*pair)}
