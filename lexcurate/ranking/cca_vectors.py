"""Stage: CCA vectors for the keys that have features."""

import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms import cca
from lexcurate.algorithms.arrays import Array, distinct, unit_rows
from lexcurate.algorithms.hashing import even_range
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.features import blocks_of, paper_features
from lexcurate.runtime.executor import Executor
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays

DIMENSIONS = 64
LINKED_PER_LIST = 20_000
"""How many of a list's entries get a vector from their types and clicks alone."""
MOST_FEATURES = 100_000
"""Only the commonest features count towards a vector."""
SAMPLED_BLOCKS = 3
"""The directions are found on the first blocks, which are a random sample, and every block is projected on them."""
_KEYS_AT_ONCE = 200_000


def build_vectors(folder: Path, evidence: Evidence, seed: int, executor: Executor) -> None:
    blocks = blocks_of(evidence)
    linked = distinct(np.concatenate([_linked(entries, evidence) for entries in evidence.lists.values()]))
    with tempfile.TemporaryDirectory(dir=folder) as name:
        matrix, numbers = _Matrix(Path(name)), range(len(blocks))
        extra = [linked[even_range(linked, number, len(blocks))] for number in numbers]
        width, *_ = executor(partial(matrix.count, evidence), zip(numbers, blocks, extra, strict=True))
        matrix.choose_columns(numbers, width)

        def products(axes: Array | None) -> list[cca.Product]:
            if axes is not None:
                write_arrays(matrix.folder, axes=axes)
            return executor(partial(matrix.product, axes is None, seed), numbers[:SAMPLED_BLOCKS])

        executor(matrix.whiten, numbers)
        write_arrays(matrix.folder, axes=cca.directions(products, DIMENSIONS))
        executor(matrix.project, numbers)
        with ArrayWriter(folder, keys=np.uint64, vectors=np.float16) as writer:
            for number in numbers:
                writer.append(**{kind: read_array(matrix.folder, f"{number} {kind}") for kind in ("keys", "vectors")})


def _linked(entries: Entries, evidence: Evidence) -> Array:
    """Keys are hashes, so the first ones are a random sample."""
    found = np.empty(0, np.uint64)
    count = (entries.total + len(evidence.types.keys) + len(evidence.sites.keys)) // _KEYS_AT_ONCE + 1
    for number in range(count):
        kinds = (links.keys for links in (evidence.types, evidence.sites))
        keys = distinct(np.concatenate([keys[even_range(keys, number, count)] for keys in kinds]))
        if len(found := np.concatenate([found, keys[entries.holds(keys)]])) >= LINKED_PER_LIST:
            break
    return found[:LINKED_PER_LIST]


@dataclass(frozen=True)
class _Matrix:
    """Keys × features, in blocks of rows on disk."""

    folder: Path

    def count(self, evidence: Evidence, block: tuple[int, slice, Array]) -> int:
        """How many columns there are."""
        number, rows, linked = block
        mentions = evidence.mentions.of_rows(rows)
        keys = distinct(np.concatenate([mentions.keys[mentions.total("count") > 0], linked]))
        write_arrays(self.folder, **{f"{number} keys": keys})
        self._save(f"{number} counts", counts := paper_features(evidence, mentions, keys))
        return int(counts.shape[1])

    def choose_columns(self, numbers: range, width: int) -> None:
        totals = np.zeros(width, np.float32)
        for number in numbers:
            cca.column_totals(self._load(f"{number} counts"), totals)
        used = np.flatnonzero(totals != 0)
        chosen = np.sort(used[np.argsort(-totals[used], kind="stable")[:MOST_FEATURES]])
        write_arrays(self.folder, totals=totals, chosen=chosen)

    def whiten(self, number: int) -> None:
        whole = cca.correlations(self._load(f"{number} counts"), read_array(self.folder, "totals"))
        self._save(f"{number} whitened", whole[:, read_array(self.folder, "chosen")])

    def product(self, first: bool, seed: int, number: int) -> cca.Product:
        block = self._load(f"{number} whitened")
        if first:
            return cca.product(block, cca.random_image(read_array(self.folder, f"{number} keys"), DIMENSIONS, seed))
        return cca.product(block, block @ read_array(self.folder, "axes"))

    def project(self, number: int) -> None:
        vectors = unit_rows(self._load(f"{number} whitened") @ read_array(self.folder, "axes"))
        write_arrays(self.folder, **{f"{number} vectors": vectors.astype(np.float16)})

    def _save(self, name: str, block: sp.csr_array) -> None:
        write_arrays(self.folder, **{f"{name} {field}": getattr(block, field) for field in _FIELDS})

    def _load(self, name: str) -> sp.csr_array:
        *cells, shape = (read_array(self.folder, f"{name} {field}") for field in _FIELDS)
        return sp.csr_array(tuple(cells), shape=tuple(shape))


_FIELDS = ("data", "indices", "indptr", "shape")
