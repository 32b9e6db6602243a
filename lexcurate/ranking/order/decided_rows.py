"""Which of a list's rows the decision records are about, and so each row's verdict and notes.

A record names an entry by its spelling, since rows change with the inputs. It belongs to the entry with the same
identity. If that spelling has left the list, the record passes to another with the same key.
"""

import numpy as np
import polars as pl

from lexcurate.decisions import conflicts
from lexcurate.ranking.store.reader import Store
from lexcurate.text.keys import identity
from lexcurate.text.tokens import entry_keys

VERDICTS_SCHEMA = pl.Schema(
    {"row": pl.Int64, "decision": pl.String, "conflict": pl.Boolean, "origin": pl.String, "dispute": pl.String}
)
"""Where there is a conflict, `decision` is null and `dispute` tells who said what."""
ANNOTATIONS_SCHEMA = pl.Schema([("row", pl.Int64), ("note", pl.String)])

_VERDICT_PHRASES = {"accept": "accepted it", "reject": "rejected it"}
_EDIT_PHRASES = {"respell": "respelled it as", "move": "moved it to", "merge": "merged it under"}


def resolve_verdicts(opinions: pl.DataFrame, store: Store) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return `VERDICTS_SCHEMA` by row, from one list's `opinions_with_disputes`, and the verdicts with no entry."""
    if not len(opinions):
        return VERDICTS_SCHEMA.to_frame(), opinions

    # Pair each opinion with every row that has its key. The first of those rows is the best spelling.
    owners, rows = store.rows_with(opinions["key"].to_numpy())
    pairs = opinions[owners].with_columns(row=rows, is_best_spelling=np.diff(owners, prepend=-1) != 0)

    # Only a key with several rows or opinions needs its entries read, which keeps a long log quick to apply.
    is_ambiguous = pl.col("key").is_duplicated()
    assigned = pl.concat([pairs.filter(~is_ambiguous), _assign_by_spelling(pairs.filter(is_ambiguous), store)])

    has_verdict = pl.col("decision").is_not_null() | pl.col("conflict")
    verdicts = assigned.filter(has_verdict).select(VERDICTS_SCHEMA.names()).sort("row")

    # A phrase that was turned down in the queue of missing entries was never in the list, so it has not left it.
    was_in_list = pl.col("origin").ne_missing("missing")
    is_in_list = pl.col("key").is_in(pairs["key"].implode())
    return verdicts, opinions.filter(has_verdict & was_in_list & ~is_in_list)


def opinions_with_disputes(records: pl.DataFrame) -> pl.DataFrame:
    """Return `conflicts.opinions`, sorted by key, with a `dispute` such as "Ann accepted it; Bo rejected it"."""
    opinions = conflicts.opinions(records)

    action = pl.col("action")
    edit_phrase = pl.format("{} “{}”", action.replace(_EDIT_PHRASES), "value")
    phrase = pl.when(action.is_in(list(_EDIT_PHRASES))).then(edit_phrase).otherwise(action.replace(_VERDICT_PHRASES))
    author = pl.col("author").fill_null("Someone")
    disputes = (
        records.join(opinions.filter("conflict"), "identity", "semi")
        .filter(action.is_in([*_VERDICT_PHRASES, *_EDIT_PHRASES]))
        .select("identity", dispute=pl.format("{} {}", author, phrase))
        .group_by("identity")
        .agg(pl.col("dispute").unique().sort().str.join("; "))
    )
    return opinions.join(disputes, "identity", "left").sort("key")


def _assign_by_spelling(pairs: pl.DataFrame, store: Store) -> pl.DataFrame:
    """Keep at most one pair of opinion and row for each row: that of its own spelling, or else the latest inherited."""
    pairs = pairs.with_columns(is_exact=_row_identities(pairs, store) == pairs["identity"])
    is_exact = pl.col("is_exact")

    # An acceptance is of one spelling, so the best one inherits it. A rejection is of whatever matches the same text.
    spelling_has_left = ~is_exact.any().over("key", "identity")
    is_inherited = spelling_has_left & (pl.col("is_best_spelling") | pl.col("rejected"))

    by_precedence = pairs.filter(is_exact | is_inherited).sort("is_exact", "time", "identity", descending=True)
    return by_precedence.unique("row", keep="first").drop("is_exact")


def resolve_annotations(records: pl.DataFrame, store: Store) -> pl.DataFrame:
    """Return `ANNOTATIONS_SCHEMA` by row, from one list's live records."""
    notes = records.filter(pl.col("action") == "note", pl.col("value") != "")
    annotations = notes.sort("time", "value").select("entry", "value")
    if not len(annotations):
        return ANNOTATIONS_SCHEMA.to_frame()

    # Each annotation goes to its own spelling if the list still has that, or else to the best one with its key.
    owners, rows = store.rows_with(entry_keys(annotations["entry"]))
    pairs = annotations[owners].with_columns(row=rows, annotation=owners)
    pairs = pairs.with_columns(is_exact=_row_identities(pairs, store) == identity(pairs["entry"], store.folding))
    by_precedence = pairs.sort("annotation", ~pl.col("is_exact"), maintain_order=True)
    assigned = by_precedence.unique("annotation", keep="first", maintain_order=True)

    return assigned.group_by("row").agg(note=pl.col("value").unique(maintain_order=True).str.join("; ")).sort("row")


def _row_identities(pairs: pl.DataFrame, store: Store) -> pl.Series:
    """Return the identity of the entry at each `row`."""
    entries = store.take(pairs["row"].to_numpy(), ["entry"])["entry"]
    return identity(entries, store.folding)
