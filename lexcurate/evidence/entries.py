"""Stage: a list's files become its distinct entries, each with a match key, in parts sorted by that key."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, find_all, offsets_of
from lexcurate.decisions.list_edits import ListEdits, apply_edits
from lexcurate.evidence.spellings import SCHEMA, merge_spellings, spelling_flags
from lexcurate.evidence.word_counts import WordCounts, word_ids
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.external_sort import bundle, sorted_parts
from lexcurate.storage.files import ArrayWriter, compact, read_array, read_json, scan_table, write_json, write_table
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.tokens import Tokens, byte_slices, entry_keys, tokenize

LONGEST_MATCH = 64
"""Entries of more tokens than this are ranked and exported, but not looked for in the logs."""
_KEYED_AT_ONCE = 3 << 20
"""Bytes. Polars compiles the patterns again for each batch."""


@dataclass(frozen=True)
class Entries:
    folder: Path

    @cached_property
    def summary(self) -> dict[str, Any]:
        return dict(read_json(self.folder / "summary.json"))

    @property
    def total(self) -> int:
        return int(self.summary["total"])

    @property
    def folding(self) -> Folding:
        return Folding(**self.summary["folding"])

    def keys_of(self, entries: pl.Series) -> Array:
        """The keys that these would have in this list."""
        return entry_keys(entries, tokenize(entries, self.folding))

    @property
    def lengths(self) -> Array:
        """How many keys have 0, 1, 2... tokens."""
        return np.array(self.summary["lengths"])

    @property
    def keys(self) -> Array:
        """Of each entry, so sorted, and with repeats."""
        return read_array(self.folder, "keys")

    @property
    def key_parts(self) -> list[Array]:
        return [self.keys] if self.total else []

    def part(self, number: int, *columns: str) -> pl.DataFrame:
        return scan_table(self.folder / f"{number}.parquet").select(columns or pl.all()).collect()

    def parts(self, *columns: str) -> Iterator[pl.DataFrame]:
        return (self.part(number, *columns) for number in range(len(self.summary["parts"])))

    def first(self, count: int) -> pl.DataFrame:
        """Entries are in the order of a hash, so the first ones are a random sample."""
        paths = [self.folder / f"{number}.parquet" for number in range(len(self.summary["parts"]))]
        return scan_table(*paths).head(count).collect() if paths else SCHEMA.to_frame()

    def with_keys(self, keys: Array, *columns: str) -> pl.DataFrame:
        """The entries that have one of the sorted keys, in key order."""
        found = [SCHEMA.to_frame().select(columns or pl.all())]
        for number, (start, stop) in enumerate(itertools.pairwise(offsets_of(np.array(self.summary["parts"])))):
            own = self.keys[start:stop]
            _, rows = find_all(own, keys[np.searchsorted(keys, own[0]) : np.searchsorted(keys, own[-1], "right")])
            found += [compact(self.part(number, *columns)[rows])] if len(rows) else []
        return pl.concat(found, rechunk=True)

    def word_counts(self) -> WordCounts:
        return WordCounts.load(self.folder)

    def holds(self, keys: Array) -> Array:
        """Which of the keys are in this list. It is quickest when they are sorted."""
        return find(self.keys, keys) >= 0


def build_entries(folder: Path, batches: Iterable[pl.DataFrame], edits: ListEdits, folding: Folding) -> None:
    """The batches have `entry`, and perhaps `weight` and `synonyms`."""
    sizes: list[int] = []
    read, lengths = 0, np.zeros(LONGEST_MATCH + 1, np.int64)

    def written(parts: Iterable[_Part], keys: ArrayWriter) -> Iterator[WordCounts]:
        nonlocal read, lengths
        for part in parts:
            write_table(part.table, folder / f"{len(sizes)}.parquet")
            keys.append(keys=part.table["key"].to_numpy())
            sizes.append(len(part.table))
            read, lengths = read + part.read, lengths + part.lengths
            yield part.words

    keyed = pipelined(
        lambda batch: _keyed(batch, folding), bundle(apply_edits(batches, edits, folding), _KEYED_AT_ONCE)
    )
    with ArrayWriter(folder, keys=np.uint64) as keys:
        parts = sorted_parts(keyed, "key", folder, lambda rows: _merged(rows, folding))
        WordCounts.sum(written(parts, keys)).save(folder)
    summary = {"parts": sizes, "read": read, "total": sum(sizes), "lengths": lengths.tolist(), "folding": vars(folding)}
    write_json(folder / "summary.json", summary)


class _Part(NamedTuple):
    table: pl.DataFrame
    read: int
    words: WordCounts
    lengths: Array


def _merged(rows: pl.DataFrame, folding: Folding) -> _Part:
    table = merge_spellings(rows, folding)
    tokens = words_of(table.select("words", "spelling").filter(spelling=0))
    lengths = np.bincount(np.minimum(tokens.lengths, LONGEST_MATCH), minlength=LONGEST_MATCH + 1)
    return _Part(table, len(rows), WordCounts.of(tokens.words), lengths)


def words_of(entries: pl.DataFrame) -> Tokens:
    """The `words` column, whose values are slots in the tables of `evidence.word_counts`."""
    words = entries["words"]
    flat = words.cast(pl.List(pl.UInt8)).explode(empty_as_null=False).to_numpy().view(np.uint32)
    return Tokens(flat, offsets_of(words.bin.size().to_numpy() // 4))


def _keyed(batch: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    entries = batch["entry"]
    tokens = tokenize(entries)
    words = byte_slices(word_ids(tokens.words).tobytes(), 4 * tokens.offsets[:-1], 4 * tokens.lengths)
    keys = entry_keys(entries, tokens if folding == LOOSE else tokenize(entries, folding))
    given = {name: batch.get_column(name, default=None) for name in ("weight", "synonyms")}
    extras = {name: pl.lit(column).cast(SCHEMA[name]) for name, column in given.items()}
    return batch.select("entry").with_columns(
        key=keys, words=words, spelling_flags=spelling_flags(pl.col("entry")), **extras
    )
