"""Where many rows of a list stand, found without reading their text."""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store import Store
from lexcurate.ranking.tables import read_array


def standing(selection: Selection, ranked: RankedList, rows: Array) -> pl.DataFrame:
    """`row`, `rank`, `kept`, `count`, `fit` and `decision`, in the order given."""
    rows = rows.astype(np.int64)
    ranks = ranked.order.position_of(rows) + 1
    decided = pl.Series(find(ranked.verdicts["row"].to_numpy(), rows)).replace(-1, None)
    return pl.DataFrame(
        {
            "row": rows,
            "rank": ranks,
            "kept": ranks <= selection.kept[ranked.name],
            "count": head_values(ranked.store, "count", rows).astype(np.int64),
            "fit": ranked.fit_of(rows).astype(np.float64),
            "decision": ranked.verdicts["decision"].gather(decided),
        }
    )


def undecided(selection: Selection, ranked: RankedList, rows: Array) -> pl.DataFrame:
    return standing(selection, ranked, rows).filter(pl.col("decision").is_null())


def head_values(store: Store, column: str, rows: Array, missing: float = 0) -> Array:
    return gather(store.head[column].to_numpy(), find(store.head_rows, rows), missing)


def kept_rows(selection: Selection, ranked: RankedList) -> Array:
    return ranked.order.row_at(np.arange(selection.kept[ranked.name]))


def seen_rows(store: Store) -> Array:
    return store.head_rows[store.head["count"].to_numpy() > 0]


def by_key(store: Store) -> tuple[Array, Array]:
    """Every entry's key, ascending, and its row. A key's best spelling is first."""
    return read_array(store.folder, "keys"), read_array(store.folder, "rows")
