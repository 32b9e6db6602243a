"""Stage: where the entries occur in the logs. Exact totals for each key, and a sample of its contexts."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, distinct, find, gather, offsets_within, ranges, run_starts
from lexcurate.algorithms.hashing import even_range, mix
from lexcurate.algorithms.phrases import Spans, outermost
from lexcurate.evidence.logs import Shard
from lexcurate.evidence.word_counts import word_ids
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays
from lexcurate.text.tokens import Tokens

WINDOW = 5
CONTEXTS_PER_KEY = 200
EDGE = 0
"""Stands for a neighbour beyond the start or end of the line."""
TOTALS = ("count", "nested", "cased", "capitalised", "overlapping")
"""Matches that no longer match contains; those that one does; and, of the former, those in a line that uses
capitals, those written with capitals, and those that straddle another match."""
_MERGED_AT_ONCE = 128
_DRAWS_AT_ONCE = 400_000


@dataclass(frozen=True)
class Mentions:
    keys: Array
    """Sorted. Includes keys that were only ever found inside longer matches."""
    totals: Array
    """keys × TOTALS."""
    draws: Array
    """For each sampled mention, sorted: the index of its key, in the high half, and a hash of its line and place."""
    weights: Array
    neighbours: Array
    """mentions × 10 word slots: five to the left, nearest first, and then five to the right."""
    locations: Array
    """mentions × (shard, line, first token, tokens)."""

    @classmethod
    def load(cls, folder: Path) -> "Mentions":
        return cls(*(read_array(folder, field.name) for field in fields(cls)))

    @classmethod
    def none(cls) -> "Mentions":
        hashes = np.empty(0, np.uint64)
        tables = np.empty((0, 2 * WINDOW), np.uint32), np.empty((0, 4), np.uint32)
        return cls(hashes, np.empty((0, len(TOTALS)), np.int64), hashes, np.empty(0, np.float32), *tables)

    def save(self, folder: Path) -> None:
        write_arrays(folder, **vars(self))

    @property
    def owners(self) -> Array:
        """The index in `keys` of each sampled mention."""
        return (self.draws >> np.uint64(32)).astype(np.int64)

    def total(self, name: str, keys: Array | None = None) -> Array:
        column = self.totals[:, TOTALS.index(name)]
        return column if keys is None else gather(column, find(self.keys, keys))

    def of_rows(self, rows: slice) -> "Mentions":
        """A copy of what concerns a stretch of `keys`."""
        first, stop = np.array([rows.start << 32, rows.stop << 32], np.uint64)
        sample = slice(*np.searchsorted(self.draws, np.array([first, stop])))
        sampled = (each[sample].copy() for each in (self.weights, self.neighbours, self.locations))
        return Mentions(self.keys[rows].copy(), self.totals[rows].copy(), self.draws[sample] - first, *sampled)

    def sample_of(self, key: int) -> slice:
        """Which sampled mentions are this key's."""
        return slice(*(int(bound[0]) for bound in self._bounds(np.array([key], np.uint64))))

    def samples_of(self, keys: Array) -> tuple[Array, Array]:
        """Every sampled mention of these keys: which of them it is of, and its index."""
        firsts, stops = self._bounds(keys)
        counts = stops - firsts
        return np.repeat(np.arange(len(keys)), counts), ranges(firsts, counts)

    def _bounds(self, keys: Array) -> tuple[Array, Array]:
        rows = find(self.keys, keys)
        first, stop = (each.astype(np.uint64) << np.uint64(32) for each in (np.maximum(rows, 0), rows + 1))
        return np.searchsorted(self.draws, first), np.searchsorted(self.draws, stop)


def find_mentions(shard: Shard, spans: Spans) -> Mentions:
    tokens = shard.tokens()
    keys, owners = np.unique(spans.phrase, return_inverse=True)
    lines, outer = tokens.text_of(spans.start), outermost(spans)
    weights = shard.counts()[lines]
    nested = np.bincount(owners[~outer], weights[~outer], len(keys))
    spans, owners, lines, weights = spans.take(outer), owners[outer], lines[outer], weights[outer]

    kinds = [*_capitalisation(spans, lines, tokens, shard.capitals()), _overlapping(spans)]
    count, *parts = (np.bincount(owners, weights * kind, len(keys)) for kind in [1, *kinds])
    first = spans.start - tokens.offsets[lines]
    draws = _draws(owners, mix(tokens.phrases()[lines] + first.astype(np.uint64)))
    chosen, summed = _sample(draws, weights)
    locations = np.column_stack([np.zeros_like(chosen), lines[chosen], first[chosen], spans.length[chosen]])
    neighbours = _neighbours(spans.take(chosen), lines[chosen], tokens)
    totals = np.column_stack([count, nested, *parts]).astype(np.int64)
    return Mentions(keys, totals, draws[chosen], summed, neighbours, locations.astype(np.uint32))


