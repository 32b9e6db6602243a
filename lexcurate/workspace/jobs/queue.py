"""The front of any queue, with the columns that the command line and the API give.

The `missing` queue, which needs the logs and the decision log as well as the ranking.
"""

import math

import polars as pl

from lexcurate.exports.formats.parquet import SCHEMA, public_columns
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues import registry as queues
from lexcurate.review.queues.missing import SCHEMA as MISSING_SCHEMA
from lexcurate.review.queues.missing import Finder
from lexcurate.workspace.session import Session


def public_queue(session: Session, selection: Selection, kind: str, name: str | None, limit: int) -> pl.DataFrame:
    """The ranking's columns, and `reason`."""
    names = [*selection.lists] if name is None else [selection.ranked(name).name]
    if kind == "missing":
        phrases = queues.front(missing_phrases(session, selection, names), limit)
        table = pl.concat([SCHEMA.to_frame(), phrases], how="diagonal_relaxed")
    else:
        table = queues.queue(selection, kind, names, limit)
    return public_columns(table).with_columns(table["reason"])


_MOST_TOKENS = 4_000_000


def missing_phrases(session: Session, selection: Selection, names: list[str]) -> pl.DataFrame:
    """`review.queues.missing.SCHEMA`, best first. Of very large logs, only shards spread evenly over them are read."""
    names = [selection.ranked(name).name for name in names]
    shards = selection.evidence.shards
    if not (tokens := sum(len(shard.tokens().words) for shard in shards)):
        return MISSING_SCHEMA.to_frame()
    finder = Finder(selection, shards[:: math.ceil(tokens / _MOST_TOKENS)])
    rejected = session.decisions.log.live().filter(action="reject")
    phrases = {name: finder.phrases(name, rejected.filter(list=name)["key"].to_numpy()) for name in names}
    found = [finder.described(name, table) for name, table in phrases.items() if len(table)]
    return pl.concat([MISSING_SCHEMA.to_frame(), *found]).sort("priority", descending=True, maintain_order=True)
