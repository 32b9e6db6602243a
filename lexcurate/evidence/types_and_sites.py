"""Stage: labels that keys have outside the logs, which are their graph types and the sites clicked for them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find_all
from lexcurate.algorithms.phrases import Spans, outermost
from lexcurate.core.settings import ReadOptions
from lexcurate.evidence.logs import Shard
from lexcurate.runtime.threads import once
from lexcurate.sources.inputs import read_types
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import (
    ArrayWriter,
    compact,
    read_array,
    read_json,
    read_table,
    write_arrays,
    write_json,
    write_table,
)
from lexcurate.text.tokens import entry_keys


@dataclass(frozen=True)
class KeyLabels:
    """Triples of key, label number and weight, sorted by key. Labels are numbered in alphabetical order."""

    folder: Path

    @property
    def keys(self) -> Array:
        return read_array(self.folder, "key")

    @property
    def labels(self) -> Array:
        return read_array(self.folder, "label")

    @property
    def weights(self) -> Array:
        return read_array(self.folder, "weight")

    @property
    def uses(self) -> Array:
        """How many keys have each label."""
        return read_array(self.folder, "uses")

    @property
    def size(self) -> int:
        """Bytes on disk."""
        return 16 * len(self.keys)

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


def build_types(folder: Path, paths: list[Path], reading: ReadOptions) -> dict[str, ReadReport]:
    tallies = {path.name: ReadReport() for path in paths}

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
    clicks = lines.select(key=spans.phrase, label="site", weight="count").filter(pl.col("weight") > 0)
    return clicks.group_by("key", "label").agg(pl.col("weight").sum())


def _write_links(folder: Path, batches: Iterable[pl.DataFrame], weight: pl.Expr) -> None:
    seen = [pl.Series("label", [], pl.String)]

    def noted(batch: pl.DataFrame) -> pl.DataFrame:
        seen.append(compact(batch.select("label").unique())["label"])
        if len(seen) > 64:
            seen[:] = compact(pl.concat(seen).unique().to_frame())
        return batch

    # The sort has read every batch before it finishes its first part.
    names = once(lambda: pl.concat(seen).unique().sort())

    def numbered(part: pl.DataFrame) -> pl.DataFrame:
        part = part.with_columns(pl.col("label").replace_strict(names(), pl.int_range(len(names()), eager=True)))
        return part.group_by("key", "label").agg(weight=weight).sort("key", "label")

    with ArrayWriter(folder, key=np.uint64, label=np.uint32, weight=np.float32) as writer:
        uses = np.zeros(1)
        for links in sorted_parts(map(noted, batches), "key", folder, numbered):
            writer.append(**{column.name: column.to_numpy() for column in links})
            uses = uses + np.bincount(links["label"].to_numpy(), minlength=len(names()))
    write_arrays(folder, uses=uses[: len(names())])
    write_table(names().to_frame(), folder / "names.parquet")
