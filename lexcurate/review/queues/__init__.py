"""Entries that deserve a look, the most deserving first, each with its reason."""

from collections.abc import Callable

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.duplicates import duplicates
from lexcurate.review.queues.junk import junk
from lexcurate.review.queues.overlap import overlap
from lexcurate.review.queues.scores import cut, harm, unsure
from lexcurate.review.queues.upkeep import audit, conflicts, new

_LONGEST = 2**31

SCHEMA = pl.Schema({"row": pl.Int64, "priority": pl.Float64, "reason": pl.String, "partner": pl.Int64})

Queue = Callable[[Selection, RankedList], pl.DataFrame]
"""Gives `row`, `reason`, perhaps `partner`, and `priority`, which is comparable between lists. Ties stay in order."""

QUEUES: dict[str, Queue] = {
    "harm": harm,
    "unsure": unsure,
    "cut": cut,
    "duplicates": duplicates,
    "junk": junk,
    "overlap": overlap,
    "new": new,
    "conflicts": conflicts,
    "audit": audit,
}

KINDS = {
    "harm": "Likely false matches",
    "unsure": "Most to learn from",
    "cut": "Around the budget line",
    "duplicates": "Near-identical spellings",
    "junk": "Left over from mining",
    "overlap": "In several lists",
    "missing": "In the logs, in no list",
    "new": "New since the last export",
    "conflicts": "Reviewers disagree",
    "audit": "Random sample of the kept",
}
"""Each queue's title. `missing` is not among QUEUES, because its phrases are rows of no list."""


def check_request(kind: str, limit: int) -> None:
    if limit < 0:
        raise LexcurateError(f"limit must be at least 0, not {limit}.")
    if kind not in KINDS:
        raise LexcurateError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}.")


def queue_rows(selection: Selection, kind: str, name: str) -> pl.DataFrame:
    """SCHEMA, in the order to review. `partner` is the row to merge a duplicate under."""
    table = pl.concat([SCHEMA.to_frame(), QUEUES[kind](selection, selection.ranked(name))], how="diagonal_relaxed")
    return table.select(SCHEMA.names()).cast(SCHEMA).sort("priority", descending=True, maintain_order=True)


def queue(selection: Selection, kind: str, names: list[str], limit: int) -> pl.DataFrame:
    """The described entries at the front of the lists' queues, merged."""
    fronts = {name: queue_rows(selection, kind, name).head(min(limit, _LONGEST)) for name in names}
    tables = [selection.describe(name, rows["row"].to_numpy()).with_columns(rows) for name, rows in fronts.items()]
    return front(pl.concat(tables), limit)


def front(table: pl.DataFrame, limit: int) -> pl.DataFrame:
    return table.sort("priority", descending=True, maintain_order=True).head(min(limit, _LONGEST))
