"""Probabilities from a model file: P(w | history) = Σ M(f, w) / Σ R(f), over the features f that the history fires."""

from typing import Any

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import Keying, Text, located_events
from lexcurate.algorithms.snm.metafeatures import GATES, scale_by_group
from lexcurate.algorithms.snm.rows import find
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import FIRST_WORD, Corpus
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.tables import Factor, Matches, Table, factors_of, gates_of
from lexcurate.runtime.threads import cores, in_parallel

_SMALLEST_BATCH, _LARGEST_BATCH = 2_000, 50_000


def log_probabilities(file: ModelFile, corpus: Corpus, progress: Progress) -> Array:
    """The natural log of the probability of each token and sentence end."""
    description = file.description
    classes = description["classes"] and file.array(description["classes"], "<i4")
    factors = factors_of(FIRST_WORD + description["summary"]["words"], classes)
    stored = [_StoredFactor(file, *each) for each in zip(factors, description["factors"], strict=True)]
    size = min(max(-(-corpus.size // cores()), _SMALLEST_BATCH), _LARGEST_BATCH)

    def batch(start: int) -> Array:
        end = min(start + size, len(corpus.tokens))
        return np.sum([factor.log_probabilities(corpus, start, end) for factor in stored], axis=0)

    batches = in_parallel(batch, range(1, len(corpus.tokens), size), lambda done: progress("Scoring", done))
    return np.concatenate([np.empty(0), *batches])


class _StoredFactor:
    def __init__(self, file: ModelFile, factor: Factor, description: dict[str, Any]) -> None:
        self._file, self._factor, self._blocks = file, factor, description["blocks"]
        self._tables = [
            Table(number, each["source"], Keying(**each["keying"])) for number, each in enumerate(description["tables"])
        ]
        self._gate_weights = description["gates"] and file.array(description["gates"], "<f4")

    def log_probabilities(self, corpus: Corpus, start: int, end: int) -> Array:
        text = self._factor.text(corpus, np.array([[start, end]]))
        found = [self._look_up(table, text) for table in self._tables]
        matches = [Matches(positions - start, kinds) for positions, kinds, _, _ in found]
        gates = self._gates(matches, corpus.reach[start:end])
        above, below = np.zeros(end - start), np.zeros(end - start)
        for (positions, _), (_, _, values, sums), gate in zip(matches, found, gates, strict=True):
            above += np.bincount(positions, gate * values, end - start)
            below += np.bincount(positions, gate * sums, end - start)
        return np.log(above / below)

    def _look_up(self, table: Table, text: Text) -> tuple[Array, ...]:
        """The position, row kind, link value and row sum of each event whose row is in the table."""
        events = located_events(lambda: [text], table.keying)
        pieces = [(np.empty(0, np.int32), np.empty(0, np.uint8), np.empty(0, np.float32), np.empty(0, np.float32))]
        for partition in np.flatnonzero(np.diff(events.offsets)).tolist():
            keys, values = self._file.block(self._blocks[table.number][partition])
            wanted, positions = events.of(partition)
            rows, links, kinds = find(keys, wanted, table.keying)
            found = rows >= 0
            links = links[found]
            pieces.append((positions[found], kinds[found], values[links] * (links >= 0), values[rows[found]]))
        return tuple(map(np.concatenate, zip(*pieces, strict=True)))

    def _gates(self, matches: list[Matches], reach: Array) -> list[Array]:
        gates = [np.ones(len(each.positions)) for each in matches]
        if self._gate_weights is not None:
            for gate, codes in zip(gates, gates_of(self._tables, matches, reach), strict=True):
                scale_by_group(gate, codes, GATES, self._gate_weights)
        return gates
