"""The signals that a matched entry's fit is summed from, declared once.

To add a signal:

1. Compute it, in `entry_signals.py` if the entry's own matches and words are enough, or in `context_signals.py` if it
   depends on which entries are members.
2. Add its record to `SIGNALS`, in the order of computing.
3. Give it a line in `weights.json`. `python -m benchmarks.fit_weights DOMAIN... --write` estimates all the weights
   again. Until then, `[0.0, 0.0, 0.0]` leaves fit as it is, and only learning from decisions uses the signal.
"""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from lexcurate.algorithms.arrays import Array

SignalValues = dict[str, Array]
"""By the name of each signal, its value for each of some entries."""


class Sign(Enum):
    """The way that a signal may count. It is fixed beforehand, so that a quirk of some domain cannot turn it round."""

    FOR = "a weight of zero or more"
    AGAINST = "a weight of zero or less"
    EITHER = "any weight"


@dataclass(frozen=True)
class Signal:
    """One thing that is measured of every matched entry."""

    name: str
    sign: Sign
    meaning: str


BIAS = Signal("bias", Sign.EITHER, "The log odds before any signal is counted.")

SIGNALS = (
    # From the entry's matches.
    Signal("count", Sign.EITHER, "The logs match the entry often."),
    Signal("inside longer entries", Sign.AGAINST, "The entry's matches lie inside those of longer entries."),
    Signal("capitalised", Sign.FOR, "The entry is written with capitals, in lines that use them."),
    Signal("lower case", Sign.AGAINST, "The entry is written without capitals, in lines that use them."),
    Signal("overlaps another match", Sign.AGAINST, "The entry's matches share words with a match beside them."),
    Signal("beside a rare word", Sign.AGAINST, "A rare word is next to the entry, as if both were part of one name."),
    Signal("in the graph", Sign.FOR, "The knowledge graph gives the entry a type."),
    # From its words.
    Signal("one word", Sign.EITHER, "The entry is a single word."),
    Signal("words belong together", Sign.FOR, "The entry's words meet in the logs more often than by chance."),
    Signal("usual length", Sign.FOR, "Much of the list has as many words as the entry."),
    Signal("common", Sign.EITHER, "The entry's words would often meet by chance in the language at large."),
    Signal("common, in a noisy list", Sign.AGAINST, "The entry is common, in a list that takes in words by accident."),
    Signal("count, in a noisy list", Sign.AGAINST, "The entry is often matched, in such a list."),
    Signal("function word", Sign.AGAINST, 'The entry is as common as words like "the" and "to".'),
    Signal("only everyday words", Sign.AGAINST, "The entry has several words, and even the rarest is an everyday one."),
    Signal("no more frequent than anywhere", Sign.AGAINST, "The entry is common, and hardly more so in the logs."),
    # From the lists that hold it.
    Signal("lists that hold it", Sign.AGAINST, "Several lists have an entry with this key."),
    Signal("shortest list that holds it", Sign.FOR, "The list is short, beside the others that hold this key."),
    # From the members of the round before. The first round has none of these.
    Signal("further off", Sign.FOR, "The words two to five away from the entry are those around the members."),
    Signal("words before", Sign.FOR, "The one or two words before the entry are those before the members."),
    Signal("words after", Sign.FOR, "The one or two words after the entry are those after the members."),
    Signal("both sides", Sign.FOR, "The pair of words on either side of the entry also encloses members."),
    Signal("types and sites", Sign.FOR, "The entry has the graph types and clicked sites of the members."),
    Signal("used like any entity", Sign.FOR, "The words next to the entry are those next to members of any list."),
    Signal("suits another list better", Sign.AGAINST, "The entry's contexts fit another list that holds it better."),
    Signal("member of another list", Sign.AGAINST, "The entry is a likely member of another list."),
)


def excess(values: Array, over: float, at_most: float) -> Array:
    """Return how far each value is over a threshold, from 0 to `at_most`, so that no extreme outweighs the rest."""
    return np.clip(values - over, 0, at_most)
