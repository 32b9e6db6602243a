"""A log as the cache holds it: utterances or clicks, cut into shards of distinct, tokenised lines.

It comes from one file, or from several short ones, as `input_files.py` groups them.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.files import sha256
from lexcurate.evidence.word_counts import WordCounts, word_ids
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.external_sort import bundle
from lexcurate.storage.files import read_array, read_json, read_table, take_rows, write_arrays, write_json, write_table
from lexcurate.text.tokens import Tokens, tokenize

_SHARD_BYTES = 4 << 20
"""About how much text a shard holds, which sets the memory that one thread needs to match it."""
_BYTES_PER_WORD = 4
"""The least that a word counts for in that size."""
_LINES_PER_GROUP = 4096
"""The size of a row group in a shard's Parquet file. Fetching one example line reads one group."""
_ORIGINS_FILE = "origins.parquet"


@dataclass(frozen=True)
class Shard:
    """Some consecutive lines of a log, which are matched as one task. A line that repeats in it is stored once."""

    folder: Path

    def lines(self, indices: Array | None = None) -> pl.DataFrame:
        """Return all the lines, or those with these indices. The columns are `text`, `count`, and `site` for clicks."""
        path = self.folder / "lines.parquet"
        if indices is None:
            return read_table(path)
        return take_rows(path, indices, _LINES_PER_GROUP)

    @property
    def digest(self) -> str:
        """A digest of the shard's own lines, which stays the same when its log grows at the end."""
        return str(read_json(self.folder / "digest.json"))

    def origins(self) -> pl.DataFrame:
        """In a log of several files, return the distinct lines of each, with its index in `Log.files` as `file`."""
        return read_table(self.folder / _ORIGINS_FILE)

    def counts(self) -> Array:
        """Return how many times each line occurred."""
        return read_array(self.folder, "counts")

    def tokens(self) -> Tokens:
        """Return the tokens of the lines, folded loosely."""
        return Tokens(read_array(self.folder, "words"), read_array(self.folder, "offsets"))

    def word_counts(self) -> WordCounts:
        """Return how often each word occurs, counting a repeated line each time."""
        return WordCounts.load(self.folder)


class LogSummary(TypedDict):
    """The size of a log."""

    read: int
    """The lines that its files gave."""
    merged: int
    """Those that repeat another line of the same shard."""
    shards: int
    files: dict[str, int]
    """In a log of several files, the name of each, and how many of its lines repeat another of its own."""


@dataclass(frozen=True)
class Log:
    """One long file or several short ones, as a folder of numbered shards."""

    folder: Path

    @property
    def summary(self) -> LogSummary:
        return read_json(self.folder / "summary.json")

    @property
    def files(self) -> list[str]:
        """The names of its files, if it has several."""
        return list(self.summary["files"])

    @property
    def shards(self) -> list[Shard]:
        return [Shard(self.folder / str(number)) for number in range(self.summary["shards"])]


def shards_of(log_folders: dict[str, Path]) -> list[Shard]:
    """Return the shards of several logs, in order."""
    return [shard for folder in log_folders.values() for shard in Log(folder).shards]


class _LineCounts(NamedTuple):
    read: int
    distinct: int
    merged_by_file: Counter[int]


def build_log(folder: Path, batches: Iterable[pl.DataFrame], files: Sequence[str] = ()) -> None:
    """Write a `Log` from batches that have `text` and `count`, and `site` for clicks.

    If they come from several `files`, they also have the index of each row's as `file`.
    """

    def write_shard(numbered_table: tuple[int, pl.DataFrame]) -> _LineCounts:
        number, table = numbered_table
        return _write_shard(folder / str(number), table)

    tables = bundle(batches, _SHARD_BYTES, _size_to_match)
    shard_sizes = list(pipelined(write_shard, enumerate(tables)))

    read = sum(size.read for size in shard_sizes)
    distinct = sum(size.distinct for size in shard_sizes)
    merged = sum((size.merged_by_file for size in shard_sizes), Counter[int]())
    merged_by_name = {name: merged[index] for index, name in enumerate(files)}
    summary = LogSummary(read=read, merged=read - distinct, shards=len(shard_sizes), files=merged_by_name)
    write_json(folder / "summary.json", summary)


def _size_to_match(batch: pl.DataFrame) -> float:
    """Return a batch's bytes, or more if its words are very short, since matching takes memory for each word."""
    spaces = int(batch["text"].str.count_matches(" ", literal=True).sum())
    return max(batch.estimated_size(), _BYTES_PER_WORD * spaces)


def _write_shard(folder: Path, table: pl.DataFrame) -> _LineCounts:
    folder.mkdir()
    merged_by_file = Counter[int]()
    if "file" in table.columns:
        origins = _distinct_rows(table)
        write_table(origins, folder / _ORIGINS_FILE)
        merged_by_file = _rows_by_file(table) - _rows_by_file(origins)

    lines = _distinct_rows(table.drop("file", strict=False))
    counts = lines["count"].to_numpy()
    tokens = tokenize(lines["text"])

    write_table(lines, folder / "lines.parquet", _LINES_PER_GROUP)
    write_json(folder / "digest.json", sha256(folder / "lines.parquet"))
    write_arrays(folder, words=tokens.words, offsets=tokens.offsets, counts=counts)
    word_counts = WordCounts.of(word_ids(tokens.words), np.repeat(counts, tokens.lengths))
    word_counts.save(folder)
    return _LineCounts(read=len(table), distinct=len(lines), merged_by_file=merged_by_file)


def _distinct_rows(table: pl.DataFrame) -> pl.DataFrame:
    return table.group_by(pl.exclude("count"), maintain_order=True).agg(pl.col("count").sum())


def _rows_by_file(table: pl.DataFrame) -> Counter[int]:
    return Counter(dict(table["file"].value_counts().iter_rows()))
