"""Undecided entries that deserve a look, the most deserving first."""

from collections.abc import Callable

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import LexcurateError
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection

_LONGEST = 2**31

Queue = Callable[[Selection, RankedList], pl.DataFrame]
"""Gives `row` and `priority`, which is comparable between lists."""


def unsure(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Fit nearest to one half, and entries that the logs mention before any that they do not."""
    fit, count = ranked.head_fit, ranked.store.head["count"].to_numpy()
    priority = np.where(count > 0, 1, 0) + fit * (1 - fit)
    return _undecided(ranked, priority)


def _undecided(ranked: RankedList, priority: Array) -> pl.DataFrame:
    rows = ranked.store.head_rows
    decided = ranked.verdicts.drop_nulls("decision")["row"].to_numpy()
    open_rows = (rows < ranked.store.contenders) & ~np.isin(rows, decided)
    return pl.DataFrame({"row": rows, "priority": priority.astype(np.float64)}).filter(open_rows)


QUEUES: dict[str, Queue] = {"unsure": unsure}


def check_request(kind: str, limit: int) -> None:
    if limit < 0:
        raise LexcurateError(f"limit must be at least 0, not {limit}.")
    if kind not in QUEUES:
        raise LexcurateError(f"kind must be one of {', '.join(QUEUES)}, not {kind!r}.")


def queue_rows(selection: Selection, kind: str, name: str) -> pl.DataFrame:
    return QUEUES[kind](selection, selection.ranked(name)).sort("priority", "row", descending=[True, False])


def queue(selection: Selection, kind: str, names: list[str], limit: int) -> pl.DataFrame:
    """The described entries at the front of the lists' queues, merged."""
    fronts = {name: queue_rows(selection, kind, name).head(min(limit, _LONGEST)) for name in names}
    tables = [selection.describe(name, rows["row"].to_numpy()).with_columns(rows) for name, rows in fronts.items()]
    return pl.concat(tables).sort("priority", descending=True, maintain_order=True).head(min(limit, _LONGEST))
