"""How entries are spelled: the signs of a bad spelling, and the merging of rows that are one entry.

Rows with the same identity, such as "Spider-Man" and "SPIDER-MAN", become one entry. It takes the plainest of their
spellings, and keeps the others as its `variants`. Entries that share only a key, such as "Spider-Man" and "Spider Man",
stay separate, and the `spelling` column numbers them from the plainest. The logs may overrule both choices, in
`ranking/store/names.py`.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_within, run_starts
from lexcurate.evidence.columns import ENTRY_SCHEMA, MERGE_RULES
from lexcurate.text.keys import Folding, identity

LONGEST_PLAUSIBLE = 100
"""An entry of more characters than this is junk."""
JUNK_PATTERNS = {
    "markup": r"</?[A-Za-z][^<>]*>|&#?[A-Za-z0-9]+;|\[\[|\]\]|\{\{|\}\}|https?://|''|\\[nt]|\\u[0-9a-fA-F]{4}",
    "mojibake": r"[ÃÂ][\x80-\xbf‚-„€‰ŠŒŽšœžŸ]|â€|\ufffd|\p{Cc}",
    "a stray number": r"^[0-9]+(?:[ .,:/-]+[0-9]+)*\.?$|^Q[0-9]{3,}$",
    "a bracketed qualifier": r"\S\s+[(\[][^()\[\]]+[)\]]$",
}
"""The kinds of junk that mining leaves behind and nobody says, by the names that a reviewer is shown."""
SPELLING_FLAGS = ("junk", "accented", "punctuated", "uncapitalised")
"""The bits of the `spelling_flags` column, from the lowest."""
_VARIANTS_KEPT = 20
_ROWS_PER_SAMPLE = 37
_MANY_COPIES_IN_A_SAMPLE = 10

_KEY = pl.col("key")
SHARES_KEY = ((_KEY.shift(1) == _KEY) | (_KEY.shift(-1) == _KEY)).fill_null(False)
"""Whether a row has the key of another, in a table that is sorted by key."""


def is_junk(entry: pl.Expr) -> pl.Expr:
    """Return whether each entry matches one of the `JUNK_PATTERNS`, or is too long to be a name."""
    any_pattern = "|".join(JUNK_PATTERNS.values())
    return entry.str.contains(any_pattern) | (entry.str.len_chars() > LONGEST_PLAUSIBLE)


def spelling_flags(entries: pl.Series, are_plain: Array) -> Array:
    """Return a byte for each entry, with a bit for each of `SPELLING_FLAGS`, given which are `tokens.is_plain`.

    The scorer of unseen entries uses them. They are stored with the list, so that a new log does not have every entry's
    text searched again.
    """
    flags = {name: np.zeros(len(entries), bool) for name in SPELLING_FLAGS}
    flags["uncapitalised"] = entries.str.contains(r"^[a-z]").to_numpy()

    suspects = np.flatnonzero(~are_plain | (entries.str.len_bytes().to_numpy() > LONGEST_PLAUSIBLE))
    entry = pl.first()
    of_suspects = entries.gather(suspects).to_frame()
    of_suspects = of_suspects.select(
        junk=is_junk(entry),
        accented=entry.str.len_bytes() != entry.str.len_chars(),  # Any character beyond ASCII.
        punctuated=entry.str.contains(r"[0-9:;,!?()/]"),
    )
    for column in of_suspects:
        flags[column.name][suspects] = column.to_numpy()
    return np.bitwise_or.reduce([flags[name].view(np.uint8) << bit for bit, name in enumerate(SPELLING_FLAGS)])


def with_fewer_copies(rows: pl.DataFrame) -> pl.DataFrame:
    """Return some rows, with their exact copies merged if a sample shows a text that has very many.

    The rows of one key must all be in memory when they are merged, and a list may repeat one line millions of times.
    """
    sample = rows["entry"].gather_every(_ROWS_PER_SAMPLE)
    if sample.unique_counts().to_numpy().max(initial=0) < _MANY_COPIES_IN_A_SAMPLE:
        return rows
    return _merge_exact_copies(rows)


def merge_spellings(rows: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    """Return the entries that some rows make, with `ENTRY_SCHEMA`. Both the rows and the entries are sorted by key."""
    # A column of nulls costs as much to group and to move as any other, so it is put back at the end.
    rows = pl.DataFrame([column for column in rows if column.null_count() < len(column)])

    # Most rows are alone with their key, and most others are exact copies. Each step is given only what needs it.
    shares_key = rows.select(SHARES_KEY).to_series()
    spellings = _merge_exact_copies(rows.filter(shares_key))
    merged = pl.concat(
        [_as_only_spellings(spellings.filter(~SHARES_KEY)), _merge_identities(spellings.filter(SHARES_KEY), folding)],
        how="diagonal",
    )
    optional_texts = [name for name, dtype in merged.schema.items() if dtype == pl.String and name != "entry"]
    merged = merged.with_columns(pl.col(optional_texts).replace("", None))

    entries = pl.concat([_as_only_spellings(rows), merged], how="diagonal", rechunk=True)
    is_kept = np.concatenate([~shares_key.to_numpy(), np.ones(len(merged), bool)])
    kept = np.flatnonzero(is_kept)
    entries = entries[kept[np.argsort(entries["key"].to_numpy()[kept], kind="stable")]]
    return entries.match_to_schema(ENTRY_SCHEMA, missing_columns="insert", extra_columns="ignore")


def _as_only_spellings(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(spelling=pl.lit(0, pl.UInt32))


def _merge_exact_copies(rows: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each distinct text, in the order of their first rows."""
    return rows.group_by("entry", maintain_order=True).agg(**_merge_rules(rows, "entry"))


