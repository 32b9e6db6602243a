"""A name as a recogniser writes it.

    name                    title            spoken form
    Matrix, The (1999)      The Matrix       The Matrix
    Mr. Holt & the 5th      the same         Mister Holt and the fifth

A spoken form keeps the name's own case, and has only letters, single spaces and apostrophes inside words.
"""

import polars as pl
import regex

from lexcurate.text import rewrites
from lexcurate.text.characters import APOSTROPHE, SPACELESS_SCRIPTS, same_characters
from lexcurate.text.keys import unescaped
from lexcurate.text.spoken import abbreviations, numbers, signs
from lexcurate.text.spoken.numbers import BREAK

_LONGEST = 1000
"""Nobody says a text of more characters than this."""
_INVISIBLE = rf"[[\p{{Cf}}\ufe00-\ufe0f]--[{rewrites.HALF_SPACE}\u200b]]"
_UNSAID = r"[™®©℠\u0640]"
_NOT_IN_A_WORD = r"[^\p{L}\p{M}']+"
_STRAY_APOSTROPHE = r"(^| )'+|'+( |$)"
_STRAY_MARK = r"(^| )\p{M}+"
_JOINED_SCRIPTS = rf"[{SPACELESS_SCRIPTS}\p{{Hangul}}]"
_NEEDLESS_BREAK = regex.compile(rf"(?<={_JOINED_SCRIPTS}){BREAK}+(?={_JOINED_SCRIPTS})")
_AS_RECOGNISERS_WRITE = {"〇": "零", "ʼ": "'"}
"""CLDR has these in its words for numbers."""
_WHOLE_LETTERS = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}
"""NFKC takes the vowel "am" of Thai and Lao apart, which nobody does in writing."""


def titles(names: pl.Series, language: str) -> pl.Series:
    """Return each name as it is written, less a qualifier at its end and any control characters, article in front."""
    texts = unescaped(names).str.normalize("NFC").str.replace_all(_INVISIBLE, "")
    texts = texts.str.replace_all(r"[\s\p{Cc}\u200b]+", " ").str.strip_chars(" ")
    return rewrites.article_in_front(rewrites.without_final_qualifier(texts), language)


def spoken_forms(texts: pl.Series, language: str, reading: int = 0) -> pl.Series:
    """Return each of some `titles` in words, or null if it has no words, or a number or sign that the language lacks.

    `reading` is below `numbers.READINGS`. The first is the likeliest way to say the numbers, and the others are rarer.
    """
    texts = _normalised(texts)
    triggers = "|".join([numbers.TRIGGER, signs.TRIGGER, abbreviations.trigger(language)])
    # Most names need only lose their punctuation, and Python sees none of those.
    distinct = texts.filter(texts.str.contains(triggers)).unique()
    if len(distinct):
        said = pl.Series([_in_words(text, language, reading) for text in distinct], dtype=pl.String)
        texts = texts.replace(distinct, said)

    texts = texts.str.replace_many(_AS_RECOGNISERS_WRITE)
    is_unsayable = texts.str.contains(r"\p{N}")
    texts = texts.str.replace_all(_NOT_IN_A_WORD, " ").str.replace_all("'+", "'")
    texts = texts.str.replace_all(_STRAY_APOSTROPHE, " ").str.replace_all(_STRAY_APOSTROPHE, " ")
    texts = texts.str.replace_all(_STRAY_MARK, " ").str.replace_all(" +", " ").str.strip_chars(" ")
    return texts.set((is_unsayable | (texts == "")).fill_null(False), None)


def _normalised(texts: pl.Series) -> pl.Series:
    """Return the texts with one form of each digit, letter and apostrophe."""
    texts = texts.str.replace_all(APOSTROPHE, "'").str.replace_all(_UNSAID, "")
    # NFKC would join a fraction or a power to the number before it.
    texts = texts.str.replace_all(r"(\d)\.([ºª])", "$1$2").str.replace_all(r"\p{No}+", " $0").str.replace_all("№", "#")
    texts = texts.str.normalize("NFKC").str.replace_many(_WHOLE_LETTERS)
    digits = {character: same for character, same in same_characters().items() if same.isdigit()}
    texts = texts.str.replace_many(digits).str.replace_all(APOSTROPHE, "'")
    # A tokeniser leaves "Orsa 's Ten", "Do n't" and "St . Orsa".
    return texts.str.replace_all(r"(?i) (n't|'(?:s|m|d|t|re|ve|ll)|\.)( |$)", "$1$2")


def _in_words(text: str, language: str, reading: int) -> str | None:
    if len(text) > _LONGEST:
        return None
    if language == "sh":  # Serbo-Croatian has two scripts, and CLDR has a language for each.
        language = "sr" if regex.search(r"\p{Cyrillic}", text) else "hr"
    text = abbreviations.written_out(text, language, reading)
    with_signs = signs.in_words(text, language)
    if with_signs is None:
        return None
    return _NEEDLESS_BREAK.sub("", numbers.in_words(with_signs, language, reading))
