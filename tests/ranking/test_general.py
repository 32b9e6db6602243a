"""The table of word frequencies is wordfreq's, though it is read without it."""

import polars as pl
import pytest
import wordfreq

from lexcurate.evidence.word_counts import slots
from lexcurate.evidence.word_frequencies import Commonness, build_commonness
from lexcurate.text.tokens import tokenize


@pytest.mark.parametrize(
    ("language", "words"), [("en", ["the", "play", "harpsichord", "zeugma"]), ("tr", ["bir", "film", "kitap"])]
)
def test_commonness_is_the_zipf_frequency(tmp_path, language, words):
    build_commonness(tmp_path, language)
    found = Commonness(tmp_path).of(slots(tokenize(pl.Series(words)).words))
    assert found == pytest.approx([wordfreq.zipf_frequency(word, language) for word in words], abs=0.03)
