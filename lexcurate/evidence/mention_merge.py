"""The merge of many shards' `Mentions` into what one shard with all of their lines would have given.

Totals are added, and the sample is drawn again from the shards' samples. Nothing is held whole: the keys are merged in
chunks, each a range of their values.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import distinct
from lexcurate.algorithms.hashing import even_range
from lexcurate.evidence.mentions import SHAPES, TOTALS, WINDOW, Mentions, choose_sample, lowest_draws, make_draws
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.files import ArrayWriter, read_array

_MERGED_AT_ONCE = 128
"""The most folders in one merge, since each is opened again for every chunk. More than this are merged in rounds."""
_DRAWS_AT_ONCE = 400_000
"""About how many sampled mentions a chunk has, which sets the memory that one thread needs."""

_NO_MENTIONS = Mentions(
    keys=np.empty(0, np.uint64),
    totals=np.empty((0, len(TOTALS)), np.int64),
    draws=np.empty(0, np.uint64),
    weights=np.empty(0, np.float32),
    neighbours=np.empty((0, 2 * WINDOW), np.uint32),
    end_words=np.empty((0, 2), np.uint32),
    shapes=np.empty((0, len(SHAPES)), np.uint8),
    locations=np.empty((0, 4), np.uint32),
)
"""The result when there are no shards, which also gives each array's type."""


def merge_mentions(folder: Path, shard_folders: Sequence[Path]) -> None:
    """Write the merged `Mentions` of some shards. Each location gets the number of its shard in that sequence."""
    sources = shard_folders
    shards_per_source = 1
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        while len(sources) > _MERGED_AT_ONCE:
            merged_groups = []
            for start in range(0, len(sources), _MERGED_AT_ONCE):
                group_folder = Path(tempfile.mkdtemp(dir=scratch))
                _merge_folders(group_folder, sources[start : start + _MERGED_AT_ONCE], shards_per_source)
                merged_groups.append(group_folder)
            sources = merged_groups
            shards_per_source *= _MERGED_AT_ONCE

        _merge_folders(folder, sources, shards_per_source)


def _merge_folders(folder: Path, sources: Sequence[Path], shards_per_source: int) -> None:
    """Merge some saved `Mentions` into a folder, a chunk of keys at a time."""
    sample_size = sum(len(read_array(source, "draws")) for source in sources)
    chunk_count = sample_size // _DRAWS_AT_ONCE + 1

    def merge_chunk(chunk_number: int) -> Mentions:
        parts = [_NO_MENTIONS]
        for source_number, source in enumerate(sources):
            whole = Mentions.load(source)
            part = whole.of_key_slice(even_range(whole.keys, chunk_number, chunk_count))
            # Each source numbers its own shards from 0.
            part.locations[:, 0] += source_number * shards_per_source
            parts.append(part)
        return _merge_in_memory(parts)

    dtypes = {name: array.dtype for name, array in vars(_NO_MENTIONS).items()}
    keys_written = 0
    with ArrayWriter(folder, **dtypes) as writer:
        for chunk in pipelined(merge_chunk, range(chunk_count)):
            # Each chunk numbers its own keys from 0.
            draws = chunk.draws + lowest_draws(np.array([keys_written]))
            writer.append(**vars(replace(chunk, draws=draws)))
            keys_written += len(chunk.keys)


def _merge_in_memory(parts: list[Mentions]) -> Mentions:
    keys = distinct(np.concatenate([part.keys for part in parts]))

    totals = np.zeros((len(keys), len(TOTALS)), np.int64)
    draws_by_part = []
    for part in parts:
        new_indices = np.searchsorted(keys, part.keys)
        totals[new_indices] += part.totals
        draws_by_part.append(make_draws(new_indices[part.owners], part.draws))

    draws = np.concatenate(draws_by_part)
    chosen, weights = choose_sample(draws, np.concatenate([part.weights for part in parts]))
    return Mentions(
        keys=keys,
        totals=totals,
        draws=draws[chosen],
        weights=weights,
        neighbours=np.concatenate([part.neighbours for part in parts])[chosen],
        end_words=np.concatenate([part.end_words for part in parts])[chosen],
        shapes=np.concatenate([part.shapes for part in parts])[chosen],
        locations=np.concatenate([part.locations for part in parts])[chosen],
    )
