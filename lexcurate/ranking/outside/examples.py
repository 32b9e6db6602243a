"""Learning from labelled sentences: a better probability that a match of each key is true.

1. Slot taggers are trained on the examples, with the lists' matches and their fit among the features.
2. They read a few of each key's mentions in the logs, and say how likely each is to be exactly a slot of the list.
3. That is blended with the fit so far, by weights that cross-validation within the examples sets.
4. Each of a key's matches in the examples then counts directly, as a true or a false one.

A list that the examples never label keeps its fit, except where they give its very text to another list.
"""

import itertools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, logit, sigmoid
from lexcurate.core.evidence_report import NOTABLE_CHANGE, ExamplesEffect
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.examples import Examples
from lexcurate.ranking.outside.blend import Blended, LabelledList, Opinions, Trials, blend
from lexcurate.ranking.outside.crf import ClassSpans
from lexcurate.ranking.outside.passages import LabelledPassage, LogPassage, labelled_passages, log_passages
from lexcurate.ranking.outside.tagger import FOLDS, Taggers
from lexcurate.ranking.outside.token_features import MatchedOdds, TokenFeatures
from lexcurate.runtime.threads import pipelined

_MOST_TAGGED_LISTS = 24
"""The taggers tell so many of the most labelled lists apart. Any others are recalibrated and counted all the same."""
_MATCHES_IN_A_GUESS = 1.5
"""Beside a key's labelled matches, all else that is known of it weighs as much as so many."""
_SUREST_FIT = 1e-6

_NO_OPINIONS = Opinions(np.empty(0, np.int64), np.empty((0, FOLDS + 1)), np.empty(0))


class NewMatches(NamedTuple):
    """The labelled matches of keys that only the examples mention. They show how unseen entries fare in new text."""

    keys: Keys
    """Sorted and distinct."""
    true: Array
    total: Array


class Learned(NamedTuple):
    """What the examples teach, by list."""

    odds: dict[str, Array]
    new_matches: dict[str, NewMatches]
    """Only for the lists that the examples label."""
    effects: dict[str, ExamplesEffect]
    """Likewise."""


class _Labels(NamedTuple):
    """Mentions in the examples, with `LabelledPassage.mention_classes`."""

    keys: Keys
    classes: Array
    is_logged: Array

    @classmethod
    def of(cls, labelled: LabelledPassage) -> "_Labels":
        mentions = labelled.passage.mentions
        is_logged = labelled.is_logged[labelled.passage.lines[mentions.start]]
        return cls(mentions.phrase, labelled.mention_classes(), is_logged)

    def tally(self, keys: Keys, which: Array | bool = True) -> Array:
        """Return how many of the mentions, or of some of them, have each of these sorted keys."""
        indices = find(keys, self.keys)
        return np.bincount(indices[(indices >= 0) & which], minlength=len(keys))


def learn_from_examples(
    examples: Examples, evidence: Evidence, lists: Mapping[str, MatchedOdds], signals: Mapping[str, Mapping[str, Array]]
) -> Learned:
    """Return the log odds of each list's matched keys, given those without the examples and the signals behind them."""
    class_of = {name: number for number, name in enumerate(examples.summary["spans"])}
    passages = labelled_passages(examples, evidence)
    training = next(passages, None)
    if training is None:
        return Learned({name: matched.odds for name, matched in lists.items()}, {}, {})

    chances = {name: sigmoid(matched.odds.astype(np.float64)) for name, matched in lists.items()}
    blended = blend(_consult_taggers(examples, evidence, training, class_of, lists, signals))
    chances |= _within_room({name: each.chances for name, each in blended.items()}, chances, lists)

    parts = map(_Labels.of, itertools.chain([training], passages))
    labels = _Labels(*map(np.concatenate, zip(*parts, strict=True)))
    odds = {}
    for name, matched in lists.items():
        counted = _count_in(labels, matched.keys, chances[name], class_of.get(name))
        is_unchanged = name not in blended and labels.tally(matched.keys, labels.classes >= 0) == 0
        odds[name] = np.where(is_unchanged, matched.odds, logit(counted, _SUREST_FIT)).astype(np.float32)

    new_matches = {name: _new_matches(labels, evidence, lists[name].keys, number) for name, number in class_of.items()}
    effects = {
        name: _describe_effect(labels, number, lists[name], odds[name], blended.get(name))
        for name, number in class_of.items()
    }
    return Learned(odds, new_matches, effects)


