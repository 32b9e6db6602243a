"""The second half of writing a store: all that the logs say of the head's entries, and of their aliases.

An entry that is mostly said by an alias is *led* by it, and takes its vector and its signals of fit from there.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Keys, find, gather, inverse_of, slices, stable_order
from lexcurate.algorithms.float16 import to_float32
from lexcurate.algorithms.rrqr import leverage
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.context_signals import NEAREST_WORDS
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen import UnseenScorer
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.ranking.store.aliases import add_up_evidence, attach_to_rows
from lexcurate.ranking.store.head import write_head
from lexcurate.storage.array_file import write_array_file
from lexcurate.storage.files import key_chunks, read_array, write_arrays
from lexcurate.storage.packed_table import pack_table

_ROWS_AT_ONCE = 2048
_VALUES_AT_ONCE = 262_144

_LEAST_DEVIATION = np.float32(0.1)
"""Added to a signal's standard deviation, so that one that hardly varies is not blown up."""
_MOST_DEVIATIONS = 4


def write_head_and_aliases(
    folder: Path,
    head_entries: pl.DataFrame,
    aliases: pl.DataFrame,
    evidence: Evidence,
    name: str,
    packed: PackedList,
    list_fit: ListFit,
    scorer: UnseenScorer,
    vectors_folder: Path,
) -> None:
    """Complete a store, given the head's entries by row and the list's `judge_seen_aliases`."""
    head = _HeadByKey.of(head_entries, list_fit)
    head_entries = _add_evidence(head_entries, head, list_fit)
    aliases = attach_to_rows(aliases, head_entries, evidence.lists[name].folding)
    write_array_file(folder, "aliases", pack_table(aliases))
    head_entries = _add_alias_evidence(head_entries, aliases)

    leaders = _leading_aliases(head_entries, aliases)
    head = head.led_by(leaders, list_fit)
    leverages = _write_vectors(folder, head, leaders, vectors_folder)
    _write_signals(folder, head, packed, list_fit, scorer)
    certainty = _context_certainty(head, list_fit)
    write_head(folder, packed, head_entries.with_columns(leverage=leverages, context_certainty=certainty))


class _Leaders(NamedTuple):
    """The entries that an alias leads, and the key of each one's alias."""

    head_indices: HeadIndices
    keys: Keys


class _HeadByKey(NamedTuple):
    """The head's entries in the order of their keys, in which the evidence on disk is quick to look up."""

    keys: Keys
    entry_indices: Array
    """The index of each in the `PackedList`."""
    fit_indices: Array
    """The index of each in `ListFit.keys`, or -1 if the logs do not match it."""
    head_indices: HeadIndices
    by_row: Array
    """Indexing with this takes an array from the order of keys to that of rows. `head_indices` is its inverse."""

    @classmethod
    def of(cls, head_entries: pl.DataFrame, list_fit: ListFit) -> "_HeadByKey":
        entry_indices = head_entries["entry_index"].to_numpy()
        by_key = stable_order(entry_indices)
        keys = head_entries["key"].to_numpy()[by_key]
        return cls(
            keys=keys,
            entry_indices=entry_indices[by_key],
            fit_indices=find(list_fit.keys, keys),
            head_indices=by_key,
            by_row=inverse_of(by_key),
        )

    def led_by(self, leaders: _Leaders, list_fit: ListFit) -> "_HeadByKey":
        """Return the head with the `fit_indices` of the leading aliases in place of their entries' own."""
        fit_indices = self.fit_indices.copy()
        fit_indices[self.by_row[leaders.head_indices]] = find(list_fit.keys, leaders.keys)
        return self._replace(fit_indices=fit_indices)


def _write_vectors(folder: Path, head: _HeadByKey, leaders: _Leaders, vectors_folder: Path) -> Array:
    """Write the head's vectors, and return each one's leverage, by row: NaN for an entry that has no vector."""
    vector_keys = head.keys.copy()
    vector_keys[head.by_row[leaders.head_indices]] = leaders.keys
    indices = find(read_array(vectors_folder, "keys"), vector_keys)
    has_vector = indices[head.by_row] >= 0

    all_vectors = read_array(vectors_folder, "vectors")
    vectors = np.zeros((len(indices), all_vectors.shape[1]), np.float16)
    for chunk in key_chunks(head.keys, all_vectors.nbytes):
        # The file is mapped afresh for each chunk, so that what has been read does not stay in memory.
        found = chunk.start + np.flatnonzero(indices[chunk] >= 0)
        vectors[head.head_indices[found]] = read_array(vectors_folder, "vectors").take(indices[found], axis=0)

    write_arrays(folder, vectors=vectors)
    leverages = np.full(len(vectors), np.nan, np.float32)
    if has_vector.any():
        leverages[has_vector] = leverage(vectors if has_vector.all() else vectors[has_vector])
    return leverages


