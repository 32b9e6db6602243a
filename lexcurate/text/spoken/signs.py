"""The signs that are said: "&", "+", "%", "°", currencies, and some that only English has a word for here.

The words are CLDR's, but for "plus", which Babel does not carry.
"""

import functools

import regex

from lexcurate.text.languages import ENGLISH, word_for_and
from lexcurate.text.spoken.numbers import BREAK

TRIGGER = r"[&+%°#@$€£¥₹]|\w!\w|\.(?:com|net|org)|(?i:'n|n')(?:[ ']|$)"

_PLUS = {
    **dict.fromkeys(["en", "de", "fr", "nl", "sv", "da", "fi", "pl", "cs", "sk", "sl", "ro", "id"], "plus"),
    **dict.fromkeys(["ru", "uk", "bg"], "плюс"),
    **{"nb": "pluss", "es": "más", "ca": "més", "it": "più", "pt": "mais", "tr": "artı", "hu": "plusz"},
    **{"ja": "プラス", "zh": "加", "ko": "플러스"},
}
_PERCENT = {"zh": ("百分之", ""), "ko": ("", "퍼센트"), "vi": ("", "phần trăm")}
"""For these languages CLDR has only the sign."""
_UNITS = {"%": "concentr-percent", "°": "angle-degree"}
_CURRENCIES = {"$": ("USD", "CAD"), "£": ("GBP", "EGP"), "₹": ("INR", "PKR"), "€": ("EUR", "EUR"), "¥": ("JPY", "JPY")}
"""A sign's currency, and another of the same name. The word that the two share is the one that people say."""

_AMOUNT = r"(?P<amount>[0-9]+(?:[.,][0-9]+)*)"
_CURRENCY = f"(?P<sign>[{''.join(_CURRENCIES)}])"
_SCALE = r"(?P<scale> (?i:thousand|million|billion|trillion)\b)?"
_PRICES = [regex.compile(rf"{_CURRENCY} ?{_AMOUNT}{_SCALE}"), regex.compile(rf"{_AMOUNT}{_SCALE} ?{_CURRENCY}")]
_MEASURE = regex.compile(rf"{_AMOUNT} ?(?P<sign>[%°])|(?P<sign>%){_AMOUNT}")
_CENTS = regex.compile(r"(?P<whole>[0-9,]+)\.(?P<cents>[0-9]{2})")
_AND = regex.compile(r"&|(?<=\p{L} )\+(?= \p{L})")
_DOLLAR_AS_A_LETTER = regex.compile(r"(?<=(?P<beside>\p{Latin}))\$+|\$+(?=(?P<beside>\p{Latin}))")
_BANG_AS_A_LETTER = regex.compile(r"(?<=\p{Latin})!(?=[a-z])")
_IN_ENGLISH = [
    (regex.compile(r"(?i)(?<=\w)(?: 'n'?| n'|'n')(?= )|(?<=\w)'n'(?=\w)"), "and"),
    (regex.compile(r"#(?= ?[0-9])"), "number"),
    (regex.compile(r"(?<=\b[A-G])#"), "sharp"),
    (regex.compile(r"(?<=\w ?)@(?= ?\w)"), "at"),
    (regex.compile(r"(?<=\w)\.(?=(?:com|net|org)\b)"), "dot"),
]


class _NoWord(Exception):
    """The language has no known word for a sign."""


def in_words(text: str, language: str) -> str | None:
    """Return a text with its signs in words and its numbers still in digits, or None if a word is not known."""
    try:
        for price in _PRICES:
            text = price.sub(lambda match: _say_price(match, language), text)
        text = _MEASURE.sub(lambda match: _say_measure(match, language), text)
        text = _AND.sub(lambda _: _set_apart(word_for_and(language)), text)
        text = regex.sub(r"\+", lambda _: _set_apart(_PLUS.get(language)), text)
    except _NoWord:
        return None

    text = _DOLLAR_AS_A_LETTER.sub(lambda match: len(match[0]) * ("S" if match["beside"].isupper() else "s"), text)
    text = _BANG_AS_A_LETTER.sub("i", text)
    if language == ENGLISH:
        for pattern, word in _IN_ENGLISH:
            text = pattern.sub(f" {word} ", text)
    return text


def _set_apart(word: str | None) -> str:
    if not word:
        raise _NoWord
    return f"{BREAK}{word}{BREAK}"


def _say_price(match: regex.Match[str], language: str) -> str:
    amount = match["amount"]
    cents = ""
    if with_cents := _CENTS.fullmatch(amount):
        amount = with_cents["whole"]
        cents = with_cents["cents"].lstrip("0")
    count = 1000 if match["scale"] else _count(amount)
    return amount + (match["scale"] or "") + _set_apart(_currency_word(match["sign"], count, language)) + cents


def _say_measure(match: regex.Match[str], language: str) -> str:
    before, after = _unit_words(match["sign"], _count(match["amount"]), language)
    return f"{BREAK}{before}{BREAK}{match['amount']}{BREAK}{after}{BREAK}"


def _count(amount: str) -> int:
    """Return a small number that takes the same plural as an amount."""
    digits = regex.sub("[.,]", "", amount)
    return int(digits) if len(digits) <= 2 else 100 + int(digits[-2:])


@functools.cache
def _unit_words(sign: str, count: int, language: str) -> tuple[str, str]:
    """Return what is said before an amount and after it."""
    from babel.units import format_unit

    if sign == "%" and language in _PERCENT:
        return _PERCENT[language]
    before, _, after = regex.sub(r"\d+", "0", format_unit(count, _UNITS[sign], locale=language)).partition("0")
    if not regex.search(r"\p{L}", before + after) or _UNITS[sign] in after:
        raise _NoWord
    return before.strip(), after.strip()


@functools.cache
def _currency_word(sign: str, count: int, language: str) -> str | None:
    """Return "dollars", where CLDR has "US dollars"."""
    from babel.numbers import get_currency_name

    code, other_code = _CURRENCIES[sign]
    name = get_currency_name(code, count, language)
    if name == code:
        return None
    other_words = regex.findall(r"[\p{L}\p{M}]+", get_currency_name(other_code, count, language))
    if code == other_code:  # No other has its name, which is then the shortest word, as in "Japanese yen".
        return str(min(reversed(other_words), key=len))
    return str(max((word for word in other_words if word in name), key=len, default=name))
