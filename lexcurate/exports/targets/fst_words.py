"""How a grammar spells its words: in lower case, as a decoder's words.txt has them, or in a model's tokens."""

import functools
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.exports.targets.alphabet import speech_for_model
from lexcurate.exports.targets.base import Speech
from lexcurate.sources.lines import iter_lines

_FIRST_LINE_OF_WORDS = ["<eps>", "0"]
"""A table of words starts so. A model's tokens.txt starts with its blank."""


def speech_for_grammar(tokens: Path | None, language: str) -> Speech:
    """Return how the phrases are made. The file `tokens` is not read until one is."""
    if tokens is None:
        return Speech(spell=_in_lower_case, is_one_list=False)

    @functools.cache
    def chosen() -> Speech:
        return _speech_for_words(tokens) if _is_table_of_words(tokens) else speech_for_model(tokens, language)

    def spell(phrases: pl.Series) -> pl.Series:
        return (chosen().spell or _in_lower_case)(phrases)

    def remarks(tried: int, unspelled: int) -> list[str]:
        own_remarks = chosen().remarks
        return own_remarks(tried, unspelled) if own_remarks else []

    return Speech(spell=spell, is_one_list=False, remarks=remarks)


def _in_lower_case(phrases: pl.Series) -> pl.Series:
    return phrases.str.replace_all("İ", "i", literal=True).str.to_lowercase()


def _is_table_of_words(path: Path) -> bool:
    if not path.is_file():
        return False
    _, first_line = next(iter_lines(path, "utf-8"), (0, ""))
    return first_line.split() == _FIRST_LINE_OF_WORDS


def _speech_for_words(path: Path) -> Speech:
    """Return the speech of a decoder that can say only the words of a table."""
    known = {word for _, line in iter_lines(path, "utf-8") for word in line.split()[:1]}

    def spell_word(word: str) -> str | None:
        return next((form for form in (word, word.lower(), word.upper(), word.title()) if form in known), None)

    def spell_phrase(phrase: str) -> str | None:
        words = [spell_word(word) for word in phrase.split(" ")]
        return None if None in words else " ".join(filter(None, words))

    def remarks(tried: int, unspelled: int) -> list[str]:
        if unspelled == tried > 0:
            raise error_at(path, None, "has the words of none of the entries. Name the decoder's words.txt.")
        return []

    return Speech(spell=lambda phrases: pl.Series(map(spell_phrase, phrases), dtype=pl.String), remarks=remarks)
