"""Stage: score a list's entries, write them in that order, and set its head apart. `store` reads the result.

Write a store's head: the entries that decisions can move, with all that learning needs to know of them.
"""

import itertools
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, offsets_of, slices
from lexcurate.algorithms.hashing import salted
from lexcurate.algorithms.rrqr import leverage
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.rounds import NEAREST_WORDS
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen import NEEDS, UnseenScorer
from lexcurate.ranking.store.reader import COLUMNS, write_head
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import ArrayWriter, compact, key_chunks, read_array, write_arrays, write_json, write_table
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import entry_keys

ROWS_PER_GROUP = 4096
BEST_UNSEEN = 3000
"""How many entries join the head on their score alone, so that decisions can reorder them too."""


def build_store(
    folder: Path, evidence: Evidence, name: str, list_fit: ListFit, vectors: Path, seed: int, shuffled: bool
) -> None:
    """With `shuffled`, entries are in the order of a hash, which is how the baselines break their ties."""
    entries, prior = evidence.lists[name], UnseenScorer(evidence, name, list_fit)
    starts = offsets_of(np.array(entries.summary["parts"]))

    def scored(number: int) -> pl.DataFrame:
        part = entries.part(number)
        return part.select(COLUMNS.names()).with_columns(
            *_ordered(part, prior.scores(part), seed, shuffled),
            source=np.arange(starts[number], starts[number + 1], dtype=np.uint32),
            embedded=find(read_array(vectors, "keys"), part["key"].to_numpy()) >= 0,
        )

    head = _write_entries(folder, entries, pipelined(scored, range(len(starts) - 1)), shuffled)
    build_head(folder, head, evidence, name, list_fit, prior, vectors)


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


HEAD = pl.Schema([*COLUMNS.items(), ("row", pl.Int64), ("score", pl.Float32), ("source", pl.UInt32)])
"""`source` is an entry's place in the order of keys."""
_ROWS_AT_ONCE = 131_072


def build_head(
    folder: Path,
    head: pl.DataFrame,
    evidence: Evidence,
    name: str,
    list_fit: ListFit,
    prior: UnseenScorer,
    embedding: Path,
) -> None:
    """Everything is looked up in the order of keys, as that is how it is stored, and written in the order of rows."""
    by_key = np.argsort(head["source"].to_numpy())
    by_row, keys = np.argsort(by_key), head["key"].to_numpy()[by_key]
    matched = find(list_fit.keys, keys)
    spread = _write_vectors(folder, keys, by_key, embedding)
    _write_signals(folder, evidence.lists[name], head["source"].to_numpy()[by_key], by_row, matched, list_fit, prior)
    given_away = np.sum([_standardised(list_fit.signal(signal)) for signal in NEAREST_WORDS], axis=0)
    counts = [
        evidence.mentions.total("count", keys[each]) for each in key_chunks(keys, evidence.mentions.totals.nbytes)
    ]
    table = head.drop("source").with_columns(
        pl.Series("count", np.concatenate([np.empty(0, np.int64), *counts])[by_row]),
        pl.Series("odds", np.where(matched[by_row] >= 0, gather(list_fit.odds, matched)[by_row], head["score"])),
        pl.Series("leverage", spread, nan_to_null=True),
        pl.Series("context_certainty", gather(given_away, matched)[by_row]),
    )
    write_head(folder, (table[at] for at in slices(len(table), _ROWS_AT_ONCE)))


def _write_vectors(folder: Path, keys: Array, rows: Array, embedding: Path) -> Array:
    """Gives each row's leverage, or NaN where it has no vector."""
    stored = read_array(embedding, "vectors")
    vectors, embedded = np.zeros((len(keys), stored.shape[1]), np.float16), np.zeros(len(keys), bool)
    for stretch in key_chunks(keys, stored.nbytes):
        places = find(read_array(embedding, "keys"), keys[stretch])
        vectors[rows[stretch]], embedded[rows[stretch]] = gather(read_array(embedding, "vectors"), places), places >= 0
    write_arrays(folder, vectors=vectors)
    return np.where(embedded, leverage(vectors), np.float32(np.nan))


def _write_signals(
    folder: Path,
    entries: Entries,
    sources: Array,
    by_row: Array,
    matched: Array,
    list_fit: ListFit,
    prior: UnseenScorer,
) -> None:
    names = list_fit.signal_names
    signals = np.empty((len(names) + len(prior.names), len(sources)), np.float16)
    of_fit, of_prior, done = signals[: len(names)], signals[len(names) :], 0
    for values, name in zip(of_fit, names, strict=True):
        values[:] = gather(_standardised(list_fit.signal(name)), matched)
    for number, (start, stop) in enumerate(itertools.pairwise(offsets_of(np.array(entries.summary["parts"])))):
        rows = sources[np.searchsorted(sources, np.uint32(start)) : np.searchsorted(sources, np.uint32(stop))] - start
        for features in prior.features(entries.part(number, *NEEDS)[rows]):
            of_prior[:, done : (done := done + features.shape[1])] = features
    for values in of_prior:
        values[:] = _standardised(values.astype(np.float32))
    with ArrayWriter(folder, signals=np.float16) as writer:
        for at in slices(len(by_row), _ROWS_AT_ONCE):
            writer.append(signals=signals.take(by_row[at], axis=1).T)


def _standardised(values: Array) -> Array:
    return np.clip((values - values.mean()) / (values.std() + np.float32(0.1)), -4, 4) if len(values) else values
