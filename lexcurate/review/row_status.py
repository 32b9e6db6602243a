"""The rank, count, fit and decision of many rows of a list, and some useful sets of rows.

None of this reads the entries' text, so it is quick enough for millions of rows.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Keys, Rows, find, gather
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.storage.files import read_array


def row_status(selection: Selection, ranked: RankedList, rows: Rows) -> pl.DataFrame:
    """Return the `row`, `rank`, `kept`, `count`, `fit`, `decision` and `is_held_back` of the rows, in the order given.

    A row may be an alias's, which has its entry's rank.
    """
    rows = rows.astype(np.int64)
    entry_rows = ranked.store.entry_rows(rows)
    ranks = ranked.order.position_of(entry_rows) + 1
    head_indices = find(ranked.store.head_rows, entry_rows)
    verdict_indices = pl.Series(find(ranked.verdicts["row"].to_numpy(), entry_rows)).replace(-1, None)
    status = pl.DataFrame(
        {
            "row": rows,
            "rank": ranks,
            "count": gather(ranked.head_count, head_indices),
            "fit": ranked.fit_at(entry_rows, head_indices, ranks).astype(np.float64),
            "decision": ranked.verdicts["decision"].gather(verdict_indices),
            "is_held_back": np.zeros(len(rows), bool),
        }
    )

    indices = np.flatnonzero(rows >= ranked.total)
    if len(indices):
        aliases = ranked.describe_aliases(rows[indices]).select("count", "fit", "decision", "is_held_back")
        status = status.with_columns(status[column.name].scatter(indices, column) for column in aliases)
        status = selection.with_aliases_held_back(ranked.name, status)
    return status.with_columns(kept=(pl.col("rank") <= selection.kept[ranked.name]) & ~pl.col("is_held_back"))


def undecided_status(selection: Selection, ranked: RankedList, rows: Rows) -> pl.DataFrame:
    """Return the `row_status` of those rows that are neither accepted nor rejected."""
    return row_status(selection, ranked, rows).filter(pl.col("decision").is_null())


def head_values(store: Store, column: str, rows: Rows, missing: float = 0) -> Array:
    """Return a column of the head for the rows, with `missing` for a row outside the head."""
    return gather(store.head[column], find(store.head_rows, rows), missing)


def kept_rows(selection: Selection, ranked: RankedList) -> Rows:
    """Return the rows within the budget, ascending, which is the quickest order to look them up in."""
    positions = np.arange(selection.kept[ranked.name])
    return np.sort(ranked.order.row_at(positions))


def seen_rows(store: Store) -> Rows:
    """Return the rows that the logs match, ascending. All of them are in the head."""
    return store.head_rows[store.head["count"] > 0]


def without_settled(ranked: RankedList, rows: Rows) -> Rows:
    """Return the rows whose texts no other list has taken by accepting them."""
    return rows[find(ranked.settled_rows, rows) < 0]


def alias_rows(ranked: RankedList) -> Rows:
    """Return a row for each alias that the logs mention: that of the best-ranked entry which has it.

    An alias with the key of an entry is left out, as a decision on that text is the entry's.
    """
    aliases = ranked.store.aliases
    by_rank = np.argsort(ranked.order.position_of(aliases["entry_row"]), kind="stable")
    keys, firsts = np.unique(aliases["key"][by_rank], return_index=True)
    has_entry, _ = ranked.store.rows_with(keys)
    return ranked.total + np.sort(by_rank[np.delete(firsts, has_entry)])


def aliases_to_judge_alone(selection: Selection, ranked: RankedList) -> Rows:
    """Return the `alias_rows` whose matches no decision on their entry settles.

    An alias of a rejected entry cannot ship. One that ships with its entry, and makes most of its matches, shows the
    reviewer the same log lines as the entry does.
    """
    rows = alias_rows(ranked)
    aliases = row_status(selection, ranked, rows)
    entries = row_status(selection, ranked, ranked.store.entry_rows(rows))
    has_its_own_say = aliases["is_held_back"] | (entries["kept"] & (2 * aliases["count"] <= entries["count"]))
    return rows[(has_its_own_say & entries["decision"].ne_missing("reject")).to_numpy()]


def most_matched(store: Store, limit: int) -> HeadIndices:
    """Return up to `limit` of the head's most matched entries, ascending. A tie goes to the better scored."""
    counts = store.head["count"]
    if len(counts) <= limit:
        return np.arange(len(counts))

    lowest_count = np.partition(counts, -limit)[-limit]
    above = np.flatnonzero(counts > lowest_count)
    tied = np.flatnonzero(counts == lowest_count)
    room = limit - len(above)
    return np.sort(np.append(above, tied[:room]))


def keys_and_rows(store: Store) -> tuple[Keys, Rows]:
    """Return every entry's key, ascending, and the row beside each. A key's best spelling comes first."""
    return read_array(store.folder, "keys"), read_array(store.folder, "rows")
