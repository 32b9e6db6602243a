"""Write a store's head: the entries that decisions can move, with all that learning needs to know of them."""

import itertools
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, offsets_of, slices
from lexcurate.algorithms.rrqr import leverage
from lexcurate.ranking.entries import Entries
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.fit import NEAREST_WORDS
from lexcurate.ranking.judged import Judged
from lexcurate.ranking.prior import NEEDS, Prior
from lexcurate.ranking.store import COLUMNS, write_head
from lexcurate.ranking.tables import ArrayWriter, read_array, stretches, write_arrays

HEAD = pl.Schema([*COLUMNS.items(), ("row", pl.Int64), ("score", pl.Float32), ("source", pl.UInt32)])
"""`source` is an entry's place in the order of keys."""
_ROWS_AT_ONCE = 131_072


def build_head(
    folder: Path, head: pl.DataFrame, evidence: Evidence, name: str, judged: Judged, prior: Prior, embedding: Path
) -> None:
    """Everything is looked up in the order of keys, as that is how it is stored, and written in the order of rows."""
    by_key = np.argsort(head["source"].to_numpy())
    by_row, keys = np.argsort(by_key), head["key"].to_numpy()[by_key]
    matched = find(judged.keys, keys)
    spread = _write_vectors(folder, keys, by_key, embedding)
    _write_signals(folder, evidence.lists[name], head["source"].to_numpy()[by_key], by_row, matched, judged, prior)
    given_away = np.sum([_standardised(judged.signal(signal)) for signal in NEAREST_WORDS], axis=0)
    counts = [evidence.mentions.total("count", keys[each]) for each in stretches(keys, evidence.mentions.totals.nbytes)]
    table = head.drop("source").with_columns(
        pl.Series("count", np.concatenate([np.empty(0, np.int64), *counts])[by_row]),
        pl.Series("odds", np.where(matched[by_row] >= 0, gather(judged.odds, matched)[by_row], head["score"])),
        pl.Series("leverage", spread, nan_to_null=True),
        pl.Series("given away", gather(given_away, matched)[by_row]),
    )
    write_head(folder, (table[at] for at in slices(len(table), _ROWS_AT_ONCE)))


def _write_vectors(folder: Path, keys: Array, rows: Array, embedding: Path) -> Array:
    """Gives each row's leverage, or NaN where it has no vector."""
    stored = read_array(embedding, "vectors")
    vectors, embedded = np.zeros((len(keys), stored.shape[1]), np.float16), np.zeros(len(keys), bool)
    for stretch in stretches(keys, stored.nbytes):
        places = find(read_array(embedding, "keys"), keys[stretch])
        vectors[rows[stretch]], embedded[rows[stretch]] = gather(read_array(embedding, "vectors"), places), places >= 0
    write_arrays(folder, vectors=vectors)
    return np.where(embedded, leverage(vectors), np.float32(np.nan))


def _write_signals(
    folder: Path, entries: Entries, sources: Array, by_row: Array, matched: Array, judged: Judged, prior: Prior
) -> None:
    names = judged.signal_names
    signals = np.empty((len(names) + len(prior.names), len(sources)), np.float16)
    of_fit, of_prior, done = signals[: len(names)], signals[len(names) :], 0
    for values, name in zip(of_fit, names, strict=True):
        values[:] = gather(_standardised(judged.signal(name)), matched)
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
