"""What libraries know of a language: its commonest words, its word for "and", its numbers and its stems.

A language is named by wordfreq's code for it, such as "de". Each library is imported when it is first needed, as most
runs need few of them.
"""

import functools
import gzip
import importlib.util
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack

ENGLISH = "en"
ZIPF_OF_ALL_WORDS = 9
"""The top of the Zipf scale. A Zipf value less this is log₁₀ of the word's share of all text."""
BANDS_PER_UNIT = 100
"""wordfreq's files group the words into bands, each a hundredth of the Zipf scale."""
_OTHER_CODES = {"nb": "no", "sh": "sr"}
"""unicode-rbnf and Snowball know these languages by another code."""
_SAID_FOR_AND = {"ja": "アンド", "ko": "앤"}
_SAID_FOR_POINT = {"ja": "点", "ru": "точка", "hr": "zarez", "sr": "запета"}
"""These two have the words for which CLDR gives a mark, or a form that is not used in names."""


def wordfreq_files(size: str) -> dict[str, Path]:
    """Return the paths of wordfreq's "small" or "large" tables, by language.

    The files are read directly, and not through `wordfreq.get_frequency_list`, because importing wordfreq takes longer
    than reading a table.
    """
    package = importlib.util.find_spec("wordfreq")
    assert package and package.origin
    paths = Path(package.origin).with_name("data").glob(f"{size}_*.msgpack.gz")
    return {path.name.removeprefix(f"{size}_").removesuffix(".msgpack.gz"): path for path in paths}


def read_word_bands(path: Path) -> Iterator[list[str]]:
    """Yield the words of one of wordfreq's tables, in bands of equal frequency, from the commonest down."""
    with gzip.open(path) as file:
        unpacker = msgpack.Unpacker(file, read_size=1 << 14)
        unpacker.read_array_header()
        unpacker.skip()  # The table's own header.
        yield from unpacker


@functools.cache
def commonest_words(language: str, count: int) -> frozenset[str]:
    """Return a language's commonest words, in lower case."""
    bands = read_word_bands(wordfreq_files("small")[language])
    return frozenset(itertools.islice(itertools.chain.from_iterable(bands), count))


@functools.cache
def zipf_by_word(language: str) -> dict[str, float]:
    """Return the frequency of each word of a language's small table, on the Zipf scale."""
    bands = enumerate(read_word_bands(wordfreq_files("small")[language]))
    return {word: ZIPF_OF_ALL_WORDS - number / BANDS_PER_UNIT for number, band in bands for word in band}


@functools.cache
def joiner_for_and(language: str) -> str:
    """Return what joins two things in a list, from CLDR, with its spaces. Where that is a mark, return " and "."""
    return _own_joiner(language) or " and "


def word_for_and(language: str) -> str | None:
    """Return how "&" is said, or None if that is not known."""
    return _SAID_FOR_AND.get(language) or _own_joiner(language).strip() or None


@functools.cache
def _own_joiner(language: str) -> str:
    from babel import UnknownLocaleError
    from babel.lists import format_list

    try:
        joiner = format_list(["", ""], locale=language)
    except UnknownLocaleError:
        joiner = ""
    return joiner if joiner.strip().isalpha() else ""


@functools.cache
def thousands_separator(language: str) -> str:
    """Return the mark between a large number's groups of digits."""
    from babel.numbers import get_group_symbol

    return get_group_symbol(_OTHER_CODES.get(language, language))


@functools.cache
def decimal_point(language: str) -> str:
    """Return the word between a number's whole part and its decimals, or "" if that is not known."""
    if language in _SAID_FOR_POINT:
        return _SAID_FOR_POINT[language]
    three, five = cardinal(3, language), cardinal(5, language)
    spelled = _spell_out("3.5", "CARDINAL", language)
    if not (three and five and spelled):
        return ""
    word = spelled[0].removeprefix(three).removesuffix(five).strip().partition(" ")[0]
    # unicode-rbnf garbles the fractions of some languages.
    return word if word.lower() in zipf_by_word(language) and word not in cardinals(3, language) else ""


@functools.lru_cache(1 << 14)
def cardinal(number: int, language: str) -> str | None:
    """Return the usual way of saying a number by itself. This is many times quicker than `cardinals`."""
    spelled = _spell_out(number, "CARDINAL", language, ["spellout-numbering"])
    return next(iter(spelled or cardinals(number, language)), None)


@functools.lru_cache(1 << 14)
def ordinal(number: int, language: str, is_feminine: bool = False) -> str | None:
    """Return "first", "second" and so on, in one gender if the language has several."""
    gender = "feminine" if is_feminine else "masculine"
    spelled = _spell_out(number, "ORDINAL", language, [f"spellout-ordinal-{gender}"])
    return next(iter(spelled or ordinals(number, language)), None)


@functools.cache
def year(number: int, language: str) -> str | None:
    """Return how a year is said."""
    return next(iter(_spell_out(number, "YEAR", language, ["spellout-numbering-year"])), None)


@functools.cache
def cardinals(number: int, language: str) -> list[str]:
    """Return the ways of saying a number, the usual one first: in each gender and case, and as a year."""
    usual, *others = _spell_out(number, "CARDINAL", language) or [""]
    as_a_year = _spell_out(number, "YEAR", language)[:1] if number >= 1000 else []
    with_and = _spell_out(number, "CARDINAL", language, ["spellout-cardinal-verbose"]) if number > 100 else []
    return list(dict.fromkeys(filter(None, [usual, *as_a_year, *with_and, *others])))


@functools.cache
def ordinals(number: int, language: str) -> list[str]:
    """Return the ways of saying "first", "second" and so on, the usual one first."""
    return _spell_out(number, "ORDINAL", language)


def _spell_out(number: int | str, purpose: str, language: str, rule_sets: list[str] | None = None) -> list[str]:
    """Return a number in words under each of CLDR's rule sets for a purpose, or nothing if it has none."""
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    engine = _number_engine(language)
    if engine is None:
        return []
    try:
        spelled = engine.format_number(number, FormatPurpose[purpose], rule_sets)
    except (RbnfError, ValueError):
        return []
    return list(dict.fromkeys([spelled.text, *spelled.text_by_ruleset.values()]))


@functools.cache
def _number_engine(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    code = _OTHER_CODES.get(language, language)
    return RbnfEngine.for_language(code) if code in RbnfEngine.get_supported_languages() else None


def stemmer_of(language: str) -> Any:
    """Return a new Snowball stemmer, which only one thread may use, or None if the language has none."""
    import Stemmer

    try:
        return Stemmer.Stemmer(_OTHER_CODES.get(language, language))
    except KeyError:
        return None
