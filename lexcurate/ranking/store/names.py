"""The choice of an entry's name: of the spellings in its list, the one that the logs use most.

`evidence/spellings.py` has put them in order already, the plainest first. That order stands where the logs are silent,
and breaks their ties.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, run_starts
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.spellings import SHARES_KEY
from lexcurate.text.keys import Folding, identity


def name_by_use(entries: pl.DataFrame, is_mentioned: Array, evidence: Evidence, folding: Folding) -> pl.DataFrame:
    """Return some entries with their `entry`, `variants` and `spelling` as the logs would have them.

    They must be all the entries of their keys, by key. The rows stay where they are. `index_by_use` is added: the index
    that each would have if its key's came best first.
    """
    entries = entries.hstack([pl.Series("index_by_use", np.arange(len(entries), dtype=np.uint32))])
    keys = entries["key"].to_numpy()
    has_others = is_mentioned & entries.select(SHARES_KEY).to_series().to_numpy()
    has_variants = is_mentioned & entries["variants"].is_not_null().to_numpy()
    if not has_others.any() and not has_variants.any():
        return entries

    # Plain mentions are in small letters, and so cannot choose among variants.
    written_forms = evidence.written_forms
    has_variants[has_variants] = ~written_forms.are_all_plain(keys[has_variants]) | has_others[has_variants]
    indices = np.flatnonzero(has_others | has_variants)
    if not len(indices):
        return entries

    contested = entries[indices].rename({"index_by_use": "index"})
    firsts = indices[run_starts(keys[indices])]
    forms = written_forms.of(keys[firsts], entries["entry"].gather(firsts))
    identities = identity(pl.concat([contested["entry"], forms["text"]]), folding)
    contested = contested.with_columns(identity=identities[: len(contested)])
    forms = forms.select(
        "text", "count", key=keys[firsts][forms["index"].to_numpy()], identity=identities[len(contested) :]
    )

    columns = []
    if has_variants.any():
        renamed = _most_used_variants(contested, forms)
        columns += [entries[name].clone().scatter(renamed["index"], renamed[name]) for name in ("entry", "variants")]
    if has_others.any():
        reordered = _most_used_first(contested, forms)
        columns.append(entries["spelling"].clone().scatter(reordered["index"], reordered["spelling"]))
        columns.append(entries["index_by_use"].clone().scatter(reordered["index"], contested["index"]))
    return entries.with_columns(columns)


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
