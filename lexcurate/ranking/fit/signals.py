"""The signals that a matched entry's fit is estimated from, declared once.

To add a signal:

1. Compute it in `mention_signals.py`, `word_signals.py` or `context_signals.py`, by what it is made from.
2. Add its record to `SIGNALS`, in the order of computing.
3. Run `python -m benchmarks.fit_weights DOMAIN... --write`, which estimates all the weights again. Do so too after
   changing a signal's thresholds or caps, as they set the scale of its weight.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum

import numpy as np

from lexcurate.algorithms.arrays import Array

SignalValues = dict[str, Array]
"""By the name of each signal, its value for each of some entries."""
ByList = dict[str, Array]
"""By the name of each list, a value for each of its matched keys."""
CONTEXTS_FOR_HALF = 3
"""The `sureness` of this many contexts is a half."""


class Question(StrEnum):
    """A match is true if the answer to all three is yes. "Play" fails the first, and "Elton" the second."""

    NAME = "is it a name"
    WHOLE = "is it the whole name"
    LIST = "is it of this list"


class Sign(Enum):
    """The way that a signal may count. It is fixed beforehand, so that a quirk of some domain cannot turn it round."""

    FOR = "a weight of zero or more"
    AGAINST = "a weight of zero or less"


@dataclass(frozen=True)
class Signal:
    """One thing that is measured of every matched entry."""

    name: str
    questions: tuple[Question, ...]
    """Those that it bears on. It has a weight in each."""
    sign: Sign
    meaning: str


_NAME = (Question.NAME,)
_WHOLE = (Question.WHOLE,)
_LIST = (Question.LIST,)

SIGNALS = (
    # From the entry's mentions. A *close* neighbour has at most a space or a hyphen between it and the mention.
    Signal("set phrase", _NAME, Sign.AGAINST, "Nearly all of many contexts have one word before the entry, or after."),
    Signal("inside longer entries", _NAME, Sign.AGAINST, "The entry's matches lie inside those of longer entries."),
    Signal("overlaps another match", _WHOLE, Sign.AGAINST, "The entry's matches share words with a match beside them."),
    Signal("upper case", _NAME, Sign.FOR, "The entry is written all in capitals, in lines that are not."),
    Signal("attached", _WHOLE, Sign.AGAINST, "A hyphen, a dot or a slash joins the entry to another token."),
    Signal("runs on", _WHOLE, Sign.AGAINST, "A close neighbour has a capital, or is in a script that names are in."),
    Signal("runs on both ways", _WHOLE, Sign.AGAINST, "That is so of both neighbours."),
    Signal("inside a word", _WHOLE, Sign.AGAINST, "In text without spaces, the match starts or ends within a word."),
    Signal("beside a rare word", _WHOLE, Sign.AGAINST, "A close neighbour is rare in the logs."),
    Signal("beside a name's word", _WHOLE, Sign.AGAINST, "A close neighbour is a word that the lists' names use."),
    Signal("same neighbour", _WHOLE, Sign.AGAINST, "One close neighbour keeps coming back, and it is not grammar."),
    # From its words.
    Signal("many letters", _NAME, Sign.FOR, "The entry is too long to be matched by accident."),
    Signal("number", _NAME, Sign.AGAINST, "The entry has no letters."),
    Signal("function word", _NAME, Sign.AGAINST, 'The entry is as common as words like "the" and "to".'),
    Signal("common, in a long list", _NAME, Sign.AGAINST, "The entry is common, in a list that was probably mined."),
    Signal("common, in a noisy list", _NAME, Sign.AGAINST, "The entry is common, in a list of many everyday words."),
    Signal("often matched, in a noisy list", _NAME, Sign.AGAINST, "The entry has many contexts, in such a list."),
    Signal("lower case", _NAME, Sign.AGAINST, "The entry is written without the capitals that the list's names get."),
    Signal("common, but capitalised", _NAME, Sign.FOR, "The entry has capitals, in logs whose common words lack them."),
    Signal("words meet by chance", _NAME, Sign.AGAINST, "The entry's words meet in the logs as often as any would."),
    Signal("ends in a common word", _WHOLE, Sign.AGAINST, "The last of the entry's words is common elsewhere too."),
    Signal("a dictionary word", _WHOLE, Sign.AGAINST, "In text without spaces, the entry is a word of the language."),
    Signal("words unlike the list's", _NAME, Sign.AGAINST, "The entry's words are rarer in the list than anywhere."),
    Signal("words like the list's", _LIST, Sign.FOR, "The entry's words are commoner in the list than anywhere."),
    Signal("usual length", _LIST, Sign.FOR, "Much of the list has as many words as the entry."),
    Signal("shortest list that holds it", _LIST, Sign.FOR, "The list is short, beside the others that hold this key."),
    # From the members of the round before. The first round has none of these.
    Signal("further off", _LIST, Sign.FOR, "The words two to five away from the entry are those around the members."),
    Signal("nearest words", _NAME + _LIST, Sign.FOR, "The words and marks beside the entry are those of the members."),
    Signal("written alike", _LIST, Sign.FOR, "The entry's case, script and quotation marks are those of the members."),
    Signal("nearest words, many times", _LIST, Sign.FOR, "The nearest words say so, in many contexts."),
    Signal("nearer the members", _NAME, Sign.FOR, "Many contexts put the entry with the members, not with the rest."),
    Signal("used like any entity", _NAME, Sign.FOR, "The tokens beside the entry are those of any list's members."),
    Signal("used like any entity, many times", _NAME, Sign.FOR, "That is so in many contexts."),
    Signal("a member and a word", _WHOLE, Sign.AGAINST, "The entry is a member with a common word after it."),
    Signal("types and sites", _LIST, Sign.FOR, "The entry has the graph types and clicked sites of the members."),
)


def as_float32(signals: SignalValues) -> SignalValues:
    return {name: values.astype(np.float32) for name, values in signals.items()}


def sureness(contexts: Array) -> Array:
    """Return how far to trust a mean over this many contexts or members, from 0 to 1."""
    return contexts / (contexts + CONTEXTS_FOR_HALF)


def excess(values: Array, over: float, at_most: float) -> Array:
    """Return how far each value is over a threshold, from 0 to `at_most`, so that no extreme outweighs the rest."""
    return np.clip(values - over, 0, at_most)