def _consult_taggers(
    examples: Examples,
    evidence: Evidence,
    training: LabelledPassage,
    class_of: Mapping[str, int],
    lists: Mapping[str, MatchedOdds],
    signals: Mapping[str, Mapping[str, Array]],
) -> dict[str, LabelledList]:
    """Train the taggers, and return what they and the examples say of each labelled list that has matched keys."""
    spans = {name: int(np.sum(training.slots.classes == number)) for name, number in class_of.items()}
    spans = {name: count for name, count in spans.items() if len(lists[name].keys)}
    if not spans:
        return {}
    most_labelled = sorted(spans, key=lambda name: -spans[name])[:_MOST_TAGGED_LISTS]
    tagged = sorted(most_labelled, key=lambda name: class_of[name])
    taggers = Taggers(TokenFeatures(evidence, lists, tagged), training, [class_of[name] for name in tagged])

    mentions = training.passage.mentions
    weights = np.ones(len(mentions.start))
    own_text = LogPassage(training.passage, mentions.start, mentions.length, mentions.phrase, weights)
    tagged_keys = [lists[name].keys for name in tagged]
    logs = log_passages(examples, evidence, distinct(np.concatenate(tagged_keys)))
    opinions = dict(zip(tagged, _read(taggers, tagged_keys, itertools.chain([own_text], logs)), strict=True))

    classes = training.mention_classes()
    folds = taggers.folds_at(mentions.start)
    described = {}
    for name, span_count in spans.items():
        indices = find(lists[name].keys, mentions.phrase)
        is_own = indices >= 0
        described[name] = LabelledList(
            odds=lists[name].odds,
            signals=signals[name],
            spans=span_count if name in tagged else 0,
            trials=Trials(indices[is_own], classes[is_own] == class_of[name], folds[is_own]),
            opinions=opinions.get(name, _NO_OPINIONS),
        )
    return described


def _read(taggers: Taggers, keys_by_class: list[Keys], passages: Iterable[LogPassage]) -> list[Opinions]:
    """Return the taggers' opinions of each class's keys, from their mentions in some passages."""

    def read(text: LogPassage) -> tuple[Array, ...]:
        indices = np.array([find(keys, text.keys) for keys in keys_by_class])
        classes, mentions = np.nonzero(indices >= 0)
        spans = ClassSpans(text.starts[mentions], text.lengths[mentions], classes)
        return classes, indices[classes, mentions], taggers.chances(text.passage, spans), text.weights[mentions]

    classes, key_indices, chances, weights = map(np.concatenate, zip(*pipelined(read, passages), strict=True))
    masks = (classes == number for number in range(len(keys_by_class)))
    return [Opinions.of(key_indices[is_own], chances[is_own], weights[is_own]) for is_own in masks]


def _within_room(
    blended: Mapping[str, Array], before: Mapping[str, Array], lists: Mapping[str, MatchedOdds]
) -> dict[str, Array]:
    """Return the blended chances, scaled down where a key's would add up to more than the other lists leave.

    The taggers know nothing of a list without labels, and would give its names to the nearest list that they do know.
    """
    all_keys = distinct(np.concatenate([matched.keys for matched in lists.values()]))
    indices = {name: find(all_keys, matched.keys) for name, matched in lists.items()}
    claimed = np.zeros(len(all_keys))
    room = np.ones(len(all_keys))
    for name in lists:
        if name in blended:
            claimed[indices[name]] += blended[name]
        else:
            room[indices[name]] -= before[name]
    scale = np.clip(room / np.maximum(claimed, _SUREST_FIT), 0, 1)
    return {name: chances * scale[indices[name]] for name, chances in blended.items()}


def _count_in(labels: _Labels, keys: Keys, chances: Array, own_class: int | None) -> Array:
    """Return the chances of one list's keys after their labelled matches. Their sum over the lists stays within 1."""
    total = labels.tally(keys)
    if own_class is None:
        # Whoever labelled the examples may not have looked for this list, so an unlabelled match says nothing.
        true = chances * labels.tally(keys, labels.classes < 0)
    else:
        true = labels.tally(keys, labels.classes == own_class)
    return (_MATCHES_IN_A_GUESS * chances + true) / (_MATCHES_IN_A_GUESS + total)


def _new_matches(labels: _Labels, evidence: Evidence, keys: Keys, own_class: int) -> NewMatches:
    keys = distinct(labels.keys[find(keys, labels.keys) >= 0])
    total = labels.tally(keys, ~labels.is_logged)
    is_new = total >= np.maximum(evidence.mentions.total("count", keys), 1)
    return NewMatches(keys[is_new], labels.tally(keys, labels.classes == own_class)[is_new], total[is_new])


def _describe_effect(
    labels: _Labels, own_class: int, before: MatchedOdds, odds_after: Array, blended: Blended | None
) -> ExamplesEffect:
    changes = sigmoid(odds_after) - sigmoid(before.odds)
    return ExamplesEffect(
        matches=int(labels.tally(before.keys).sum()),
        true=int(labels.tally(before.keys, labels.classes == own_class).sum()),
        weight=round(blended.tagger_weight, 3) if blended else 0.0,
        raised=int(np.sum(changes >= NOTABLE_CHANGE)),
        lowered=int(np.sum(changes <= -NOTABLE_CHANGE)),
    )
