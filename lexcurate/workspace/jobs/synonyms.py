"""The synonyms and derived spellings of the entries, as a table for a program."""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import distinct
from lexcurate.core.progress import Progress
from lexcurate.evidence.aliases import SYNONYM
from lexcurate.ranking.selection import Selection
from lexcurate.workspace.session import Session

SCHEMA = pl.Schema(
    {
        "list": pl.String,
        "entry": pl.String,
        "synonym": pl.String,
        "derived": pl.Boolean,
        "count": pl.Int64,
        "fit": pl.Float64,
        "decision": pl.String,
        "kept": pl.Boolean,
    }
)
_ROWS_AT_ONCE = 500_000


def synonyms(session: Session, progress: Progress, name: str | None) -> pl.DataFrame:
    """Return every synonym, and each derived spelling that the logs mention, by list and by its entry's rank."""
    selection = session.select(progress)
    names = selection.names(name)
    return pl.concat([SCHEMA.to_frame(), *(table for name in names for table in _tables_of(selection, name))])


def _tables_of(selection: Selection, name: str) -> list[pl.DataFrame]:
    ranked = selection.lists[name]
    with_synonyms = ranked.store.scan().drop_nulls("synonyms").select("row").collect()["row"].to_numpy()
    rows = distinct(np.concatenate([with_synonyms, ranked.store.aliases["entry_row"]]))
    by_rank = rows[np.argsort(ranked.order.position_of(rows))]

    tables = []
    for start in range(0, len(by_rank), _ROWS_AT_ONCE):
        entries = selection.describe(name, by_rank[start : start + _ROWS_AT_ONCE])
        aliases = selection.shipped_texts(name).judged_aliases(entries).sort("index", maintain_order=True)
        aliases = aliases.filter((pl.col("kind") == SYNONYM) | (pl.col("count") > 0))
        aliases = aliases.with_columns(entries.select("list", "entry", "kept")[aliases["index"]])
        aliases = aliases.with_columns(
            synonym="text", derived=pl.col("kind") != SYNONYM, kept=pl.col("kept") & pl.col("ships")
        )
        tables.append(aliases.select(SCHEMA.names()).cast(SCHEMA))
    return tables
