"""The aliases in a store: those that the logs mention, each judged apart from its entry.

An alias has a row, as an entry has, so that a queue can hold it. The aliases' rows follow the last entry's.

A harmful alias is *held back*: it stays out of the export, and its matches do nothing to its entry. The matches of the
others count as the entry's own. So a bad synonym can neither ship nor sink the entry.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find, logit, sigmoid
from lexcurate.evidence.aliases import SYNONYM, ListAliases
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_frequencies import ZIPF_EVERYDAY, ZIPF_FUNCTION_WORD, share_of
from lexcurate.ranking.function_words import is_function_word
from lexcurate.ranking.store.reader import HARMLESS_FIT, Store
from lexcurate.text.keys import Folding, identity

ALIAS_SCHEMA = pl.Schema(
    {
        # These four are as in `evidence.aliases.ALIASES`.
        "key": pl.UInt64,
        "text": pl.String,
        "kind": pl.String,
        "synonym_key": pl.UInt64,
        "count": pl.Int64,
        "fit": pl.Float32,
        "is_harmful": pl.Boolean,
        # How many of the list's keys have the alias.
        "sharers": pl.UInt32,
        "entry_row": pl.Int64,
        # What the entry's count and log odds would be if it had no aliases.
        "name_count": pl.Int64,
        "name_odds": pl.Float32,
    }
)
"""Sorted by `entry_row`, and then by falling count."""

_NO_JUDGEMENTS = ALIAS_SCHEMA.to_frame()["count", "fit", "is_harmful", "sharers"]

_LEAST_FIT_PASSED_ON = HARMLESS_FIT + 0.01
_FIT_OF_A_FUNCTION_WORD = 0.5
"""An alias such as "the" matches so much that it must be likely to be right."""
_FEWEST_HARMFUL_MATCHES = 5
_MOST_TIMES_CHANCE = 100
"""A few contexts say little. So an alias with few matches is harmless, unless they could be the chance use of words."""
_ZIPF_FROM_EVEN_TO_HARMFUL = 1
"""An unseen alias is taken to be as often true as false when it is this much rarer than a harmful one."""


def holds_alias(store: Store, aliases: ListAliases, keys: Keys) -> Array:
    """Return whether each key is that of one of a list's aliases, listed or only found in the logs."""
    return aliases.holds(keys) | (find(np.sort(store.aliases["key"]), keys) >= 0)


def judge_seen_aliases(evidence: Evidence, name: str, matched_keys: Keys, odds: Array) -> pl.DataFrame:
    """Return `Evidence.seen_aliases` with `count`, `fit`, `is_harmful` and `sharers`, given the list's `ListFit`."""
    aliases = evidence.seen_aliases(name)
    if aliases.is_empty():
        return aliases.hstack(_NO_JUDGEMENTS)
    keys = aliases["key"].to_numpy()
    count = evidence.mentions.total("count", keys)
    fit = sigmoid(odds[find(matched_keys, keys)]).astype(np.float32)
    zipf = evidence.word_frequencies.of_texts(aliases["text"])

    matches_by_chance = share_of(zipf) * evidence.log_words.total
    could_harm = (count >= _FEWEST_HARMFUL_MATCHES) | (count <= _MOST_TIMES_CHANCE * matches_by_chance)
    least_fit = np.where(is_function_word(evidence, keys, zipf), _FIT_OF_A_FUNCTION_WORD, HARMLESS_FIT)
    is_harmful = could_harm & (fit < least_fit)
    sharers = pl.col("entry_key").n_unique().over("key")
    return aliases.with_columns(count=count, fit=fit, is_harmful=is_harmful, sharers=sharers)


def is_harmful_unseen(evidence: Evidence, aliases: pl.DataFrame, folding: Folding, least_fit: float = 0) -> Array:
    """Return whether each of some aliases that the logs lack is too common in the language to ship on trust.

    Somebody chose a synonym, so only a function word is. A derived spelling is if it is an everyday word. A use that
    asks for a `least_fit` may lower both limits: the log odds of such an alias fall by one for each step in Zipf.
    """
    limit = np.where(aliases["kind"] == SYNONYM, ZIPF_FUNCTION_WORD, ZIPF_EVERYDAY)
    limit = limit - max(_ZIPF_FROM_EVEN_TO_HARMFUL + float(logit(np.array(least_fit))), 0)
    is_told_apart_by_case = aliases["text"].str.contains(r"\p{Lu}{2}").to_numpy() & (not folding.case)
    return (evidence.word_frequencies.of_texts(aliases["text"]) > limit) & ~is_told_apart_by_case


def attach_to_rows(aliases: pl.DataFrame, entries: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    """Return `ALIAS_SCHEMA`, from judged aliases and their entries' `key`, `entry`, `row`, `count` and `odds`."""
    if aliases.is_empty():
        return ALIAS_SCHEMA.to_frame()
    owners = entries.select(entry_key="key", name="entry", entry_row="row", name_count="count", name_odds="odds")
    pairs = aliases.join(owners, "entry_key")
    is_its_spelling = identity(pairs["entry"], folding) == identity(pairs["name"], folding)
    pairs = pairs.filter(is_its_spelling.fill_null(True))

    pairs = pairs.sort("entry_row", -pl.col("count"), "key", pl.col("kind") != SYNONYM, "text")
    pairs = pairs.unique(["entry_row", "key"], keep="first", maintain_order=True)
    return pairs.select(ALIAS_SCHEMA.names()).cast(ALIAS_SCHEMA)


def add_up_evidence(aliases: pl.DataFrame, is_held_back: pl.Expr) -> pl.DataFrame:
    """Return the `entry_row`, `count`, `own_share` and `odds` of the entries that some `ALIAS_SCHEMA` belong to.

    An entry's fit is the mean over its matches. But no alias brings it below its name's, or among the harmful entries.
    """
    count = pl.col("count") * ~is_held_back
    entries = aliases.group_by("entry_row", maintain_order=True).agg(
        pl.col("name_count", "name_odds").first(),
        alias_count=count.sum(),
        unshared=(count / pl.col("sharers")).sum(),
        true_matches=(count * pl.col("fit").clip(_LEAST_FIT_PASSED_ON)).sum(),
    )
    name_count, name_odds, alias_count, unshared, true_matches = (
        column.to_numpy() for column in entries.drop("entry_row")
    )
    total = name_count + alias_count
    fit = (name_count * sigmoid(name_odds) + true_matches) / np.maximum(total, 1)
    fit = np.where(name_count > 0, np.maximum(fit, sigmoid(name_odds)), fit)
    return entries.select("entry_row").with_columns(
        count=total,
        own_share=np.where(alias_count > 0, (name_count + unshared) / np.maximum(total, 1), 1).astype(np.float32),
        odds=np.where(alias_count > 0, logit(fit), name_odds).astype(np.float32),
    )
