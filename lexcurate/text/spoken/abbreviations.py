"""The abbreviations that are common in names, and Roman numerals.

The libraries that expand abbreviations are the front ends of synthesisers, which bring their models with them. Names
need few, so they are listed here. A language that is not listed keeps its abbreviations as they are written.
"""

import functools
from typing import NamedTuple

import regex

from lexcurate.text.languages import ENGLISH, ordinal


class _Abbreviation(NamedTuple):
    """One meaning of an abbreviation. The first that fits is taken."""

    short: str
    """In lower case. It needs its full stop only if that is given here."""
    full: str
    before: str = ""
    """A pattern for what must come before it."""
    after: str = ""


_A_WORD = r" ?\p{L}"
_A_NUMBER = r" ?(?:[0-9]|(?i:[ivx]+|one|two|three)\b)"
_NOT_FIRST = r"\w,? "
_END_OF_ADDRESS = r"\s*(?:$|[,:;)/&-]|(?i:north|south|east|west|[nsew]|station|bridge|market)\b(?!'))"


def _plain(**words: str) -> list[_Abbreviation]:
    return [_Abbreviation(short, full) for short, full in words.items()]


def _dotted(**words: str) -> list[_Abbreviation]:
    return [_Abbreviation(f"{short}.", full) for short, full in words.items()]


def _followed_by(after: str, **words: str) -> list[_Abbreviation]:
    return [_Abbreviation(short, full, after=after) for short, full in words.items()]


_ABBREVIATIONS = {
    "en": [
        _Abbreviation("st", "street", before=r"[0-9](?i:st|nd|rd|th) "),
        _Abbreviation("st", "street", _NOT_FIRST, _END_OF_ADDRESS),
        _Abbreviation("dr", "drive", _NOT_FIRST, _END_OF_ADDRESS),
        _Abbreviation("ave", "avenue", _NOT_FIRST, _END_OF_ADDRESS),
        _Abbreviation("ft", "feet", before="[0-9] "),
        _Abbreviation("ft", "fort", r"^|, ", _A_WORD),
        _Abbreviation("ft", "featuring", _NOT_FIRST, _A_WORD),
        _Abbreviation("feat.", "featuring"),
        _Abbreviation("v.", "versus", r"\p{Ll} (?=v)", _A_WORD),
        _Abbreviation("no.", "number", after=" ?[0-9]"),
        _Abbreviation("rd", "road", _NOT_FIRST),
        *_followed_by(_A_WORD, st="saint", ste="sainte", mt="mount", ms="miss", sgt="sergeant", lt="lieutenant"),
        *_followed_by(_A_NUMBER, vol="volume", pt="part", pts="parts", op="opus", ep="episode", ch="chapter"),
        *_plain(mr="mister", mrs="missus", dr="doctor", jr="junior", sr="senior", vs="versus", blvd="boulevard"),
        *_plain(capt="captain", bros="brothers", ltd="limited", dept="department", hwy="highway", etc="et cetera"),
        *_dotted(prof="professor", rev="reverend", gen="general", col="colonel", co="company", ave="avenue"),
    ],
    "de": [
        *_followed_by(r"[ -]?\p{L}", st="Sankt"),
        *_followed_by(_A_NUMBER, nr="Nummer", bd="Band"),
        *_plain(dr="Doktor", jr="junior", vs="versus", hbf="Hauptbahnhof"),
        *_dotted(prof="Professor", hr="Herr", fr="Frau", str="Straße", hl="heilige"),
    ],
    "fr": [
        *_followed_by(r"[ -]?\p{L}", st="saint", ste="sainte"),
        *_followed_by(_A_NUMBER, vol="volume"),
        *_plain(mme="madame", mlle="mademoiselle", mr="monsieur", dr="docteur", bd="boulevard", jr="junior"),
        *_dotted(av="avenue"),
    ],
    "es": [
        *_followed_by(_A_NUMBER, vol="volumen"),
        *_plain(sr="señor", sra="señora", srta="señorita", dr="doctor", dra="doctora", avda="avenida", vs="versus"),
        *_dotted(sta="santa", sto="santo", av="avenida"),
    ],
    "pt": [
        *_followed_by(_A_NUMBER, vol="volume"),
        *_plain(sr="senhor", sra="senhora", dr="doutor", dra="doutora", jr="júnior", vs="versus"),
        *_dotted(sta="santa", sto="santo", av="avenida"),
    ],
    "it": [
        *_followed_by(_A_NUMBER, vol="volume"),
        *_dotted(sig="signor", dott="dottor", dr="dottor", prof="professor"),
    ],
    "nl": [*_followed_by(r"[ -]?\p{L}", st="sint"), *_dotted(dhr="de heer", mevr="mevrouw", dr="dokter", nr="nummer")],
}

