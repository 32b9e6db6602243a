"""The words of a language without spaces, against figures that are worked out on paper for a language of four words."""

import numpy as np
import polars as pl
import pytest

from lexcurate.evidence.spaceless_words import SpacelessWords, build_spaceless_words
from lexcurate.evidence.word_counts import word_ids
from lexcurate.text.tokens import Tokens, tokenize

SHARES = {"東京": 0.2, "東": 0.1, "京都": 0.3, "の": 0.4}


def ids(*texts):
    tokens = tokenize(pl.Series(texts))
    return Tokens(word_ids(tokens.words), tokens.offsets)


def build(folder, shares):
    table = pl.DataFrame({"word": list(shares), "zipf": np.log10(list(shares.values())) + 9})
    return build_spaceless_words(folder, table), SpacelessWords.load(folder)


def test_a_character_is_counted_in_every_word(tmp_path):
    characters, _ = build(tmp_path, SHARES)
    zipf = dict(characters.rows())
    assert [10 ** (zipf[word] - 9) for word in ids("東京都").words] == pytest.approx([0.3, 0.5, 0.3])


def test_two_characters_may_also_meet_between_words(tmp_path):
    _, words = build(tmp_path, SHARES)
    characters = ids("東京都の").words
    chances = words.chance_of_one_word(characters[:-1], characters[1:])
    assert chances == pytest.approx([0.2 / (0.2 + 0.1 * 0.3), 1, 0])


def test_a_phrase_is_commoner_where_its_characters_follow_each_other_in_words(tmp_path):
    _, words = build(tmp_path, SHARES)
    phrases = ids("の東", "京の", "東京都", "京都")
    lifts = [0, 0, np.log10(0.23 / (0.3 * 0.5) * 0.3 / (0.5 * 0.3))]
    assert words.zipf(phrases, np.zeros(4)) == pytest.approx([*lifts, np.log10(0.3) + 9])
    assert words.is_a_word(phrases).tolist() == [False, False, False, True]


def test_a_language_with_spaces_has_none(tmp_path):
    characters, words = build(tmp_path, {"the": 0.9, "東京": 0.01})
    assert (len(characters), words) == (0, None)
