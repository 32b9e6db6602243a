"""The choice of an entry's name: of the spellings in its list, the one that the logs use most.

`evidence/spellings.py` has put them in order already, the plainest first. That order stands where the logs are silent,
and breaks their ties.
"""

import numpy as np
import polars as pl

from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.spellings import SHARES_KEY
from lexcurate.text.keys import Folding, identity


def name_by_use(entries: pl.DataFrame, evidence: Evidence, folding: Folding) -> pl.DataFrame:
    """Return some entries with their `entry`, `variants` and `spelling` as the logs would have them.

    They must be all the entries of their keys, by key. The rows stay where they are. `index_by_use` is added: the index
    that each would have if its key's came best first.
    """
    entries = entries.with_columns(index_by_use=pl.int_range(pl.len(), dtype=pl.UInt32))
    if entries["variants"].null_count() == len(entries) and not entries["spelling"].max():
        return entries
    contested = entries.select("key", "entry", "variants", "spelling", index="index_by_use")
    contested = contested.with_columns(has_others=SHARES_KEY)
    contested = contested.filter(pl.col("has_others") | pl.col("variants").is_not_null())
    # Plain mentions are in small letters, and so cannot choose among variants.
    is_plain = pl.Series(evidence.written_forms.are_all_plain(contested["key"].to_numpy()))
    contested = contested.filter(contested["has_others"] | ~is_plain)
    contested = contested.filter(evidence.mentions.total("count", contested["key"].to_numpy()) > 0)
    if contested.is_empty():
        return entries

    keys = contested.unique("key", keep="first", maintain_order=True)
    forms = evidence.written_forms.of(keys["key"].to_numpy(), keys["entry"])
    forms = forms.select("text", "count", key=keys["key"].gather(forms["index"]))
    forms = forms.with_columns(identity=identity(forms["text"], folding))
    contested = contested.with_columns(identity=identity(contested["entry"], folding))

    renamed = _most_used_variants(contested, forms)
    reordered = _most_used_first(contested, forms)
    return entries.with_columns(
        *(entries[column].clone().scatter(renamed["index"], renamed[column]) for column in ("entry", "variants")),
        entries["spelling"].clone().scatter(reordered["index"], reordered["spelling"]),
        entries["index_by_use"].clone().scatter(reordered["index"], contested["index"]),
    )


def _most_used_first(entries: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """Return the `index` and new `spelling` of the entries, by key and then by falling use."""
    uses = forms.group_by("key", "identity").agg(use=pl.col("count").sum())
    entries = entries.join(uses, ["key", "identity"], "left").sort("key", -pl.col("use").fill_null(0), "spelling")
    return entries.select("index", spelling=pl.int_range(pl.len(), dtype=pl.UInt32).over("key"))


def _most_used_variants(entries: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """Return the `index`, `entry` and `variants` of the entries that have variants, with the most used as the name.

    People type in small letters whatever the name, so such a form speaks for the plainest variant, as does one that is
    no variant at all.
    """
    variants = entries.drop_nulls("variants").select(
        "index", "key", "identity", text=pl.concat_list("entry", pl.col("variants").str.split("\n"))
    )
    variants = variants.explode("text").with_columns(is_plainest=pl.col("index").is_first_distinct())

    with_capitals = forms.filter(pl.col("text").str.contains(r"\p{Lu}"))
    exact_uses = with_capitals.group_by("key", "text").agg(use=pl.col("count").sum())
    all_uses = forms.group_by("key", "identity").agg(all_uses=pl.col("count").sum())
    variants = variants.join(exact_uses, ["key", "text"], "left", maintain_order="left")
    variants = variants.join(all_uses, ["key", "identity"], "left", maintain_order="left").fill_null(0)

    unclaimed = pl.col("all_uses") - pl.col("use").sum().over("index")
    variants = variants.with_columns(use=pl.col("use") + unclaimed * pl.col("is_plainest"))
    best_first = variants.sort("index", -pl.col("use"), maintain_order=True).group_by("index", maintain_order=True)
    return best_first.agg(entry=pl.col("text").first(), variants=pl.col("text").slice(1).str.join("\n"))


def keep_spellings_with_synonyms(entries: pl.DataFrame, in_use: pl.DataFrame) -> pl.DataFrame:
    """Make a best spelling of each entry in a table of `key` and `entry`, whose own synonyms the logs use.

    Such an entry matches more than its key's best spelling does, so it is no spare.
    """
    if in_use.is_empty():
        return entries
    spares = entries.select("key", "entry", "spelling").with_row_index("index").filter(pl.col("spelling") > 0)
    spares = spares.with_columns(entry=identity(spares["entry"]))
    in_use = in_use.with_columns(entry=identity(in_use["entry"]))
    indices = spares.join(in_use, ["key", "entry"], "semi")["index"]
    return entries.with_columns(entries["spelling"].clone().scatter(indices, np.zeros(len(indices), np.uint32)))
