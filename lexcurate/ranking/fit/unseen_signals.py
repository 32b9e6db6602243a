"""The signals of the score that needs no mention: a record for each, and those from spelling, words and weight.

To add a signal, compute it here or in `unseen_labels.py`, and add its record to `UNSEEN_SIGNALS` in the order of
computing. No weight need be estimated, because each list learns its own.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.ragged import ByOffset
from lexcurate.evidence.spellings import SPELLING_FLAGS
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.evidence.word_frequencies import ZIPF_EVERYDAY, ZIPF_FUNCTION_WORD, WordFrequencies
from lexcurate.ranking.fit.signals import SignalValues, excess
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS
from lexcurate.text.tokens import Tokens


@dataclass(frozen=True)
class UnseenSignal:
    """One thing that is measured of every entry, whether or not the logs match it."""

    name: str
    meaning: str
    rule_of_thumb: float = 0.0
    """The coefficient that learning starts from, and all that there is for a list that the logs never match."""


UNSEEN_SIGNALS = (
    UnseenSignal("bias", "This is 1 for every entry."),
    UnseenSignal("in other lists", "Other lists hold the entry's key too."),
    # From the entry's spelling. The first four are `evidence.spellings.SPELLING_FLAGS`.
    UnseenSignal("junk", "The entry looks like markup, mojibake or a stray number.", -3.0),
    UnseenSignal("accented", "The entry has a character outside ASCII."),
    UnseenSignal("punctuated", "The entry has a digit or a punctuation mark."),
    UnseenSignal("uncapitalised", "The entry starts with a small letter."),
    UnseenSignal("one word", "The entry has one word."),
    UnseenSignal("three words", "The entry has three words."),
    UnseenSignal("long", "The entry has four words or more."),
    UnseenSignal("very long", "The entry has six words or more.", -0.5),
    # From how common its words are in the language at large.
    UnseenSignal("known words", "Even the entry's rarest word is known in the language.", 0.2),
    UnseenSignal("familiar words", "Even the entry's rarest word is a familiar one."),
    UnseenSignal("plain words", "Even the entry's rarest word is a very common one."),
    UnseenSignal("mean commonness", "The entry's words are common on average."),
    UnseenSignal("commonest word", "The entry has a common word."),
    UnseenSignal("everyday word", "The entry as a whole is as common as an everyday word.", -0.7),
    UnseenSignal("function word", 'The entry as a whole is as common as words like "the" and "to".', -3.0),
    # From how common its words are in its list.
    UnseenSignal("rarest word in the list", "Even the entry's rarest word is in many of the list's entries."),
    UnseenSignal("words in the list", "The entry's words are, on average, in many of the list's entries."),
    UnseenSignal("favoured words", "The entry's words are commoner among the matched members than in the list."),
    UnseenSignal("least favoured word", "Even the entry's least favoured word is common among the matched members."),
    # From the list's own weight column, if it has one.
    UnseenSignal("weight", "The entry's weight is above that of much of the list.", 2.0),
    UnseenSignal("log weight", "The entry's weight is far above the median.", 0.3),
    # From its labels.
    UnseenSignal("types: any", "The graph gives the entry a type.", -0.5),
    UnseenSignal("types: typical", "The entry has a type that many in its list have, and few outside.", 2.0),
    UnseenSignal("types: weight", "The entry has many types."),
    UnseenSignal("types: favoured", "The entry's types are commoner among the matched members than in the list."),
    UnseenSignal("sites: any", "A search for the entry led to a click.", -0.3),
    UnseenSignal("sites: typical", "The entry has a site that many in its list have, and few outside.", 2.0),
    UnseenSignal("sites: weight", "The entry has many clicks.", 0.2),
    UnseenSignal("sites: favoured", "The entry's sites are commoner among the matched members than in the list."),
)

_ZIPF_KNOWN = 2
_ZIPF_FAMILIAR = 3
_ZIPF_PLAIN = 4.5
_WORD_SMOOTHING = 0.5
"""Added to a word's count among the members, and to the count that was expected of it."""
_MOST_LOG_WEIGHT = 12


