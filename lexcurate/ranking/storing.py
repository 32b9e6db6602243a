"""Stage: score a list's entries, write them in that order, and set its head apart. `store` reads the result."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, offsets_of
from lexcurate.algorithms.hashing import salted
from lexcurate.core.keys import LOOSE
from lexcurate.core.parallel import pipelined
from lexcurate.ranking.entries import Entries
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.heads import HEAD, build_head
from lexcurate.ranking.judged import Judged
from lexcurate.ranking.prior import Prior
from lexcurate.ranking.spill import sorted_parts
from lexcurate.ranking.store import COLUMNS
from lexcurate.ranking.tables import ArrayWriter, compact, read_array, write_arrays, write_json, write_table
from lexcurate.sources.tokens import entry_keys

ROWS_PER_GROUP = 4096
BEST_UNSEEN = 3000
"""How many entries join the head on their score alone, so that decisions can reorder them too."""


def build_store(
    folder: Path, evidence: Evidence, name: str, judged: Judged, vectors: Path, seed: int, shuffled: bool
) -> None:
    """With `shuffled`, entries are in the order of a hash, which is how the baselines break their ties."""
    entries, prior = evidence.lists[name], Prior(evidence, name, judged)
    starts = offsets_of(np.array(entries.summary["parts"]))

    def scored(number: int) -> pl.DataFrame:
        part = entries.part(number)
        return part.select(COLUMNS.names()).with_columns(
            *_ordered(part, prior.scores(part), seed, shuffled),
            source=np.arange(starts[number], starts[number + 1], dtype=np.uint32),
            embedded=find(read_array(vectors, "keys"), part["key"].to_numpy()) >= 0,
        )

    head = _write_entries(folder, entries, pipelined(scored, range(len(starts) - 1)), shuffled)
    build_head(folder, head, evidence, name, judged, prior, vectors)


def _ordered(part: pl.DataFrame, scores: Array, seed: int, shuffled: bool) -> list[pl.Series]:
    """`score`, and `order`, one integer to sort by: other spellings last, then by falling score, then by a hash."""
    spelling = part["spelling"].to_numpy().astype(np.uint64)
    ties = salted(part["key"].to_numpy() + spelling, seed) >> np.uint64(1)
    level = np.clip((32 - scores.astype(np.float64)) * 2**18, 0, 2**24 - 1).astype(np.uint64)
    order = ties if shuffled else (level << np.uint64(39)) | (ties >> np.uint64(24))
    order |= np.minimum(spelling, 1) << np.uint64(63)
    return [pl.Series("score", (32 - level / 2**18).astype(np.float32)), pl.Series("order", order)]


def _write_entries(folder: Path, entries: Entries, scored: Iterable[pl.DataFrame], shuffled: bool) -> pl.DataFrame:
    """Gives the rows of the head."""
    rows_by_key = np.empty(entries.total, np.uint32)
    sizes: list[int] = []
    head, contenders = [HEAD.to_frame()], 0
    with ArrayWriter(folder, **{"negated-scores": np.float32}) as scores:
        for part in sorted_parts(scored, "order", folder, lambda part: part):
            part = part.with_columns(row=np.arange(len(part)) + sum(sizes))
            write_table(part.select(COLUMNS.names()), folder / f"{len(sizes)}.parquet", ROWS_PER_GROUP)
            scores.append(**{"negated-scores": -part["score"].to_numpy()})
            rows_by_key[part["source"].to_numpy()] = part["row"].to_numpy()
            head.append(compact(part.filter((pl.col("row") < BEST_UNSEEN) | pl.col("embedded")).select(HEAD.names())))
            sizes.append(len(part))
            contenders += int((part["spelling"] == 0).sum())
    _write_index(folder, entries, rows_by_key)
    summary = {"parts": sizes, "contenders": contenders, "shuffled": shuffled, "folding": vars(entries.folding)}
    write_json(folder / "summary.json", summary)
    return pl.concat(head)


def _write_index(folder: Path, entries: Entries, rows: Array) -> None:
    """`rows` are in the order of the entries' keys."""
    if entries.folding == LOOSE or not entries.total:
        shutil.copyfile(entries.folder / "keys.npy", folder / "keys.npy")
        write_arrays(folder, rows=rows)
        return
    own, loose = entries.keys, np.concatenate([entry_keys(part["entry"]) for part in entries.parts("entry")])
    keys, rows = np.concatenate([own, loose[loose != own]]), np.concatenate([rows, rows[loose != own]])
    order = np.argsort(keys, kind="stable")
    write_arrays(folder, keys=keys[order], rows=rows[order])
