"""The search of one short text, in plain Python.

The arrays of `batch.py` cost about a millisecond however little text there is, which is too long for a program that
matches each request as it comes. This finds the same runs of tokens, from the same `words.cut_word`.
"""

import functools
import re

from lexcurate.algorithms.hashing import hash_bytes, offset_weights, salted_number
from lexcurate.algorithms.phrases import Sieve
from lexcurate.text.grammar import number_word_pairs
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.spans import OPEN_SIEVE
from lexcurate.text.tokens import CONTRACTION_SALT, LONGEST_MATCH, folding_salt
from lexcurate.text.words import CONTRACTED, JOINED, LONGEST_CACHED, OPENS_SENTENCE, cut_word, fold_token

_WORD = re.compile(r"[^\x00- ]+")
_WEIGHTS: list[int] = offset_weights(LONGEST_MATCH).tolist()
_MASK = 2**64 - 1
_CACHED_HASHES = 1 << 16

_Stems = tuple[tuple[int, int], ...]
"""The hash of each of a token's stems, and how many characters are cut from the token to make it."""
_Token = tuple[int, int, int, int, _Stems, _Stems]
"""A token's hash, start, end and flags, and its stems without a lead and without a trail."""

Run = tuple[int, int, int, int, int, bool, int]
"""A run's first token; minus its last token; the characters cut from its ends; where it starts and ends in the text;
whether it crosses the end of a sentence; and its key. So runs sort into reading order. These are plain tuples, because
named ones take several times as long to make."""


def runs_in(text: str, folding: Folding, sieve: Sieve) -> list[Run]:
    """Return the runs of tokens that could be matches of a sieve's phrases.

    `Sieve.holds` is written out for one key, as a call would cost more than the test.
    """
    tokens = _tokens_of(text, folding)
    may_end = [not flags & JOINED for _, _, _, flags, _, _ in tokens[1:]] + [True]
    weights = _WEIGHTS[: sieve.longest]
    key_table, key_shift = sieve.table.data, 64 - sieve.bits
    prefixes = sieve.prefixes or OPEN_SIEVE
    prefix_table, prefix_shift = prefixes.table.data, 64 - prefixes.bits

    runs: list[Run] = []
    for first, (whole_hash, whole_start, _, first_flags, without_lead, _) in enumerate(tokens):
        if first_flags & JOINED:
            continue
        for first_hash, lead in ((whole_hash, 0), *without_lead):
            start = whole_start + lead
            key = first_hash - whole_hash
            crosses = False
            for last, weight in enumerate(weights, first):
                if last == len(tokens):
                    break
                word, _, end, flags, _, without_trail = tokens[last]
                key = (key + word * weight) & _MASK
                if flags & OPENS_SENTENCE and last > first:
                    crosses = True

                if may_end[last]:
                    bit = key >> key_shift
                    if flags & CONTRACTED and last == first and not lead:
                        runs.append((first, -last, 0, start, end, False, salted_number(key, CONTRACTION_SALT)))
                    elif key_table[bit >> 3] >> (bit & 7) & 1:
                        runs.append((first, -last, lead, start, end, crosses, key))
                    for stem, trail in without_trail:
                        stem_key = (key + (stem - word) * weight) & _MASK
                        runs.append((first, -last, lead + trail, start, end - trail, crosses, stem_key))

                bit = key >> prefix_shift
                if not prefix_table[bit >> 3] >> (bit & 7) & 1:
                    break
    return runs


def _tokens_of(text: str, folding: Folding) -> list[_Token]:
    tokens: list[_Token] = []
    number_pairs = number_word_pairs()
    opener_flag = 0
    previous = ""
    for word in _WORD.finditer(text):
        offset = word.start()
        written = word[0]
        cut = _hashed_cut if len(written) > LONGEST_CACHED else _remembered_cut
        word_tokens, ends_sentence = cut(written, folding.case, folding.accents)
        for loose, (hashed, start, end, flags, without_lead, without_trail) in word_tokens:
            flags |= opener_flag
            if (previous, loose) in number_pairs and not flags & OPENS_SENTENCE:
                flags |= JOINED
            tokens.append((hashed, offset + start, offset + end, flags, without_lead, without_trail))
            opener_flag = 0
            previous = loose
        if ends_sentence:
            opener_flag = OPENS_SENTENCE
    return tokens


def _hashed_cut(word: str, folds_case: bool, folds_accents: bool) -> tuple[list[tuple[str, _Token]], bool]:
    """Return a word's tokens, each after its loosely folded text, and whether the word ends a sentence.

    Offsets count from the word's start. The folding comes as two flags, which a cache compares sooner than a `Folding`.
    """
    if word.isascii() and word.isalnum():
        return [(word.lower(), (_hash(word, folds_case, folds_accents), 0, len(word), 0, (), ()))], False

    cut = cut_word(word)
    tokens = []
    for index, token in enumerate(cut.texts):
        stems = [(_hash(stem.text, folds_case, folds_accents), stem) for stem in cut.stems if stem.token == index]
        without_lead = tuple((hashed, stem.lead) for hashed, stem in stems if stem.lead)
        without_trail = tuple((hashed, stem.trail) for hashed, stem in stems if stem.trail)
        hashed = _hash(token, folds_case, folds_accents)
        fields = (hashed, cut.starts[index], cut.ends[index], cut.flags[index], without_lead, without_trail)
        tokens.append((fold_token(token, LOOSE), fields))
    return tokens, cut.ends_sentence


_remembered_cut = functools.lru_cache(_CACHED_HASHES)(_hashed_cut)


@functools.lru_cache(_CACHED_HASHES)
def _hash(token: str, folds_case: bool, folds_accents: bool) -> int:
    """Return a token's hash."""
    folding = Folding(folds_case, folds_accents)
    hashed = hash_bytes(fold_token(token, folding).encode())
    return hashed if folding == LOOSE else salted_number(hashed, folding_salt(folding))
