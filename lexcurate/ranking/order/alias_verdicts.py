"""What reviewers have decided about aliases, and what that does to their entries' evidence.

A decision on an alias is recorded as any other is, under its text. It holds for every alias of the list with that key,
as they all match the same words.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find
from lexcurate.evidence.aliases import ListAliases
from lexcurate.ranking.reviewer import fit_given_lines
from lexcurate.ranking.store.aliases import ALIAS_SCHEMA, add_up_evidence, holds_alias
from lexcurate.ranking.store.reader import HARMLESS_FIT, Store
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import keys_under

ALIAS_VERDICTS = pl.Schema(
    {
        "key": pl.UInt64,
        "decision": pl.String,
        "conflict": pl.Boolean,
        "dispute": pl.String,
        "is_settled": pl.Boolean,
        # How many of its log lines were judged each way. Both are null if none was.
        "right": pl.Int64,
        "wrong": pl.Int64,
    }
)
"""Sorted by key, which is under the list's own folding. `other_lists` says what it is for a text to be settled."""

_FIT_THAT_CLEARS = 0.5
"""An alias that was thought harmful stays so until its judged lines raise its fit to this."""


def opinions_on_aliases(opinions: pl.DataFrame, store: Store, aliases: ListAliases) -> pl.DataFrame:
    """Return those of a list's opinions that have the key of an alias, with that key as `alias_key`."""
    # Turning a phrase down as a missing entry says nothing against it as another's alias.
    opinions = opinions.filter(pl.col("origin").ne_missing("missing"))
    is_loose = store.folding == LOOSE or opinions.is_empty()
    keys = opinions["key"].to_numpy() if is_loose else keys_under(store.folding, opinions["identity"])
    return opinions.with_columns(alias_key=keys).filter(holds_alias(store, aliases, keys))


def resolve_alias_verdicts(opinions: pl.DataFrame) -> pl.DataFrame:
    """Return `ALIAS_VERDICTS` from `opinions_on_aliases`. Of those on several spellings of a key, the latest stands."""
    latest = opinions.sort("alias_key", "time", "identity").unique("alias_key", keep="last", maintain_order=True)
    verdicts = latest.filter(pl.col("decision").is_not_null() | pl.col("conflict"))
    verdicts = verdicts.select("decision", "conflict", "dispute", key="alias_key", is_settled=False)
    return pl.concat([ALIAS_VERDICTS.to_frame(), verdicts], how="diagonal")


def with_settled_keys(verdicts: pl.DataFrame, keys: Keys) -> pl.DataFrame:
    """Return `ALIAS_VERDICTS` with the keys that other lists have accepted."""
    if not len(keys):
        return verdicts
    return _with_facts(verdicts, pl.DataFrame({"key": keys}).with_columns(is_settled=True))


def with_judged_lines(verdicts: pl.DataFrame, tallies: pl.DataFrame, store: Store) -> pl.DataFrame:
    """Return `ALIAS_VERDICTS` with those of a list's `LINE_TALLIES` that are of aliases in the logs."""
    return _with_facts(verdicts, tallies.filter(np.isin(tallies["key"].to_numpy(), store.aliases["key"])))


def _with_facts(verdicts: pl.DataFrame, facts: pl.DataFrame) -> pl.DataFrame:
    """Return `ALIAS_VERDICTS` with some columns taken from another table by `key`, and with rows for its other keys."""
    if facts.is_empty():
        return verdicts
    verdicts = verdicts.drop(facts.drop("key").columns).join(facts, "key", "full", coalesce=True)
    verdicts = verdicts.with_columns(pl.col("conflict", "is_settled").fill_null(False))
    return verdicts.select(ALIAS_VERDICTS.names()).sort("key")


def with_verdicts(aliases: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Add `ALIAS_VERDICTS` and `is_held_back` to a table with `key`, `synonym_key`, `count`, `fit`, `is_harmful`.

    A verdict makes the fit 0 or 1. The rejection of a synonym also holds back the spellings that are derived from it.
    """
    if verdicts.is_empty():
        undecided = aliases.hstack(verdicts.drop("key").clear(len(aliases)))
        fit = pl.col("fit").cast(pl.Float32)
        return undecided.with_columns(fit, conflict=False, is_settled=False, is_held_back="is_harmful")

    is_accepted = pl.col("decision").eq_missing("accept")
    is_rejected = pl.col("decision").eq_missing("reject")
    is_settled = pl.col("is_settled").fill_null(False)
    rejected_keys = verdicts.filter(is_rejected)["key"].implode()
    is_from_a_rejected_one = pl.col("synonym_key").is_in(rejected_keys).fill_null(False)
    aliases = aliases.join(verdicts, "key", "left", maintain_order="left")
    if verdicts["right"].count():
        aliases = _after_judged_lines(aliases)
    return aliases.with_columns(
        pl.col("conflict", "is_settled").fill_null(False),
        fit=pl.when(is_accepted).then(1).when(is_rejected | is_settled).then(0).otherwise("fit").cast(pl.Float32),
        is_held_back=~is_accepted & (is_rejected | is_from_a_rejected_one | pl.col("is_harmful")),
    )


def _after_judged_lines(aliases: pl.DataFrame) -> pl.DataFrame:
    """Correct `fit` and `is_harmful` where there are figures in `right` and `wrong`."""
    fit = fit_given_lines(pl.col("fit"), pl.col("count"), pl.col("right"), pl.col("wrong"))
    least_fit = pl.when("is_harmful").then(_FIT_THAT_CLEARS).otherwise(HARMLESS_FIT)
    return aliases.with_columns(fit=fit.fill_null(pl.col("fit")), is_harmful=pl.coalesce(fit < least_fit, "is_harmful"))


def is_held_back(least_fit: float) -> pl.Expr:
    """Return `is_held_back` for a table of `with_verdicts`, in a list whose mentioned aliases need a least fit."""
    return pl.col("is_held_back") | (pl.col("fit") < least_fit).fill_null(False)


def evidence_after_verdicts(store: Store, verdicts: pl.DataFrame, least_fit: float) -> tuple[Array, Array]:
    """Return the head's `count` and `odds`, given which aliases are accepted or rejected, or fit too badly."""
    count = store.head["count"].copy()
    odds = store.head["odds"].copy()
    decided_keys = verdicts["key"].to_numpy()
    is_affected = store.aliases["fit"] < least_fit
    is_affected |= find(decided_keys, store.aliases["key"]) >= 0
    is_affected |= find(decided_keys, store.aliases["synonym_key"]) >= 0
    if not is_affected.any():
        return count, odds

    indices = store.alias_indices_of(np.unique(store.aliases["entry_row"][is_affected]))
    aliases = with_verdicts(store.aliases.take(indices, ALIAS_SCHEMA.names()), verdicts)
    entries = add_up_evidence(aliases, is_held_back(least_fit))
    head_indices = find(store.head_rows, entries["entry_row"].to_numpy())
    count[head_indices] = entries["count"].to_numpy()
    odds[head_indices] = entries["odds"].to_numpy()
    return count, odds
