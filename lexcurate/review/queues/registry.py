"""Entries that deserve a look, the most deserving first, each with its reason."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.core.errors import LexcurateError
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.duplicates import duplicates, why_duplicates
from lexcurate.review.queues.junk import junk, why_junk
from lexcurate.review.queues.overlap import overlap, why_overlap
from lexcurate.review.queues.scores import cut, harm, unsure, why_cut, why_harm, why_unsure
from lexcurate.review.queues.upkeep import audit, conflicts, new, why_audit, why_conflicts, why_new
from lexcurate.review.row_status import row_status

_LONGEST = 2**31

SCHEMA = pl.Schema({"row": pl.Int64, "priority": pl.Float64, "reason": pl.String, "partner": pl.Int64})


class Queue(NamedTuple):
    """A queue may hold millions of entries, so only those that are shown get their reasons."""

    find: Callable[[Selection, RankedList], pl.DataFrame]
    """Gives `row`; `priority`, which is comparable between lists; and any facts, as numbers. Ties stay in order."""
    why: Callable[[Selection, RankedList, pl.DataFrame], pl.Expr]
    """The reasons for a table of some of its rows, with their standing and facts."""


QUEUES = {
    "harm": Queue(harm, why_harm),
    "unsure": Queue(unsure, why_unsure),
    "cut": Queue(cut, why_cut),
    "duplicates": Queue(duplicates, why_duplicates),
    "junk": Queue(junk, why_junk),
    "overlap": Queue(overlap, why_overlap),
    "new": Queue(new, why_new),
    "conflicts": Queue(conflicts, why_conflicts),
    "audit": Queue(audit, why_audit),
}
"""The code behind each of `QUEUE_KINDS`, except `missing`, whose phrases are rows of no list."""


def check_request(kind: str, limit: int) -> None:
    if limit < 0:
        raise LexcurateError(f"limit must be at least 0, not {limit}.")
    if kind not in QUEUE_KINDS:
        raise LexcurateError(f"kind must be one of {', '.join(QUEUE_KINDS)}, not {kind!r}.")


def queue_order(selection: Selection, kind: str, name: str) -> pl.DataFrame:
    """`row`, `priority` and the queue's facts, in the order to review."""
    empty = SCHEMA.to_frame().select("row", "priority")
    table = pl.concat([empty, QUEUES[kind].find(selection, selection.ranked(name))], how="diagonal_relaxed")
    return table.cast(empty.schema).sort("priority", descending=True, maintain_order=True)


def with_reasons(selection: Selection, kind: str, name: str, found: pl.DataFrame) -> pl.DataFrame:
    """SCHEMA, for some rows of `queue_order`. `partner` is the row to merge a duplicate under."""
    if not len(found):
        return SCHEMA.to_frame()
    ranked = selection.ranked(name)
    table = row_status(selection, ranked, found["row"].to_numpy()).with_columns(found)
    table = table.with_columns(reason=QUEUES[kind].why(selection, ranked, table))
    table = pl.concat([SCHEMA.to_frame(), table], how="diagonal_relaxed").select(SCHEMA.names()).cast(SCHEMA)
    return table.with_columns(partner=pl.when(pl.col("partner") != pl.col("row")).then("partner"))


def queue_rows(selection: Selection, kind: str, name: str, limit: int = _LONGEST) -> pl.DataFrame:
    """SCHEMA, for the front of one list's queue."""
    return with_reasons(selection, kind, name, queue_order(selection, kind, name).head(min(limit, _LONGEST)))


def queue(selection: Selection, kind: str, names: list[str], limit: int) -> pl.DataFrame:
    """The described entries at the front of the lists' queues, merged."""
    fronts = {name: queue_rows(selection, kind, name, limit) for name in names}
    tables = [selection.describe(name, rows["row"].to_numpy()).with_columns(rows) for name, rows in fronts.items()]
    return front(pl.concat(tables), limit)


def front(table: pl.DataFrame, limit: int) -> pl.DataFrame:
    return table.sort("priority", descending=True, maintain_order=True).head(min(limit, _LONGEST))
