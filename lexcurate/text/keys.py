"""The two keys of a text: its identity, and the looser key that it is matched by."""

import functools
import string
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

_SPACELESS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_SPACELESS}]]"
_LOUD = r"!?*%@^~/\\|<>"
_TOKEN = "|".join(
    [
        rf"[[\p{{L}}\p{{N}}]&&[{_SPACELESS}]]\p{{M}}*",  # Scripts without spaces match a character at a time.
        rf"[$+=]?{_LETTER}+(?:\${_LETTER}+)*[+#$]*",  # A word, with the symbols of C++, F#, Ke$ha and +44.
        rf"[{_LOUD}+#$=]{{2,}}",  # A name such as !!!, standing on its own.
        r"\p{So}",
    ]
)
_MERE_PUNCTUATION = rf"\b[{_LOUD}]+|[{_LOUD}]+\b|\b[+#=]\b"
_INVISIBLE = r"['’‘ʼʻ`´™®©\u0640\ufe00-\ufe0f[\p{Cf}--\u200b]]"
_ACCENTS = r"([\p{Latin}\p{Greek}])\p{M}+|(\u0627)[\u0653-\u0655]"
_OPTIONAL_VOWELS = r"([\p{Arabic}\p{Hebrew}])[\u064b-\u0652\u0670[\p{Hebrew}&&\p{M}]]+"
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_PLAIN_LETTERS = {letter.upper(): plain.title() for letter, plain in _PLAIN.items()} | _PLAIN

_NEEDS_FULL_RULES = rf"[^ -~]|[+#$=]|[{_LOUD}]['`]*[{_LOUD}]"
_ASCII_PUNCTUATION = {mark: "" if mark in "'`" else " " for mark in string.punctuation}


@dataclass(frozen=True)
class Folding:
    """Which differences are ignored."""

    case: bool = True
    accents: bool = True


LOOSE = Folding()


def identity(texts: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """What makes an entry itself: its text, less differences of case, Unicode form and spacing."""
    texts = texts.str.replace_all("\ufeff", "", literal=True)  # Not a space, as the match key drops it too.
    folded = _casefold(texts.str.normalize("NFD")) if folding.case else texts
    return folded.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars(" ")


def identity_in(lists: pl.Series, texts: pl.Series, case_sensitive: Collection[str]) -> pl.Series:
    """The identity of each text in its own list."""
    if not case_sensitive:
        return identity(texts)
    return identity(texts, Folding(case=False)).zip_with(lists.is_in(list(case_sensitive)), identity(texts))


def match_key(texts: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """The tokens of each text, separated by one or more spaces. Every folding gives the same number of tokens."""
    # Most text is plain ASCII, or is once its accents are off, and that is many times quicker to settle.
    unusual = texts.str.contains(_NEEDS_FULL_RULES).arg_true()
    if folding.accents and len(unusual):
        unaccented = texts.gather(unusual).str.replace_many(_ascii_stand_ins())
        texts = texts.clone().scatter(unusual, unaccented)
        unusual = unusual.filter(unaccented.str.contains(_NEEDS_FULL_RULES))
    keys = texts.str.replace_many(_ASCII_PUNCTUATION)
    keys = keys.str.to_lowercase() if folding.case else keys
    return keys.scatter(unusual, full_match_key(texts.gather(unusual), folding)) if len(unusual) else keys


def full_match_key(texts: pl.Series, folding: Folding = LOOSE) -> pl.Series:
    """`match_key` for any text, without the short cut."""
    # Twice, because ´ and ™ decompose into other things, and a wide apostrophe only then becomes one.
    keys = texts.str.replace_all(_INVISIBLE, "").str.normalize("NFKD").str.replace_all(_INVISIBLE, "")
    keys = keys.str.replace_all("_", " ", literal=True).str.replace_all(_MERE_PUNCTUATION, " ")
    keys = keys.str.extract_all(_TOKEN).list.join(" ")
    if folding.case:
        keys = _casefold(keys)
    if folding.accents:
        keys = keys.str.replace_all(_OPTIONAL_VOWELS, "$1").str.replace_all(_ACCENTS, "${1}${2}")
        keys = keys.str.replace_many(_PLAIN_LETTERS)
    return keys.str.normalize("NFC")


def _casefold(texts: pl.Series) -> pl.Series:
    return texts.str.to_lowercase().str.replace_many(_beyond_lower_case())


@functools.cache
def _beyond_lower_case() -> dict[str, str]:
    """What case folding does that lower-casing does not, such as ß to ss. Polars has only the latter."""
    blocks = [
        range(0x80, 0x600),
        range(0x13F0, 0x1400),
        range(0x1C80, 0x2000),
        range(0xAB70, 0xABC0),
        range(0xFB00, 0xFB18),
    ]
    letters = (chr(code) for block in blocks for code in block)
    return {letter: letter.casefold() for letter in letters if letter.lower() == letter != letter.casefold()}


@functools.cache
def _ascii_stand_ins() -> dict[str, str]:
    """Accented Latin letters and typographic punctuation, with the ASCII that has the same match key."""
    letters = map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)])
    bases = {letter: unicodedata.normalize("NFD", letter)[0] for letter in letters}
    unaccented = {letter: base for letter, base in bases.items() if base.isascii()}
    return unaccented | _PLAIN_LETTERS | dict.fromkeys("’‘", "'") | dict.fromkeys("–—“”„«»…¡¿", "-")