def _merge_identities(spellings: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    """Return a row for each identity, with its `variants` and its `spelling` number."""
    if spellings.is_empty():
        return _as_only_spellings(spellings)
    spellings = spellings.with_columns(identity=identity(spellings["entry"], folding))
    best_first = spellings.sort("key", *_spelling_penalties(), "entry")

    by_identity = best_first.group_by("key", "identity", maintain_order=True)
    entries = by_identity.agg(**_merge_rules(spellings, "key"), variants="entry").drop("identity")
    spellings_per_key = np.diff(run_starts(entries["key"].to_numpy()), append=len(entries))
    return entries.with_columns(
        variants=pl.col("variants").list.slice(1, _VARIANTS_KEPT).list.join("\n"),
        spelling=offsets_within(spellings_per_key).astype(np.uint32),
    )


def _merge_rules(rows: pl.DataFrame, grouped_by: str) -> dict[str, pl.Expr]:
    """Return the rule for each of the rows' other columns."""
    return {name: rule for name, rule in MERGE_RULES.items() if name in rows.columns and name != grouped_by}


def _spelling_penalties() -> list[pl.Expr]:
    """Return what to sort by so that the plainest spelling is first. Each penalty breaks the ties of the one before.

    Only a spelling's own text counts, and not how many rows have it, so that mining a list again changes no name.
    """
    entry = pl.col("entry")
    has_upper = entry.str.contains(r"\p{Lu}")
    has_lower = entry.str.contains(r"\p{Ll}")

    odd_spacing_or_form = entry.str.contains(r"\s\s|[\s--\x20]|\p{C}|_") | (entry != entry.str.normalize("NFC"))
    punctuation_at_an_end = entry.str.contains(r"^[^\p{L}\p{N}]|[^\p{L}\p{N}\p{M}.]$")
    half_upper_case = entry.str.contains(r"\p{Ll}\p{Lu}{2}")
    accents = entry.str.normalize("NFD").str.count_matches(r"\p{M}|[\p{Latin}--[A-Za-z]]")
    # 0 for Mixed Case, 1 for lower case and 2 for UPPER CASE.
    case = (~(has_upper & has_lower)).cast(pl.Int8) + (~has_lower).cast(pl.Int8)
    no_initial_capital = ~entry.str.contains(r"^\p{Lu}")
    punctuation = entry.str.count_matches(r"[^\p{L}\p{N}\p{M} ]")
    long_words_in_lower_case = entry.str.count_matches(r"(?:^|[ -])\p{Ll}{4}")
    long_words_in_upper_case = entry.str.count_matches(r"\p{Lu}{4}")
    short_words_in_title_case = entry.str.count_matches(r" \p{Lu}\p{Ll}{1,2}\b")  # As in "Rocky Ii" and "Man Of Steel".
    return [
        odd_spacing_or_form,
        entry.str.contains(JUNK_PATTERNS["markup"]),
        punctuation_at_an_end,
        half_upper_case,
        accents,
        case,
        no_initial_capital,
        punctuation,
        long_words_in_lower_case,
        long_words_in_upper_case,
        short_words_in_title_case,
    ]
