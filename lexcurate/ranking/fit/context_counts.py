"""The views of context that fit uses, counted a block at a time and kept on disk."""

import itertools
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from lexcurate.algorithms.affinity import Affinity, Votes
from lexcurate.algorithms.arrays import Array
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.features import blocks_of, context_views, link_features
from lexcurate.runtime.executor import Executor
from lexcurate.storage.files import read_array, write_arrays


@dataclass(frozen=True)
class Views:
    folder: Path
    widths: dict[str, int]
    edges: Array
    """Where each block starts in `Mentions.keys`, and where the last one ends."""

    def affinity(self, name: str) -> Affinity:
        def load(number: int) -> Votes:
            return Votes(*(read_array(self.folder, f"{number} {name} {field}") for field in Votes._fields))

        return Affinity(load, self.edges, self.widths[name])


def count_views(folder: Path, evidence: Evidence, executor: Executor) -> Views:
    blocks = blocks_of(evidence)
    widths, *_ = executor(partial(_count_block, folder, evidence), enumerate(blocks))
    return Views(folder, widths, np.array([0, *(rows.stop for rows in blocks)]))


def _count_block(folder: Path, evidence: Evidence, block: tuple[int, slice]) -> dict[str, int]:
    number, rows = block
    mentions, widths = evidence.mentions.of_rows(rows), {}
    links = ((name, link_features(getattr(evidence, name), mentions.keys)) for name in ("types", "sites"))
    for name, counts in itertools.chain(context_views(mentions, evidence.log_words), links):
        arrays = Votes.of(counts)._asdict()
        write_arrays(folder, **{f"{number} {name} {field}": array for field, array in arrays.items()})
        widths[name] = counts.shape[1]
    return widths
