"""The stage that scores a list's entries, writes them in that order, and sets the head apart.

The entries arrive in the order of their keys, as does everything that is looked up about them, and they leave in the
order of their rows. `reader.py` lists the files that are written.
"""

import itertools
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Keys, Rows, find, gather, offsets_of, slices
from lexcurate.algorithms.rrqr import leverage
from lexcurate.evidence.columns import STORED_SCHEMA
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.context_signals import NEAREST_WORD_SIGNALS
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen import SCORED_COLUMNS, UnseenScorer
from lexcurate.ranking.store.head import write_columns
from lexcurate.ranking.store.reader import StoreSummary
from lexcurate.ranking.store.sort_key import level_scores, score_levels, sort_keys
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import ArrayWriter, compact, key_chunks, read_array, write_arrays, write_json, write_table
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import entry_keys

BEST_UNSEEN = 3000
"""How many entries join the head on their score alone, so that decisions can reorder them too."""
ROWS_PER_GROUP = 4096
"""The size of a row group in the Parquet files. Reading one entry outside the head reads its whole group."""
_ROWS_AT_ONCE = 131_072

_LEAST_DEVIATION = np.float32(0.1)
"""Added to a signal's standard deviation, so that one that hardly varies is not blown up."""
_MOST_DEVIATIONS = 4

_HEAD_ENTRY_SCHEMA = pl.Schema(
    [*STORED_SCHEMA.items(), ("row", pl.Int64()), ("score", pl.Float32()), ("entry_index", pl.UInt32())]
)
"""What is kept of the head's entries while the rest are written. `entry_index` counts in the order of keys."""


def build_store(
    folder: Path, evidence: Evidence, name: str, list_fit: ListFit, vectors_folder: Path, seed: int, shuffled: bool
) -> None:
    """Write one list's store. With `shuffled`, rows are in the order of a hash, and not by score."""
    entries = evidence.lists[name]
    scorer = UnseenScorer(evidence, name, list_fit)
    scored_parts = _score_parts(entries, scorer, vectors_folder, seed, shuffled)
    head_entries = _write_entries(folder, entries, scored_parts, shuffled)

    head = _HeadByKey.of(head_entries, list_fit)
    leverages = _write_vectors(folder, head, vectors_folder)
    _write_signals(folder, head, entries, list_fit, scorer)

    table = _add_evidence(head_entries, head, evidence, list_fit).with_columns(leverage=leverages)
    write_columns(folder / "head", (table[batch] for batch in slices(len(table), _ROWS_AT_ONCE)))


def _score_parts(
    entries: Entries, scorer: UnseenScorer, vectors_folder: Path, seed: int, shuffled: bool
) -> Iterator[pl.DataFrame]:
    """Yield each part of the list, with its stored columns and those that sorting it and choosing the head need."""
    bounds = _part_bounds(entries)

    def score(number: int) -> pl.DataFrame:
        part = entries.part(number)
        levels = score_levels(scorer.scores(part))
        return part.select(STORED_SCHEMA.names()).with_columns(
            score=level_scores(levels),
            sort_key=sort_keys(part, levels, seed, shuffled),
            entry_index=np.arange(*bounds[number], dtype=np.uint32),
            has_vector=find(read_array(vectors_folder, "keys"), part["key"].to_numpy()) >= 0,
        )

    return pipelined(score, range(len(bounds)))


def _write_entries(
    folder: Path, entries: Entries, scored_parts: Iterable[pl.DataFrame], shuffled: bool
) -> pl.DataFrame:
    """Sort the entries into their rows and write them. Return those of the head, in `_HEAD_ENTRY_SCHEMA`."""
    is_in_head = (pl.col("row") < BEST_UNSEEN) | pl.col("has_vector")
    head_parts = [_HEAD_ENTRY_SCHEMA.to_frame()]
    row_of_entry = np.empty(entries.total, np.uint32)
    part_sizes: list[int] = []
    best_spellings = 0

    with ArrayWriter(folder, **{"negated-scores": np.float32}) as score_writer:
        for part in sorted_parts(scored_parts, "sort_key", folder, lambda part: part):
            part = part.with_columns(row=np.arange(len(part)) + sum(part_sizes))
            write_table(part.select(STORED_SCHEMA.names()), folder / f"{len(part_sizes)}.parquet", ROWS_PER_GROUP)
            score_writer.append(**{"negated-scores": -part["score"].to_numpy()})

            head_parts.append(compact(part.filter(is_in_head).select(_HEAD_ENTRY_SCHEMA.names())))
            row_of_entry[part["entry_index"].to_numpy()] = part["row"].to_numpy()
            part_sizes.append(len(part))
            best_spellings += int((part["spelling"] == 0).sum())

    _write_key_index(folder, entries, row_of_entry)
    summary = StoreSummary(
        parts=part_sizes, best_spellings=best_spellings, shuffled=shuffled, folding=vars(entries.folding)
    )
    write_json(folder / "summary.json", summary)
    return pl.concat(head_parts)


def _write_key_index(folder: Path, entries: Entries, row_of_entry: Rows) -> None:
    """Write the sorted keys, and the row of each."""
    if entries.folding == LOOSE or not entries.total:
        shutil.copyfile(entries.folder / "keys.npy", folder / "keys.npy")
        write_arrays(folder, rows=row_of_entry)
        return

    # Decisions carry loose keys, so a list that minds case or accents is indexed by those as well.
    own_keys = entries.keys
    loose_keys = np.concatenate([entry_keys(part["entry"]) for part in entries.parts("entry")])
    keys = np.concatenate([own_keys, loose_keys[loose_keys != own_keys]])
    rows = np.concatenate([row_of_entry, row_of_entry[loose_keys != own_keys]])
    by_key = np.argsort(keys, kind="stable")
    write_arrays(folder, keys=keys[by_key], rows=rows[by_key])


