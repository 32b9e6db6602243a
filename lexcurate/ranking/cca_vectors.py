"""The stage that gives a CCA vector to each key with features. Keys that are used alike get near vectors.

The mathematics is in `algorithms/cca.py`. This module runs it over blocks of the keys × features matrix, on disk. Three
constants below are short cuts for large inputs, and `benchmarks/approximations.py` measures what they cost.
"""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms import cca
from lexcurate.algorithms.arrays import Array, Keys, distinct, unit_rows
from lexcurate.algorithms.hashing import even_range
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.features import key_blocks, paper_features
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.runtime.executor import Executor
from lexcurate.storage.array_file import read_array_file, write_array_file
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays

DIMENSIONS = 64
LINKED_PER_LIST = 20_000
"""How many of a list's entries get a vector for having types or clicks, whether or not the logs mention them."""
MOST_FEATURES = 100_000
"""Only this many of the commonest features count towards a vector."""
SAMPLED_BLOCKS = 3
"""The directions are found on the first blocks, which are a random sample, and every block is projected on them."""


class _Block(NamedTuple):
    """The keys in one range of hashes."""

    number: int
    mentioned: slice
    """Those in `Mentions.keys`."""
    linked: Keys
    """Those that get a vector for their types or clicks."""


def build_vectors(
    folder: Path, evidence: Evidence, packed_lists: Mapping[str, PackedList], seed: int, executor: Executor
) -> None:
    """Write the sorted `keys` that have features, and their `vectors`, of length one and in float16."""
    blocks = _plan_blocks(evidence, packed_lists)
    numbers = range(len(blocks))

    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        matrix = _BlockMatrix(Path(scratch))
        widths = executor(partial(matrix.count_features, evidence), blocks)
        matrix.choose_columns(numbers, widths[0])
        executor(matrix.whiten, numbers[:SAMPLED_BLOCKS])
        matrix.find_axes(numbers[:SAMPLED_BLOCKS], seed, executor)
        executor(partial(matrix.project, numbers[:SAMPLED_BLOCKS]), numbers)

        with ArrayWriter(folder, keys=np.uint64, vectors=np.float16) as writer:
            for number in numbers:
                writer.append(keys=matrix.keys(number), vectors=matrix.vectors(number))


def _plan_blocks(evidence: Evidence, packed_lists: Mapping[str, PackedList]) -> list[_Block]:
    mentioned_blocks = key_blocks(evidence)
    linked = distinct(np.concatenate([_linked_keys(packed) for packed in packed_lists.values()]))
    return [
        _Block(number, mentioned, linked[even_range(linked, number, len(mentioned_blocks))])
        for number, mentioned in enumerate(mentioned_blocks)
    ]


def _linked_keys(packed: PackedList) -> Keys:
    """Return a list's first keys that have types or clicks. Keys are hashes, so those are a random sample."""
    linked = np.empty(0, np.uint64)
    for part in packed.parts():
        keys = part.keys[np.concatenate([part.types.owners, part.sites.owners])]
        linked = np.concatenate([linked, distinct(keys)])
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
        chosen = np.sort(used[np.argsort(-totals[used], kind="stable")[:MOST_FEATURES]])
        new_columns = np.full(width, -1, np.int32)
        new_columns[chosen] = np.arange(len(chosen))
        write_arrays(self.folder, totals=totals[chosen], new_columns=new_columns)

    def whiten(self, number: int) -> None:
        """Write a block's correlations, for the passes of the SVD."""
        self._write_sparse(f"{number} whitened", self._correlations(number))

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

    def project(self, whitened: range, number: int) -> None:
        """Write a block's vectors, given the numbers of the blocks whose correlations have been written."""
        block = self._read_sparse(f"{number} whitened") if number in whitened else self._correlations(number)
        self._write(f"{number} vectors", unit_rows(block @ self._read("axes")).astype(np.float16))

    def keys(self, number: int) -> Keys:
        return self._read(f"{number} keys")

    def vectors(self, number: int) -> Array:
        return self._read(f"{number} vectors")

    def _correlations(self, number: int) -> sp.csr_array:
        return cca.correlations(self._read_sparse(f"{number} counts"), self._read("totals"), self._read("new_columns"))

    def _write(self, name: str, array: Array) -> None:
        write_arrays(self.folder, **{name: array})

    def _read(self, name: str) -> Array:
        return read_array(self.folder, name)

    def _write_sparse(self, name: str, block: sp.csr_array) -> None:
        # Plain arrays can be mapped into memory, which the archive of `scipy.sparse.save_npz` cannot.
        arrays = {"data": block.data, "indices": block.indices, "indptr": block.indptr, "shape": np.array(block.shape)}
        write_array_file(self.folder, name, arrays)

    def _read_sparse(self, name: str) -> sp.csr_array:
        arrays = read_array_file(self.folder, name)
        return sp.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=tuple(arrays["shape"]))
