"""The other ways in which people write the same name. Each rule takes texts, and returns them rewritten or as they are.

`derived.py` applies the rules to the entries of a list, and `rewritten_search.py` to the words of a log.
"""

import functools
import re
from collections.abc import Callable

import polars as pl

from lexcurate.text.characters import APOSTROPHE, same_characters
from lexcurate.text.keys import Folding, match_key, rewrite_where
from lexcurate.text.languages import cardinals, commonest_words, joiner_for_and, ordinals, stemmer_of

_QUALIFIERS = "|".join(
    [
        r"\s+[(\[][^()\[\]]+[)\]]",
        r"\s*[（【][^（）【】]+[）】]",
        r"[(\[][0-9]{4}[)\]]",  # With no space before it, anything but a year may be part of the name.
    ]
)
TRAILING_ARTICLE = rf", (\p{{L}}{{1,4}}{APOSTROPHE}?)$"
_LANGUAGES_OF_TITLES = ("en", "fr", "de", "es", "it", "pt", "nl")
"""A catalogue moves the articles of these languages to the end, whatever its own."""
_ARTICLES_ARE_AMONG = 40
"""No library lists articles, but they are among so many of their language's commonest words."""

AND_SIGN = rf"[&＆]|(?:^|\s)(?:\+|{APOSTROPHE}[nN]{APOSTROPHE}?|[nN]{APOSTROPHE})(?:\s|$)"
INITIALS = r"\b(?:\p{L}\. ?)+\p{L}\b\.?|\b(?:\p{L}{1,2}\.)+\p{L}{1,2}\b\.?"
ACRONYM = r"\b\p{Lu}{2,5}\b"
JOINER = "[-‐‑–/·״]"
HALF_SPACE = "\u200c"
UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "Å": "Aa", "Ø": "Oe"}

_NUMBER = r"(?-u:\b)[0-9]+(?:[.,:/][0-9]+)*(?:[A-Za-z]+|[èºª][a-z]*)?"
"""All of a number, so that no part of 19.9 or of 50s is taken for one."""
_WHOLE_NUMBER = re.compile(r"(?P<digits>0|[1-9][0-9]{0,8}|[1-9][0-9]{0,2}(?:[.,]000)+)(?P<ending>\D*)")
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "º", "ª"}
_LARGEST_SAID_IN_FULL = 2100
"""Above the years, people spell out only round numbers. Spelling one out takes up to 4 ms."""

_PIECE_START = "\x01"
_PIECE_END = "\x02"


def without_qualifier(texts: pl.Series) -> pl.Series:
    """Turn "Heat (1995)" into "Heat", and "(I Just) Died" into "Died"."""
    return without_final_qualifier(texts).str.replace(r"^\([^()]+\)\s+(\S)", "$1")


def without_final_qualifier(texts: pl.Series) -> pl.Series:
    """Turn "Heat (1995)" into "Heat"."""
    return texts.str.replace(rf"^(.+?)(?:{_QUALIFIERS})+$", "$1")


def article_in_front(texts: pl.Series, language: str) -> pl.Series:
    """Turn "Matrix, The" into "The Matrix", and "Avventura, L'" into "L'Avventura"."""
    endings = texts.str.extract(TRAILING_ARTICLE)
    articles = [ending for ending in endings.drop_nulls().unique() if _is_article(ending, language)]
    # Amid small letters, capitals are an abbreviation, as in "Baton Rouge, LA".
    is_abbreviation = endings.str.contains(r"^\p{Lu}{2,}$") & texts.str.contains(r"\p{Ll}")
    has_article = endings.is_in(pl.Series(articles, dtype=pl.String).implode()) & ~is_abbreviation

    moved = texts.str.replace(rf"^(.*){TRAILING_ARTICLE}", "$2 $1").str.replace(rf"^(\p{{L}}+{APOSTROPHE}) ", "$1")
    return moved.zip_with(has_article.fill_null(False), texts)


def _is_article(ending: str, language: str) -> bool:
    word = re.sub(APOSTROPHE, "", ending).lower()
    return any(word in commonest_words(code, _ARTICLES_ARE_AMONG) for code in (*_LANGUAGES_OF_TITLES, language))


def and_in_words(texts: pl.Series, language: str, spaced: bool = True) -> pl.Series:
    """Turn "Marlow & Finch" into "Marlow and Finch". Unless it is `spaced`, the word is joined on as Arabic's is."""
    if not texts.str.contains(AND_SIGN).any():
        return texts
    joiner = f" {joiner_for_and(language).strip()} " if spaced else joiner_for_and(language)
    return texts.str.replace_all(rf"\s*(?:{AND_SIGN})\s*", joiner).str.strip_chars(" ")


def initials_closed(texts: pl.Series) -> pl.Series:
    """Turn "J.R. Holt" into "JR Holt"."""
    return _convert_pieces(texts, INITIALS, lambda initials: re.sub("[. ]", "", initials))


def acronyms_dotted(texts: pl.Series) -> pl.Series:
    """Turn "JR Holt" into "J.R. Holt". A name that is all in capitals is left alone, unless it is one word."""
    dotted = _convert_pieces(texts, ACRONYM, lambda acronym: ".".join(acronym) + ".")
    return dotted.zip_with(texts.str.contains(r"\p{Ll}|^\S+$"), texts)


