"""Stage: a file of utterances or queries becomes shards of distinct, tokenised lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.files import sha256
from lexcurate.evidence.word_counts import WordCounts, word_ids
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.external_sort import bundle
from lexcurate.storage.files import read_array, read_json, read_table, take_rows, write_arrays, write_json, write_table
from lexcurate.text.keys import Folding
from lexcurate.text.tokens import Tokens, key_tokens, tokenize

_SHARD_BYTES = 4 << 20
_LINES_PER_GROUP = 4096


@dataclass(frozen=True)
class Shard:
    folder: Path

    def lines(self, rows: Array | None = None) -> pl.DataFrame:
        """`text`, `count`, and `site` for clicks."""
        path = self.folder / "lines.parquet"
        return read_table(path) if rows is None else take_rows(path, rows, _LINES_PER_GROUP)

    @property
    def digest(self) -> str:
        """Of its lines, so the same when more lines are added to the end of its log."""
        return str(read_json(self.folder / "digest.json"))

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
    tables = enumerate(bundle(batches, _SHARD_BYTES))
    sizes = list(pipelined(lambda each: (len(each[1]), _write_shard(folder / str(each[0]), each[1])), tables))
    read, distinct = sum(size for size, _ in sizes), sum(size for _, size in sizes)
    write_json(folder / "summary.json", {"read": read, "merged": read - distinct, "shards": len(sizes)})


def _write_shard(folder: Path, table: pl.DataFrame) -> int:
    """How many distinct lines it has."""
    folder.mkdir()
    lines = table.group_by(pl.exclude("count"), maintain_order=True).agg(pl.col("count").sum())
    tokens, counts = tokenize(lines["text"]), lines["count"].to_numpy()
    capitals = key_tokens(lines["text"], Folding(case=False)).words != tokens.words
    write_table(lines, folder / "lines.parquet", _LINES_PER_GROUP)
    write_arrays(folder, words=tokens.words, offsets=tokens.offsets, capitals=capitals, counts=counts)
    WordCounts.of(word_ids(tokens.words), np.repeat(counts, tokens.lengths)).save(folder)
    write_json(folder / "digest.json", sha256(folder / "lines.parquet"))
    return len(lines)
