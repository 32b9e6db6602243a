"""The front of any queue, with the columns that the command line and the API give."""

import polars as pl

from lexcurate.exports.parquet import SCHEMA, public_columns
from lexcurate.ranking.selection import Selection
from lexcurate.review import queues
from lexcurate.workspace.curation import Curation


def public_queue(curation: Curation, selection: Selection, kind: str, name: str | None, limit: int) -> pl.DataFrame:
    """The ranking's columns, and `reason`."""
    names = [*selection.lists] if name is None else [selection.ranked(name).name]
    if kind == "missing":
        from lexcurate.workspace.missing import missing_phrases  # Mining the logs needs more than the other queues.

        phrases = queues.front(missing_phrases(curation, selection, names), limit)
        table = pl.concat([SCHEMA.to_frame(), phrases], how="diagonal_relaxed")
    else:
        table = queues.queue(selection, kind, names, limit)
    return public_columns(table).with_columns(table["reason"])
