"""One word of running text, cut into tokens, with all that decides where a match may start and end in it.

A *word* here is whatever stands between two spaces, so a sentence of Japanese is one. Its tokens are those of
`keys.full_match_key`, which says nothing of where they were written. This is plain Python, because a call to Polars
costs more than matching a whole sentence, and because few words are new: the results are cached.
"""

import functools
import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

from lexcurate.text import characters
from lexcurate.text.grammar import is_contracted, stems_of
from lexcurate.text.keys import Folding

# The bits of a token's flags.
JOINED = 1
"""The token goes on from the one before, in one number or one katakana word. No match starts or ends between them."""
OPENS_SENTENCE = 2
"""A sentence has ended just before the token."""
CONTRACTED = 4
"""The token is two words and an apostrophe. Alone, it matches only an entry that is written so too."""

_MOST_CUT = 255
"""A span holds the characters cut from its ends in a byte. Only a run of invisible ones could be longer."""

_CACHED = 1 << 16
LONGEST_CACHED = 40
"""A longer word is a sentence without spaces, or an address, and seldom comes again."""

_TOKEN = regex.compile(characters.TOKEN, regex.VERSION1)
_PUNCTUATION_ON_A_WORD = regex.compile(characters.PUNCTUATION_ON_A_WORD, regex.VERSION1)
_IGNORED = regex.compile(characters.IGNORED_CHARACTERS, regex.VERSION1)
_OPTIONAL_MARKS = [regex.compile(pattern, regex.VERSION1) for pattern in characters.OPTIONAL_MARKS]
_PLAIN_LETTERS = str.maketrans(characters.PLAIN_LETTERS)
_ESCAPE_OR_CHARACTER = re.compile(f"{characters.HTML_ESCAPE}|.", re.DOTALL)

_PLAIN_WORD_IN_PUNCTUATION = re.compile(r'[("]?([A-Za-z0-9]+)[.,;:!?)"]{0,2}')
"""In English text, most of the words that need cutting are like this, and have a short cut."""

_KATAKANA = r"[\p{Katakana}ー]"
_HAN_NUMERAL = r"[\p{Han}&&\P{Numeric_Type=None}]"
_JOINTS = regex.compile(
    rf"\d(?:[-.,:/٫٬]| (?=\d{{3}}\b))(?=\d)|{_KATAKANA}\p{{M}}*(?={_KATAKANA})|{_HAN_NUMERAL}(?={_HAN_NUMERAL})",
    regex.VERSION1,
)
"""Each match ends where a `JOINED` token starts. A space within a word was one that does not break a line."""
_SENTENCE_MARK = re.compile(characters.SENTENCE_MARK)
_SENTENCE_MARK_WITHIN = regex.compile(rf"(?!\.){characters.SENTENCE_MARK}|\.[ .]")
"""A lone full stop within a word ends no sentence: it is that of example.org or U.S.A."""
_ABBREVIATION = regex.compile(r"(?i)[\p{Lu}\p{Ll}]\p{M}*|[b-df-hj-np-tv-xz]{2,4}")
"""An initial, or letters with no vowel, such as Mr and St. A full stop after one ends no sentence."""
_MAY_HAVE_STEMS = regex.compile(rf"{characters.APOSTROPHE}|[\p{{Hangul}}\p{{Arabic}}\p{{Hebrew}}]")


class TokenStem(NamedTuple):
    """A token without what is attached to one of its ends. It can stand for the token at that end of a match."""

    token: int
    text: str
    lead: int
    """How many characters are cut from the token's start."""
    trail: int
    """How many are cut from its end."""


class Word(NamedTuple):
    """A word's tokens. The first four fields have an item for each."""

    texts: list[str]
    """The tokens, decomposed but not yet folded."""
    starts: list[int]
    ends: list[int]
    flags: list[int]
    stems: list[TokenStem]
    ends_sentence: bool


def cut_word(word: str) -> Word:
    """Return a word's tokens, and where each is written in it. The result is shared, and must not be changed."""
    return _cut(word) if len(word) > LONGEST_CACHED else _cut_and_remember(word)


@functools.lru_cache(_CACHED)
def fold_token(text: str, folding: Folding) -> str:
    """Return one of `Word.texts` as it is in a match key."""
    if text.isascii():
        return text.lower() if folding.case else text
    text = unicodedata.normalize("NFD", text)
    if folding.case:
        text = text.casefold()
    text = text.translate(_same_characters())
    if folding.accents:
        for pattern in _OPTIONAL_MARKS:
            text = pattern.sub(r"\1", text)
        text = text.translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", text)


