"""Where many rows of a list stand, found without reading their text."""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.storage.files import read_array


def row_status(selection: Selection, ranked: RankedList, rows: Array) -> pl.DataFrame:
    """`row`, `rank`, `kept`, `count`, `fit` and `decision`, in the order given."""
    rows = rows.astype(np.int64)
    ranks, places = ranked.order.position_of(rows) + 1, find(ranked.store.head_rows, rows)
    decided = pl.Series(find(ranked.verdicts["row"].to_numpy(), rows)).replace(-1, None)
    return pl.DataFrame(
        {
            "row": rows,
            "rank": ranks,
            "kept": ranks <= selection.kept[ranked.name],
            "count": gather(ranked.store.head["count"], places),
            "fit": ranked.fit_at(rows, places, ranks).astype(np.float64),
            "decision": ranked.verdicts["decision"].gather(decided),
        }
    )


def undecided(selection: Selection, ranked: RankedList, rows: Array) -> pl.DataFrame:
    return row_status(selection, ranked, rows).filter(pl.col("decision").is_null())


def head_values(store: Store, column: str, rows: Array, missing: float = 0) -> Array:
    return gather(store.head[column], find(store.head_rows, rows), missing)


def kept_rows(selection: Selection, ranked: RankedList) -> Array:
    """Ascending, which is the quickest order to look them up in."""
    return np.sort(ranked.order.row_at(np.arange(selection.kept[ranked.name])))


def seen_rows(store: Store) -> Array:
    return store.head_rows[store.head["count"] > 0]


def most_matched(store: Store, limit: int) -> Array:
    """Up to `limit` places in the head, ascending. Of those with one count, the better scored go first."""
    counts = store.head["count"]
    if len(counts) <= limit:
        return np.arange(len(counts))
    least = np.partition(counts, -limit)[-limit]
    above = np.flatnonzero(counts > least)
    return np.sort(np.append(above, np.flatnonzero(counts == least)[: limit - len(above)]))


def by_key(store: Store) -> tuple[Array, Array]:
    """Every entry's key, ascending, and its row. A key's best spelling is first."""
    return read_array(store.folder, "keys"), read_array(store.folder, "rows")
