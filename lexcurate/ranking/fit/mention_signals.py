"""The signals that come from how a key's mentions are written, and from the tokens beside them.

They are the same in every list. Most are a mean over the key's distinct contexts, so a line that is repeated a thousand
times counts once. `signals.py` says what each one means.
"""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, run_starts, stable_order
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import AFTER, BEFORE, EDGE, Mentions
from lexcurate.evidence.word_counts import WordCounts, id_pairs
from lexcurate.evidence.word_frequencies import LEAST_TEXT_SIZE, ZIPF_EVERYDAY, ZIPF_FUNCTION_WORD, zipf_of
from lexcurate.ranking.fit.signals import SignalValues, excess
from lexcurate.text.shapes import Gap, Shape

CONTEXTS = "contexts"
"""Among a block's signals, how many distinct contexts each key has in the sample. Fit does not weigh it."""

_CLOSE_GAPS = (Gap.SPACE, Gap.NOTHING, Gap.HYPHEN)
"""The gaps that the words of one name may have between them."""
_ATTACHING_GAPS = (Gap.HYPHEN, Gap.JOINER)
_CAPITAL_SHAPES = (Shape.CAPITALISED, Shape.UPPER)
_NAME_SCRIPTS = (Shape.HAN, Shape.KATAKANA, Shape.SPACELESS)
"""The scripts without spaces that names are written in. Hiragana is mostly for the grammar between them."""
_ZIPF_ORDINARY = 3.5
_ZIPF_GRAMMAR = 6
_CONTEXTS_OF_A_SET_PHRASE = 10
"""With this many, a set phrase is half believed."""

_ONE_SCRIPT_SHARE = 0.85
"""Where this share of the touching neighbours is in one script, as in Chinese, a neighbour's script says nothing."""
_USUAL_RUN_ON = 0.35
"""Each side of a mention is then taken to run on this often, which is about as often as in Japanese."""
_KEYS_IN_THE_SAMPLE = 5000


class _Side(NamedTuple):
    """What is before each sampled mention, or what is after it."""

    word: Array
    shape: Array
    gap: Array
    is_close: Array
    repeats: Array
    """The share of the key's contexts that are other ones with the same word here."""
    pair: tuple[Array, Array]
    """The two words that meet at this end of the mention, in reading order."""