def spelling_signals(entries: pl.DataFrame, tokens: Tokens) -> SignalValues:
    """Return the signals that come from how the entries are written, and from their lengths."""
    flags = entries["spelling_flags"].to_numpy()
    return {
        **{name: (flags >> bit) & 1 for bit, name in enumerate(SPELLING_FLAGS)},
        "one word": tokens.lengths == 1,
        "three words": tokens.lengths == 3,
        "long": tokens.lengths > 3,
        "very long": excess(tokens.lengths, over=5, at_most=6),
    }


class WordSignals:
    """Computes the signals that come from how common an entry's words are: anywhere, in its list and in the members."""

    def __init__(self, frequencies: WordFrequencies, list_words: WordCounts, member_words: WordCounts) -> None:
        self._frequencies = frequencies
        self._list_words = list_words
        self._member_words = member_words
        self._member_share = np.float32(member_words.total / max(list_words.total, 1) + 1e-6)

    def signals(self, tokens: Tokens, fit: Array) -> SignalValues:
        """Return the signals of some entries, given their words and their fit, which is 0 if they are not matched."""
        words = ByOffset(tokens.words, tokens.offsets)
        length = np.maximum(tokens.lengths, 1).astype(np.float32)
        # Each of these takes a value for every word, and gives one for every entry.
        total = partial(words.reduce, np.add)
        least = partial(words.reduce, np.minimum)
        most = partial(words.reduce, np.maximum)

        zipf = self._frequencies.of(words.items)
        rarest = least(zipf)
        total_zipf = total(zipf)
        by_chance = total_zipf - ZIPF_OF_ALL_WORDS * (length - 1)

        # An entry's own words are left out, or every member would seem to be made of members' words.
        in_list = np.maximum(self._list_words.count(words.items), 1)
        in_members = np.maximum(self._member_words.count(words.items) - words.repeat(fit), 0)
        expected_in_members = (in_list - 1) * self._member_share
        favour = np.log((in_members + _WORD_SMOOTHING) / (expected_in_members + _WORD_SMOOTHING))
        return {
            "known words": np.minimum(rarest, _ZIPF_FAMILIAR) - _ZIPF_KNOWN,
            "familiar words": excess(rarest, over=_ZIPF_FAMILIAR, at_most=1.5),
            "plain words": excess(rarest, over=_ZIPF_PLAIN, at_most=2),
            "mean commonness": total_zipf / length - _ZIPF_FAMILIAR,
            "commonest word": most(zipf) - ZIPF_EVERYDAY,
            "everyday word": excess(by_chance, over=ZIPF_EVERYDAY, at_most=1.5),
            "function word": excess(by_chance, over=ZIPF_FUNCTION_WORD, at_most=2),
            "rarest word in the list": np.log10(np.maximum(least(in_list), 1)),
            "words in the list": total(np.log10(in_list)) / length,
            "favoured words": total(favour) / length,
            "least favoured word": least(favour),
        }


def weight_signals(entries: pl.DataFrame, usual: Array) -> SignalValues:
    """Return the signals that come from the user's own weights, which may be on any scale.

    `usual` is a sorted sample of the list's weights. An entry without a weight is taken to have their median.
    """
    if not len(usual):
        return {}
    median = usual[len(usual) // 2]
    weights = entries["weight"].fill_null(float(median)).to_numpy().astype(np.float64)

    below = np.searchsorted(usual, weights)
    below_or_equal = np.searchsorted(usual, weights, side="right")
    quantile = (below + below_or_equal) / (2 * len(usual))

    # Where most weights are equal, the quartiles are too, and the deviation has to give the scale.
    interquartile_range = float(usual[3 * len(usual) // 4]) - float(usual[len(usual) // 4])
    spread = max(interquartile_range, float(np.std(usual, dtype=float)) / 100, 1e-30)
    log_weight = np.arcsinh((weights - median) / spread)
    return {"weight": quantile - 0.5, "log weight": np.clip(log_weight, -_MOST_LOG_WEIGHT, _MOST_LOG_WEIGHT)}
