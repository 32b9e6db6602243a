"""A lexicon as the checks see it: lists, perhaps in bins, from a folder or from a ranking.

Read back an export of any format, or any folder of lists.
"""

import contextlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.evidence.entries import Entries
from lexcurate.exports import registry as formats
from lexcurate.exports.formats import parquet
from lexcurate.exports.manifest import NAME, read_manifest
from lexcurate.ranking.selection import Selection
from lexcurate.sources.folders import data_files, stem
from lexcurate.sources.inputs import read_entries
from lexcurate.text.tokens import entry_keys

_EMPTY = pl.Schema({"entry": pl.String, "key": pl.UInt64})


@dataclass(frozen=True)
class Part:
    """One list, or one bin of it."""

    list: str
    bin: int | None
    entries: pl.DataFrame
    """`entry` and `key`, best first."""

    @property
    def keys(self) -> Array:
        return distinct(self.entries["key"].to_numpy())


Lexicon = list[Part]


def read_lexicon(folder: Path, encoding: str) -> Lexicon:
    if not folder.is_dir():
        raise error_at(folder, None, "is not a folder. Name a folder of lists, such as an export.")
    if not (paths := data_files(folder)):
        raise error_at(folder, None, "holds no lists.")
    encoding = "utf-8" if (folder / NAME).exists() else encoding
    parts = []
    for path in paths:
        binned = re.fullmatch(r"(.+)\.bin([0-9]+)", stem(path))
        batches = (batch.select("entry", key=entry_keys(batch["entry"])) for batch in read_entries(path, encoding))
        name, number = (binned[1], int(binned[2])) if binned else (stem(path), None)
        parts.append(Part(name, number, pl.concat([_EMPTY.to_frame(), *batches])))
    return parts


def selected_lexicon(selection: Selection) -> Lexicon:
    """What a text export of the selection would hold."""
    parts = []
    for name, ranked in selection.lists.items():
        for number, (start, stop) in enumerate(itertools.pairwise([0, *selection.bin_ends(name)]), 1):
            entries = ranked.store.take(ranked.order.row_at(np.arange(start, stop)), _EMPTY.names())
            parts.append(Part(name, None if selection.settings.bins in (None, "none") else number, entries))
    return parts


def random_keys(lexicon: Lexicon, lists: dict[str, Entries], seed: int) -> Iterator[Array]:
    """For each part, as many keys at random: from the list of the same name, or from all lists if there is none."""
    random = np.random.default_rng(seed)
    for name, parts in itertools.groupby(lexicon, lambda part: part.list):
        sizes = [len(part.keys) for part in parts]
        sources = [lists[name]] if name in lists else list(lists.values())
        pools = [keys for entries in sources for keys in entries.key_parts]
        ends = np.cumsum([0, *map(len, pools)])
        places = random.choice(ends[-1], min(sum(sizes), ends[-1]), replace=False)
        drawn = np.empty(len(places), np.uint64)
        for pool, start, stop in zip(pools, ends, ends[1:], strict=False):
            within = (places >= start) & (places < stop)
            drawn[within] = pool[places[within] - start]
        yield from map(distinct, np.split(drawn, np.cumsum(sizes)[:-1]))


_SCHEMA = pl.Schema({"entry": pl.String, "key": pl.UInt64, "list": pl.String, "bin": pl.Int64})


def read_export(folder: Path, encoding: str) -> Lexicon:
    if (kept := _read_kept(folder)) is None:
        return read_lexicon(folder, encoding)
    groups = kept.sort("list", "bin", maintain_order=True).group_by("list", "bin", maintain_order=True)
    return [Part(name, bin, rows.select("entry", key=entry_keys(rows["entry"]))) for (name, bin), rows in groups]


def _read_kept(folder: Path) -> pl.DataFrame | None:
    manifest = None
    with contextlib.suppress(LexcurateError):  # A folder of lists may hold someone else's manifest.
        manifest = read_manifest(folder)
    if manifest and (kept := formats.read_kept(folder, manifest)) is not None:
        return kept
    return parquet.read_kept(folder) if (folder / parquet.NAME).is_file() else None


def as_table(lexicon: Lexicon) -> pl.DataFrame:
    """`entry`, `key`, `list` and `bin`. A list that is not cut is all in bin 1."""
    tables = (
        part.entries.with_columns(
            list=pl.repeat(part.list, pl.len(), dtype=pl.String),
            bin=pl.repeat(1 if part.bin is None else part.bin, pl.len(), dtype=pl.Int64),
        )
        for part in sorted(lexicon, key=lambda part: (part.list, part.bin or 0))
    )
    return pl.concat([_SCHEMA.to_frame(), *tables])
