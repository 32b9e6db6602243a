"""The phrases that stand for a list's entries in a target: which it refuses, and which entry gets one that is shared.

A *phrase* is a text that the target matches. Every phrase has the match key of a text that the ranking has judged, so
a rewrite for the target's sake is used only where it leaves the key as it was: `Help!` may become `Help`, but `C++` may
not become `C`.
"""

import polars as pl

from lexcurate.exports.targets.base import Rewrite, Target, same_match_key
from lexcurate.text.keys import Folding

NAME = "name"
SYNONYM = "synonym"
SPELLING = "spelling"
UNSEEN_SPELLING = "unseen spelling"

PHRASES = pl.Schema({"rank": pl.Int64, "entry": pl.String, "text": pl.String, "kind": pl.String})
"""A row for each phrase: the `rank` and name of its entry, its `text`, and which of the four kinds above it is."""

IS_TAKEN = pl.col("reason").is_null()
IS_UNSEEN = pl.col("kind") == UNSEEN_SPELLING
_TEXT = pl.col("text")


def list_aliases(entries: pl.DataFrame, column: str, kind: str) -> pl.DataFrame:
    """Return the texts in a column of lists as `PHRASES`, trimmed, and without blanks, repeats or the entry's name."""
    return (
        entries.filter(pl.col(column).list.len() > 0)
        .select("rank", "entry", text=column)
        .explode("text")
        .with_columns(_TEXT.str.strip_chars(), kind=pl.lit(kind))
        .filter(_TEXT != "", pl.col("entry") != _TEXT)
        .unique(maintain_order=True)
    )


def screen_phrases(phrases: pl.DataFrame, target: Target, folding: Folding) -> pl.DataFrame:
    """Add the `reason` that the target refuses each phrase, or null. Where a rewrite cures that, it replaces `text`."""
    phrases = phrases.with_columns(reason=refusal_reason(_TEXT, target))
    if target.repair is None:
        return phrases

    refused = phrases.with_row_index("index").filter(~IS_TAKEN)
    repaired = _rewrite(refused, target.repair, folding).filter(refusal_reason(_TEXT, target).is_null())
    if repaired.is_empty():
        return phrases
    return phrases.with_columns(
        phrases["text"].scatter(repaired["index"], repaired["text"]),
        phrases["reason"].scatter(repaired["index"], None),
    )


def too_long(text: pl.Expr, target: Target) -> pl.Expr:
    """Return the reason that a text is too long for the target, or null."""
    cap = target.caps.characters_per_entry
    if cap is None:
        return pl.lit(None, pl.String)
    return pl.when(text.str.len_chars() > cap).then(pl.lit(f"is longer than {cap:,} characters"))


def refusal_reason(text: pl.Expr, target: Target) -> pl.Expr:
    """Return the reason that the target refuses a text as a phrase, or null."""
    if target.refusal is None:
        return too_long(text, target)
    return pl.coalesce(target.refusal(text), too_long(text, target))


def compared_text(target: Target, folding: Folding) -> pl.Expr:
    """Return the form in which two phrases are the same to the target."""
    ignores_case = folding.case or target.distinct_in_case
    return _TEXT.str.to_lowercase() if ignores_case else _TEXT


def mark_clashes(entries: pl.DataFrame, aliases: pl.DataFrame, target: Target, folding: Folding) -> pl.DataFrame:
    """Add whether each alias `clashes`: it can go to only one entry, and another has the better claim to it.

    An entry's own `text` comes first. Then the better-ranked entry wins, unless the logs never had its spelling. Even
    where the target lets entries share a phrase, an unseen spelling is not worth making one ambiguous.
    """
    if aliases.is_empty():
        return aliases.with_columns(clashes=False)

    compared = compared_text(target, folding)
    own_texts = entries.select(compared).to_series().implode()
    by_claim = aliases.sort(IS_UNSEEN, "rank", maintain_order=True)
    is_claimed = compared.is_in(own_texts) | ~compared.is_first_distinct()
    return by_claim.with_columns(clashes=is_claimed & (IS_UNSEEN | target.drops_clashes))


def find_variants(phrases: pl.DataFrame, target: Target, folding: Folding) -> pl.DataFrame:
    """Return the `rank` and `text` of the further forms in which the target needs a list's phrases."""
    phrases = phrases.select("rank", "text")
    variants = pl.concat([phrases.clear(), *(_rewrite(phrases, rewrite, folding) for rewrite in target.variants)])
    variants = variants.filter(refusal_reason(_TEXT, target).is_null())
    if variants.is_empty():
        return variants

    # A variant may repeat a phrase of its own entry in another case, but not one of another entry.
    first_claim = pl.col("rank").first().over(compared_text(target, folding))
    is_wanted = (pl.col("rank") == first_claim) & _TEXT.is_first_distinct()
    marked = pl.concat([phrases, variants]).select(is_wanted).to_series()
    return variants.filter(marked.tail(len(variants)))


def _rewrite(phrases: pl.DataFrame, rewrite: Rewrite, folding: Folding) -> pl.DataFrame:
    """Return the phrases whose `text` a rewrite changes, with their new text, unless it changes the match key too."""
    rewritten = pl.col("rewritten")
    changed = phrases.with_columns(rewritten=rewrite(_TEXT)).filter(rewritten != _TEXT, rewritten != "")
    if changed.is_empty():
        return phrases.clear()
    keeps_key = same_match_key(changed["text"], changed["rewritten"], folding)
    return changed.filter(keeps_key).with_columns(text=rewritten).drop("rewritten")
