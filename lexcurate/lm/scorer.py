"""Probabilities from a model file: P(w | history) = Σ M(f, w) / Σ R(f), over the features f that the history fires."""

import math
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.blocks import look_up
from lexcurate.algorithms.snm.events import Keying, Text, events_with_positions
from lexcurate.algorithms.snm.metafeatures import GATES, scale_by_group
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import FIRST_WORD, Corpus
from lexcurate.lm.model_file import VALUE_DTYPE, FactorDescription, ModelFile
from lexcurate.lm.tables import Factor, RowMatches, Table, factors_of, gates_of
from lexcurate.runtime.threads import cores, in_parallel

# A text is shared evenly between the cores, in batches whose number of tokens is within these bounds.
_SMALLEST_BATCH = 2_000
_LARGEST_BATCH = 50_000


def log_probabilities(file: ModelFile, corpus: Corpus, progress: Progress) -> Array:
    """Return the natural log of the probability of each token and sentence end."""
    factors = factors_of(FIRST_WORD + file.description["summary"]["words"], file.classes())
    scorers = [
        _FactorScorer(file, factor, description)
        for factor, description in zip(factors, file.description["factors"], strict=True)
    ]
    batch_size = min(max(math.ceil(corpus.size / cores()), _SMALLEST_BATCH), _LARGEST_BATCH)

    def score_batch(start: int) -> Array:
        end = min(start + batch_size, len(corpus.tokens))
        return np.sum([scorer.log_probabilities(corpus, start, end) for scorer in scorers], axis=0)

    starts = range(1, len(corpus.tokens), batch_size)
    batches = in_parallel(score_batch, starts, lambda done: progress("Scoring", done))
    return np.concatenate([np.empty(0), *batches])


class _TableValues(NamedTuple):
    """What a table holds for each event whose matrix row it has."""

    positions: Array
    row_kinds: Array
    link_values: Array
    """M(f, w), which is zero where the row lacks the target."""
    row_sums: Array
    """R(f)."""


_NO_VALUES = _TableValues(
    np.empty(0, np.int32), np.empty(0, np.uint8), np.empty(0, np.float32), np.empty(0, np.float32)
)


class _FactorScorer:
    """One factor of a stored model."""

    def __init__(self, file: ModelFile, factor: Factor, description: FactorDescription) -> None:
        self._file = file
        self._factor = factor
        self._block_locations = description["blocks"]
        self._tables = [
            Table(number, table["source"], Keying(**table["keying"]))
            for number, table in enumerate(description["tables"])
        ]
        gates = description["gates"]
        self._gate_weights = None if gates is None else file.array(gates, VALUE_DTYPE)

    def log_probabilities(self, corpus: Corpus, start: int, end: int) -> Array:
        """Return this factor's log probability for each position from `start` to `end`."""
        text = self._factor.text(corpus, np.array([[start, end]]))
        values_by_table = [self._read_values(table, text) for table in self._tables]
        matches_by_table = [RowMatches(values.positions - start, values.row_kinds) for values in values_by_table]
        gates_by_table = self._gate_factors(matches_by_table, corpus.reach[start:end])

        length = end - start
        numerators = np.zeros(length)
        denominators = np.zeros(length)
        for values, matches, gates in zip(values_by_table, matches_by_table, gates_by_table, strict=True):
            numerators += np.bincount(matches.positions, gates * values.link_values, length)
            denominators += np.bincount(matches.positions, gates * values.row_sums, length)
        return np.log(numerators / denominators)

    def _read_values(self, table: Table, text: Text) -> _TableValues:
        events = events_with_positions(lambda: [text], table.keying)
        by_partition = [_NO_VALUES]
        for partition in np.flatnonzero(np.diff(events.offsets)).tolist():
            block_keys, values = self._file.block(self._block_locations[table.number][partition])
            event_keys, positions = events.of_partition(partition)
            matrix_rows, links, row_kinds = look_up(block_keys, event_keys, table.keying)

            has_row = matrix_rows >= 0
            links = links[has_row]
            link_values = values[links] * (links >= 0)
            row_sums = values[matrix_rows[has_row]]
            by_partition.append(_TableValues(positions[has_row], row_kinds[has_row], link_values, row_sums))

        columns = zip(*by_partition, strict=True)
        return _TableValues(*map(np.concatenate, columns))

    def _gate_factors(self, matches_by_table: list[RowMatches], reach: Array) -> list[Array]:
        """Return what each match's row is scaled by, which is 1 in a model without gates."""
        factors_by_table = [np.ones(len(matches.positions)) for matches in matches_by_table]
        if self._gate_weights is not None:
            codes_by_table = gates_of(self._tables, matches_by_table, reach)
            for factors, codes in zip(factors_by_table, codes_by_table, strict=True):
                scale_by_group(factors, codes, GATES, self._gate_weights)
        return factors_by_table
