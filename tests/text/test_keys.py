"""Which texts are one entry, and which match each other."""

import itertools
import re
import string
import unicodedata

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcurate.text.derived import derive_spellings
from lexcurate.text.keys import Folding, composed, full_match_key, identity, match_key
from lexcurate.text.tokens import is_plain, key_tokens, needs_permit, split_at_spaces

AWKWARD = "aAzZ09 \t\u00a0\u3000-_'’.!+#$=&ßẞσςΣİıéÉøØǅﬁＡ１½™京のｶﾞกั가йЁ\u0301\u0308ᾳ\u200b\u200d\ufeff★أَیة٣ёѓज़;"
FOLDINGS = [Folding(case, accents) for case, accents in itertools.product([True, False], repeat=2)]
# A lone iota subscript is the one mark that case folding turns into a letter.
anything = st.text(st.characters(codec="utf-8", exclude_characters="\u0345"), max_size=8)
texts = st.lists(st.text(AWKWARD, max_size=8) | anything, min_size=80, max_size=120)


def series(values):
    return pl.Series(list(values), dtype=pl.String)


def tokens(keys):
    """Split each match key at ASCII spaces only, as the tokeniser does."""
    return [[word.decode() for word in key.encode().split()] for key in keys]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Paris", "PARIS"), ("Straße", "STRASSE"), ("Café", "Cafe\u0301"), (" New \u00a0Yo\ufeffrk\t", "new york")],
)
def test_case_form_and_spacing_do_not_make_another_entry(one, other):
    assert identity(series([one, other])).n_unique() == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ocean's Eleven", "oceans eleven"),
        ("Ocean’s Eleven", "oceans eleven"),
        ("Spider-Man", "spider man"),
        ("São Paulo", "sao paulo"),
        ("Tromsø", "tromso"),
        ("Αθήνα", "αθηνα"),
        ("ＡＢＢＡ", "abba"),
        ("Mamma Mia!", "mamma mia"),
        ("AC/DC", "ac dc"),
    ],
)
def test_other_entries_can_share_a_key(one, other):
    first, second = tokens(match_key(series([one, other])))
    assert first == second
    assert identity(series([one, other])).n_unique() == 2


@pytest.mark.parametrize(("one", "other"), [("C++", "C"), ("F#", "F"), ("!!!", ""), ("мой", "мои"), ("かき", "かぎ")])
def test_symbols_and_marks_that_make_a_name_stay_in_the_key(one, other):
    first, second = tokens(match_key(series([one, other])))
    assert first != second


@pytest.mark.parametrize("folding", [Folding(), Folding(case=False)])
def test_the_short_cut_agrees_on_every_short_ascii_text(folding):
    alphabet = string.punctuation + "aZ7 "
    every = series(map("".join, itertools.product(alphabet, repeat=3)))
    assert tokens(match_key(every, folding)) == tokens(full_match_key(every, folding))


@given(st.lists(st.text(string.printable, max_size=12) | st.text(AWKWARD, max_size=6), max_size=30))
def test_the_short_cut_agrees_on_mixed_batches(values):
    assert tokens(match_key(series(values))) == tokens(full_match_key(series(values)))


@settings(max_examples=40)
@given(texts | st.lists(st.text(string.printable, max_size=12), max_size=5), st.sampled_from(FOLDINGS))
def test_a_word_at_a_time_gives_the_tokens_of_the_whole_key(values, folding):
    quick = key_tokens(series(values), folding)
    plain = split_at_spaces(full_match_key(series(values), folding))
    assert quick.words.tolist() == plain.words.tolist()
    assert quick.offsets.tolist() == plain.offsets.tolist()


@settings(max_examples=12)
@given(texts)
def test_every_folding_gives_as_many_tokens(values):
    def token_counts(folding):
        return [len(words) for words in tokens(match_key(series(values), folding))]

    for folding in FOLDINGS:
        assert token_counts(folding) == token_counts(Folding())


@settings(max_examples=12)
@given(texts)
def test_one_identity_has_one_key(values):
    assert tokens(match_key(identity(series(values)))) == tokens(match_key(series(values)))


@given(st.lists(st.text(AWKWARD.replace("\ufeff", ""), max_size=8), max_size=30))
def test_identity_is_unicode_caseless_matching(values):
    folded = (unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold()) for text in values)
    assert identity(series(values)).to_list() == [" ".join(text.split()) for text in folded]


@settings(max_examples=10)
@given(texts)
def test_composing_only_the_suspects_composes_every_text(values):
    assert composed(series(values)).equals(series(values).str.normalize("NFC"))


@settings(max_examples=10)
@given(st.lists(st.text("azAZ @[`{\n0é", max_size=4), max_size=120))
def test_a_plain_text_has_only_letters_and_spaces_and_no_two_capitals_in_a_row(values):
    expected = [not re.search("[^A-Za-z ]|[A-Z]{2}", text) for text in values]
    assert is_plain(series(values)).tolist() == expected


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_plain_text_adds_nothing_to_the_search(language):
    words = ["", "n", "N", "a", "The", "and", "ii", "McCoy"]
    plain = series(" ".join(three) for three in itertools.product(words, repeat=3))
    assert is_plain(plain).all()
    assert derive_spellings(plain, language).is_empty()
    assert not needs_permit(plain).any()
