"""Stage: a list's files become its distinct entries, each with a match key, in parts sorted by that key."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, find_all, offsets_of
from lexcurate.algorithms.phrases import PhraseSet
from lexcurate.core.keys import identity
from lexcurate.core.parallel import pipelined
from lexcurate.ranking.edits import ListEdits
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
from lexcurate.sources.inputs import read_entries
from lexcurate.sources.tokens import Tokens, entry_keys, tokenize

ROWS_PER_PART = 1_000_000
LONGEST_MATCH = 64
"""Entries of more tokens than this are ranked and exported, but not looked for in the logs."""

SCHEMA = pl.Schema(
    {
        "entry": pl.String,
        "key": pl.UInt64,
        "words": pl.Binary,  # 32-bit word slots. As a list column, they would take ten times as long to sort.
        "variants": pl.String,  # Other ways the same entry was written, one a line.
        "spelling": pl.UInt32,  # 0 for the best spelling of its key, then 1, 2...
    }
)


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


def build_entries(folder: Path, paths: list[Path], encoding: str, edits: ListEdits) -> None:
    read = dict.fromkeys((path.name for path in paths), 0)

    def batches() -> Iterator[pl.DataFrame]:
        for path in paths:
            for batch in read_entries(path, encoding):
                read[path.name] += len(batch)
                yield batch

    def keyed() -> Iterator[pl.DataFrame]:
        hidden = pl.Series(sorted(edits.hidden), dtype=pl.String)
        for batch in pipelined(_keyed, batches()):
            yield _without(batch, hidden) if len(hidden) else batch
        if edits.added:
            yield _keyed(pl.DataFrame({"entry": list(edits.added.values())}))

    summary: dict[str, Any] = {"read": read, "parts": 0, "total": 0}
    lengths = np.zeros(LONGEST_MATCH + 1, np.int64)
    words = WordCounts.sum([])
    for number, part in enumerate(map(merge_spellings, sorted_parts(keyed(), "key", ROWS_PER_PART, folder))):
        write_table(part, folder / f"{number}.parquet")
        write_arrays(folder, **{f"keys-{number}": part["key"].to_numpy()})
        tokens = words_of(part.filter(pl.col("spelling") == 0))
        words += WordCounts.of(tokens.words)
        lengths += np.bincount(np.minimum(tokens.lengths, LONGEST_MATCH), minlength=len(lengths))
        summary |= {"parts": number + 1, "total": summary["total"] + len(part)}
    words.save(folder)
    write_json(folder / "summary.json", summary | {"lengths": lengths.tolist()})


def phrase_set(lists: Collection[Entries]) -> PhraseSet:
    longest = max(int(np.flatnonzero(entries.lengths).max(initial=0)) for entries in lists)
    return PhraseSet([part for entries in lists for part in entries.key_parts], longest)


def words_of(entries: pl.DataFrame) -> Tokens:
    """The `words` column, whose values are slots in the tables of `ranking.words`."""
    words = entries["words"]
    flat = words.cast(pl.List(pl.UInt8)).explode(empty_as_null=False).to_numpy().view(np.uint32)
    return Tokens(flat, offsets_of(words.bin.size().to_numpy() // 4))


def _keyed(batch: pl.DataFrame) -> pl.DataFrame:
    tokens = tokenize(batch["entry"])
    ranges = pl.DataFrame({"start": 4 * tokens.offsets[:-1], "size": 4 * tokens.lengths})
    words = ranges.select(pl.lit(slots(tokens.words).tobytes()).bin.slice("start", "size")).to_series()
    return batch.with_columns(key=entry_keys(batch["entry"], tokens), words=words)


def _without(batch: pl.DataFrame, identities: pl.Series) -> pl.DataFrame:
    """Identities are slow to find, so only the rows with a telltale key are asked for theirs."""
    suspects = np.flatnonzero(np.isin(batch["key"].to_numpy(), entry_keys(identities)))
    kept = np.ones(len(batch), bool)
    kept[suspects] = ~identity(batch["entry"].gather(suspects)).is_in(identities.implode()).to_numpy()
    return batch.filter(kept)


def merge_spellings(part: pl.DataFrame) -> pl.DataFrame:
    """Make one entry of the rows with one identity, and number the entries that share a key, best first."""
    key = pl.col("key")
    shared = ((key == key.shift(1)) | (key == key.shift(-1))).fill_null(False)
    alone = part.filter(~shared).with_columns(variants=pl.lit(None, pl.String), spelling=pl.lit(0, pl.UInt32))
    rivals = part.filter(shared).group_by("entry").agg(pl.col("key", "words").first(), copies=pl.len())
    merged = (
        rivals.with_columns(identity=identity(rivals["entry"]))
        .sort("key", *_worse_spelling(), "entry")
        .group_by("key", "identity", maintain_order=True)
        .agg(pl.col("entry", "words").first(), variants=pl.col("entry").slice(1, 20).str.join("\n"))
        .with_columns(pl.col("variants").replace("", None), spelling=pl.int_range(pl.len(), dtype=pl.UInt32).over(key))
    )
    both = pl.concat([alone.select(SCHEMA.names()), merged.select(SCHEMA.names())], rechunk=True)
    return both[np.argsort(both["key"].to_numpy(), kind="stable")]


def _worse_spelling() -> list[pl.Expr]:
    """Sort keys: tidy before untidy, Mixed Case before lower before UPPER, common before rare, accents before none."""
    entry = pl.col("entry")
    upper, lower = entry.str.contains(r"\p{Lu}"), entry.str.contains(r"\p{Ll}")
    return [
        entry.str.contains(r"\s\s|[\s--\x20]|\p{C}") | (entry != entry.str.normalize("NFC")),
        entry.str.contains(r"^[^\p{L}\p{N}]|[^\p{L}\p{N}\p{M}.]$"),
        (~(upper & lower)).cast(pl.Int8) + (~lower).cast(pl.Int8),
        ~entry.str.contains(r"^\p{Lu}"),
        -pl.col("copies").cast(pl.Int64),
        -entry.str.count_matches(r"[^A-Za-z0-9 ]").cast(pl.Int64),
    ]
