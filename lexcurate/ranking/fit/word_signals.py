"""The signals that come from a matched entry's own words: in the language at large, in the logs and in its list.

`signals.py` says what each one means.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import TOTALS
from lexcurate.evidence.word_frequencies import (
    LEAST_TEXT_SIZE,
    ZIPF_FUNCTION_WORD,
    meeting_by_chance,
    share_of,
    zipf_of,
)
from lexcurate.ranking.fit.noisiness import noisiness_of, sample_of
from lexcurate.ranking.fit.signals import SignalValues, excess
from lexcurate.ranking.function_words import is_function_word
from lexcurate.ranking.packed_list.entry_arrays import MOST_LETTERS
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.ranking.packed_list.writer import count_letters
from lexcurate.text.tokens import Tokens

# Points on the Zipf scale.
_ZIPF_COMMON = 5
_ZIPF_RARE = 3
_ZIPF_VERY_RARE = 1.5

_MOST_COHESION = 5
"""In powers of ten. Words that meet this much more often than by chance plainly belong together."""
_LANGUAGE_WORDS = 1e4
"""A word's share of the logs is smoothed with this many words of the language at large."""
_LONG = 4
"""Entries of this many words or more count as having one length."""
_LEAST_LENGTH_SHARE = 0.01
"""Added to the share of a list that has some length, so that its logarithm is finite."""


class Phrases(NamedTuple):
    """The matched entries and aliases of one list, in the order of their keys."""

    keys: Keys
    texts: pl.Series
    tokens: Tokens
    is_entry: Array
    name_lengths: Array
    """The number of words in each one's entry. An alias is often shorter than any name of its list."""


class Uses(NamedTuple):
    """How much the logs use each of some phrases."""

    contexts: Array
    """How many distinct ones the sample has."""
    totals: Array
    """Phrases × `mentions.TOTALS`."""

    def total(self, name: str) -> Array:
        return self.totals[:, TOTALS.index(name)]


def word_signals(
    evidence: Evidence,
    entries: Entries,
    packed: PackedList,
    phrases: Phrases,
    uses: Uses,
    capitalised_words: float,
) -> SignalValues:
    """Return the signals of one list's phrases.

    `capitalised_words` is the share of the logs' ordinary words that have a capital.
    """
    by_chance = evidence.word_frequencies.by_chance(phrases.tokens)
    of_commonness = _signals_of_commonness(evidence, packed, phrases, by_chance, uses.contexts)
    doubt = of_commonness["common, in a long list"] + of_commonness["common, in a noisy list"]
    return {
        "many letters": count_letters(phrases.texts) / MOST_LETTERS,
        "number": ~phrases.texts.str.contains(r"\p{L}").to_numpy(),
        **of_commonness,
        **_signals_of_case(uses, by_chance, doubt * (1 - capitalised_words) ** 2),
        **_signals_from_the_logs(evidence, phrases.tokens, uses),
        **_signals_from_the_list(evidence, entries, phrases),
    }


def commonness(zipf: Array) -> Array:
    """Return 0 for a very rare phrase, and about 1 for a function word."""
    return excess(zipf, over=_ZIPF_VERY_RARE, at_most=4.5) / 4


def _signals_of_commonness(
    evidence: Evidence, packed: PackedList, phrases: Phrases, by_chance: Array, contexts: Array
) -> SignalValues:
    """A common word is in doubt only where it may have come in by accident: among titles, say, but not among genres."""
    # Noisy aliases say nothing against the list's names. But in any list, one can be a function word by accident.
    is_accident = np.zeros(len(by_chance), bool)
    if len(aliases := np.flatnonzero(~phrases.is_entry)):
        is_accident[aliases] = is_function_word(evidence, phrases.keys[aliases], by_chance[aliases])
    of_names = noisiness_of(evidence.word_frequencies, packed, sample_of(packed), by_chance[phrases.is_entry])
    length = np.maximum(of_names.length, is_accident)
    noisiness = np.maximum(of_names.everyday_words, is_accident)
    return {
        "function word": excess(by_chance, over=ZIPF_FUNCTION_WORD, at_most=2),
        "common, in a long list": commonness(by_chance) * length,
        "common, in a noisy list": commonness(by_chance) * noisiness,
        "often matched, in a noisy list": np.log(contexts) * noisiness,
    }


