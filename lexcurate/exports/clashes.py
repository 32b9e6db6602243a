"""Synonyms that must go where a phrase can stand for only one entry of a list."""

import polars as pl

REASON = "ignoring case, it is also an exported entry or an earlier synonym"


def synonym_pairs(entries: pl.DataFrame) -> pl.DataFrame:
    """A row for each `synonym` of the entries, which are best first, and whether it `clashes`."""
    pairs = entries.filter(pl.col("synonyms").list.len() > 0).rename({"synonyms": "synonym"}).explode("synonym")
    lower = pl.col("synonym").str.to_lowercase()
    is_an_entry = lower.is_in(entries["entry"].str.to_lowercase().implode())
    return pairs.with_columns(clashes=is_an_entry | ~lower.is_first_distinct())