class _HeadByKey(NamedTuple):
    """The head's entries in the order of their keys, in which the evidence on disk is quick to look up."""

    keys: Keys
    entry_indices: Array
    """The index of each in the list's `Entries`."""
    fit_indices: Array
    """The index of each in `ListFit.keys`, or -1 if the logs do not match it."""
    head_indices: HeadIndices
    by_row: Array
    """Indexing with this takes an array from the order of keys to that of rows. `head_indices` is its inverse."""

    @classmethod
    def of(cls, head_entries: pl.DataFrame, list_fit: ListFit) -> "_HeadByKey":
        entry_indices = head_entries["entry_index"].to_numpy()
        by_key = np.argsort(entry_indices)
        keys = head_entries["key"].to_numpy()[by_key]
        return cls(
            keys=keys,
            entry_indices=entry_indices[by_key],
            fit_indices=find(list_fit.keys, keys),
            head_indices=by_key,
            by_row=np.argsort(by_key),
        )


def _write_vectors(folder: Path, head: _HeadByKey, vectors_folder: Path) -> Array:
    """Write the head's vectors, and return each one's leverage, by row: NaN for an entry that has no vector."""
    all_vectors = read_array(vectors_folder, "vectors")
    vectors = np.zeros((len(head.keys), all_vectors.shape[1]), np.float16)
    has_vector = np.zeros(len(head.keys), bool)
    for chunk in key_chunks(head.keys, all_vectors.nbytes):
        # The files are mapped afresh for each chunk, so that what has been read does not stay in memory.
        vector_indices = find(read_array(vectors_folder, "keys"), head.keys[chunk])
        vectors[head.head_indices[chunk]] = gather(read_array(vectors_folder, "vectors"), vector_indices)
        has_vector[head.head_indices[chunk]] = vector_indices >= 0

    write_arrays(folder, vectors=vectors)
    return np.where(has_vector, leverage(vectors), np.float32(np.nan))


def _write_signals(folder: Path, head: _HeadByKey, entries: Entries, list_fit: ListFit, scorer: UnseenScorer) -> None:
    """Write the head's standardised signals: those of fit, which are 0 if unmatched, and then the unseen scorer's."""
    fit_names = list_fit.signal_names
    signals = np.empty((len(fit_names) + len(scorer.signal_names), len(head.keys)), np.float16)
    for number, name in enumerate(fit_names):
        signals[number] = gather(_standardise(list_fit.signal(name)), head.fit_indices)

    unseen_signals = signals[len(fit_names) :]
    start = 0
    for batch in _unseen_signal_batches(head, entries, scorer):
        end = start + batch.shape[1]
        unseen_signals[:, start:end] = batch
        start = end
    for values in unseen_signals:
        values[:] = _standardise(values.astype(np.float32))

    with ArrayWriter(folder, signals=np.float16) as writer:
        for chunk in slices(len(head.keys), _ROWS_AT_ONCE):
            writer.append(signals=signals.take(head.by_row[chunk], axis=1).T)


def _unseen_signal_batches(head: _HeadByKey, entries: Entries, scorer: UnseenScorer) -> Iterator[Array]:
    """Yield the unseen scorer's signals for the head, in the order of keys, reading the list a part at a time."""
    for number, (start, stop) in enumerate(_part_bounds(entries)):
        first, end = np.searchsorted(head.entry_indices, np.array([start, stop], np.uint32))
        offsets_in_part = head.entry_indices[first:end] - start
        yield from scorer.signal_batches(entries.part(number, *SCORED_COLUMNS)[offsets_in_part])


def _add_evidence(head_entries: pl.DataFrame, head: _HeadByKey, evidence: Evidence, list_fit: ListFit) -> pl.DataFrame:
    """Add the head's columns `count`, `odds` and `context_certainty`."""
    certainty = np.sum([_standardise(list_fit.signal(name)) for name in NEAREST_WORD_SIGNALS], axis=0)

    chunks = key_chunks(head.keys, evidence.mentions.totals.nbytes)
    counts = [evidence.mentions.total("count", head.keys[chunk]) for chunk in chunks]

    is_matched = head.fit_indices[head.by_row] >= 0
    matched_odds = gather(list_fit.odds, head.fit_indices)[head.by_row]
    return head_entries.with_columns(
        count=np.concatenate([np.empty(0, np.int64), *counts])[head.by_row],
        odds=np.where(is_matched, matched_odds, head_entries["score"]),
        context_certainty=gather(certainty, head.fit_indices)[head.by_row],
    )


def _part_bounds(entries: Entries) -> list[tuple[int, int]]:
    """Return the index of the first entry of each part, and the index after its last."""
    offsets = offsets_of(np.array(entries.summary["parts"]))
    return list(itertools.pairwise(offsets.tolist()))


def _standardise(values: Array) -> Array:
    """Return how many standard deviations each value lies from the mean."""
    if not len(values):
        return values
    deviations = (values - values.mean()) / (values.std() + _LEAST_DEVIATION)
    return np.clip(deviations, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