def _signals_of_case(uses: Uses, by_chance: Array, doubt: Array) -> SignalValues:
    """Return what capitals say of each key, times how far these logs show that they can be trusted.

    The list's rare entries are mostly true, so they show whether its names get capitals: those of drugs do not.
    Capitals can lift the `doubt` that comes from being a common word.
    """
    cased = uses.total("cased")
    capitalised = uses.total("capitalised")
    # What is added to a denominator keeps a share from looking certain on one or two matches.
    with_capitals = capitalised / (cased + 0.5)
    without = (cased - capitalised) / (cased + 1)

    is_rare = by_chance < _ZIPF_RARE
    names_get_them = (with_capitals[is_rare].sum() + 0.5) / ((with_capitals + without)[is_rare].sum() + 2)
    return {
        "lower case": without * names_get_them,
        "common, but capitalised": doubt * with_capitals,
    }


def _signals_from_the_logs(evidence: Evidence, tokens: Tokens, uses: Uses) -> SignalValues:
    """Compare each phrase's matches with the uses that its words have elsewhere in the logs."""
    matches = uses.total("count") + uses.total("nested")

    own_matches = np.repeat(matches, tokens.lengths)
    word_zipf = WordUses.of(evidence, tokens.words).zipf_in_logs(evidence.log_words.total, own_matches)
    by_chance = meeting_by_chance(tokens, word_zipf)
    cohesion = zipf_of(matches / (evidence.log_words.total + LEAST_TEXT_SIZE)) - by_chance
    has_several = tokens.lengths > 1
    spaceless = evidence.word_frequencies.spaceless
    is_a_word = spaceless.is_a_word(tokens) if spaceless else np.zeros(len(matches), bool)
    last_zipf = word_zipf[tokens.offsets[1:] - 1]
    return {
        "words meet by chance": (_MOST_COHESION - np.clip(cohesion, 0, _MOST_COHESION)) * has_several,
        "ends in a common word": excess(last_zipf, over=_ZIPF_COMMON, at_most=2.5) * (has_several & ~is_a_word),
        "a dictionary word": is_a_word,
    }


class WordUses(NamedTuple):
    """How often the logs have each of some words, and how often a short text of the language at large would."""

    in_logs: Array
    in_language: Array

    @classmethod
    def of(cls, evidence: Evidence, words: Array) -> "WordUses":
        return cls(evidence.log_words.count(words), _LANGUAGE_WORDS * share_of(evidence.word_frequencies.of(words)))

    def zipf_in_logs(self, log_size: float, matches: Array | int) -> Array:
        """Return the Zipf frequency that each word has in the logs, outside the `matches` of its own phrase."""
        uses_elsewhere = np.maximum(np.subtract(self.in_logs, matches, dtype=np.float32), 0)
        return zipf_of((uses_elsewhere + self.in_language) / (log_size + _LANGUAGE_WORDS))


def _signals_from_the_list(evidence: Evidence, entries: Entries, phrases: Phrases) -> SignalValues:
    """Compare each phrase with the rest of its list."""
    tokens = phrases.tokens
    list_words = entries.word_counts()
    other_uses = np.maximum(list_words.count(tokens.words) - 1, 0)
    expected_uses = list_words.total * share_of(evidence.word_frequencies.of(tokens.words))
    lead = tokens.total(np.log10((other_uses + 0.5) / (expected_uses + 0.5))) / np.maximum(tokens.lengths, 1)

    keys_by_length = np.bincount(np.minimum(np.arange(len(entries.lengths)), _LONG), entries.lengths)
    length_shares = keys_by_length[np.minimum(phrases.name_lengths, _LONG)] / max(keys_by_length.sum(), 1)
    return {
        "words unlike the list's": excess(-lead, over=0, at_most=2),
        "words like the list's": excess(lead, over=0, at_most=2),
        "usual length": np.log(length_shares + _LEAST_LENGTH_SHARE),
    }
