"""The counts of each mentioned key's contexts, types and sites, made a block at a time and kept on disk.

A *view* is one kind of feature, such as "word before" or "types". Each view has its own matrix of keys × features.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.affinity import Affinity, Votes
from lexcurate.algorithms.arrays import Array
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import Mentions
from lexcurate.ranking.features import context_views, key_blocks, label_features
from lexcurate.runtime.executor import Executor
from lexcurate.storage.array_file import read_array_file, write_array_file


@dataclass(frozen=True)
class ContextCounts:
    """The matrices of all the views, in a folder."""

    folder: Path
    widths: dict[str, int]
    """How many features each view has."""
    edges: Array
    """Where each block starts in `Mentions.keys`, and where the last one ends."""

    @property
    def key_count(self) -> int:
        return int(self.edges[-1])

    def affinity(self, view: str) -> Affinity:
        """Open one view, to ask how like the features of some group's members those of each key are."""

        def load_block(number: int) -> Votes:
            return Votes(**read_array_file(self.folder, f"{number} {view}"))

        return Affinity(load_block, self.edges, self.widths[view])


def count_views(folder: Path, evidence: Evidence, executor: Executor) -> ContextCounts:
    """Count every view into the folder."""
    blocks = key_blocks(evidence)
    widths_by_block = executor(partial(_count_block, folder, evidence, len(blocks)), enumerate(blocks))
    edges = np.array([0, *(block.stop for block in blocks)])
    return ContextCounts(folder, widths_by_block[0], edges)


def _count_block(
    folder: Path, evidence: Evidence, block_count: int, numbered_block: tuple[int, slice]
) -> dict[str, int]:
    """Write one block of every view, and return the views' widths, which are the same in every block."""
    number, block = numbered_block
    widths = {}
    for view, counts in _all_views(evidence.mentions.of_key_slice(block), evidence):
        votes = Votes.of(counts)
        widths[view] = counts.shape[1]
        if block_count == 1:
            # No other block has to agree on the columns, and few of them are in use.
            votes, widths[view] = votes.renumbered()
        write_array_file(folder, f"{number} {view}", votes._asdict())
    return widths


def _all_views(mentions: Mentions, evidence: Evidence) -> Iterator[tuple[str, sp.csr_array]]:
    yield from context_views(mentions, evidence.log_words)
    yield "types", label_features(evidence.types, mentions.keys)
    yield "sites", label_features(evidence.sites, mentions.keys)
