"""The stage that estimates fit for the keys that the logs match, and the reader of its result."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, logit, sigmoid
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.ranking.fit.calibration import FIT_MARGIN
from lexcurate.ranking.fit.context_counts import count_views
from lexcurate.ranking.fit.matched_keys import MatchedKeys, describe_matched
from lexcurate.ranking.fit.rounds import estimate_fit, load_weights_by_round
from lexcurate.ranking.fit.signals import SignalValues
from lexcurate.ranking.outside.stage import Findings, correct_fit
from lexcurate.ranking.outside.token_features import MatchedOdds
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.runtime.executor import Executor
from lexcurate.storage.files import ArrayWriter, read_array, read_json, write_arrays, write_json


def build_fit(folder: Path, evidence: Evidence, packed_lists: Mapping[str, PackedList], executor: Executor) -> None:
    """Write a `ListFit` for each list. All the lists are estimated together, because they compete for keys."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        counts = count_views(Path(scratch), evidence, executor)
        lists = describe_matched(evidence, packed_lists)
        fit, signals = estimate_fit(counts, lists, load_weights_by_round())

    odds = {name: logit(list_fit, FIT_MARGIN).astype(np.float32) for name, list_fit in fit.items()}
    mentioned_keys = evidence.mentions.keys
    keys = {name: mentioned_keys[matched.mention_indices] for name, matched in lists.items()}
    odds, findings = correct_fit(evidence, {name: MatchedOdds(keys[name], odds[name]) for name in lists}, signals)

    for name, matched in lists.items():
        list_folder = ListFit.of(folder, evidence, name).folder
        _write_list_fit(list_folder, keys[name], matched, odds[name], signals[name])
        findings[name].save(list_folder)


def _write_list_fit(folder: Path, keys: Keys, matched: MatchedKeys, odds: Array, signals: SignalValues) -> None:
    folder.mkdir()
    write_arrays(folder, keys=keys, odds=odds, counts=matched.counts, is_entry=matched.is_entry)

    write_json(folder / "signals.json", list(signals))
    with ArrayWriter(folder, signals=np.float32) as writer:
        for values in signals.values():
            writer.append(signals=values[None])

    names = matched.tokens.take(np.flatnonzero(matched.is_entry))
    fit_of_each_word = np.repeat(sigmoid(odds[matched.is_entry]), names.lengths)
    WordCounts.of(names.words, fit_of_each_word).save(folder)


@dataclass(frozen=True)
class ListFit:
    """One list's matched keys on disk, with their log odds and the signals behind them."""

    folder: Path

    @classmethod
    def of(cls, stage_folder: Path, evidence: Evidence, name: str) -> "ListFit":
        """Return one list's part of what `build_fit` wrote."""
        list_number = list(evidence.lists).index(name)
        return cls(stage_folder / str(list_number))

    @property
    def keys(self) -> Keys:
        """The matched keys, ascending. The other arrays are in this order."""
        return read_array(self.folder, "keys")

    @property
    def odds(self) -> Array:
        """The log odds that a match of each key is true. Its fit is their sigmoid."""
        return read_array(self.folder, "odds")

    @property
    def counts(self) -> Array:
        """How often the logs mention each key."""
        return read_array(self.folder, "counts")

    @property
    def is_entry(self) -> Array:
        """Whether an entry has each key, and not only an alias."""
        return read_array(self.folder, "is_entry")

    @property
    def findings(self) -> Findings:
        """What examples and a judge's scores have shown that bears on the unseen entries too."""
        return Findings.load(self.folder)

    @cached_property
    def signal_names(self) -> list[str]:
        return list(read_json(self.folder / "signals.json"))

    @property
    def signals(self) -> Array:
        """The signals of the last round, as `signal_names` × keys."""
        return read_array(self.folder, "signals")

    def signal(self, name: str) -> Array:
        return self.signals[self.signal_names.index(name)]

    def member_words(self) -> WordCounts:
        """Return the counts of the entries' words, where a word counts by the fit of its key."""
        return WordCounts.load(self.folder)
