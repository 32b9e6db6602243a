"""The entries to review next: the front of any queue, as the command line and the API give it."""

import math

import polars as pl

from lexcurate.core.expected import Expectation, Outlook
from lexcurate.core.progress import Progress
from lexcurate.exports.formats import parquet
from lexcurate.ranking.cut_warnings import warn_of_another_use
from lexcurate.ranking.expectations import expectations
from lexcurate.ranking.selection import Selection
from lexcurate.review.outlook import outlooks
from lexcurate.review.queues import missing, registry
from lexcurate.review.queues.compared import COMPARING_QUEUES
from lexcurate.workspace.jobs.shipped import compared_queue
from lexcurate.workspace.session import Session

_MOST_TOKENS_SEARCHED = 4_000_000
"""About this much of the logs is searched for missing phrases, all of it in memory at once."""


def queue(session: Session, progress: Progress, kind: str, name: str | None, limit: int) -> pl.DataFrame:
    """Return the first `limit` entries of a queue, over one list or all, with the ranking's columns and `reason`.

    Where `entry` is an alias, `synonym_of` names the entry that it stands for.
    """
    registry.check_request(kind, limit)
    selection = session.select(progress)
    if kind in COMPARING_QUEUES:
        return compared_queue(session, selection, kind, name, limit, progress)

    session.warn_of_files(warn_of_another_use(session.settings))
    names = selection.names(name)
    if kind == "missing":
        phrases = registry.front(missing_phrases(session, selection, names), limit)
        # These phrases are in no ranking, so most of its columns are null for them.
        table = pl.concat([parquet.SCHEMA.to_frame(), phrases], how="diagonal_relaxed")
        table = table.with_columns(synonym_of=pl.lit(None, pl.String))
    else:
        table = registry.queue(selection, kind, names, limit)
    return parquet.public_columns(selection, table).with_columns(table.select("reason", "synonym_of"))


def estimate(session: Session, name: str | None) -> tuple[Expectation, Outlook]:
    """Return what to expect of one list or of all, and what more review would add, for the inputs as last read."""
    selection = session.select(reread=False)
    expected = expectations(selection)
    outlook = outlooks(selection, expected.matches)
    if name is None:
        return expected.overall, outlook.overall
    name = selection.ranked(name).name
    return expected.lists[name], outlook.lists[name]


def missing_phrases(session: Session, selection: Selection, names: list[str]) -> pl.DataFrame:
    """Return the `missing` queue of some lists as `missing.SCHEMA`, best first.

    Unlike the other queues, this one needs the logs and the decision log as well as the ranking. Of very large logs,
    only shards that are spread evenly over them are read.
    """
    names = [selection.ranked(name).name for name in names]  # This refuses a name that is no list's.
    shards = selection.evidence.in_domain.shards
    token_count = sum(len(shard.tokens().words) for shard in shards)
    if not token_count:
        return missing.SCHEMA.to_frame()
    stride = math.ceil(token_count / _MOST_TOKENS_SEARCHED)
    finder = missing.MissingPhraseFinder(selection, shards[::stride])

    rejections = session.decisions.log.live().filter(action="reject")
    # All the searching comes first, so that the lines' text is not in memory meanwhile unless a list needs it.
    best = {name: finder.best_phrases(name, dismissed=rejections.filter(list=name)["entry"]) for name in names}
    tables = [finder.describe(name, phrases) for name, phrases in best.items() if len(phrases)]
    return pl.concat([missing.SCHEMA.to_frame(), *tables]).sort("priority", descending=True, maintain_order=True)
