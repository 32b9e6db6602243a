"""Stage: score a list's entries, write them in that order, and set its head apart. `store` reads the result."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, sigmoid
from lexcurate.algorithms.hashing import salted
from lexcurate.algorithms.rrqr import leverage
from lexcurate.core.keys import LOOSE
from lexcurate.ranking.entries import ROWS_PER_PART, Entries
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.model import Judged
from lexcurate.ranking.prior import Prior
from lexcurate.ranking.spill import sorted_parts
from lexcurate.ranking.store import COLUMNS, ROWS_PER_GROUP, write_head
from lexcurate.ranking.tables import ArrayWriter, read_array, write_arrays, write_json, write_table
from lexcurate.sources.tokens import entry_keys

BEST_UNSEEN = 3000
"""How many entries join the head on their score alone, so that decisions can reorder them too."""


def build_store(
    folder: Path, evidence: Evidence, name: str, judged: Judged, vectors: Path, seed: int, shuffled: bool
) -> None:
    """With `shuffled`, entries are in the order of a hash, which is how the baselines break their ties."""
    entries, embedded = evidence.lists[name], read_array(vectors, "keys")
    prior = Prior(evidence, name, judged.keys, sigmoid(judged.odds))
    rows_by_key = np.empty(entries.total, np.uint32)
    sizes: list[int] = []
    head, contenders = [], 0
    with ArrayWriter(folder, **{"negated-scores": np.float32}) as scores:
        for part in sorted_parts(_scored(entries, prior, seed, shuffled), "order", ROWS_PER_PART, folder):
            part = part.with_columns(row=np.arange(len(part)) + sum(sizes))
            write_table(part.select(COLUMNS.names()), folder / f"{len(sizes)}.parquet", ROWS_PER_GROUP)
            scores.append(**{"negated-scores": -part["score"].to_numpy()})
            rows_by_key[part["source"].to_numpy()] = part["row"].to_numpy()
            head.append(part.filter((pl.col("row") < BEST_UNSEEN) | pl.col("key").is_in(pl.Series(embedded).implode())))
            sizes.append(len(part))
            contenders += int((part["spelling"] == 0).sum())
    _write_index(folder, entries, rows_by_key)
    summary = {"parts": sizes, "contenders": contenders, "shuffled": shuffled, "folding": vars(entries.folding)}
    write_json(folder / "summary.json", summary)
    _write_head(folder, head, evidence, judged, prior, vectors)


def _write_index(folder: Path, entries: Entries, rows: Array) -> None:
    """`rows` are in the order of the entries' keys."""
    parts = entries.key_parts
    if entries.folding != LOOSE and parts:
        own, loose = np.concatenate(parts), np.concatenate([entry_keys(part["entry"]) for part in entries.parts()])
        keys, rows = np.concatenate([own, loose[loose != own]]), np.concatenate([rows, rows[loose != own]])
        order = np.argsort(keys, kind="stable")
        parts, rows = [keys[order]], rows[order]
    with ArrayWriter(folder, keys=np.uint64) as writer:
        for part in parts:
            writer.append(keys=part)
    write_arrays(folder, rows=rows)


def _scored(entries: Entries, prior: Prior, seed: int, shuffled: bool) -> Iterator[pl.DataFrame]:
    """With `order`, one integer to sort by: other spellings last, then by falling score, then by a hash."""
    start = 0
    for part in entries.parts():
        scores, spelling = prior.scores(part), part["spelling"].to_numpy().astype(np.uint64)
        ties = salted(part["key"].to_numpy() + spelling, seed) >> np.uint64(1)
        level = np.clip((32 - scores.astype(np.float64)) * 2**18, 0, 2**24 - 1).astype(np.uint64)
        order = ties if shuffled else (level << np.uint64(39)) | (ties >> np.uint64(24))
        order |= np.minimum(spelling, 1) << np.uint64(63)
        rounded = (32 - level / 2**18).astype(np.float32)
        yield part.with_columns(score=rounded, order=order, source=np.arange(start, start + len(part), dtype=np.uint32))
        start += len(part)


def _write_head(
    folder: Path, parts: list[pl.DataFrame], evidence: Evidence, judged: Judged, prior: Prior, embedding: Path
) -> None:
    empty = pl.Schema(
        [*COLUMNS.items(), ("words", pl.Binary), ("weight", pl.Float32), ("row", pl.Int64), ("score", pl.Float32)]
    )
    head = pl.concat([empty.to_frame(), *(part.select(empty.names()) for part in parts)], rechunk=True)
    keys = head["key"].to_numpy()
    embedded, matched = find(read_array(embedding, "keys"), keys), find(judged.keys, keys)
    vectors = gather(read_array(embedding, "vectors"), embedded)
    odds = np.where(matched >= 0, gather(judged.odds, matched), head["score"].to_numpy())
    spread = pl.Series(np.where(embedded >= 0, leverage(vectors), np.nan).astype(np.float32), nan_to_null=True)
    table = head.drop("words", "weight").with_columns(
        count=evidence.mentions.total("count", keys), odds=odds, leverage=spread
    )
    given_away = pl.Series("given away", gather(_standardised(judged.context).sum(axis=1), matched))
    write_head(folder, [table.with_columns(given_away)])
    signals = [gather(_standardised(judged.signals), matched), _standardised(prior.features(head))]
    write_arrays(folder, vectors=vectors, signals=np.hstack(signals))


def _standardised(matrix: Array) -> Array:
    if not len(matrix):
        return matrix
    return np.clip((matrix - matrix.mean(axis=0)) / (matrix.std(axis=0) + 0.1), -4, 4).astype(np.float32)
