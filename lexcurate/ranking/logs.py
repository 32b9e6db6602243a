"""Stage: a file of utterances or queries becomes shards of distinct, tokenised lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.keys import Folding, match_key
from lexcurate.ranking.spill import bundle
from lexcurate.ranking.tables import read_array, read_json, read_table, take_rows, write_arrays, write_json, write_table
from lexcurate.ranking.words import WordCounts, slots
from lexcurate.sources.tokens import Tokens, split_at_spaces, tokenize

_SHARD_BYTES = 8 << 20
_LINES_PER_GROUP = 4096


@dataclass(frozen=True)
class Shard:
    folder: Path

    def lines(self, rows: Array | None = None) -> pl.DataFrame:
        """`text`, `count`, and `site` for clicks."""
        path = self.folder / "lines.parquet"
        return read_table(path) if rows is None else take_rows(path, rows, _LINES_PER_GROUP)

    def counts(self) -> Array:
        return read_array(self.folder, "counts")

    def tokens(self) -> Tokens:
        return Tokens(read_array(self.folder, "words"), read_array(self.folder, "offsets"))

    def capitals(self) -> Array:
        """Which tokens were written with a capital letter."""
        return read_array(self.folder, "capitals")

    def word_counts(self) -> WordCounts:
        return WordCounts.load(self.folder)


@dataclass(frozen=True)
class Log:
    folder: Path

    @property
    def summary(self) -> dict[str, int]:
        return dict(read_json(self.folder / "summary.json"))

    @property
    def shards(self) -> list[Shard]:
        return [Shard(self.folder / str(number)) for number in range(self.summary["shards"])]


def build_log(folder: Path, batches: Iterable[pl.DataFrame]) -> None:
    summary = {"read": 0, "merged": 0, "shards": 0}
    for table in bundle(batches, _SHARD_BYTES):
        distinct = table.group_by(pl.exclude("count"), maintain_order=True).agg(pl.col("count").sum())
        _write_shard(folder / str(summary["shards"]), distinct)
        summary["read"] += len(table)
        summary["merged"] += len(table) - len(distinct)
        summary["shards"] += 1
    write_json(folder / "summary.json", summary)


def _write_shard(folder: Path, lines: pl.DataFrame) -> None:
    folder.mkdir()
    tokens, counts = tokenize(lines["text"]), lines["count"].to_numpy()
    capitals = split_at_spaces(match_key(lines["text"], Folding(case=False))).words != tokens.words
    write_table(lines, folder / "lines.parquet", _LINES_PER_GROUP)
    write_arrays(folder, words=tokens.words, offsets=tokens.offsets, capitals=capitals, counts=counts)
    WordCounts.of(slots(tokens.words), np.repeat(counts, tokens.lengths)).save(folder)
