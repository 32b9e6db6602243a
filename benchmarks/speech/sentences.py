"""A domain's text as it is said: lower-case words, with numbers spelled out.

This is written apart from the product's spoken forms, so that their mistakes count against them.
"""

import functools
import random
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from unicode_rbnf import FormatPurpose, RbnfEngine

from benchmarks.domains import lines_of, list_files, read_conll
from lexcurate.sources.folders import data_files

_YEARS = range(1100, 2100)
_NUMBER = re.compile(r"(\d{1,9})(s|st|nd|rd|th)?(?![a-z])|(\d{1,9})")
_SPLIT_CLITIC = re.compile(r"(?<=[a-z0-9]) (s|t|m|d|ll|re|ve)\b")
"""Some corpora have a space for every apostrophe, as in "don t" and "1990 s"."""


class Utterance(NamedTuple):
    """A sentence to say, and the entities in it that are of a kind that the domain has a list of."""

    text: str
    entities: list[str]


def utterances(domain: Path, part: str, count: int) -> list[Utterance]:
    """Return a seeded sample of the distinct sentences of `labelled/PART.conll` that the logs do not have."""
    kinds = list_files(domain / "gazetteers")
    in_the_logs = set(log_sentences(domain))
    by_text = {}
    for sentence in read_conll(domain / "labelled" / f"{part}.conll"):
        entities = [as_said(mention.text) for mention in sentence.mentions if mention.slot in kinds]
        text = as_said(sentence.text)
        if text and text not in in_the_logs:
            by_text[text] = Utterance(text, [entity for entity in entities if entity])

    shuffled = list(by_text.values())
    random.Random(0).shuffle(shuffled)
    return shuffled[:count]


@functools.cache
def log_sentences(domain: Path) -> list[str]:
    """Return the lines of a domain's logs, as they are said."""
    sentences = map(as_said, lines_of(data_files(domain / "logs")))
    return [sentence for sentence in sentences if sentence]


def as_said(text: str) -> str:
    """Return English text as words of the letters a to z, with no apostrophes, since the corpora differ in those."""
    text = unicodedata.normalize("NFKD", text.lower().replace("&", " and "))
    text = text.encode("ascii", "ignore").decode().replace("'", "")
    text = _SPLIT_CLITIC.sub(r"\1", text)
    text = _NUMBER.sub(_number_in_words, text)
    return " ".join(re.findall("[a-z]+", text))


def _number_in_words(match: re.Match[str]) -> str:
    number = int(match[1] or match[3])
    ending = match[2]
    if ending and ending != "s":
        return f" {_spell_out(number, FormatPurpose.ORDINAL)} "

    words = _spell_out(number, FormatPurpose.YEAR if number in _YEARS else FormatPurpose.CARDINAL)
    if ending:
        words = re.sub("y$", "ie", words) + "s"
    return f" {words} "


@functools.cache
def _spell_out(number: int, purpose: FormatPurpose) -> str:
    return _english().format_number(number, purpose).text


@functools.cache
def _english() -> RbnfEngine:
    return RbnfEngine.for_language("en")
