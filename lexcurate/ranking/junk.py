"""Spellings that mining leaves behind and nobody says."""

import polars as pl

LONGEST_PLAUSIBLE = 100

PATTERNS = {
    "markup": r"</?[A-Za-z][^<>]*>|&#?[A-Za-z0-9]+;|\[\[|\]\]|\{\{|\}\}|https?://|''|\\[nt]|\\u[0-9a-fA-F]{4}",
    "mojibake": r"[ÃÂ][\x80-\xbf‚-„€‰ŠŒŽšœžŸ]|â€|\ufffd|\p{Cc}",
    "a stray number": r"^[0-9]+(?:[ .,:/-]+[0-9]+)*\.?$|^Q[0-9]{3,}$",
    "a bracketed qualifier": r"\S\s+[(\[][^()\[\]]+[)\]]$",
}


def is_junk(entry: pl.Expr) -> pl.Expr:
    return entry.str.contains("|".join(PATTERNS.values())) | (entry.str.len_chars() > LONGEST_PLAUSIBLE)