class MentionSignals:
    """Computes the signals for blocks of `Mentions.keys`."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._list_words = WordCounts.sum(entries.word_counts() for entries in evidence.lists.values())
        # Keys are hashes, so the first are a random sample.
        sample = evidence.mentions.of_key_slice(slice(0, min(len(evidence.mentions.keys), _KEYS_IN_THE_SAMPLE)))
        self._has_one_script = _has_one_script(sample)
        self._variety = _variety(sample)
        self.capitalised_words = _capitalised_words(sample, evidence)

    def of(self, block: slice) -> SignalValues:
        mentions = self._evidence.mentions.of_key_slice(block)
        owners = mentions.owners
        contexts = np.maximum(np.bincount(owners, minlength=len(mentions.keys)), 1)

        def mean(of_each_mention: Array) -> Array:
            return np.bincount(owners, of_each_mention, len(contexts)) / contexts

        before, after = _sides(mentions, owners, contexts[owners])
        repeats = np.maximum(mean(before.repeats), mean(after.repeats))
        count = mentions.total("count")
        nested = mentions.total("nested")
        return {
            CONTEXTS: contexts,
            "set phrase": self._variety * repeats**2 * contexts / (contexts + _CONTEXTS_OF_A_SET_PHRASE),
            "inside longer entries": nested / (nested + count + 1),
            "overlaps another match": mentions.total("overlapping") / np.maximum(count, 1),
            **{name: mean(values) for name, values in self._of_each_mention(mentions, before, after).items()},
        }

    def _of_each_mention(self, mentions: Mentions, before: _Side, after: _Side) -> SignalValues:
        uses_case = mentions.shape("line_uses_case") > 0
        is_upper = (mentions.shape("first") == Shape.UPPER) & (mentions.shape("last") == Shape.UPPER)
        runs_on = self._runs_on(before, uses_case), self._runs_on(after, uses_case)
        return {
            "upper case": is_upper & uses_case,
            "attached": _is_among(before.gap, _ATTACHING_GAPS) | _is_among(after.gap, _ATTACHING_GAPS),
            "runs on": np.maximum(*runs_on),
            "runs on both ways": np.minimum(*runs_on),
            "inside a word": np.maximum(self._inside_a_word(before), self._inside_a_word(after)),
            "beside a rare word": np.maximum(self._rarity(before), self._rarity(after)),
            "beside a name's word": self._lead_in_lists(before) + self._lead_in_lists(after),
            "same neighbour": self._repeats_as_a_name(before) + self._repeats_as_a_name(after),
        }

    def _runs_on(self, side: _Side, uses_case: Array) -> Array:
        """Return whether the neighbour is written as more of the same name would be."""
        if self._has_one_script:
            return np.full(len(side.gap), _USUAL_RUN_ON)
        has_capital = side.is_close & uses_case & _is_among(side.shape, _CAPITAL_SHAPES)
        touches = (side.gap == Gap.NOTHING) & _is_among(side.shape, _NAME_SCRIPTS)
        return has_capital | touches

    def _inside_a_word(self, side: _Side) -> Array:
        words = self._evidence.word_frequencies.spaceless
        if words is None:
            return np.zeros(len(side.gap))
        return words.chance_of_one_word(*side.pair) * (side.gap == Gap.NOTHING)

    def _rarity(self, side: _Side) -> Array:
        """Return how rare a close neighbour is in the logs, from 0 to 1. The words around a whole name are common."""
        log_words = self._evidence.log_words
        zipf = zipf_of(np.maximum(log_words.count(side.word), 1) / max(log_words.total, 1))
        commonness = excess(zipf, over=ZIPF_EVERYDAY, at_most=3) / 3
        return (1 - commonness) * side.is_close

    def _lead_in_lists(self, side: _Side) -> Array:
        """Return how much commoner a close neighbour is in the lists than in the language, from 0 to 1."""
        zipf_in_lists = zipf_of(self._list_words.count(side.word) / max(self._list_words.total, LEAST_TEXT_SIZE))
        lead = zipf_in_lists - self._evidence.word_frequencies.of(side.word)
        return excess(lead, over=0, at_most=2) / 2 * side.is_close

    def _repeats_as_a_name(self, side: _Side) -> Array:
        is_grammar = self._evidence.word_frequencies.of(side.word) >= _ZIPF_GRAMMAR
        return self._variety * side.repeats * (side.is_close & ~is_grammar)


def _sides(mentions: Mentions, owners: Array, contexts: Array) -> tuple[_Side, _Side]:
    """Return both sides, given the index of each sampled mention's key, and that key's number of contexts."""

    def side(name: str, word: Array, pair: tuple[Array, Array]) -> _Side:
        gap = np.ascontiguousarray(mentions.shape(f"gap_{name}"))
        repeats = (_count_equals(id_pairs(owners, word)) - 1) / contexts * (word != EDGE)
        return _Side(word, mentions.shape(name), gap, _is_among(gap, _CLOSE_GAPS), repeats, pair)

    first, last = mentions.end_words.T
    before, after = np.ascontiguousarray(mentions.neighbours[:, [BEFORE, AFTER]].T)
    return side("before", before, pair=(before, first)), side("after", after, pair=(last, after))


def _count_equals(values: Array) -> Array:
    """Return how often each of the values occurs among them."""
    order = stable_order(values)
    sizes = np.diff(run_starts(values[order]), append=len(values))
    counts = np.empty_like(order)
    counts[order] = np.repeat(sizes, sizes)
    return counts


def _is_among(codes: Array, wanted: tuple[int, ...]) -> Array:
    """This is `np.isin` for a few small numbers, without its cost of setting up."""
    return np.logical_or.reduce([codes == int(code) for code in wanted])


def _has_one_script(mentions: Mentions) -> bool:
    """Return whether the logs are written without spaces, and in one script."""
    touches = mentions.shape("gap_after") == Gap.NOTHING
    if 2 * touches.sum() <= len(touches):
        return False
    uses_by_shape = np.bincount(mentions.shape("after")[touches])
    return bool(uses_by_shape.max() > _ONE_SCRIPT_SHARE * touches.sum())


def _capitalised_words(mentions: Mentions, evidence: Evidence) -> float:
    """Return the share of ordinary words that have a capital within a sentence. In German, every noun does."""
    zipf = evidence.word_frequencies.of(mentions.neighbours[:, AFTER])
    is_ordinary = (zipf > _ZIPF_ORDINARY) & (zipf < ZIPF_FUNCTION_WORD)
    could_have_one = (mentions.shape("gap_after") == Gap.SPACE) & (mentions.shape("line_uses_case") > 0)
    shapes = mentions.shape("after")[is_ordinary & could_have_one]
    # Before any are seen, one in five is taken to.
    return float(np.isin(shapes, _CAPITAL_SHAPES).sum() + 2) / (len(shapes) + 10)


def _variety(mentions: Mentions) -> float:
    """Return how often two contexts of a key differ on their more repetitive side, from 0 to 1.

    Where every name comes after "navigate to", a neighbour that keeps coming back says nothing.
    """
    owners = mentions.owners
    contexts = np.bincount(owners, minlength=len(mentions.keys))
    repeats = [np.bincount(owners, side.repeats, len(contexts)) for side in _sides(mentions, owners, contexts[owners])]
    has_several = contexts > 1
    sameness = np.maximum(*repeats)[has_several] / (contexts[has_several] - 1)
    return float(1 - sameness.sum() / (len(sameness) + 1))
