"""The `missing` queue, which needs the logs and the decision log as well as the ranking."""

import math

import polars as pl

from lexcurate.ranking.selection import Selection
from lexcurate.review.missing import SCHEMA, Finder
from lexcurate.workspace.curation import Curation

_MOST_TOKENS = 4_000_000


def missing_phrases(curation: Curation, selection: Selection, names: list[str]) -> pl.DataFrame:
    """`review.missing.SCHEMA`, best first. Of very large logs, only shards spread evenly over them are read."""
    names = [selection.ranked(name).name for name in names]
    shards = selection.evidence.shards
    if not (tokens := sum(len(shard.tokens().words) for shard in shards)):
        return SCHEMA.to_frame()
    finder = Finder(selection, shards[:: math.ceil(tokens / _MOST_TOKENS)])
    rejected = curation.decisions.log.live().filter(action="reject")
    phrases = {name: finder.phrases(name, rejected.filter(list=name)["key"].to_numpy()) for name in names}
    found = [finder.described(name, table) for name, table in phrases.items() if len(table)]
    return pl.concat([SCHEMA.to_frame(), *found]).sort("priority", descending=True, maintain_order=True)
