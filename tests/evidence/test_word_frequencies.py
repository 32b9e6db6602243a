"""The table of word frequencies is wordfreq's, though its files are read without importing it."""

import polars as pl
import pytest
import wordfreq

from lexcurate.evidence.word_counts import word_ids
from lexcurate.evidence.word_frequencies import WordFrequencies, build_word_frequencies
from lexcurate.text.tokens import tokenize


@pytest.mark.parametrize(
    ("language", "words"), [("en", ["the", "play", "harpsichord", "zeugma"]), ("tr", ["bir", "film", "kitap"])]
)
def test_the_table_holds_wordfreqs_zipf_frequencies(tmp_path, language, words):
    build_word_frequencies(tmp_path, language)
    frequencies = WordFrequencies(tmp_path).of(word_ids(tokenize(pl.Series(words)).words))
    assert frequencies == pytest.approx([wordfreq.zipf_frequency(word, language) for word in words], abs=0.03)