def _cut(word: str) -> Word:
    plain = _PLAIN_WORD_IN_PUNCTUATION.fullmatch(word)
    if plain is None:
        return cut_by_the_full_rules(word)
    start, end = plain.span(1)
    return Word([plain[1]], [start], [end], [0], [], _ends_sentence(word, [(start, end)]))


def cut_by_the_full_rules(word: str) -> Word:
    """Return what `cut_word` does, with no short cut."""
    units = _units_of(word)
    pieces = list(map(_decompose, units))
    decomposed = "".join(pieces)
    blanked = _PUNCTUATION_ON_A_WORD.sub(lambda punctuation: " " * len(punctuation[0]), decomposed.replace("_", " "))
    spans = [token.span() for token in _TOKEN.finditer(blanked)]

    unit_of = [index for index, piece in enumerate(pieces) for _ in piece]
    unit_offsets = list(itertools.accumulate(map(len, units), initial=0))
    cut = Word(
        texts=[decomposed[start:end] for start, end in spans],
        starts=[unit_offsets[unit_of[start]] for start, _ in spans],
        ends=[unit_offsets[unit_of[end - 1] + 1] for _, end in spans],
        flags=_boundary_flags(decomposed, spans),
        stems=[],
        ends_sentence=_ends_sentence(decomposed, spans),
    )
    if _MAY_HAVE_STEMS.search(characters.unescape(word) if "&" in word else word):
        _add_stems(word, cut)
    return cut


_cut_and_remember = functools.lru_cache(_CACHED)(_cut)


def _units_of(word: str) -> Sequence[str]:
    """Return each character as a reader sees it. An HTML escape is one, though it is written as several."""
    if "&" not in word:
        return word
    units: list[str] = []
    for unit in _ESCAPE_OR_CHARACTER.findall(word):
        is_escape = characters.unescape(unit) != unit
        units += [unit] if is_escape else unit
    return units


@functools.lru_cache(_CACHED)
def _decompose(unit: str) -> str:
    """Return a character, or an escape, as the tokeniser sees it."""
    visible = _IGNORED.sub("", characters.unescape(unit))
    return _IGNORED.sub("", unicodedata.normalize("NFKD", visible))


def _boundary_flags(decomposed: str, spans: list[tuple[int, int]]) -> list[int]:
    """Return each token's `JOINED` and `OPENS_SENTENCE`, as far as the word itself shows them."""
    if len(spans) < 2:
        return [0] * len(spans)
    joints = {joint.end() for joint in _JOINTS.finditer(decomposed)}
    flags = [0]
    for (_, previous_end), (start, _) in itertools.pairwise(spans):
        if start in joints:
            flags.append(JOINED)
        elif start > previous_end and _SENTENCE_MARK_WITHIN.search(decomposed, previous_end, start):
            flags.append(OPENS_SENTENCE)
        else:
            flags.append(0)
    return flags


def _ends_sentence(decomposed: str, spans: list[tuple[int, int]]) -> bool:
    start, end = spans[-1] if spans else (0, 0)
    marks = _SENTENCE_MARK.findall(decomposed, end)
    if marks == ["."] and _ABBREVIATION.fullmatch(decomposed, start, end):
        return False
    return bool(marks)


def _add_stems(word: str, cut: Word) -> None:
    """Fill in the stems of a word's tokens, and flag those that are `CONTRACTED`."""
    for index, (start, end) in enumerate(zip(cut.starts, cut.ends, strict=True)):
        units = _units_of(word[start:end])
        unescaped = [characters.unescape(unit)[:1] for unit in units]
        token = "".join(character or " " for character in unescaped)
        if is_contracted(token):
            cut.flags[index] |= CONTRACTED
        for stem in stems_of(token):
            lead = sum(map(len, units[: stem.start]))
            trail = sum(map(len, units[stem.end :]))
            if lead + trail <= _MOST_CUT:
                cut.stems.append(TokenStem(index, "".join(map(_decompose, stem.text)), lead, trail))


@functools.cache
def _same_characters() -> dict[int, str]:
    return str.maketrans(characters.same_characters())
