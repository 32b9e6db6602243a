"""Stage: a list's files become its distinct entries, each with a match key, in parts sorted by that key."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, find_all, offsets_of
from lexcurate.core.keys import LOOSE, Folding
from lexcurate.core.parallel import pipelined
from lexcurate.ranking.edits import ListEdits, edited
from lexcurate.ranking.spellings import SCHEMA, merge_spellings
from lexcurate.ranking.spill import sorted_parts
from lexcurate.ranking.tables import (
    read_array,
    read_json,
    read_table,
    scan_table,
    write_arrays,
    write_json,
    write_table,
)
from lexcurate.ranking.words import WordCounts, slots
from lexcurate.sources.tokens import Tokens, entry_keys, tokenize

ROWS_PER_PART = 1_000_000
LONGEST_MATCH = 64
"""Entries of more tokens than this are ranked and exported, but not looked for in the logs."""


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

    @cached_property
    def key_parts(self) -> list[Array]:
        return [read_array(self.folder, f"keys-{part}") for part in range(self.summary["parts"])]

    def parts(self, first_rows: int | None = None) -> Iterator[pl.DataFrame]:
        for part in range(self.summary["parts"]):
            yield scan_table(self.folder / f"{part}.parquet").slice(0, first_rows).collect()

    def with_keys(self, keys: Array) -> pl.DataFrame:
        """The entries that have one of the sorted keys, in key order."""
        found = []
        for number, part in enumerate(self.key_parts):
            _, rows = find_all(part, keys)
            found.append(read_table(self.folder / f"{number}.parquet")[rows] if len(rows) else SCHEMA.to_frame())
        return pl.concat([SCHEMA.to_frame(), *found], rechunk=True)

    def word_counts(self) -> WordCounts:
        return WordCounts.load(self.folder)

    def holds(self, keys: Array) -> Array:
        """Which of the keys are in this list. It is quickest when they are sorted."""
        held = np.zeros(len(keys), bool)
        for part in self.key_parts:
            within = np.flatnonzero((keys >= part[0]) & (keys <= part[-1]))
            held[within] = find(part, keys[within]) >= 0
        return held


def build_entries(folder: Path, batches: Iterable[pl.DataFrame], edits: ListEdits, folding: Folding) -> None:
    """The batches have `entry`, and perhaps `weight` and `synonyms`."""
    summary: dict[str, Any] = {"parts": 0, "read": 0, "total": 0, "folding": vars(folding)}
    lengths, words = np.zeros(LONGEST_MATCH + 1, np.int64), WordCounts.sum([])
    keyed = pipelined(lambda batch: _keyed(batch, folding), edited(batches, edits, folding))
    for rows in sorted_parts(keyed, "key", ROWS_PER_PART, folder):
        part, number = merge_spellings(rows, folding), summary["parts"]
        write_table(part, folder / f"{number}.parquet")
        write_arrays(folder, **{f"keys-{number}": part["key"].to_numpy()})
        tokens = words_of(part.filter(pl.col("spelling") == 0))
        words += WordCounts.of(tokens.words)
        lengths += np.bincount(np.minimum(tokens.lengths, LONGEST_MATCH), minlength=len(lengths))
        summary |= {"parts": number + 1, "read": summary["read"] + len(rows), "total": summary["total"] + len(part)}
    words.save(folder)
    write_json(folder / "summary.json", summary | {"lengths": lengths.tolist()})


def words_of(entries: pl.DataFrame) -> Tokens:
    """The `words` column, whose values are slots in the tables of `ranking.words`."""
    words = entries["words"]
    flat = words.cast(pl.List(pl.UInt8)).explode(empty_as_null=False).to_numpy().view(np.uint32)
    return Tokens(flat, offsets_of(words.bin.size().to_numpy() // 4))


def _keyed(batch: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    entries = batch["entry"]
    tokens = tokenize(entries)
    ranges = pl.DataFrame({"start": 4 * tokens.offsets[:-1], "size": 4 * tokens.lengths})
    words = ranges.select(pl.lit(slots(tokens.words).tobytes()).bin.slice("start", "size")).to_series()
    keys = entry_keys(entries, tokens if folding == LOOSE else tokenize(entries, folding))
    given = {name: batch.get_column(name, default=None) for name in ("weight", "synonyms")}
    extras = {name: pl.lit(column).cast(SCHEMA[name]) for name, column in given.items()}
    return batch.select("entry").with_columns(key=keys, words=words, **extras)