_ROMAN_TRIGGER = r"[IVX]{2}|XL|LX|(?i:ii| [ivx]{1,4}(?:$|[^\w' ]| [-–&]))"
_ROMAN = regex.compile(r"(?<=\p{L}[,.:]? |[\p{L}--\p{Latin}])(?i:[ivxl]+)(?![\p{Latin}0-9']|\.\p{L})", regex.V1)
_ENDS_A_PART = regex.compile(r"$|[^\w' ]| [-–&]")
_WORD_BEFORE = regex.compile(r"(?r)(\p{L}+)\W*$")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN_TENS = ("", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX")
_ROMAN_VALUES = {
    tens + units: 10 * ten + unit for ten, tens in enumerate(_ROMAN_TENS) for unit, units in enumerate(_ROMAN_UNITS)
}
_ALSO_WORDS = {"XX", "XXX", "XL", "LI", "LV", "LX", "LIV"}
_NUMBERED_THING = regex.compile("(?i)parts?|volume|episode|chapter|act|book|war|phase|bowl|teil|partie|parte|volumen")
_ENGLISH_RULER = regex.compile("(?i)henry|edward|richard|george|william|charles|james|elizabeth|louis|philip|paul|pius")


def trigger(language: str) -> str:
    """Return a pattern for Polars, without which `written_out` leaves a text alone."""
    shorts = sorted({abbreviation.short.rstrip(".") for abbreviation in _ABBREVIATIONS.get(language, [])})
    if not shorts:
        return _ROMAN_TRIGGER
    return rf"{_ROMAN_TRIGGER}|(?:^|[^A-Za-z])(?i:{'|'.join(shorts)})(?:[^A-Za-z]|$)"


def written_out(text: str, language: str, reading: int) -> str:
    """Return a text with its abbreviations in full, and its Roman numerals in digits or as ordinals."""
    if language in _ABBREVIATIONS:
        text = _pattern_of(language).sub(lambda match: _in_full(match, language), text)
    return _ROMAN.sub(lambda match: _say_roman(match, language, reading), text)


@functools.cache
def _pattern_of(language: str) -> regex.Pattern[str]:
    """Return a pattern with a group for each of a language's abbreviations, in their order."""
    meanings = []
    for short, _, before, after in _ABBREVIATIONS[language]:
        stop = r"\." if short.endswith(".") else r"(?:\.|(?![\p{L}']))"
        meanings.append(rf"(?<={before})((?i:{short.rstrip('.')}){stop})(?={after})")
    # Neither the end of "1st" nor a letter of "R.E.M." is an abbreviation.
    return regex.compile(rf"(?<![\w']|\b\p{{L}}\.)(?=\p{{L}})(?:{'|'.join(meanings)})")


def _in_full(match: regex.Match[str], language: str) -> str:
    short = match[0]
    full = _ABBREVIATIONS[language][(match.lastindex or 1) - 1].full
    if not match.string.startswith(" ", match.end()):
        full += " "
    if not short.isupper():
        return full[0].upper() + full[1:] if short[0].isupper() else full
    # Amid small letters, capitals with no full stop are initials, as in "DR Congo".
    is_initials = not short.endswith(".") and not match.string.isupper() and short != "VS"
    return short if is_initials else full.upper()


def _say_roman(match: regex.Match[str], language: str, reading: int) -> str:
    """Return a numeral's value if it is clearly a number. The X of "Malcolm X" and the Xi of a name are not."""
    numeral = match[0]
    value = _ROMAN_VALUES.get(numeral.upper())
    word_before = _WORD_BEFORE.search(match.string, 0, match.start())
    if value is None or word_before is None:
        return numeral

    is_ruler = language == ENGLISH and bool(_ENGLISH_RULER.fullmatch(word_before[1])) and value < 20
    is_plain = (numeral.isupper() and len(numeral) > 1 and numeral not in _ALSO_WORDS) or "ii" in numeral.lower()
    is_announced = _NUMBERED_THING.fullmatch(word_before[1]) or (is_ruler and numeral in ("I", "V"))
    is_an_initial = is_ruler and match.string.startswith(". ", match.end())
    if not is_plain and (is_an_initial or not (is_announced and _ENDS_A_PART.match(match.string, match.end()))):
        return numeral
    if language == ENGLISH and is_ruler == (reading == 0):
        return f"the {ordinal(value, language)}"
    return str(value)
