"""Names as they are said."""

import polars as pl
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcurate.text.languages import wordfreq_files
from lexcurate.text.spoken.forms import spoken_forms, titles
from lexcurate.text.spoken.numbers import READINGS

SAID = {
    "en": {
        "Orsa, The (1999)": "The Orsa",
        "(500) Days [live]": "five hundred Days",
        "Velin-182": "Velin one eighty two",
        "Room 101": "Room one oh one",
        "127 Hours": "one hundred twenty seven Hours",
        "U2": "U two",
        "3OH!3": "three OH three",
        "Se7en N9ne 5ive 1news": "Seven Nine five one news",
        "St . Orsa": "Saint Orsa",
        "1984": "nineteen eighty four",
        "2001: A Tale": "two thousand one A Tale",
        "Hits of the '80s": "Hits of the eighties",
        "1990's": "nineteen nineties",
        "10,000 Days": "ten thousand Days",
        "10 000 Nights": "ten thousand Nights",
        "Web 2.5": "Web two point five",
        "3:10 to Orsa": "three ten to Orsa",
        "9:00": "nine o'clock",
        "Orsa 90210": "Orsa nine oh two one oh",
        "8½": "eight and a half",
        "Orsa³": "Orsa three",
        "42nd St": "forty second Street",
        "Main St. Station": "Main Street Station",
        "Mount St. Helens": "Mount Saint Helens",
        "Dr. Holt Jr.": "Doctor Holt Junior",
        "Velin Dr.": "Velin Drive",
        "DR Congo": "DR Congo",
        "MR. BIG": "MISTER BIG",
        "Holt vs. Finch: Vol. 2, Pt. II": "Holt versus Finch Volume two Part two",
        "Holt feat. Finch": "Holt featuring Finch",
        "No Small Feat": "No Small Feat",
        "Mambo No. 5": "Mambo Number five",
        "Orsa III": "Orsa three",
        "Henry VIII": "Henry the eighth",
        "Episode V - Hope": "Episode five Hope",
        "The Part I Like": "The Part I Like",
        "Malcolm X": "Malcolm X",
        "George V. Holt": "George V Holt",
        "President Xi": "President Xi",
        "R.E.M.": "R E M",
        "Marlow &amp; Finch": "Marlow and Finch",
        "Marlow + the Band": "Marlow and the Band",
        "Rock 'n' Roll": "Rock and Roll",
        "C++": "C plus plus",
        "100% Wolf": "one hundred percent Wolf",
        "$1": "one dollar",
        "£5 million": "five million pounds",
        "A$AP Ke$ha P!nk": "ASAP Kesha Pink",
        "Orsa ’s Goin’ Home™": "Orsa's Goin Home",
        "a\x07b\u202ec": "a bc",
        "!!!": None,
    },
    "de": {
        "Tom & Jerry 2": "Tom und Jerry zwei",
        "80er": "achtziger",
        "3. Oktober": "dritte Oktober",
        "1.000 Meilen": "eintausend Meilen",
        "3,5 %": "drei Komma fünf Prozent",
        "St. Pauli": "Sankt Pauli",
        "Mr. Holt": "Mr Holt",
        "8½": None,
    },
    "fr": {"1er mai": "premier mai", "1re rue": "première rue", "5 $": "cinq dollars", "Louis XIV": "Louis quatorze"},
    "ru": {"1984": "одна тысяча девятьсот восемьдесят четыре", "$5": "пять долларов"},
    "ja": {
        "20世紀": "二十世紀",
        "クエストIII": "クエスト三",
        "トム&ジェリー": "トムアンドジェリー",
        "100%": "百パーセント",
    },
    "zh": {"2046": "二零四六", "50%": "百分之五十"},
    "sh": {"Kuća 5": "Kuća pet", "Кућа 5": "Кућа пет"},
    "bn": {"ঢাকা ৫": None, "ঢাকা": "ঢাকা"},
}


def say(names, language, reading=0):
    return spoken_forms(titles(pl.Series(names, dtype=pl.String), language), language, reading).to_list()


@pytest.mark.parametrize("language", SAID)
def test_names_are_said_in_their_language(language):
    names = list(SAID[language])
    assert dict(zip(names, say(names, language), strict=True)) == SAID[language]


def test_a_number_has_other_readings():
    readings = {say(["Velin 182"], "en", reading)[0].removeprefix("Velin ") for reading in range(READINGS)}
    assert readings == {"one eighty two", "one hundred eighty two", "one hundred and eighty two", "one eight two"}


@pytest.mark.slow
def test_no_other_language_gets_an_english_word():
    names = ["7 & 12", "3rd", "2.5", "5%", "#7", "a @ b", "9:00", "007", "1984", "Mr. St. X", "Henry VIII", "8½"]
    english = {"seven", "twelve", "and", "third", "point", "five", "number", "o'clock", "oh", "mister", "the", "half"}
    for language in wordfreq_files("small").keys() - {"en"}:
        words = " ".join(filter(None, say(names, language))).lower().split()
        assert not english & set(words), language


PIECES = st.sampled_from([*"0159 .,:'’-&+%$€#@!()½²\x00\x01\n\u0301٣〇東é", "St", "II", "th", "s", "000", "9" * 20])


@pytest.mark.slow
@settings(max_examples=20)
@given(
    st.lists(
        st.lists(PIECES | st.characters(max_codepoint=0x2FFF, codec="utf-8"), max_size=8).map("".join), max_size=30
    ),
    st.data(),
)
def test_any_name_comes_to_words_alone(names, data):
    language = data.draw(st.sampled_from(["en", "de", "ja"]))
    word = r"\p{L}[\p{L}\p{M}]*(?:'[\p{L}\p{M}]+)*"
    for form in filter(None, say(names, language, data.draw(st.integers(0, READINGS - 1)))):
        assert regex.fullmatch(f"{word}(?: {word})*", form)