def merge_mentions(folder: Path, shards: Sequence[Path]) -> None:
    """What one shard with all the lines would have given. Places get the number of the shard that they came from."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        stride = 1
        while len(shards) > _MERGED_AT_ONCE:
            groups = [shards[start : start + _MERGED_AT_ONCE] for start in range(0, len(shards), _MERGED_AT_ONCE)]
            shards = [Path(tempfile.mkdtemp(dir=scratch)) for _ in groups]
            for to, group in zip(shards, groups, strict=True):
                _merge_by_range(to, group, stride)
            stride *= _MERGED_AT_ONCE
        _merge_by_range(folder, shards, stride)


def _merge_by_range(folder: Path, sources: Sequence[Path], stride: int) -> None:
    """Each source holds `stride` shards."""
    count = sum(len(read_array(source, "draws")) for source in sources) // _DRAWS_AT_ONCE + 1

    def piece(number: int) -> Mentions:
        parts = [Mentions.none()]
        for place, whole in enumerate(map(Mentions.load, sources)):
            part = whole.of_rows(even_range(whole.keys, number, count))
            parts.append(replace(part, locations=part.locations + np.array([place * stride, 0, 0, 0], np.uint32)))
        return _merged(parts)

    keys = 0
    with ArrayWriter(folder, **{name: array.dtype for name, array in vars(Mentions.none()).items()}) as writer:
        for merged in pipelined(piece, range(count)):
            writer.append(**vars(replace(merged, draws=merged.draws + np.uint64(keys << 32))))
            keys += len(merged.keys)


def _merged(parts: list[Mentions]) -> Mentions:
    keys = distinct(np.concatenate([part.keys for part in parts]))
    totals, draws = np.zeros((len(keys), len(TOTALS)), np.int64), []
    for part in parts:
        renumbered = np.searchsorted(keys, part.keys)
        totals[renumbered] += part.totals
        draws.append(_draws(renumbered[part.owners], part.draws))
    every = np.concatenate(draws)
    chosen, weights = _sample(every, np.concatenate([part.weights for part in parts]))
    neighbours = np.concatenate([part.neighbours for part in parts])[chosen]
    locations = np.concatenate([part.locations for part in parts])[chosen]
    return Mentions(keys, totals, every[chosen], weights, neighbours, locations)


def _draws(owners: Array, hashes: Array) -> Array:
    return (owners.astype(np.uint64) << np.uint64(32)) | (hashes & np.uint64(0xFFFFFFFF))


def _sample(draws: Array, weights: Array) -> tuple[Array, Array]:
    """Each key's smallest distinct draws, with the weights of repeats summed: a sample that merges exactly."""
    order = np.argsort(draws)
    firsts = run_starts(draws[order])
    summed = np.add.reduceat(weights[order], firsts).astype(np.float32)
    per_key = np.diff(run_starts(draws[order[firsts]] >> np.uint64(32)), append=len(firsts))
    kept = offsets_within(per_key) < CONTEXTS_PER_KEY
    return order[firsts[kept]], summed[kept]


def _neighbours(spans: Spans, lines: Array, tokens: Tokens) -> Array:
    steps = np.arange(WINDOW)
    positions = np.hstack([spans.start[:, None] - 1 - steps, (spans.start + spans.length)[:, None] + steps])
    inside = (positions >= tokens.offsets[lines, None]) & (positions < tokens.offsets[lines + 1, None])
    return np.where(inside, word_ids(tokens.words)[np.where(inside, positions, 0)], np.uint32(EDGE))


def _capitalisation(spans: Spans, lines: Array, tokens: Tokens, capitals: Array) -> tuple[Array, Array]:
    """Whether case says anything about each match, and whether it then says that this is a name."""
    in_line = tokens.total(capitals.astype(np.int32))
    uses_case = (in_line > 0) & (in_line < 0.8 * np.maximum(tokens.lengths, 2))
    opens_line = spans.start == tokens.offsets[lines]
    cased = uses_case[lines] & ~(opens_line & (spans.length == 1))
    return cased, cased & (opens_line | capitals[spans.start]) & capitals[spans.start + spans.length - 1]


def _overlapping(spans: Spans) -> Array:
    runs_on = ((spans.start + spans.length)[:-1] > spans.start[1:]) & (spans.start[:-1] < spans.start[1:])
    overlapping = np.zeros(len(spans.start), bool)
    overlapping[:-1] |= runs_on
    overlapping[1:] |= runs_on
    return overlapping
