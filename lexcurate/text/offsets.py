"""From a match's tokens back to the characters that the user typed.

Folding changes lengths, so offsets cannot be carried through it. Instead, the line's prefixes are tokenised, and the
match lies between those that stop just short of it and the first that holds it whole.
"""

import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.text.keys import match_key
from lexcurate.text.tokens import tokenize

_PROBES = 16


@dataclass(frozen=True)
class Example:
    before: str
    match: str
    after: str


def highlight(lines: pl.Series, firsts: Array, lengths: Array) -> list[Example]:
    """Each line, split around its tokens `first` to `first + length`."""
    texts, tokens = lines.to_list(), tokenize(lines)
    firsts, lasts = firsts.astype(np.int64), firsts.astype(np.int64) + lengths - 1
    starts = _shortest_prefixes(texts, firsts, None) - 1
    ends = _shortest_prefixes(texts, lasts, tokens.words[tokens.offsets[:-1] + lasts])
    return [_split(text, int(start), int(end)) for text, start, end in zip(texts, starts, ends, strict=True)]


def words_around(lines: pl.Series, firsts: Array, lengths: Array, before: int, after: int) -> list[tuple[str, str]]:
    sides = []
    for key, first, length in zip(match_key(lines), firsts.tolist(), lengths.tolist(), strict=True):
        words, end = key.split(), first + length
        sides.append((" ".join(words[max(first - before, 0) : first]), " ".join(words[end : end + after])))
    return sides


def _shortest_prefixes(texts: list[str], tokens: Array, whole: Array | None) -> Array:
    """The length at which each text's token number `tokens` begins or, given its hash, is whole.

    A search of all the texts at once, which narrows each range to a sixteenth in a step.
    """
    low, high = np.zeros(len(texts), np.int64), np.array([len(text) for text in texts], np.int64)
    while (high - low > 1).any():
        probes = low[:, None] + ((high - low)[:, None] * np.arange(1, _PROBES + 1) + _PROBES - 1) // _PROBES
        found = tokenize(pl.Series([text[:end] for text, ends in zip(texts, probes, strict=True) for end in ends]))
        wanted = np.repeat(tokens, _PROBES)
        reached = found.lengths > wanted
        if whole is not None:
            latest = np.append(found.words, np.uint64(0))[np.where(reached, found.offsets[:-1] + wanted, -1)]
            reached &= (found.lengths > wanted + 1) | (latest == np.repeat(whole, _PROBES))
        reached = reached.reshape(probes.shape)
        low = np.maximum(low, np.where(reached, 0, probes).max(axis=1))
        high = np.where(reached, probes, high[:, None]).min(axis=1)
        low = np.minimum(low, high - 1)
    return high


def _split(text: str, start: int, end: int) -> Example:
    while start > 0 and text[start - 1] in "$+=!?*#" and (text[start - 1] in "$+=" or not text[start].isalnum()):
        start -= 1  # Such a symbol is no token until the next character comes.
    while end < len(text) and unicodedata.category(text[end]).startswith("M"):
        end += 1
    return Example(text[:start], text[start:end], text[end:])
