"""The search of one short text, in plain Python.

The arrays of `batch.py` cost about a millisecond however little text there is, which is too long for a program that
matches each request as it comes. This finds the same runs of tokens, from the same `words.cut_word`.
"""

import functools
import re
from typing import NamedTuple

from lexcurate.algorithms.hashing import hash_bytes, offset_weights, salted_number
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.tokens import CONTRACTION_SALT, LONGEST_MATCH, folding_salt
from lexcurate.text.words import CONTRACTED, JOINED, OPENS_SENTENCE, cut_word, fold_token

_WORD = re.compile(r"[^\x00- ]+")
_WEIGHTS: list[int] = offset_weights(LONGEST_MATCH).tolist()
_MASK = 2**64 - 1
_CACHED_HASHES = 1 << 16


class _Stem(NamedTuple):
    hash: int
    characters_cut: int


class _Token(NamedTuple):
    hash: int
    start: int
    end: int
    flags: int
    without_lead: tuple[_Stem, ...] = ()
    without_trail: tuple[_Stem, ...] = ()


Run = tuple[int, int, int, int, int, bool]
"""A run's first token; minus its last token; the characters cut from its ends; where it starts and ends in the text;
and whether it crosses the end of a sentence. So runs sort into reading order. A named tuple takes too long to make."""


def runs_in(text: str, folding: Folding, longest: int) -> tuple[list[int], list[Run]]:
    """Return the key and the place of every run of up to `longest` tokens that could be a match."""
    tokens = _tokens_of(text, folding)
    may_end = [not token.flags & JOINED for token in tokens[1:]] + [True]
    keys: list[int] = []
    runs: list[Run] = []
    for first, opener in enumerate(tokens):
        if opener.flags & JOINED:
            continue
        for first_hash, lead in ((opener.hash, 0), *opener.without_lead):
            start = opener.start + lead
            key = first_hash - opener.hash
            crosses = False
            for last, weight in zip(range(first, min(first + longest, len(tokens))), _WEIGHTS, strict=False):
                word, _, end, flags, _, without_trail = tokens[last]
                key = (key + word * weight) & _MASK
                if flags & OPENS_SENTENCE and last > first:
                    crosses = True
                if not may_end[last]:
                    continue
                is_lone_contraction = flags & CONTRACTED and last == first and not lead
                keys.append(salted_number(key, CONTRACTION_SALT) if is_lone_contraction else key)
                runs.append((first, -last, lead, start, end, crosses))
                for stem, trail in without_trail:
                    keys.append((key + (stem - word) * weight) & _MASK)
                    runs.append((first, -last, lead + trail, start, end - trail, crosses))
    return keys, runs


def _tokens_of(text: str, folding: Folding) -> list[_Token]:
    tokens = []
    opener_flag = 0
    for word in _WORD.finditer(text):
        offset = word.start()
        written = word[0]
        if written.isascii() and written.isalnum():
            tokens.append(_Token(_hash(written, folding.case, folding.accents), offset, word.end(), opener_flag))
            opener_flag = 0
            continue
        cut = cut_word(written)
        for index, token in enumerate(cut.texts):
            stems = [(_hash(s.text, folding.case, folding.accents), s) for s in cut.stems if s.token == index]
            tokens.append(
                _Token(
                    hash=_hash(token, folding.case, folding.accents),
                    start=offset + cut.starts[index],
                    end=offset + cut.ends[index],
                    flags=cut.flags[index] | opener_flag,
                    without_lead=tuple(_Stem(hashed, stem.lead) for hashed, stem in stems if stem.lead),
                    without_trail=tuple(_Stem(hashed, stem.trail) for hashed, stem in stems if stem.trail),
                )
            )
            opener_flag = 0
        if cut.ends_sentence:
            opener_flag = OPENS_SENTENCE
    return tokens


@functools.lru_cache(_CACHED_HASHES)
def _hash(token: str, folds_case: bool, folds_accents: bool) -> int:
    """Return a token's hash. The folding comes as two flags, which the cache compares sooner than a `Folding`."""
    folding = Folding(folds_case, folds_accents)
    hashed = hash_bytes(fold_token(token, folding).encode())
    return hashed if folding == LOOSE else salted_number(hashed, folding_salt(folding))
