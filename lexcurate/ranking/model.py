"""Stage: vectors for the keys that have features, and label-free fit for those that the logs mention."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, distinct, unit_rows
from lexcurate.algorithms.cca import embed
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.features import paper_features
from lexcurate.ranking.fit import NEAREST_WORDS, judge
from lexcurate.ranking.signals import describe_matched
from lexcurate.ranking.tables import read_array, write_arrays

DIMENSIONS = 64
LINKED_PER_LIST = 20_000
"""How many of a list's entries get a vector from their types and clicks alone."""


@dataclass(frozen=True)
class Judged:
    """One list's keys that occur in the logs, sorted, with their log odds and the signals behind them."""

    keys: Array
    odds: Array
    signals: Array
    context: Array
    """Those of the signals that say how plainly the nearest words mark an entry as a member."""


def build_vectors(folder: Path, evidence: Evidence, seed: int) -> None:
    mentions = evidence.mentions
    linked = distinct(np.concatenate([evidence.types.keys, evidence.sites.keys]))
    # Keys are hashes, so the first ones are a random sample.
    extra = [linked[entries.holds(linked)][:LINKED_PER_LIST] for entries in evidence.lists.values()]
    keys = distinct(np.concatenate([mentions.keys[mentions.total("count") > 0], *extra]))
    vectors = embed(paper_features(evidence, keys), DIMENSIONS, seed) if len(keys) else np.empty((0, 0), np.float32)
    write_arrays(folder, keys=keys, vectors=unit_rows(vectors))


def build_fit(folder: Path, evidence: Evidence) -> None:
    lists = describe_matched(evidence)
    odds, signals = judge(evidence, lists)
    for number, (name, matched) in enumerate(lists.items()):
        (folder / str(number)).mkdir()
        matrix = np.array(list(signals[name].values()), np.float32).T
        keys = evidence.mentions.keys[matched.rows]
        write_arrays(folder / str(number), keys=keys, odds=odds[name].astype(np.float32), signals=matrix)
        write_arrays(folder / str(number), context=np.column_stack([signals[name][each] for each in NEAREST_WORDS]))


def read_judged(folder: Path, evidence: Evidence, name: str) -> Judged:
    own = folder / str(list(evidence.lists).index(name))
    return Judged(*(read_array(own, field.name) for field in fields(Judged)))
