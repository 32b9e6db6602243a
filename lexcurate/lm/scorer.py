"""Probabilities from a model file: P(w | history) = Σ M(f, w) / Σ R(f), over the features f that the history fires."""

import math
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.blocks import links_of, look_up, targets_of
from lexcurate.algorithms.snm.events import Keying, Text, events_with_positions
from lexcurate.algorithms.snm.metafeatures import GATES, scale_by_group
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress
from lexcurate.lm.corpus import FIRST_WORD, Corpus
from lexcurate.lm.model_file import VALUE_DTYPE, FactorDescription, ModelFile
from lexcurate.lm.scoring_memory import LARGEST_BATCH, release_if_short
from lexcurate.lm.tables import Factor, RowMatches, Table, factors_of, gates_of
from lexcurate.runtime.threads import cores, in_parallel

_SMALLEST_BATCH = 2_000
"""A text is shared evenly between the cores, in batches of at least so many tokens and at most `LARGEST_BATCH`."""


def log_probabilities(file: ModelFile, corpus: Corpus, progress: Progress) -> Array:
    """Return the natural log of the probability of each token and sentence end."""
    scorers = factor_scorers(file)
    batch_size = min(max(math.ceil(corpus.size / cores()), _SMALLEST_BATCH), LARGEST_BATCH)

    def score_batch(start: int) -> Array:
        end = min(start + batch_size, len(corpus.tokens))
        positions = slice(start, end, 1)
        logs = [np.log(scorer.probabilities(corpus.tokens, corpus.reach, positions)) for scorer in scorers]
        return np.sum(logs, axis=0)

    starts = range(1, len(corpus.tokens), batch_size)
    batches = in_parallel(score_batch, starts, lambda done: progress("Scoring", done))
    return np.concatenate([np.empty(0), *batches])


def factor_scorers(file: ModelFile) -> list["FactorScorer"]:
    factors = factors_of(FIRST_WORD + file.description["summary"]["words"], file.classes())
    return [
        FactorScorer(file, factor, description)
        for factor, description in zip(factors, file.description["factors"], strict=True)
    ]


class FiredRows(NamedTuple):
    """The matrix rows that some histories fire."""

    indices: Array
    """Which of the histories fired each row."""
    addresses: Array
    """The table, the partition and the start in its block of each row, as n × 3."""
    gates: Array
    row_sums: Array


class _TableValues(NamedTuple):
    """What a table holds for each event whose matrix row it has."""

    indices: Array
    """Which of the predicted positions the event is at."""
    partitions: Array
    matrix_rows: Array
    row_kinds: Array
    link_values: Array
    """M(f, w), which is zero where the row lacks the target."""
    row_sums: Array
    """R(f)."""


_NO_VALUES = _TableValues(
    *(np.empty(0, dtype) for dtype in (np.int32, np.int32, np.int32, np.uint8, np.float32, np.float32))
)


class FactorScorer:
    """One factor of a stored model. It is given a `Corpus`'s `tokens` and `reach`, and the positions to predict."""

    def __init__(self, file: ModelFile, factor: Factor, description: FactorDescription) -> None:
        self.factor = factor
        self.tables = [
            Table(number, table["source"], Keying(**table["keying"]))
            for number, table in enumerate(description["tables"])
        ]
        self._file = file
        self._last_target = factor.targets.max()
        self._block_locations = description["blocks"]
        gates = description["gates"]
        self._gate_weights = None if gates is None else file.array(gates, VALUE_DTYPE)

    def probabilities(self, tokens: Array, reach: Array, positions: slice) -> Array:
        """Return this factor's probability at each position."""
        length = len(reach[positions])
        numerators = np.zeros(length)
        denominators = np.zeros(length)
        for values, gates in self._gated_values(tokens, reach, positions):
            numerators += np.bincount(values.indices, gates * values.link_values, length)
            denominators += np.bincount(values.indices, gates * values.row_sums, length)
        return numerators / denominators

    def fired_rows(self, tokens: Array, reach: Array, positions: slice) -> FiredRows:
        """Return the rows that each position's history fires. Of the token there, only its `given` matters."""
        by_table = []
        for number, (values, gates) in enumerate(self._gated_values(tokens, reach, positions)):
            addresses = np.stack([np.full_like(values.partitions, number), values.partitions, values.matrix_rows], 1)
            by_table.append(FiredRows(values.indices, addresses, gates, values.row_sums))
        columns = zip(*by_table, strict=True)
        return FiredRows(*map(np.concatenate, columns))

    def links(self, table: int, partition: int, row_start: int) -> tuple[Array, Array]:
        """Return the targets of the row at an address, and M(f, w) for each."""
        keying = self.tables[table].keying
        block_keys, values = self._file.block(self._block_locations[table][partition])
        start, end = links_of(block_keys, row_start, keying)
        targets = targets_of(block_keys[start:end], keying)
        if targets.max(initial=0) > self._last_target:
            raise LexcurateError(f"{self._file.name}: has a damaged matrix. Copy or train it again.")
        return targets, values[start:end]

    def _gated_values(self, tokens: Array, reach: Array, positions: slice) -> list[tuple[_TableValues, Array]]:
        """Return each table's values, with what their rows are scaled by."""
        if positions.step == 1:
            spans = np.array([[positions.start, positions.stop]])
        else:
            starts = np.arange(positions.start, positions.stop, positions.step)
            spans = np.stack([starts, starts + 1], axis=1)
        text = Text(tokens, reach, spans, self.factor.targets, self.factor.given, origin=0)

        values_by_table = [self._read_values(table, text, positions) for table in self.tables]
        matches_by_table = [RowMatches(values.indices, values.row_kinds) for values in values_by_table]
        return list(zip(values_by_table, self._gate_factors(matches_by_table, reach[positions]), strict=True))

    def _read_values(self, table: Table, text: Text, predicted: slice) -> _TableValues:
        events = events_with_positions(lambda: [text], table.keying)
        by_partition = [_NO_VALUES]
        for partition in np.flatnonzero(np.diff(events.offsets)).tolist():
            block_keys, values = self._file.block(self._block_locations[table.number][partition])
            event_keys, positions = events.of_partition(partition)
            matrix_rows, links, row_kinds = look_up(block_keys, event_keys, table.keying)

            has_row = matrix_rows >= 0
            links = links[has_row]
            matrix_rows = matrix_rows[has_row]
            table_values = _TableValues(
                indices=(positions[has_row] - predicted.start) // predicted.step,
                partitions=np.full(len(links), partition, np.int32),
                matrix_rows=matrix_rows,
                row_kinds=row_kinds[has_row],
                link_values=values[links] * (links >= 0),
                row_sums=values[matrix_rows],
            )
            by_partition.append(table_values)
            release_if_short(self._file)

        columns = zip(*by_partition, strict=True)
        return _TableValues(*map(np.concatenate, columns))

    def _gate_factors(self, matches_by_table: list[RowMatches], reach: Array) -> list[Array]:
        """Return what each match's row is scaled by, which is 1 in a model without gates."""
        factors_by_table = [np.ones(len(matches.positions)) for matches in matches_by_table]
        if self._gate_weights is not None:
            codes_by_table = gates_of(self.tables, matches_by_table, reach)
            for factors, codes in zip(factors_by_table, codes_by_table, strict=True):
                scale_by_group(factors, codes, GATES, self._gate_weights)
        return factors_by_table
