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
import re
import string
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass

import polars as pl

from lexcurate.text.characters import (
    HTML_ESCAPE,
    IGNORED_CHARACTERS,
    NAME_SYMBOLS,
    OPTIONAL_MARKS,
    PLAIN_LATIN_LETTERS,
    PLAIN_LETTERS,
    PUNCTUATION_ON_A_WORD,
    TOKEN,
    same_characters,
    unescape,
)

# The short cut for plain text.
_NEEDS_FULL_RULES = rf"[^ -~]|[+#$=]|&[0-9A-Za-z]+;|[{NAME_SYMBOLS}]['`]*[{NAME_SYMBOLS}]"
_ASCII_PUNCTUATION = dict.fromkeys(string.punctuation, " ") | dict.fromkeys("'`", "")
_ASCII_TRANSLATION = str.maketrans(_ASCII_PUNCTUATION)
FEW_TEXTS = 1000
"""Python is quicker than Polars on up to this many texts, as each call to Polars has a fixed cost."""
_MAY_BE_DECOMPOSED = r"[^\x00-\u02ff]"
"""A text of nothing but the characters before the first combining mark is in NFC already."""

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
    if len(texts) <= FEW_TEXTS and not texts.has_nulls():
        return _match_keys_of_few(texts, folding)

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


def _match_keys_of_few(texts: pl.Series, folding: Folding) -> pl.Series:
    """Take the same short cut as `match_key`, a text at a time."""
    needs_full_rules = re.compile(_NEEDS_FULL_RULES).search
    match_keys = []
    unusual = {}
    for index, text in enumerate(texts.to_list()):
        if needs_full_rules(text):
            text = text.translate(_stand_in_translation()) if folding.accents else text
            if needs_full_rules(text):
                unusual[index] = text
        plain = text.translate(_ASCII_TRANSLATION)
        match_keys.append(plain.lower() if folding.case else plain)

    if unusual:
        for index, key in zip(unusual, full_match_key(pl.Series(list(unusual.values())), folding), strict=True):
            match_keys[index] = key
    return pl.Series(texts.name, match_keys, pl.String)


def full_match_key(texts: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """Return the match key of each text by the full rules, which are the definition of matching."""
    texts = unescaped(texts)
    # Both before and after decomposing: ´ and ™ decompose into other things, and a wide apostrophe into a plain one.
    texts = texts.str.replace_all(IGNORED_CHARACTERS, "")
    texts = texts.str.normalize("NFKD")
    texts = texts.str.replace_all(IGNORED_CHARACTERS, "")

    texts = texts.str.replace_all("_", " ", literal=True)
    texts = texts.str.replace_all(PUNCTUATION_ON_A_WORD, " ")
    texts = texts.str.extract_all(TOKEN).list.join(" ")

    if folding.case:
        texts = _casefold(texts)
    texts = texts.str.replace_many(same_characters())
    if folding.accents:
        texts = _without_optional_marks(texts).str.replace_many(PLAIN_LETTERS)
    return texts.str.normalize("NFC")


def unescaped(texts: pl.Series) -> pl.Series:
    """Return the texts with their HTML escapes as characters."""
    return rewrite_where(texts, HTML_ESCAPE, lambda escaped: pl.Series([unescape(text) for text in escaped]))


def composed(texts: pl.Series) -> pl.Series:
    """Return the texts in Unicode's composed form, NFC."""
    return rewrite_where(texts, _MAY_BE_DECOMPOSED, lambda suspects: suspects.str.normalize("NFC"))


def rewrite_where(texts: pl.Series, pattern: str, rewrite: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Return the texts, with a costly rewrite applied only to those that have a pattern."""
    indices = texts.str.contains(pattern).arg_true()
    if not len(indices):
        return texts
    return texts.clone().scatter(indices, rewrite(texts.gather(indices)))


def _without_optional_marks(texts: pl.Series) -> pl.Series:
    for pattern in OPTIONAL_MARKS:
        texts = texts.str.replace_all(pattern, "$1")
    return texts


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
    return unaccented | PLAIN_LATIN_LETTERS | apostrophes | separators


@functools.cache
def _stand_in_translation() -> dict[int, str]:
    return str.maketrans(_ascii_stand_ins())
