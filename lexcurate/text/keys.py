"""The two normal forms of a text: its identity, and the looser match key.

    text               identity           match key
    "Ocean's  Eleven"  "ocean's eleven"   "oceans eleven"
    "São Paulo"        "são paulo"        "sao paulo"
    "Spider-Man!"      "spider-man!"      "spider man"

Rows with the same identity are one entry. Entries with the same match key are different spellings, which match the same
words in a log. Both forms are text: `tokens.py` turns a match key into the 64-bit key that the later stages use.
"""

import functools
import itertools
import string
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

# What a token is. These patterns are in the syntax of Rust's regex crate, where && and -- combine character classes.
_SPACELESS_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD_CHARACTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_SPACELESS_SCRIPTS}]]"
_NAME_SYMBOLS = r"!?*%@^~/\\|<>"
"""Punctuation that can be a name when it stands alone, as the band !!! does."""
_TOKEN = "|".join(
    [
        rf"[[\p{{L}}\p{{N}}]&&[{_SPACELESS_SCRIPTS}]]\p{{M}}*",  # One character of a script that has no spaces.
        rf"[$+=]?{_WORD_CHARACTER}+(?:\${_WORD_CHARACTER}+)*[+#$]*",  # A word, with the symbols of C++, Ke$ha and +44.
        rf"[{_NAME_SYMBOLS}+#$=]{{2,}}",  # A name made of symbols.
        r"\p{So}",  # A picture, such as ★.
    ]
)
_PUNCTUATION_ON_A_WORD = rf"\b[{_NAME_SYMBOLS}]+|[{_NAME_SYMBOLS}]+\b|\b[+#=]\b"
_IGNORED_CHARACTERS = r"['’‘ʼʻ`´™®©\u0640\ufe00-\ufe0f[\p{Cf}--\u200b]]"
"""These vanish without splitting a word: apostrophes, trademark signs, the Arabic tatweel and format controls."""

# What folding the accents removes. Each pattern captures the letter that stays.
_ACCENTS = r"([\p{Latin}\p{Greek}])\p{M}+|(\u0627)[\u0653-\u0655]"
_OPTIONAL_VOWELS = r"([\p{Arabic}\p{Hebrew}])[\u064b-\u0652\u0670[\p{Hebrew}&&\p{M}]]+"
_PLAIN_LOWER_CASE = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_PLAIN_UPPER_CASE = {letter.upper(): plain.title() for letter, plain in _PLAIN_LOWER_CASE.items()}
_PLAIN_LETTERS = _PLAIN_UPPER_CASE | _PLAIN_LOWER_CASE
"""The letters that Unicode does not decompose into a plain letter and an accent."""

# The short cut for plain text.
_NEEDS_FULL_RULES = rf"[^ -~]|[+#$=]|[{_NAME_SYMBOLS}]['`]*[{_NAME_SYMBOLS}]"
_ASCII_PUNCTUATION = dict.fromkeys(string.punctuation, " ") | dict.fromkeys("'`", "")

_CODES_WITH_SPECIAL_CASE_FOLDING = (
    range(0x80, 0x600),  # Latin, Greek, Cyrillic and Armenian.
    range(0x13F0, 0x1400),  # Cherokee.
    range(0x1C80, 0x2000),  # Extended Cyrillic, Latin and Greek.
    range(0xAB70, 0xABC0),  # Cherokee's small letters.
    range(0xFB00, 0xFB18),  # Ligatures.
)
_CODES_OF_ACCENTED_LATIN = (range(0xC0, 0x250), range(0x1E00, 0x1F00))


@dataclass(frozen=True)
class Folding:
    """The differences that a list ignores when it is matched."""

    case: bool = True
    accents: bool = True


LOOSE = Folding()
"""The default, which ignores both case and accents."""


def identity(texts: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """Return what makes each entry itself: its text, less differences of case, Unicode form and spacing."""
    # A byte order mark is dropped and does not become a space, as in the match key.
    texts = texts.str.replace_all("\ufeff", "", literal=True)
    if folding.case:
        texts = _casefold(texts.str.normalize("NFD"))
    return texts.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars(" ")


def identity_in(lists: pl.Series, texts: pl.Series, case_sensitive: Collection[str]) -> pl.Series:
    """Return the identity of each text in the list named beside it. `case_sensitive` names those that mind case."""
    if not case_sensitive:
        return identity(texts)
    minds_case = lists.is_in(list(case_sensitive))
    return identity(texts, Folding(case=False)).zip_with(minds_case, identity(texts))


def match_key(texts: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """Return the tokens of each text, separated by one or more spaces. Every folding gives the same number of tokens.

    The tokens are those of `full_match_key`. Most text is plain ASCII, or is once its accents are off, and for that a
    table of replacements is many times quicker.
    """
    unusual = texts.str.contains(_NEEDS_FULL_RULES).arg_true()
    if folding.accents and len(unusual):
        unaccented = texts.gather(unusual).str.replace_many(_ascii_stand_ins())
        texts = texts.clone().scatter(unusual, unaccented)
        unusual = unusual.filter(unaccented.str.contains(_NEEDS_FULL_RULES))

    match_keys = texts.str.replace_many(_ASCII_PUNCTUATION)
    if folding.case:
        match_keys = match_keys.str.to_lowercase()
    if len(unusual):
        match_keys = match_keys.scatter(unusual, full_match_key(texts.gather(unusual), folding))
    return match_keys


def full_match_key(texts: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """Return the match key of each text by the full rules, which are the definition of matching."""
    # Both before and after decomposing: ´ and ™ decompose into other things, and a wide apostrophe into a plain one.
    texts = texts.str.replace_all(_IGNORED_CHARACTERS, "")
    texts = texts.str.normalize("NFKD")
    texts = texts.str.replace_all(_IGNORED_CHARACTERS, "")

    texts = texts.str.replace_all("_", " ", literal=True)
    texts = texts.str.replace_all(_PUNCTUATION_ON_A_WORD, " ")
    texts = texts.str.extract_all(_TOKEN).list.join(" ")

    if folding.case:
        texts = _casefold(texts)
    if folding.accents:
        texts = texts.str.replace_all(_OPTIONAL_VOWELS, "$1")
        texts = texts.str.replace_all(_ACCENTS, "${1}${2}")
        texts = texts.str.replace_many(_PLAIN_LETTERS)
    return texts.str.normalize("NFC")


def _casefold(texts: pl.Series) -> pl.Series:
    """Apply `str.casefold`. Polars has only lower-casing."""
    return texts.str.to_lowercase().str.replace_many(_special_case_foldings())


@functools.cache
def _special_case_foldings() -> dict[str, str]:
    """Return what case folding does that lower-casing does not, such as ß to ss."""
    letters = map(chr, itertools.chain(*_CODES_WITH_SPECIAL_CASE_FOLDING))
    lower_case = [letter for letter in letters if letter == letter.lower()]
    return {letter: letter.casefold() for letter in lower_case if letter != letter.casefold()}


@functools.cache
def _ascii_stand_ins() -> dict[str, str]:
    """Return, for accented Latin letters and typographic punctuation, the ASCII that has the same match key."""
    letters = map(chr, itertools.chain(*_CODES_OF_ACCENTED_LATIN))
    bases = {letter: unicodedata.normalize("NFD", letter)[0] for letter in letters}
    unaccented = {letter: base for letter, base in bases.items() if base.isascii()}
    apostrophes = dict.fromkeys("’‘", "'")
    separators = dict.fromkeys("–—“”„«»…¡¿", "-")
    return unaccented | _PLAIN_LETTERS | apostrophes | separators
