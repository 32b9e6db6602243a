"""The signals of the score that needs no mention: a record for each, and those from spelling, words and weight.

To add a signal, compute it here or in `unseen_labels.py`, and add its record to `UNSEEN_SIGNALS` in the order of
computing. No weight need be estimated, because each list learns its own.
"""

from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.evidence.spellings import SPELLING_FLAGS
from lexcurate.evidence.word_frequencies import ZIPF_EVERYDAY, ZIPF_FUNCTION_WORD
from lexcurate.ranking.fit.signals import SignalValues, excess
from lexcurate.ranking.fit.unseen_words import EntryWords
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS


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
_MOST_LOG_WEIGHT = 12


def spelling_signals(flags: Array, lengths: Array) -> SignalValues:
    """Return the signals that come from how some entries are written, and from their lengths in words."""
    return {
        **{name: (flags >> bit) & 1 for bit, name in enumerate(SPELLING_FLAGS)},
        "one word": lengths == 1,
        "three words": lengths == 3,
        "long": lengths > 3,
        "very long": excess(lengths, over=5, at_most=6),
    }


def commonness_signals(words: EntryWords) -> SignalValues:
    """Return the signals that come from how common entries' words are: anywhere, in the list and in its members."""
    length = np.maximum(words.lengths, 1).astype(np.float32)
    rarest = words.least.zipf
    by_chance = words.total.zipf - ZIPF_OF_ALL_WORDS * (length - 1)
    return {
        "known words": np.minimum(rarest, _ZIPF_FAMILIAR) - _ZIPF_KNOWN,
        "familiar words": excess(rarest, over=_ZIPF_FAMILIAR, at_most=1.5),
        "plain words": excess(rarest, over=_ZIPF_PLAIN, at_most=2),
        "mean commonness": words.total.zipf / length - _ZIPF_FAMILIAR,
        "commonest word": words.highest_zipf - ZIPF_EVERYDAY,
        "everyday word": excess(by_chance, over=ZIPF_EVERYDAY, at_most=1.5),
        "function word": excess(by_chance, over=ZIPF_FUNCTION_WORD, at_most=2),
        "rarest word in the list": words.least.log_uses_in_list,
        "words in the list": words.total.log_uses_in_list / length,
        "favoured words": words.total.favour / length,
        "least favoured word": words.least.favour,
    }


def weight_signals(weights: Array, usual: Array) -> SignalValues:
    """Return the signals that come from the user's own weights, which may be on any scale.

    `usual` is a sorted sample of the list's weights. A weight that is NaN is taken to have their median.
    """
    if not len(usual):
        return {}
    median = usual[len(usual) // 2]
    weights = np.where(np.isnan(weights), median, weights).astype(np.float64)

    below = np.searchsorted(usual, weights)
    below_or_equal = np.searchsorted(usual, weights, side="right")
    quantile = (below + below_or_equal) / (2 * len(usual))

    # Where most weights are equal, the quartiles are too, and the deviation has to give the scale.
    interquartile_range = float(usual[3 * len(usual) // 4]) - float(usual[len(usual) // 4])
    spread = max(interquartile_range, float(np.std(usual, dtype=float)) / 100, 1e-30)
    log_weight = np.arcsinh((weights - median) / spread)
    return {"weight": quantile - 0.5, "log weight": np.clip(log_weight, -_MOST_LOG_WEIGHT, _MOST_LOG_WEIGHT)}
