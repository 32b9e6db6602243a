"""A packed list on disk. An entry's *index* is its position in the order of keys, and counts through all the parts.

0.npy, 1.npy...  a file for each part of the list's `Entries`: its stored columns, and its `EntryArrays`
parts.json       how many entries each part has
vocabulary.npy   the ids of the list's words, ascending
keys.npy         in a list that minds case or accents, its own keys and its loose ones together, ascending
indices.npy      the index of the entry that has each of those
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, indices_among, inverse_of, offsets_of, stable_order
from lexcurate.ranking.packed_list.entry_arrays import LINK_FIELDS, EntryArrays, Links
from lexcurate.storage.array_file import mapped_array_file, read_array_file
from lexcurate.storage.files import read_array, read_json
from lexcurate.storage.packed_table import PackedTable, take_from_tables
from lexcurate.text.tokens import Tokens

_MOST_BYTES_HELD = 1 << 20


@dataclass(frozen=True)
class PackedList:
    """The reader of what `pack_lists` wrote. It always has a part, which is empty if the list is."""

    folder: Path

    @cached_property
    def part_offsets(self) -> Array:
        """The index of each part's first entry, and then the total."""
        return offsets_of(np.array(read_json(self.folder / "parts.json"), np.int64))

    @property
    def total(self) -> int:
        return int(self.part_offsets[-1])

    @property
    def part_numbers(self) -> range:
        return range(len(self.part_offsets) - 1)

    @property
    def vocabulary(self) -> Array:
        return read_array(self.folder, "vocabulary")

    def word_ids(self, entries: EntryArrays) -> Tokens:
        """Return the words of some entries by their ids."""
        return Tokens(self.vocabulary.take(entries.words.words), entries.words.offsets)

    def part(self, number: int) -> EntryArrays:
        arrays = self._arrays_of(number)
        keys = arrays["key"]
        return EntryArrays(
            keys=keys,
            spelling=arrays["spelling"],
            spelling_flags=arrays["flags"],
            letters=arrays["letters"],
            other_lists=arrays["other lists"],
            weights=arrays["weights"] if "weights" in arrays else np.broadcast_to(np.float32(np.nan), len(keys)),
            words=Tokens(arrays["words"], arrays["word offsets"]),
            **{name: Links(*(arrays[f"{name} {field}"] for field in Links._fields)) for name in LINK_FIELDS},
        )

    def parts(self) -> Iterator[EntryArrays]:
        return map(self.part, self.part_numbers)

    def table(self, number: int) -> PackedTable:
        """Return the stored columns of one part."""
        return PackedTable(self._arrays_of(number))

    def indices_with(self, keys: Keys, *, best_only: bool = False) -> Array:
        """Return the indices of the entries that have one of some sorted keys, or those of their best spellings."""
        found = []
        for number in self.part_numbers:
            table = self.table(number)
            indices = indices_among(table["key"], keys)
            if best_only:
                indices = indices[table["spelling"][indices] == 0]
            found.append(indices + self.part_offsets[number])
        return np.concatenate(found)

    def by_part(self, indices: Array) -> Iterator[tuple[int, Array]]:
        """Yield the number of each part that holds some of the ascending indices, and where they are in it.

        With no indices, the first part is yielded, so that a caller always has something to join.
        """
        cuts = np.searchsorted(indices, self.part_offsets).tolist()
        for number, (start, stop) in enumerate(itertools.pairwise(cuts)):
            if stop > start or not (number or len(indices)):
                yield number, indices[start:stop] - self.part_offsets[number]

    def arrays(self, indices: Array) -> EntryArrays:
        """Return the entries at some ascending indices."""
        return EntryArrays.joined([self.part(number)[offsets] for number, offsets in self.by_part(indices)])

    def text_sizes(self, indices: Array, columns: Sequence[str]) -> dict[str, int]:
        """Return how many bytes the entries at some ascending indices have in each of some columns of texts."""
        sizes = dict.fromkeys(columns, 0)
        for number, offsets in self.by_part(indices):
            table = self.table(number)
            for name in columns:
                sizes[name] += int(table.text_sizes(name, offsets).sum())
        return sizes

    def take(self, indices: Array, columns: Sequence[str]) -> pl.DataFrame:
        """Return some stored columns of the entries at any indices, in the order given."""
        ascending = stable_order(indices)
        picks = ((self.table(number), offsets) for number, offsets in self.by_part(indices[ascending]))
        return take_from_tables(picks, columns, inverse_of(ascending))

    def _arrays_of(self, number: int) -> dict[str, Array]:
        return self._short_list or read_array_file(self.folder, str(number))

    @cached_property
    def _short_list(self) -> dict[str, Array] | None:
        """The arrays of a list that is short enough to hold on to. A long one's pages must be let go after each use."""
        is_short = len(self.part_numbers) == 1 and (self.folder / "0.npy").stat().st_size <= _MOST_BYTES_HELD
        return mapped_array_file(self.folder, "0") if is_short else None
