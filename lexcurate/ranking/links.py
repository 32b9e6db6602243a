"""Stage: labels that keys have outside the logs, which are their graph types and the sites clicked for them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find_all
from lexcurate.algorithms.phrases import Spans, outermost
from lexcurate.core.reading import Reading
from lexcurate.ranking.logs import Shard
from lexcurate.ranking.spill import sorted_parts
from lexcurate.ranking.tables import ArrayWriter, read_array, read_json, read_table, write_json, write_table
from lexcurate.sources.inputs import read_types
from lexcurate.sources.tally import Tally
from lexcurate.sources.tokens import entry_keys

_ROWS_PER_PART = 2_000_000


@dataclass(frozen=True)
class Links:
    """Triples of key, label number and weight, sorted by key. Labels are numbered in alphabetical order."""

    folder: Path

    @cached_property
    def keys(self) -> Array:
        return read_array(self.folder, "key")

    @cached_property
    def labels(self) -> Array:
        return read_array(self.folder, "label")

    @cached_property
    def weights(self) -> Array:
        return read_array(self.folder, "weight")

    @cached_property
    def names(self) -> pl.Series:
        return read_table(self.folder / "names.parquet")["label"]

    @property
    def read(self) -> dict[str, int]:
        """How many rows each file gave."""
        return dict(read_json(self.folder / "read.json"))

    def of(self, keys: Array) -> tuple[Array, Array, Array]:
        """Every link of the keys: which of them it belongs to, its label and its weight."""
        owners, places = find_all(self.keys, keys)
        return owners, self.labels[places], self.weights[places]

    def describe(self, key: int) -> list[tuple[str, int]]:
        """One key's labels and weights, heaviest first."""
        _, labels, weights = self.of(np.array([key], np.uint64))
        return [(self.names[int(labels[i])], int(weights[i])) for i in np.argsort(-weights, kind="stable")]


def build_types(folder: Path, paths: list[Path], reading: Reading) -> dict[str, Tally]:
    tallies = {path.name: Tally() for path in paths}

    def batches() -> Iterator[pl.DataFrame]:
        for path in paths:
            for batch in read_types(path, reading, tallies[path.name]):
                yield pl.DataFrame({"key": entry_keys(batch["subject"]), "label": batch["type"]})

    _write_links(folder, batches(), weight=pl.lit(1))
    write_json(folder / "read.json", {name: tally.used for name, tally in tallies.items()})
    return tallies


def build_sites(folder: Path, shards: list[Shard], find: Callable[[Shard], Spans]) -> None:
    """A click counts for each entry in its query that no longer entry contains."""
    _write_links(folder, (_clicked(shard, find(shard)) for shard in shards), weight=pl.col("weight").sum())


def _clicked(shard: Shard, spans: Spans) -> pl.DataFrame:
    tokens = shard.tokens()
    spans = spans.take(outermost(spans))
    lines = shard.lines()[tokens.text_of(spans.start)]
    return lines.select(key=spans.phrase, label="site", weight="count").filter(pl.col("weight") > 0)


def _write_links(folder: Path, batches: Iterable[pl.DataFrame], weight: pl.Expr) -> None:
    seen = [pl.Series("label", [], pl.String)]

    def noted(batch: pl.DataFrame) -> pl.DataFrame:
        seen.append(batch["label"].unique())
        return batch

    names = None
    with ArrayWriter(folder, key=np.uint64, label=np.uint32, weight=np.float32) as writer:
        for part in sorted_parts(map(noted, batches), "key", _ROWS_PER_PART, folder):
            # The sort has read every batch before it gives its first part.
            names = pl.concat(seen).unique().sort() if names is None else names
            numbered = part.with_columns(pl.col("label").replace_strict(names, range(len(names))))
            links = numbered.group_by("key", "label").agg(weight=weight).sort("key", "label")
            writer.append(**{column.name: column.to_numpy() for column in links})
    write_table((seen[0] if names is None else names).to_frame(), folder / "names.parquet")
