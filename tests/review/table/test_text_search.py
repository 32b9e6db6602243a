"""The quick test that a search applies before it folds any text."""

import itertools

import polars as pl
import pytest

from lexcurate.review.table.text_search import TextTerm, _contains_phrase, _prefilter
from lexcurate.text.keys import identity, match_key

ENTRIES = pl.Series("entry", ["".join(letters) for letters in itertools.product("aBse '`-.+!ßé", repeat=3)])


def search_slowly(phrase):
    text = identity(pl.Series([phrase]))[0]
    words = " ".join(match_key(pl.Series([phrase]))[0].split())
    return [
        entry
        for entry, folded in zip(ENTRIES, match_key(ENTRIES), strict=True)
        if text in entry.lower() or (words and words in " ".join(folded.split()))
    ]


@pytest.mark.parametrize("phrase", ["a", "ab", "A b", "a'b", "a-s", "ß", "é", "!!", "a+", ".", "'"])
def test_ruling_entries_out_first_loses_no_match(phrase):
    candidates = ENTRIES.to_frame().filter(_prefilter(TextTerm("phrase", phrase)))["entry"]
    assert candidates.filter(_contains_phrase(candidates, phrase)).to_list() == search_slowly(phrase) != []
