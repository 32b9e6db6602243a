"""Keep the sentences that the ranking learns from apart from those that the tagger is trained and tested on.

A lexicon that has learned from a test sentence is flattered by it. One that has learned from a training sentence is
too right there, so the tagger comes to trust it more than it should. Sentences are compared by their letters, so a copy
in another file or another format is found too.
"""

import itertools
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct
from lexcurate.checks.tagging.corpus import LabelledCorpus
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError
from lexcurate.sources.labelled import Sentence
from lexcurate.sources.running_text import sentence_keys


class HeldOut(NamedTuple):
    """A corpus and some examples that have no sentence in common."""

    corpus: LabelledCorpus
    examples: list[Sentence]
    warnings: list[str]
    """What was left out of each."""


def hold_out(corpus: LabelledCorpus, examples: list[Sentence]) -> HeldOut:
    """Leave the examples out of the corpus. If they are most of its training set, the two get half of those each."""
    given_keys = _keys_of(examples)
    example_keys = given_keys
    train_keys = _keys_of(corpus.train)
    is_shared = np.isin(train_keys, example_keys)
    warnings = []

    if is_shared.mean() > 0.5:
        for_the_tagger = distinct(train_keys[is_shared])[::2]
        is_learned = ~np.isin(example_keys, for_the_tagger)
        examples = _those(examples, is_learned)
        example_keys = example_keys[is_learned]
        train = _those(corpus.train, ~np.isin(train_keys, example_keys))
        warnings.append(
            f"The examples hold {is_shared.sum():,} of the sentences of {corpus.train_file}, so those were divided: "
            f"the ranking learned from {counted(len(examples), 'example')}, and the tagger from {len(train):,} others."
        )
    else:
        train = _those(corpus.train, ~is_shared)
        warnings += _warn_of_left_out(corpus.train_file, corpus.train, train)
    if not _marks_slots(train) or not _marks_slots(examples):
        problem = f"{corpus.train_file} has too few labelled sentences that are not among the examples."
        raise LexcurateError(f"{problem} Label more, or leave out --examples.")

    tests = {}
    for name, sentences in corpus.tests.items():
        fresh = _those(sentences, ~np.isin(_keys_of(sentences), example_keys))
        # If a whole test set was given as examples, all that is left of it is copies of the tagger's own half.
        if _marks_slots(_those(fresh, ~np.isin(_keys_of(fresh), given_keys))):
            tests[name] = fresh
        warnings += _warn_of_left_out(name, sentences, tests.get(name, []))
    if not tests:
        problem = "There is nothing to test on: the ranking learns from every labelled test sentence."
        raise LexcurateError(f"{problem} Give --examples other sentences, such as those of {corpus.train_file}.")
    return HeldOut(LabelledCorpus(corpus.train_file, train, tests), examples, warnings)


def _warn_of_left_out(name: str, before: list[Sentence], after: list[Sentence]) -> list[str]:
    if len(after) == len(before):
        return []
    share = f"{len(before) - len(after):,} of the {len(before):,} sentences" if after else "all"
    return [f"Left out {share} of {name}, which the ranking learned from."]


def _keys_of(sentences: list[Sentence]) -> Keys:
    return sentence_keys(pl.Series([sentence.text for sentence in sentences], dtype=pl.String))


def _those(sentences: list[Sentence], is_wanted: Array) -> list[Sentence]:
    return list(itertools.compress(sentences, is_wanted))


def _marks_slots(sentences: list[Sentence]) -> bool:
    return any(tag != "O" for sentence in sentences for tag in sentence.tags)
