"""The `missing` queue, which needs the logs and the decision log as well as the ranking."""

import polars as pl

from lexcurate.ranking.selection import Selection
from lexcurate.review.missing import MOST, SCHEMA, Finder
from lexcurate.workspace.curation import Curation

_SHARDS_READ = 8


def missing_phrases(curation: Curation, selection: Selection, names: list[str]) -> pl.DataFrame:
    """`review.missing.SCHEMA`, best first. Of very large logs, only shards spread evenly over them are read."""
    names = [selection.ranked(name).name for name in names]
    rejected = curation.decisions.log.live().filter(action="reject")
    shards = [shard for shard in selection.evidence.shards if len(shard.tokens().words)]
    found = []
    for shard in shards[:: -(-len(shards) // _SHARDS_READ) or 1]:
        finder = Finder(selection, shard)
        for name in names:
            phrases = finder.phrases(name, rejected.filter(list=name)["key"].to_numpy())
            if len(phrases):
                found.append(finder.described(name, phrases.sort(_priority(), "key", descending=True).head(MOST)))
    if not found:
        return SCHEMA.to_frame()
    best_first = pl.concat(found).sort("fit", descending=True, maintain_order=True)
    merged = best_first.group_by("list", "key").agg(
        pl.col("entry", "reason", "example").first(), pl.sum("count", "mass")
    )
    scored = merged.with_columns(fit=pl.col("mass") / pl.col("count")).with_columns(priority=_priority())
    return scored.sort("priority", "list", "key", descending=True).select(SCHEMA.names())


def _priority() -> pl.Expr:
    return pl.col("fit") * pl.col("count").log1p()
