"""Stage: label-free fit for the keys that the logs mention."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, sigmoid
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_counts import WordCounts
from lexcurate.ranking.fit.context_counts import count_views
from lexcurate.ranking.fit.entry_signals import describe_matched
from lexcurate.ranking.fit.rounds import estimate_fit
from lexcurate.runtime.executor import Executor
from lexcurate.storage.files import ArrayWriter, read_array, read_json, write_arrays, write_json


@dataclass(frozen=True)
class ListFit:
    """One list's keys that occur in the logs, sorted, with their log odds and the signals behind them."""

    folder: Path

    @classmethod
    def of(cls, fit: Path, evidence: Evidence, name: str) -> "ListFit":
        return cls(fit / str(list(evidence.lists).index(name)))

    @property
    def keys(self) -> Array:
        return read_array(self.folder, "keys")

    @property
    def odds(self) -> Array:
        return read_array(self.folder, "odds")

    @property
    def signal_names(self) -> list[str]:
        return list(read_json(self.folder / "signals.json"))

    def signal(self, name: str) -> Array:
        return read_array(self.folder, "signals")[self.signal_names.index(name)]

    def member_words(self) -> WordCounts:
        """The words of the keys, each weighted by its key's fit."""
        return WordCounts.load(self.folder)


def build_fit(folder: Path, evidence: Evidence, executor: Executor) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        views = count_views(Path(scratch), evidence, executor)
        lists = describe_matched(evidence)
        odds, signals = estimate_fit(views, lists)
    for name, matched in lists.items():
        (own := ListFit.of(folder, evidence, name).folder).mkdir()
        write_arrays(own, keys=evidence.mentions.keys[matched.rows], odds=odds[name])
        write_json(own / "signals.json", list(signals[name]))
        with ArrayWriter(own, signals=np.float32) as writer:
            for values in signals[name].values():
                writer.append(signals=values[None])
        WordCounts.of(matched.tokens.words, np.repeat(sigmoid(odds[name]), matched.tokens.lengths)).save(own)
