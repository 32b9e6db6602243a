"""Which of a list's rows the stored decisions are about.

The notes and synonyms of a list's rows.
"""

import numpy as np
import polars as pl

from lexcurate.decisions import conflicts
from lexcurate.ranking.store.reader import Store
from lexcurate.text.keys import identity
from lexcurate.text.tokens import entry_keys

SCHEMA = pl.Schema(
    {"row": pl.Int64, "decision": pl.String, "conflict": pl.Boolean, "origin": pl.String, "dispute": pl.String}
)
"""`dispute` tells who said what, where there is a conflict."""
_SAID = {"accept": "accepted it", "reject": "rejected it"}
_PLACED = {"respell": "respelled it as", "move": "moved it to", "merge": "merged it under"}


def resolve(records: pl.DataFrame, store: Store) -> tuple[pl.DataFrame, int]:
    """SCHEMA by row, from one list's live records; and how many decided entries the list no longer has.

    A decision belongs to the entry with its identity. If that spelling has left the list, it passes to the entries
    with the same match key that have no decision of their own. Reviewers who disagree cancel out.
    """
    if not len(records):
        return SCHEMA.to_frame(), 0
    opinions = _opinions(records)
    owners, rows = store.rows_with(opinions["key"].to_numpy())
    pairs = opinions[owners].with_columns(row=rows, first=np.diff(owners, prepend=-1) != 0)
    # Only a contested key needs its entries read, which keeps a large log quick to apply.
    contested = pl.col("key").is_duplicated()
    chosen = pl.concat([pairs.filter(~contested), _settle(pairs.filter(contested), store)])
    decided = pl.col("decision").is_not_null() | pl.col("conflict")
    dormant = opinions.filter(
        decided & pl.col("origin").ne_missing("missing") & ~pl.col("key").is_in(pairs["key"].implode())
    )
    return chosen.filter(decided).select(SCHEMA.names()).sort("row"), len(dormant)


def _opinions(records: pl.DataFrame) -> pl.DataFrame:
    """One row for each decided identity."""
    table = conflicts.opinions(records)
    return table.join(_disputes(records, table.filter("conflict")), "identity", "left").sort("key")


def _disputes(records: pl.DataFrame, disputed: pl.DataFrame) -> pl.DataFrame:
    action = pl.col("action")
    placed = pl.format("{} “{}”", action.replace(_PLACED), "value")
    said = pl.when(action.is_in(list(_PLACED))).then(placed).otherwise(action.replace(_SAID))
    return (
        records.join(disputed, "identity", "semi")
        .filter(action.is_in([*_SAID, *_PLACED]))
        .select("identity", dispute=pl.format("{} {}", pl.col("author").fill_null("Someone"), said))
        .group_by("identity")
        .agg(pl.col("dispute").unique().sort().str.join("; "))
    )


def _settle(pairs: pl.DataFrame, store: Store) -> pl.DataFrame:
    exact = pl.col("exact")
    pairs = pairs.with_columns(
        exact=identity(store.take(pairs["row"].to_numpy())["entry"], store.folding) == pairs["identity"]
    )
    # An acceptance is of one spelling, and a rejection is of whatever matches the same text.
    inherited = ~exact.any().over("key", "identity") & (pl.col("first") | pl.col("rejected"))
    ranked = pairs.filter(exact | inherited).sort("exact", "time", "identity", descending=True)
    return ranked.unique("row", keep="first").drop("exact")


ANNOTATIONS_SCHEMA = pl.Schema([("row", pl.Int64), ("note", pl.String), ("synonyms", pl.List(pl.String))])


def annotations(records: pl.DataFrame, store: Store) -> pl.DataFrame:
    """ANNOTATIONS_SCHEMA by row, from one list's live records. A merged entry is a synonym of the one it went under."""
    said = records.filter(pl.col("action").is_in(["note", "synonym"])).select("entry", "action", "value", "time")
    merged = records.filter(action="merge").select(entry="value", action=pl.lit("synonym"), value="entry", time="time")
    said = pl.concat([said, merged]).filter(pl.col("value") != "").sort("time", "value")
    if not len(said):
        return ANNOTATIONS_SCHEMA.to_frame()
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
