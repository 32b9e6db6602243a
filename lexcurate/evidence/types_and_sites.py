"""The labels that keys have outside the logs: their types in the graph, and the sites that were clicked for them.

Both are stored as `KeyLabels`. A *link* is one key with one label and a weight.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find_all
from lexcurate.core.read_options import ReadOptions
from lexcurate.evidence.log_matcher import LogMatcher
from lexcurate.evidence.logs import Shard
from lexcurate.runtime.memory_limit import require_room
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
from lexcurate.text.batch import TextBatch
from lexcurate.text.spans import survivors
from lexcurate.text.tokens import entry_keys

_BYTES_PER_LINK = 8 + 4 + 4
"""A key, a label number and a weight."""
_BYTES_PER_LABEL = 200
"""The measured peak of sorting the distinct labels, which are all held at once."""
_BATCHES_BETWEEN_MERGES = 64
"""How often the labels of the batches so far are merged, so that their repeats do not fill the memory."""


@dataclass(frozen=True)
class KeyLabels:
    """Links from keys to labels, as three arrays with an item for each link, sorted by key and then by label."""

    folder: Path

    @property
    def keys(self) -> Keys:
        return read_array(self.folder, "key")

    @property
    def labels(self) -> Array:
        """The number of each link's label, which is its index in `names`."""
        return read_array(self.folder, "label")

    @property
    def weights(self) -> Array:
        """The clicks on a site, or 1 for a type."""
        return read_array(self.folder, "weight")

    @cached_property
    def names(self) -> pl.Series:
        """The labels, in alphabetical order."""
        return read_table(self.folder / "names.parquet")["label"]

    @property
    def uses(self) -> Array:
        """How many keys have each label."""
        return read_array(self.folder, "uses")

    @property
    def bytes_on_disk(self) -> int:
        """The bytes that the links take on disk."""
        return _BYTES_PER_LINK * len(self.keys)

    @property
    def types_by_file(self) -> dict[str, int]:
        """How many types each of the graph's files gave, by its name. Sites do not have this."""
        return dict(read_json(self.folder / "read.json"))

    def of(self, keys: Keys) -> tuple[Array, Array, Array]:
        """Return, for every link of some keys, the index of its key among them, its label number and its weight."""
        owners, link_indices = find_all(self.keys, keys)
        return owners, self.labels[link_indices], self.weights[link_indices]

    def describe(self, key: int) -> list[tuple[str, int]]:
        """Return the name and weight of each of one key's labels, heaviest first."""
        _, labels, weights = self.of(np.array([key], np.uint64))
        heaviest_first = np.argsort(-weights, kind="stable")
        return [(self.names[int(labels[link])], int(weights[link])) for link in heaviest_first]


def build_types(folder: Path, files: Mapping[str, tuple[Path, ReadOptions]]) -> dict[str, ReadReport]:
    """Write the `KeyLabels` of the graph's files, and return each file's report by its name."""
    reports = {name: ReadReport() for name in files}

    def batches() -> Iterator[pl.DataFrame]:
        for name, (path, options) in files.items():
            for batch in read_types(path, options, reports[name]):
                yield pl.DataFrame({"key": entry_keys(batch["subject"]), "label": batch["type"]})

    _write_links(folder, batches(), weight=pl.lit(1))
    write_json(folder / "read.json", {name: report.used for name, report in reports.items()})
    return reports


def build_sites(folder: Path, shards: list[Shard], matcher: LogMatcher) -> None:
    """Write the `KeyLabels` of the click logs' shards. A click counts for each mention in its query."""
    batches = (_count_clicks(shard, matcher) for shard in shards)
    _write_links(folder, batches, weight=pl.col("weight").sum())


def _count_clicks(shard: Shard, matcher: LogMatcher) -> pl.DataFrame:
    """Return the `key`, `label` and `weight` of one shard's links."""
    lines = shard.lines()
    batch = TextBatch(lines["text"])
    matches = matcher.find(batch).spans
    mentions = matches.take(survivors(matches, "longest"))
    lines = lines[batch.text_of(mentions.start)]

    clicks = lines.select(key=mentions.phrase, label="site", weight="count").filter(pl.col("weight") > 0)
    return clicks.group_by("key", "label").agg(pl.col("weight").sum())


class _LabelCollector:
    """Collects the distinct labels of the batches that pass through it."""

    def __init__(self) -> None:
        self._labels = [pl.DataFrame(schema={"label": pl.String})]

    def add(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Note a batch's labels, and return the batch."""
        self._labels.append(compact(batch.select("label").unique()))
        if len(self._labels) > _BATCHES_BETWEEN_MERGES:
            self._labels = [compact(pl.concat(self._labels).unique())]
        return batch

    def sorted_names(self) -> pl.Series:
        need = _BYTES_PER_LABEL * sum(map(len, self._labels))
        require_room(need, "The clicks or the graph have very many distinct sites or types.")
        return pl.concat(self._labels)["label"].unique().sort()


def _write_links(folder: Path, batches: Iterable[pl.DataFrame], weight: pl.Expr) -> None:
    """Write `KeyLabels` from batches with a `key` and a `label` name. `weight` aggregates the rows of one link."""
    collector = _LabelCollector()
    # The sort reads every batch before it finishes its first part, so the names are complete when they are first used.
    names = once(collector.sorted_names)

    def merge_links(rows: pl.DataFrame) -> pl.DataFrame:
        labels = rows["label"].unique().sort()
        rows = rows.with_columns(pl.col("label").replace_strict(labels, names().search_sorted(labels)))
        return rows.group_by("key", "label").agg(weight=weight).sort("key", "label")

    # The number of labels is not known yet, so this one zero is broadcast when the first part is added to it.
    uses = np.zeros(1)
    with ArrayWriter(folder, key=np.uint64, label=np.uint32, weight=np.float32) as writer:
        for links in sorted_parts(map(collector.add, batches), "key", folder, merge_links):
            labels = links["label"].to_numpy()
            writer.append(key=links["key"].to_numpy(), label=labels, weight=links["weight"].to_numpy())
            uses = uses + np.bincount(labels, minlength=len(names()))

    write_arrays(folder, uses=uses[: len(names())])
    write_table(names().to_frame(), folder / "names.parquet")