def _write_signals(folder: Path, head: _HeadByKey, packed: PackedList, list_fit: ListFit, scorer: UnseenScorer) -> None:
    """Write the head's standardised signals: those of fit, which are 0 if unmatched, and then the unseen scorer's."""
    fit_names = list_fit.signal_names
    signals = np.zeros((len(fit_names) + len(scorer.signal_names), len(head.keys)), np.float16)
    matched = np.flatnonzero(head.fit_indices >= 0)
    signals_at_once = max(_VALUES_AT_ONCE // max(len(head.keys), 1), 1)
    for some in slices(len(fit_names), signals_at_once):
        signals[some, matched] = _standardise(list_fit.signals[some]).take(head.fit_indices[matched], axis=1)

    unseen_signals = signals[len(fit_names) :]
    start = 0
    for batch in _unseen_signal_batches(head, packed, scorer):
        end = start + batch.shape[1]
        unseen_signals[:, start:end] = batch
        start = end
    for some in slices(len(unseen_signals), signals_at_once):
        unseen_signals[some] = _standardise(to_float32(unseen_signals[some]))

    by_row = np.empty(signals.shape[::-1], np.float16)
    for chunk in slices(len(head.keys), _ROWS_AT_ONCE):
        by_row[head.head_indices[chunk]] = np.ascontiguousarray(signals[:, chunk].T)
    write_arrays(folder, signals=by_row)


def _unseen_signal_batches(head: _HeadByKey, packed: PackedList, scorer: UnseenScorer) -> Iterator[Array]:
    """Yield the unseen scorer's signals for the head, in the order of keys, reading the list a part at a time."""
    for number, offsets in packed.by_part(head.entry_indices):
        yield from scorer.signal_batches(packed.part(number)[offsets])


def _add_evidence(head_entries: pl.DataFrame, head: _HeadByKey, list_fit: ListFit) -> pl.DataFrame:
    """Add the head's columns `count` and `odds`, as the entries' names alone make them."""
    is_matched = head.fit_indices[head.by_row] >= 0
    matched_odds = gather(list_fit.odds, head.fit_indices)[head.by_row]
    return head_entries.with_columns(
        count=gather(list_fit.counts, head.fit_indices)[head.by_row],
        odds=np.where(is_matched, matched_odds, head_entries["unseen_odds"]),
        own_share=pl.lit(1, pl.Float32),
    )


def _add_alias_evidence(head_entries: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
    """Return the head's entries with the matches of their harmless aliases counted in."""
    if aliases.is_empty():
        return head_entries
    totals = add_up_evidence(aliases, is_held_back=pl.col("is_harmful"))
    indices = find(head_entries["row"].to_numpy(), totals["entry_row"].to_numpy())
    columns = [head_entries[total.name].clone().scatter(indices, total) for total in totals.drop("entry_row")]
    return head_entries.with_columns(columns)


def _leading_aliases(head_entries: pl.DataFrame, aliases: pl.DataFrame) -> _Leaders:
    if aliases.is_empty():
        return _Leaders(np.empty(0, np.int64), np.empty(0, np.uint64))
    outdo_the_name = aliases.filter(~pl.col("is_harmful"), pl.col("count") > pl.col("name_count"))
    leaders = outdo_the_name.unique("entry_row", keep="first", maintain_order=True)
    return _Leaders(find(head_entries["row"].to_numpy(), leaders["entry_row"].to_numpy()), leaders["key"].to_numpy())


def _context_certainty(head: _HeadByKey, list_fit: ListFit) -> Array:
    certainty = _standardise(list_fit.signal(NEAREST_WORDS))
    return gather(certainty, head.fit_indices)[head.by_row]


def _standardise(values: Array) -> Array:
    """Return how many standard deviations each value lies from the mean of its row."""
    if not values.size:
        return values
    deviations = values - values.mean(axis=-1, keepdims=True)
    deviations /= np.sqrt(np.square(deviations).mean(axis=-1, keepdims=True)) + _LEAST_DEVIATION
    return deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
