"""The code behind each queue's name, and the steps that all queues share: ordering, giving reasons and merging."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows
from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.core.errors import LexcurateError
from lexcurate.evidence.aliases import SYNONYM
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues import (
    audit,
    changed,
    conflicts,
    cut,
    duplicates,
    harm,
    junk,
    missed,
    new,
    next_up,
    overlap,
    synonyms,
    unsure,
)
from lexcurate.review.row_status import row_status

SCHEMA = pl.Schema({"row": pl.Int64, "priority": pl.Float64, "reason": pl.String, "partner": pl.Int64})
"""A queue's entries as they are shown. `partner` is the row to merge a duplicate under, and is otherwise null."""

_ORDER_SCHEMA = pl.Schema({"row": pl.Int64, "priority": pl.Float64})
_MAX_LIMIT = 2**31
"""A user's limit is lowered to this, as Polars takes only a length that fits its index type."""


class Queue(NamedTuple):
    """A queue's two steps. They are apart because it may hold millions of entries, and only a page needs reasons."""

    find_entries: Callable[[Selection, RankedList], pl.DataFrame]
    """Returns the queue's undecided entries in one list: `row`, `priority`, and any facts that its reasons need.

    A row may be an alias's. The highest priority comes first, and ties keep the order given. Priorities must be
    comparable between lists. Facts must be numbers, as they are handed from the worker to the app as NumPy arrays.
    """
    give_reasons: Callable[[Selection, RankedList, pl.DataFrame], pl.Expr]
    """Returns an expression for the reasons of some entries, given a table of their `row_status` and their facts."""


QUEUES = {
    "next": Queue(next_up.find_entries, next_up.give_reasons),
    "missed": Queue(missed.find_entries, missed.give_reasons),
    "harm": Queue(harm.find_entries, harm.give_reasons),
    "unsure": Queue(unsure.find_entries, unsure.give_reasons),
    "cut": Queue(cut.find_entries, cut.give_reasons),
    "duplicates": Queue(duplicates.find_entries, duplicates.give_reasons),
    "junk": Queue(junk.find_entries, junk.give_reasons),
    "overlap": Queue(overlap.find_entries, overlap.give_reasons),
    "new": Queue(new.find_entries, new.give_reasons),
    "changed": Queue(changed.find_entries, changed.give_reasons),
    "conflicts": Queue(conflicts.find_entries, conflicts.give_reasons),
    "synonyms": Queue(synonyms.find_entries, synonyms.give_reasons),
    "audit": Queue(audit.find_entries, audit.give_reasons),
}
"""The code behind each of `QUEUE_KINDS`, except `missing`, whose phrases are rows of no list."""


def check_request(kind: str, limit: int) -> None:
    """Raise a `LexcurateError` if a user has asked for an unknown queue, or a negative number of entries."""
    if limit < 0:
        raise LexcurateError(f"limit must be at least 0, not {limit}.")
    if kind not in QUEUE_KINDS:
        raise LexcurateError(f"kind must be one of {', '.join(QUEUE_KINDS)}, not {kind!r}.")


def queue_order(selection: Selection, kind: str, name: str) -> pl.DataFrame:
    """Return the `row`, `priority` and facts of all of one list's queue, in the order to review."""
    entries = QUEUES[kind].find_entries(selection, selection.ranked(name))
    entries = _with_columns_of(_ORDER_SCHEMA, entries)
    return entries.sort("priority", descending=True, maintain_order=True)


def with_reasons(selection: Selection, kind: str, name: str, entries: pl.DataFrame) -> pl.DataFrame:
    """Return a table in `SCHEMA` for some of the entries of `queue_order`."""
    if entries.is_empty():
        return SCHEMA.to_frame()

    ranked = selection.ranked(name)
    table = row_status(selection, ranked, entries["row"].to_numpy()).with_columns(entries)
    table = table.with_columns(reason=QUEUES[kind].give_reasons(selection, ranked, table))
    table = table.with_columns(reason=pl.concat_str(_whose_alias(ranked, table["row"].to_numpy()), "reason"))
    table = _with_columns_of(SCHEMA, table).select(SCHEMA.names())
    # The entry that leads a group of duplicates is its own partner, and has nothing to be merged under.
    return table.with_columns(partner=pl.when(pl.col("partner") != pl.col("row")).then("partner"))


def _whose_alias(ranked: RankedList, rows: Rows) -> pl.Series:
    """Return the start of each row's reason: which entry an alias stands for, and nothing for an entry."""
    openings = pl.Series([""] * len(rows), dtype=pl.String)
    indices = np.flatnonzero(rows >= ranked.total)
    if not len(indices):
        return openings
    aliases = ranked.describe_aliases(rows[indices])
    aliases = aliases.with_columns(name=ranked.store.texts(aliases["entry_row"].to_numpy()))
    noun = pl.when(pl.col("kind") == SYNONYM).then(pl.lit("Synonym")).otherwise(pl.lit("Spelling"))
    return openings.scatter(indices, aliases.select(pl.format("{} of “{}”. ", noun, "name")).to_series())


def queue_rows(selection: Selection, kind: str, name: str, limit: int = _MAX_LIMIT) -> pl.DataFrame:
    """Return a table in `SCHEMA` of the first `limit` entries of one list's queue."""
    entries = queue_order(selection, kind, name).head(min(limit, _MAX_LIMIT))
    return with_reasons(selection, kind, name, entries)


def queue(selection: Selection, kind: str, names: list[str], limit: int) -> pl.DataFrame:
    """Return the first `limit` entries over several lists, with the columns of `Selection.describe` and `SCHEMA`."""
    tables = []
    for name in names:
        entries = queue_rows(selection, kind, name, limit)
        tables.append(selection.describe(name, entries["row"].to_numpy()).with_columns(entries))
    return front(pl.concat(tables), limit)


def front(table: pl.DataFrame, limit: int) -> pl.DataFrame:
    """Return the `limit` entries with the highest `priority`, highest first. Ties keep their order."""
    return table.sort("priority", descending=True, maintain_order=True).head(min(limit, _MAX_LIMIT))


def _with_columns_of(schema: pl.Schema, table: pl.DataFrame) -> pl.DataFrame:
    """Return the table with the schema's columns first and in its types. Any that it lacks are null."""
    return pl.concat([schema.to_frame(), table], how="diagonal_relaxed").cast(schema)
