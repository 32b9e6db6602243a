"""The notes and synonyms of a list's rows."""

import polars as pl

from lexcurate.core.keys import identity
from lexcurate.ranking.store import Store
from lexcurate.sources.tokens import entry_keys

SCHEMA = pl.Schema([("row", pl.Int64), ("note", pl.String), ("synonyms", pl.List(pl.String))])


def annotations(records: pl.DataFrame, store: Store) -> pl.DataFrame:
    """SCHEMA by row, from one list's live records. A merged entry is a synonym of the one it went under."""
    said = records.filter(pl.col("action").is_in(["note", "synonym"])).select("entry", "action", "value", "time")
    merged = records.filter(action="merge").select(entry="value", action=pl.lit("synonym"), value="entry", time="time")
    said = pl.concat([said, merged]).filter(pl.col("value") != "").sort("time", "value")
    if not len(said):
        return SCHEMA.to_frame()
    owners, rows = store.rows_with(entry_keys(said["entry"]))
    pairs = said[owners].with_columns(row=rows, owner=owners)
    # Its own spelling if the list still has that, or else the best one with its key.
    pairs = pairs.with_columns(
        exact=identity(store.take(rows)["entry"], store.folding) == identity(pairs["entry"], store.folding)
    )
    pairs = pairs.sort("owner", ~pl.col("exact"), maintain_order=True).unique(
        "owner", keep="first", maintain_order=True
    )
    notes, synonyms = (
        pl.col("value").filter(action=action).unique(maintain_order=True) for action in ("note", "synonym")
    )
    table = pairs.group_by("row").agg(note=notes.str.join("; "), synonyms=synonyms)
    return table.with_columns(pl.col("note").replace("", None)).sort("row")
