"""The table of word frequencies is wordfreq's, though it is read without it."""

import polars as pl
import pytest
import wordfreq

from lexcurate.evidence.word_counts import word_ids
from lexcurate.evidence.word_frequencies import WordFrequencies, build_word_frequencies
from lexcurate.text.tokens import tokenize


@pytest.mark.parametrize(
    ("language", "words"), [("en", ["the", "play", "harpsichord", "zeugma"]), ("tr", ["bir", "film", "kitap"])]
)
def test_commonness_is_the_zipf_frequency(tmp_path, language, words):
    build_word_frequencies(tmp_path, language)
    found = WordFrequencies(tmp_path).of(word_ids(tokenize(pl.Series(words)).words))
    assert found == pytest.approx([wordfreq.zipf_frequency(word, language) for word in words], abs=0.03)
