"""Digits as words, by CLDR's rules for each language and by how numbers are used in names.

    127 Hours     one hundred twenty-seven    a quantity
    Room 237      two thirty-seven            a label, which English says in pairs
    1984, 80s     nineteen eighty-four, eighties
    90210, 007    digit by digit

A number that the language has no words for is left in digits.
"""

import functools

import regex

from lexcurate.text.languages import (
    ENGLISH,
    cardinal,
    cardinals,
    decimal_point,
    ordinal,
    ordinals,
    thousands_separator,
    year,
)

TRIGGER = "[0-9]"
READINGS = 4
"""How many ways of saying a number are told apart."""
BREAK = "\x01"
"""Stands on each side of the words that were put in. It becomes a space, except in a script that has none."""

_NUMBER = regex.compile(
    r"(?P<number>[0-9]+(?:[.,:⁄][0-9]+)*)"
    r"(?P<ending>(?i:st|nd|rd|th)(?!\p{Latin})|'?[\p{Ll}&&\p{Latin}]+|'?S(?!\p{Latin})|\.(?= \p{L}))?",
    regex.V1,
)
_NUMBER_AS_LETTERS = regex.compile(r"\b(?P<before>\p{L}*+)(?P<digits>[0-9]{1,2})(?P<after>\p{Ll}{2,}+)")
_SPACED_THOUSANDS = regex.compile(r"\b[1-9][0-9]{0,2}(?: 000)+\b")
_GROUPED = regex.compile(r"[1-9][0-9]{0,2}(?P<separator>[.,])[0-9]{3}(?:(?P=separator)[0-9]{3})*")
_DECIMAL = regex.compile(r"(?P<whole>[0-9]+)(?P<point>[.,])(?P<decimals>[0-9]+)")
_ENDS_A_WORD = regex.compile(r"\p{L}\W{0,2}$")
_STARTS_A_WORD = regex.compile(rf"[ {BREAK}-]*\p{{L}}")

_ORDINAL_ENDINGS = {"st", "nd", "rd", "th"}
_OWN_ORDINAL_ENDINGS = {
    "fr": {"e", "er", "re", "ère", "ème", "eme"},
    "nl": {"e", "de", "ste"},
    **{code: {"o", "a", "er", "ro", "ra", "do", "da", "to", "ta"} for code in ("es", "pt", "it", "ca")},
    **{code: {"."} for code in ("de", "da", "nb", "fi", "hu", "tr")},
}
_FEMININE_ENDINGS = {"re", "ère", "a", "ra", "da", "ta"}
_ENGLISH_FRACTIONS = {
    "1⁄2": "a half",
    "1⁄3": "a third",
    "2⁄3": "two thirds",
    "1⁄4": "a quarter",
    "3⁄4": "three quarters",
}
_YEARS = range(1100, 2100)
_YEARS_IN_HUNDREDS = ("en", "de", "nl", "sv", "da", "nb", "is")
"""Elsewhere CLDR's form for a year is the plain number, or else dated, inflected or only written."""
_MOST_DIGITS = 15


def in_words(text: str, language: str, reading: int) -> str:
    """Return a text with its numbers in words. `reading` picks a way of saying each, if it has so many."""

    def say(match: regex.Match[str]) -> str:
        ending = match["ending"] or ""
        follows_a_word = _ENDS_A_WORD.search(text[max(match.start() - 3, 0) : match.start()]) is not None
        is_label = follows_a_word and not _STARTS_A_WORD.match(text, match.end())
        words = _with_ending(match["number"], ending, language, is_label, reading)
        if language == ENGLISH and "⁄" in match["number"] and text[: match.start()].rstrip()[-1:].isdigit():
            words = f"and {words}"
        return f"{BREAK}{words}{BREAK}"

    text = _SPACED_THOUSANDS.sub(lambda match: match[0].replace(" ", ""), text)
    text = _NUMBER_AS_LETTERS.sub(lambda match: _spelled_through(match, language), text)
    return _NUMBER.sub(say, text)


def _spelled_through(match: regex.Match[str], language: str) -> str:
    """Return "Seven" for "Se7en", where the letters around a number are most of its own word."""
    before, after = match["before"], match["after"]
    word = cardinal(int(match["digits"]), language) or ""
    if word.startswith(before.lower()):
        for end in range(len(before) + 1, len(word) - 1):
            letters_given = len(before) + len(word) - end
            if after.startswith(word[end:]) and letters_given >= max(3, len(word) - 2):
                return before + word[len(before) : end] + after
    return match[0]


def _say_ordinal(number: int, ending: str, language: str, reading: int) -> str:
    """Return "third" for 3, or the plain number in a language for which CLDR has no ordinals."""
    usual = ordinal(number, language, is_feminine=ending in _FEMININE_ENDINGS) or cardinal(number, language)
    others = ordinals(number, language) if reading else []
    return _pick(list(dict.fromkeys([usual or str(number), *others])), reading)


