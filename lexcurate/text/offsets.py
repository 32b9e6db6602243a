"""The way from a span of tokens back to the characters that the user typed.

Folding changes the length of a text, so offsets cannot be carried through it. Instead, prefixes of the text are
tokenised. A span starts where a prefix first has its first token, and ends where a prefix first has all of its last.
"""

import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.text.keys import match_key
from lexcurate.text.tokens import tokenize

_PROBES = 16
"""How many prefixes of each text are tried in one step of the search."""
_WORD_PREFIXES = "$+="
"""Symbols that can open a word, as in +44."""
_NAME_SYMBOLS = "!?*#"
"""Symbols that open a token only when more symbols follow, as in !!!."""


@dataclass(frozen=True)
class Example:
    """A line, split around a match."""

    before: str
    match: str
    after: str


def character_offsets(lines: pl.Series, firsts: Array, lengths: Array) -> tuple[Array, Array]:
    """Return where a span starts and ends in each line, in characters. It is `length` tokens from token `first`."""
    texts = lines.to_list()
    tokens = tokenize(lines)
    firsts = firsts.astype(np.int64)
    lasts = firsts + lengths - 1
    last_words = tokens.words[tokens.offsets[:-1] + lasts]

    starts = _shortest_prefixes(texts, firsts, None) - 1
    ends = _shortest_prefixes(texts, lasts, last_words)
    for index, text in enumerate(texts):
        starts[index] = _start_with_symbols(text, int(starts[index]))
        ends[index] = _end_with_accents(text, int(ends[index]))
    return starts, ends


def highlight(lines: pl.Series, firsts: Array, lengths: Array) -> list[Example]:
    """Return each line, split around the `length` tokens from its token `first`."""
    starts, ends = character_offsets(lines, firsts, lengths)
    return [
        Example(text[:start], text[start:end], text[end:])
        for text, start, end in zip(lines, starts.tolist(), ends.tolist(), strict=True)
    ]


def words_around(lines: pl.Series, firsts: Array, lengths: Array, before: int, after: int) -> list[tuple[str, str]]:
    """Return the folded words on the left and on the right of a span in each line, up to `before` and `after`."""
    sides = []
    for folded, first, length in zip(match_key(lines), firsts.tolist(), lengths.tolist(), strict=True):
        words = folded.split()
        end = first + length
        left = words[max(first - before, 0) : first]
        right = words[end : end + after]
        sides.append((" ".join(left), " ".join(right)))
    return sides


def _shortest_prefixes(texts: list[str], token_numbers: Array, whole_words: Array | None) -> Array:
    """Return the length of the shortest prefix of each text that reaches one of its tokens.

    Given the tokens' hashes in `whole_words`, the prefix must hold all of the token; otherwise its beginning is enough.
    This is a search of all the texts at once, in which `low` is always too short and `high` long enough.
    """
    low = np.zeros(len(texts), np.int64)
    high = np.array([len(text) for text in texts], np.int64)
    steps = np.arange(1, _PROBES + 1)
    while (high - low > 1).any():
        widths = (high - low)[:, None]
        probes = low[:, None] + (widths * steps + _PROBES - 1) // _PROBES
        reached = _reaches_token(texts, probes, token_numbers, whole_words)

        low = np.maximum(low, np.where(reached, 0, probes).max(axis=1))
        high = np.where(reached, probes, high[:, None]).min(axis=1)
        low = np.minimum(low, high - 1)
    return high


def _reaches_token(texts: list[str], probes: Array, token_numbers: Array, whole_words: Array | None) -> Array:
    """Return whether each prefix reaches its text's token. `probes` has their lengths, as texts × `_PROBES`."""
    prefixes = [text[:end] for text, ends in zip(texts, probes, strict=True) for end in ends]
    tokens = tokenize(pl.Series(prefixes))
    wanted = np.repeat(token_numbers, _PROBES)
    has_begun = tokens.lengths > wanted
    if whole_words is None:
        return has_begun.reshape(probes.shape)

    padded_words = np.append(tokens.words, np.uint64(0))  # A prefix that stops short of the token reads this 0.
    word_so_far = padded_words[np.where(has_begun, tokens.offsets[:-1] + wanted, -1)]
    is_whole = word_so_far == np.repeat(whole_words, _PROBES)
    next_has_begun = tokens.lengths > wanted + 1
    return (has_begun & (is_whole | next_has_begun)).reshape(probes.shape)


def _start_with_symbols(text: str, start: int) -> int:
    """Move a start back over its token's opening symbols, which are no token until the next character comes."""
    while start > 0:
        previous = text[start - 1]
        opens_a_name = previous in _NAME_SYMBOLS and not text[start].isalnum()
        if previous not in _WORD_PREFIXES and not opens_a_name:
            break
        start -= 1
    return start


def _end_with_accents(text: str, end: int) -> int:
    """Move an end on over combining accents, which folding drops from the token."""
    while end < len(text) and unicodedata.category(text[end]).startswith("M"):
        end += 1
    return end