def closed_up(texts: pl.Series) -> pl.Series:
    """Turn "Wi-Fi" into "WiFi", and "10,000" into "10000". Two numbers are never run together."""
    texts = texts.str.replace_all(rf"(\p{{L}}\p{{M}}*){JOINER}\b", "$1")
    texts = texts.str.replace_all(rf"\b{JOINER}(\p{{L}})", "$1")
    return rewrite_where(texts, "[.,][0-9]{3}", _without_thousands_separators)


def _without_thousands_separators(texts: pl.Series) -> pl.Series:
    return _convert_pieces(texts, r"\b[0-9]{1,3}(?:[.,][0-9]{3})+\b", lambda number: re.sub("[.,]", "", number))


def opened_up(texts: pl.Series) -> pl.Series:
    """Turn "U2" into "U 2", and the half space of Persian into a whole one."""
    return texts.str.replace_all(r"\b(\p{L}{1,3})([0-9]{1,2})\b", "$1 $2").str.replace_all(HALF_SPACE, " ")


def apostrophes_closed(texts: pl.Series) -> pl.Series:
    """Turn "Orsa 's Ten" into "Orsa's Ten", and "L'Oréal", which alone is no match for "loreal", into "LOréal"."""
    texts = texts.str.replace_all(rf"\b (n?{APOSTROPHE}\p{{L}}{{1,2}})( |$)", "$1$2")
    texts = texts.str.replace_all(rf"(^| )(\p{{L}}{APOSTROPHE}) \b", "$1$2")
    return texts.str.replace(rf"^(\p{{L}}{{1,4}}){APOSTROPHE}(\p{{L}}{{3,}})$", "$1$2")


def split_at_apostrophes(texts: pl.Series) -> pl.Series:
    """Turn "Orsa's Ten" into "Orsa 's Ten", as a tokeniser would."""
    return texts.str.replace_all(rf"\b({APOSTROPHE})\b", " $1")


def split_at_negations(texts: pl.Series) -> pl.Series:
    """Turn "Don't" into "Do n't", as the Penn Treebank's tokeniser would."""
    return texts.str.replace_all(rf"(?i)\B(n{APOSTROPHE}t)\b", " $1")


def umlauts_spelled_out(texts: pl.Series) -> pl.Series:
    """Turn "München" into "Muenchen"."""
    return texts.str.replace_many(UMLAUTS)


def numbers_in_words(texts: pl.Series, language: str) -> pl.Series:
    """Turn "Studio 5" into "Studio five"."""
    return number_readings(texts, language, 1)[0]


def number_readings(texts: pl.Series, language: str, most: int) -> list[pl.Series]:
    """Return the texts with their numbers in words: in the usual way, and then in up to `most` - 1 other ways.

    A number that cannot be said in so many ways is said in the usual one.
    """
    texts = rewrite_where(texts, r"[\d--0-9]", lambda foreign: foreign.str.replace_many(same_characters()))
    marked, numbers = _mark_pieces(texts, _NUMBER)
    readings = {number: _readings_of(number, language) or [number] for number in numbers}

    def in_words(reading: int) -> pl.Series:
        words = {number: ways[reading if reading < len(ways) else 0] for number, ways in readings.items()}
        return _replace_marked(marked, words)

    count = max(map(len, readings.values()), default=1)
    return [in_words(reading) for reading in range(min(count, most))]


@functools.lru_cache(1 << 14)
def _readings_of(number: str, language: str) -> list[str]:
    parts = _WHOLE_NUMBER.fullmatch(number)
    if parts is None:
        return []
    digits = re.sub("[.,]", "", parts["digits"])
    is_round = len(digits.rstrip("0")) <= 2
    if int(digits) > _LARGEST_SAID_IN_FULL and not is_round:
        return []
    if not parts["ending"]:
        return cardinals(int(digits), language)
    return ordinals(int(digits), language) if parts["ending"].lower() in _ORDINAL_ENDINGS else []


def stemmed(texts: pl.Series, language: str, folding: Folding) -> pl.Series:
    """Return the stem of each token of each text's match key. The language must have a stemmer."""
    tokens = match_key(texts, folding).str.extract_all(r"\S+")
    words = tokens.explode(empty_as_null=False).unique()
    stems = pl.Series(stemmer_of(language).stemWords(words.to_list()), dtype=pl.String)
    return tokens.list.eval(pl.element().replace(words, stems)).list.join(" ")


def _convert_pieces(texts: pl.Series, pattern: str, convert: Callable[[str], str]) -> pl.Series:
    """Replace each match of a pattern with what `convert` makes of it. Python sees each distinct match only once."""
    marked, pieces = _mark_pieces(texts, pattern)
    return _replace_marked(marked, {piece: convert(piece) for piece in pieces})


def _mark_pieces(texts: pl.Series, pattern: str) -> tuple[pl.Series, list[str]]:
    """Return the texts with a mark at each end of every match of a pattern, and the distinct matches."""
    pieces = texts.str.extract_all(pattern).explode(empty_as_null=False).unique().to_list()
    if not pieces:
        return texts, []
    return texts.str.replace_all(pattern, f"{_PIECE_START}${{0}}{_PIECE_END}"), pieces


def _replace_marked(marked: pl.Series, replacements: dict[str, str]) -> pl.Series:
    if not replacements:
        return marked
    return marked.str.replace_many({f"{_PIECE_START}{piece}{_PIECE_END}": new for piece, new in replacements.items()})
