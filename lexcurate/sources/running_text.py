"""Labelled sentences as running text, with the characters that each slot covers.

A CoNLL file has lost its spaces, and they matter: a match may not start inside a katakana word or a number, and the
logs write "aspirin, 5-HT" where the file has five tokens. So the spaces are put back by the usual rules.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
import regex

from lexcurate.algorithms.arrays import Keys
from lexcurate.sources.labelled import Sentence
from lexcurate.text.characters import SPACELESS_SCRIPTS
from lexcurate.text.keys import match_key
from lexcurate.text.tokens import hash_texts

_SPACELESS = regex.compile(rf"[{SPACELESS_SCRIPTS}\u3000-\u303f\u30fb\uff01-\uff65]")
"""The scripts that have no spaces, and their own punctuation."""
_CLOSER = regex.compile(r"[.,;:!?%…\p{Pe}]+|n['’]t|['’]\p{Ll}{1,2}")
_OPENER = regex.compile(r"[¿¡([{]")
_CONNECTORS = "-/'’"
_NUMBER_MARKS = (".", ",", ":")


class Slot(NamedTuple):
    """A labelled span of a text, in characters."""

    start: int
    end: int
    label: str


class RunningText(NamedTuple):
    text: str
    slots: list[Slot]


def as_running_text(sentences: Sequence[Sentence]) -> list[RunningText]:
    """Return each of one file's sentences as it was most likely written."""
    # A file that leaves "well-known" whole has a hyphen by itself only where that was a dash.
    insides = "".join({word[1:-1] for sentence in sentences for word in sentence.words})
    connectors = {mark for mark in _CONNECTORS if mark not in insides}
    return [_join(sentence, connectors) for sentence in sentences]


def sentence_keys(texts: pl.Series) -> Keys:
    """Return a hash that a sentence keeps whatever its case, its punctuation and the way it was cut into words."""
    letters = match_key(texts).str.replace_all(" ", "", literal=True)
    return hash_texts(letters)


def _join(sentence: Sentence, connectors: set[str]) -> RunningText:
    if written := sentence.written:
        return RunningText(written.text, [Slot(slot.start, slot.end, slot.label) for slot in written.slots])

    attached = _guess_attached(sentence.words, connectors)
    pieces: list[str] = []
    slots: list[Slot] = []
    end = 0
    for word, tag, is_attached in zip(sentence.words, sentence.tags, attached, strict=True):
        space = " " if pieces and not is_attached else ""
        pieces.append(space + word)
        start = end + len(space)
        end = start + len(word)
        if tag.startswith("B-"):
            slots.append(Slot(start, end, tag.removeprefix("B-")))
        elif tag.startswith("I-"):
            slots[-1] = slots[-1]._replace(end=end)
    return RunningText("".join(pieces), slots)


def _guess_attached(words: Sequence[str], connectors: set[str]) -> list[bool]:
    """Return whether each word follows the one before it with no space."""
    attached = [False]
    for index, (before, word) in enumerate(itertools.pairwise(words)):
        is_spaceless = _SPACELESS.match(before[-1:]) or _SPACELESS.match(word)
        is_punctuated = _CLOSER.fullmatch(word) or _OPENER.fullmatch(before)
        is_connected = before in connectors or word in connectors
        is_in_a_number = index > 0 and before in _NUMBER_MARKS and (words[index - 1][-1:] + word[:1]).isdigit()
        attached.append(bool(is_spaceless or is_punctuated or is_connected or is_in_a_number))
    return attached
