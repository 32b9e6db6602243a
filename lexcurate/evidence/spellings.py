"""Spellings that mining leaves behind and nobody says.

Make one entry of the rows that differ only in how they are written, and choose its best spelling.
"""

import numpy as np
import polars as pl

from lexcurate.text.keys import Folding, identity

LONGEST_PLAUSIBLE = 100

PATTERNS = {
    "markup": r"</?[A-Za-z][^<>]*>|&#?[A-Za-z0-9]+;|\[\[|\]\]|\{\{|\}\}|https?://|''|\\[nt]|\\u[0-9a-fA-F]{4}",
    "mojibake": r"[ÃÂ][\x80-\xbf‚-„€‰ŠŒŽšœžŸ]|â€|\ufffd|\p{Cc}",
    "a stray number": r"^[0-9]+(?:[ .,:/-]+[0-9]+)*\.?$|^Q[0-9]{3,}$",
    "a bracketed qualifier": r"\S\s+[(\[][^()\[\]]+[)\]]$",
}


def is_junk(entry: pl.Expr) -> pl.Expr:
    return entry.str.contains("|".join(PATTERNS.values())) | (entry.str.len_chars() > LONGEST_PLAUSIBLE)


SCHEMA = pl.Schema(
    {
        "entry": pl.String,
        "key": pl.UInt64,
        "words": pl.Binary,  # 32-bit word slots. As a list column, they would take ten times as long to sort.
        "spelling_flags": pl.UInt8,  # A bit for each of MARKS.
        "weight": pl.Float32,
        "synonyms": pl.String,  # One a line.
        "variants": pl.String,  # Other ways the same entry was written, one a line.
        "spelling": pl.UInt32,  # 0 for the best spelling of its key, then 1, 2...
    }
)
SPELLING_FLAGS = ("junk", "accented", "punctuated", "uncapitalised")
_VARIANTS_SHOWN = 20


def spelling_flags(entry: pl.Expr) -> pl.Expr:
    """What the prior asks of a spelling. It is settled once, so that a new log does not have it asked again."""
    answers = [
        is_junk(entry),
        entry.str.len_bytes() != entry.str.len_chars(),
        entry.str.contains(r"[0-9:;,!?()/]"),
        entry.str.contains(r"^[a-z]"),
    ]
    return pl.sum_horizontal(answer.cast(pl.UInt8) * (1 << bit) for bit, answer in enumerate(answers)).cast(pl.UInt8)


def merge_spellings(part: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    """SCHEMA, from rows sorted by key. The entries that share a key are numbered, best first."""
    key = pl.col("key")
    shared = ((key == key.shift(1)) | (key == key.shift(-1))).fill_null(False)
    alone = part.filter(~shared).with_columns(variants=pl.lit(None, pl.String), spelling=pl.lit(0, pl.UInt32))
    pooled = [pl.col("weight").max(), pl.col("synonyms").filter(pl.col("synonyms") != "").sort().str.join("\n")]
    rivals = (
        part.filter(shared)
        .group_by("entry")
        .agg(pl.col("key", "words", "spelling_flags").first(), *pooled, copies=pl.len())
    )
    variants = pl.col("entry").slice(1, _VARIANTS_SHOWN).str.join("\n")
    merged = (
        rivals.with_columns(identity=identity(rivals["entry"], folding))
        .sort("key", *_worse_spelling(), "entry")
        .group_by("key", "identity", maintain_order=True)
        .agg(pl.col("entry", "words", "spelling_flags").first(), *pooled, variants=variants)
        .with_columns(
            pl.col("variants", "synonyms").replace("", None), spelling=pl.int_range(pl.len(), dtype=pl.UInt32).over(key)
        )
    )
    both = pl.concat([alone.select(SCHEMA.names()), merged.select(SCHEMA.names())], rechunk=True)
    return both[np.argsort(both["key"].to_numpy(), kind="stable")]


def _worse_spelling() -> list[pl.Expr]:
    """Sort keys: tidy before untidy, Mixed Case before lower before UPPER, common before rare, accents before none."""
    entry = pl.col("entry")
    upper, lower = entry.str.contains(r"\p{Lu}"), entry.str.contains(r"\p{Ll}")
    return [
        entry.str.contains(r"\s\s|[\s--\x20]|\p{C}") | (entry != entry.str.normalize("NFC")),
        entry.str.contains(r"^[^\p{L}\p{N}]|[^\p{L}\p{N}\p{M}.]$"),
        (~(upper & lower)).cast(pl.Int8) + (~lower).cast(pl.Int8),
        ~entry.str.contains(r"^\p{Lu}"),
        -pl.col("copies").cast(pl.Int64),
        -entry.str.count_matches(r"[^A-Za-z0-9 ]").cast(pl.Int64),
    ]
