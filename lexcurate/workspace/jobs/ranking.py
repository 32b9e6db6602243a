"""The ranking as tables for a program: every entry in order, the CCA vectors, and an entry's nearest neighbours."""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import HeadIndices, find
from lexcurate.algorithms.float16 import matvec, to_float32
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress
from lexcurate.exports.formats.parquet import public_columns, ranking_batches
from lexcurate.exports.formats.shipment import Shipment
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.store.reader import Store
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import listed_spelling


def ranking(session: Session, progress: Progress, name: str | None) -> pl.DataFrame:
    """Return every entry of one list or of all, by rank, with the columns of the parquet export."""
    selection = session.select(progress)
    return pl.concat(ranking_batches(Shipment(selection), selection.names(name)))


def vectors(session: Session, progress: Progress, name: str | None) -> pl.DataFrame:
    """Return `list`, `entry` and `vector` for the entries that have a CCA vector, by list and rank."""
    selection = session.select(progress)
    return pl.concat(_vectors_of(selection.ranked(name)) for name in selection.names(name))


def neighbours(session: Session, progress: Progress, name: str, entry: str, limit: int) -> pl.DataFrame:
    """Return the entries of a list whose vectors are closest to one entry's, with their cosine as `similarity`.

    The app's evidence pane looks only among a list's most matched entries, to keep up with the cursor. This compares
    every vector in the list.
    """
    if limit < 0:
        raise LexcurateError(f"limit must be at least 0, not {limit}.")
    selection = session.select(progress)
    store = selection.ranked(name).store
    key = session.entries(name).keys_of(pl.Series([listed_spelling(session, name, entry)]))
    _, rows = store.rows_with(key)
    head_index = find(store.head_rows, rows)[0]  # A key's spellings share one vector, so the first stands for all.

    with_vectors = _head_indices_with_vectors(store)
    if head_index in with_vectors:
        is_other_key = store.head["key"][with_vectors] != key[0]
        is_best_spelling = store.head_rows[with_vectors] < store.best_spellings
        candidates = with_vectors[is_other_key & is_best_spelling]
        similarities = matvec(store.vectors, to_float32(store.vectors[head_index]))[candidates]
    else:
        candidates = np.empty(0, np.int64)
        similarities = np.empty(0, np.float32)

    closest = np.argsort(-similarities, kind="stable")[:limit]
    table = public_columns(selection, selection.describe(name, store.head_rows[candidates[closest]]))
    # The vectors are stored at half precision, so a cosine can come out just over 1.
    return table.with_columns(similarity=np.clip(similarities[closest], -1, 1).astype(np.float64))


def _vectors_of(ranked: RankedList) -> pl.DataFrame:
    store = ranked.store
    head_indices = _head_indices_with_vectors(store)
    positions = ranked.order.position_of(store.head_rows[head_indices])
    by_rank = head_indices[np.argsort(positions)]

    matrix = store.vectors[by_rank].astype(np.float32)
    return store.take(store.head_rows[by_rank], ["entry"]).select(
        list=pl.repeat(ranked.name, pl.len(), dtype=pl.String),
        entry="entry",
        vector=pl.Series(matrix, dtype=pl.Array(pl.Float32, matrix.shape[1])),
    )


def _head_indices_with_vectors(store: Store) -> HeadIndices:
    """Every entry that has a vector is in the head. The others there have a row of zeros."""
    return np.flatnonzero(store.vectors.any(axis=1))