@functools.lru_cache(1 << 16)
def _with_ending(number: str, ending: str, language: str, is_label: bool, reading: int) -> str:
    """Return a number in words, with the letters that were attached to it."""
    is_ordinal = ending.lower() in _ORDINAL_ENDINGS or ending in _OWN_ORDINAL_ENDINGS.get(language, ())
    digits = _without_separators(number, language)
    is_full_stop = ending == "." and len(digits) > 2
    if is_ordinal and digits.isdigit() and len(digits) <= _MOST_DIGITS and not is_full_stop:
        return _say_ordinal(int(digits), ending, language, reading)

    words = _say(number, language, is_label, reading)
    if language != ENGLISH:
        is_suffix = ending.startswith("'") or (language == "de" and ending in ("er", "ern"))  # As in 1'de and 80er.
        return words + ending if is_suffix else words + BREAK + ending
    if ending.lower() == "s" or (ending.lower() == "'s" and number.endswith("0")):
        return _plural(words)
    return words + ending if ending.startswith("'") else words + BREAK + ending


def _say(number: str, language: str, is_label: bool, reading: int) -> str:
    digits = _without_separators(number, language)
    if digits != number and len(digits) <= _MOST_DIGITS:
        return cardinal(int(digits), language) or number
    if digits.isdigit():
        return _say_whole(digits, language, is_label, reading)
    if "⁄" in number:
        return _ENGLISH_FRACTIONS.get(number, number) if language == ENGLISH else number

    decimal = _DECIMAL.fullmatch(number)
    is_enumeration = language == ENGLISH and "," in number
    if decimal and not is_enumeration:
        point = decimal_point(language)
        parts = [
            _say_whole(decimal["whole"], language, False, 0),
            point,
            _digit_by_digit(decimal["decimals"], language),
        ]
        return BREAK.join(parts) if point else number

    # A time, a date or a count such as 1,2,3.
    if language == ENGLISH and regex.fullmatch("[0-9]{1,2}:00", number):
        return f"{cardinal(int(number[:-3]), language)} o'clock"
    return BREAK.join(_say_whole(part, language, False, 0) for part in regex.split("[.,:]", number))


def _without_separators(number: str, language: str) -> str:
    """Return "10000" for "10,000". Round thousands are taken for that with either mark, as names cross borders."""
    grouped = _GROUPED.fullmatch(number)
    if grouped and (grouped["separator"] == thousands_separator(language) or number.endswith("000")):
        return number.replace(grouped["separator"], "")
    return number


def _say_whole(digits: str, language: str, is_label: bool, reading: int) -> str:
    is_round = len(digits.rstrip("0")) <= 3
    is_a_code = (digits.startswith("0") and len(digits) > 1) or (len(digits) > 4 and not is_round)
    if is_a_code or len(digits) > _MOST_DIGITS:
        return _digit_by_digit(digits, language)

    number = int(digits)
    usual = _usual_reading(number, language, is_label)
    if usual is None or reading == 0:
        return usual or digits
    in_pairs = [_in_pairs(number)] if language == ENGLISH and 100 < number < 10_000 else []
    singly = [_digit_by_digit(digits, language)] if number > 100 else []
    readings = [usual, *in_pairs, *cardinals(number, language), *singly]
    return _pick(list(dict.fromkeys(readings)), reading)


def _usual_reading(number: int, language: str, is_label: bool) -> str | None:
    if number in _YEARS and language == "zh":
        return _digit_by_digit(str(number), language)
    if number in _YEARS and language in _YEARS_IN_HUNDREDS:
        return year(number, language) or cardinal(number, language)
    if language == ENGLISH and number % 100:
        is_short_label = is_label and 100 < number < 1000
        is_long_label = 2100 < number < 10_000 and number % 1000 > 99
        if is_short_label or is_long_label:
            return _in_pairs(number)
    return cardinal(number, language)


def _in_pairs(number: int) -> str:
    """Return "one eighty-two" for 182, and "one oh one" for 101."""
    hundreds, rest = divmod(number, 100)
    if rest == 0:
        return f"{cardinal(hundreds, ENGLISH)} hundred"
    return f"{cardinal(hundreds, ENGLISH)} {'oh ' if rest < 10 else ''}{cardinal(rest, ENGLISH)}"


def _digit_by_digit(digits: str, language: str) -> str:
    words = ["oh" if digit == "0" and language == ENGLISH else cardinal(int(digit), language) for digit in digits]
    return BREAK.join(word or digit for word, digit in zip(words, digits, strict=True))


def _plural(words: str) -> str:
    if words.endswith("y"):
        return f"{words[:-1]}ies"
    return f"{words}es" if words.endswith("x") else f"{words}s"


def _pick(readings: list[str], reading: int) -> str:
    return readings[reading if reading < len(readings) else 0]
