"""The stage that gives a CCA vector to each key with features. Keys that are used alike get near vectors.

The mathematics is in `algorithms/cca.py`. This module runs it over blocks of the keys × features matrix, on disk. Three
constants below are short cuts for large inputs, and `benchmarks/approximations.py` measures what they cost.
"""

import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms import cca
from lexcurate.algorithms.arrays import Array, Keys, distinct, unit_rows
from lexcurate.algorithms.hashing import even_range
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.features import key_blocks, paper_features
from lexcurate.runtime.executor import Executor
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays

DIMENSIONS = 64
LINKED_PER_LIST = 20_000
"""How many of a list's entries get a vector for having types or clicks, whether or not the logs mention them."""
MOST_FEATURES = 100_000
"""Only this many of the commonest features count towards a vector."""
SAMPLED_BLOCKS = 3
"""The directions are found on the first blocks, which are a random sample, and every block is projected on them."""
_KEYS_AT_ONCE = 200_000


class _Block(NamedTuple):
    """The keys in one range of hashes."""

    number: int
    mentioned: slice
    """Those in `Mentions.keys`."""
    linked: Keys
    """Those that get a vector for their types or clicks."""


def build_vectors(folder: Path, evidence: Evidence, seed: int, executor: Executor) -> None:
    """Write the sorted `keys` that have features, and their `vectors`, of length one and in float16."""
    blocks = _plan_blocks(evidence)
    numbers = range(len(blocks))

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        matrix = _BlockMatrix(Path(scratch))
        widths = executor(partial(matrix.count_features, evidence), blocks)
        matrix.choose_columns(numbers, widths[0])
        executor(matrix.whiten, numbers)
        matrix.find_axes(numbers[:SAMPLED_BLOCKS], seed, executor)
        executor(matrix.project, numbers)

        with ArrayWriter(folder, keys=np.uint64, vectors=np.float16) as writer:
            for number in numbers:
                writer.append(keys=matrix.keys(number), vectors=matrix.vectors(number))


def _plan_blocks(evidence: Evidence) -> list[_Block]:
    mentioned_blocks = key_blocks(evidence)
    linked = distinct(np.concatenate([_linked_keys(entries, evidence) for entries in evidence.lists.values()]))
    return [
        _Block(number, mentioned, linked[even_range(linked, number, len(mentioned_blocks))])
        for number, mentioned in enumerate(mentioned_blocks)
    ]


def _linked_keys(entries: Entries, evidence: Evidence) -> Keys:
    """Return a list's first keys that have types or clicks. Keys are hashes, so those are a random sample."""
    chunk_count = (entries.total + len(evidence.types.keys) + len(evidence.sites.keys)) // _KEYS_AT_ONCE + 1

    def chunk_of(keys: Keys, number: int) -> Keys:
        return keys[even_range(keys, number, chunk_count)]

    linked = np.empty(0, np.uint64)
    for number in range(chunk_count):
        keys = distinct(np.concatenate([chunk_of(evidence.types.keys, number), chunk_of(evidence.sites.keys, number)]))
        linked = np.concatenate([linked, keys[entries.holds(keys)]])
        if len(linked) >= LINKED_PER_LIST:
            break
    return linked[:LINKED_PER_LIST]


@dataclass(frozen=True)
class _BlockMatrix:
    """The matrix of keys × features, in numbered blocks on disk. The methods come in the order in which they are run.

    Every step reads and writes files, so that the work on a block can be sent to another machine.
    """

    folder: Path

    def count_features(self, evidence: Evidence, block: _Block) -> int:
        """Write a block's keys and counts, and return the number of columns, which is the same in every block."""
        mentions = evidence.mentions.of_key_slice(block.mentioned)
        keys = distinct(np.concatenate([mentions.keys[mentions.total("count") > 0], block.linked]))
        self._write(f"{block.number} keys", keys)

        counts = paper_features(evidence, mentions, keys)
        self._write_sparse(f"{block.number} counts", counts)
        return int(counts.shape[1])

    def choose_columns(self, numbers: range, width: int) -> None:
        """Total each column over all the blocks, and choose the commonest."""
        totals = np.zeros(width, np.float32)
        for number in numbers:
            cca.add_column_totals(self._read_sparse(f"{number} counts"), totals)

        used = np.flatnonzero(totals != 0)
        commonest = used[np.argsort(-totals[used], kind="stable")[:MOST_FEATURES]]
        write_arrays(self.folder, totals=totals, chosen=np.sort(commonest))

    def whiten(self, number: int) -> None:
        """Turn a block's counts into correlations, and keep the chosen columns."""
        correlations = cca.correlations(self._read_sparse(f"{number} counts"), self._read("totals"))
        self._write_sparse(f"{number} whitened", correlations[:, self._read("chosen")])

    def find_axes(self, numbers: range, seed: int, executor: Executor) -> None:
        """Find the canonical directions of these blocks, by a randomised SVD that passes over them a few times."""

        def products(axes: Array | None) -> list[cca.Product]:
            if axes is None:
                return executor(partial(self.multiply_at_random, seed), numbers)
            self._write("axes", axes)
            return executor(self.multiply_by_axes, numbers)

        self._write("axes", cca.directions(products, DIMENSIONS))

    def multiply_at_random(self, seed: int, number: int) -> cca.Product:
        """Return a block's part in the first pass of the SVD."""
        block = self._read_sparse(f"{number} whitened")
        return cca.product(block, cca.random_image(self.keys(number), DIMENSIONS, seed))

    def multiply_by_axes(self, number: int) -> cca.Product:
        """Return a block's part in a later pass of the SVD."""
        block = self._read_sparse(f"{number} whitened")
        return cca.product(block, block @ self._read("axes"))

    def project(self, number: int) -> None:
        """Write a block's vectors."""
        vectors = unit_rows(self._read_sparse(f"{number} whitened") @ self._read("axes"))
        self._write(f"{number} vectors", vectors.astype(np.float16))

    def keys(self, number: int) -> Keys:
        return self._read(f"{number} keys")

    def vectors(self, number: int) -> Array:
        return self._read(f"{number} vectors")

    def _write(self, name: str, array: Array) -> None:
        write_arrays(self.folder, **{name: array})

    def _read(self, name: str) -> Array:
        return read_array(self.folder, name)

    def _write_sparse(self, name: str, block: sp.csr_array) -> None:
        # Plain arrays can be mapped into memory, which the archive of `scipy.sparse.save_npz` cannot.
        self._write(f"{name} data", block.data)
        self._write(f"{name} indices", block.indices)
        self._write(f"{name} indptr", block.indptr)
        self._write(f"{name} shape", np.array(block.shape))

    def _read_sparse(self, name: str) -> sp.csr_array:
        cells = (self._read(f"{name} data"), self._read(f"{name} indices"), self._read(f"{name} indptr"))
        return sp.csr_array(cells, shape=tuple(self._read(f"{name} shape")))
