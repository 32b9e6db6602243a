"""The texts that an export made now would gain and lose against the shipped one, and why.

Texts are compared by their keys, so an entry that is only written in another case has not changed. A synonym or a
spelling counts by itself only if the logs have it and its entry is on both sides.
"""

import math

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, Rows, distinct, find, gather, sigmoid
from lexcurate.checks.shipped.export import MOST_ENTRIES, ShippedExport
from lexcurate.core.errors import LexcurateError
from lexcurate.evidence.evidence import Evidence
from lexcurate.exports.contents import Plan
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.review.queues.compared import Cause
from lexcurate.review.row_status import alias_rows, row_status
from lexcurate.text.keys import Folding
from lexcurate.text.matcher import PhraseList, PhraseMatcher, folding_of
from lexcurate.text.tokens import keys_under

_MOST_SHARDS_SEARCHED = 8
"""The matches of entries that have left their lists are counted in about 30 MB of the logs, and scaled up."""


def find_changes(plan: Plan, shipped: ShippedExport, name: str) -> pl.DataFrame:
    """Return a row for each text of a list that would enter or leave. Entries that the list has lost are not here.

    The columns are those of `row_status` in the plan's selection, with `key`, `entered`, a `cause` from `Cause`, and
    `unlearned_fit`, which is the fit before any decision.
    """
    if sum(ranks.last_rank for ranks in plan.shipped.values()) > MOST_ENTRIES:
        raise LexcurateError(f"An export of over {MOST_ENTRIES:,} entries is too large to compare. Set a budget.")
    ranked = plan.selection.lists[name]
    phrases = shipped.phrases(name, plan.selection.settings)
    old_keys = distinct(phrases["entry_key"].to_numpy())

    positions = np.arange(plan.shipped[name].last_rank)
    positions = positions[plan.shipped[name].holds(positions + 1)]
    kept = _keyed(ranked, ranked.order.row_at(positions)).unique("key", keep="first", maintain_order=True)
    entered = kept.filter(find(old_keys, kept["key"].to_numpy()) < 0)
    left = _rows_to_blame(ranked, old_keys[find(np.sort(kept["key"].to_numpy()), old_keys) < 0])

    tables = [entered.with_columns(entered=True), left.with_columns(entered=False)]
    tables.append(_changed_aliases(plan, ranked, old_keys, distinct(phrases["key"].to_numpy())))
    changes = pl.concat(tables)
    rows = changes["row"].to_numpy()
    changes = row_status(plan.selection, ranked, rows).with_columns(changes)
    changes = changes.with_columns(unlearned_fit=_unlearned_fit(ranked, rows, changes["fit"].to_numpy()))
    return changes.with_columns(cause=_cause(plan, ranked, changes))


def find_lost(plan: Plan, shipped: ShippedExport, name: str) -> pl.DataFrame:
    """Return the `entry` and `count` of the shipped entries that their list no longer has, most matched first."""
    selection = plan.selection
    entries = shipped.phrases(name, selection.settings).unique("entry_key", keep="first", maintain_order=True)
    keys = entries["entry_key"].to_numpy()
    is_lost = np.ones(len(entries), bool)
    if name in selection.lists:
        # An entry that was merged under another is still there, as a synonym.
        is_lost = ~selection.evidence.lists[name].holds(keys) & ~selection.evidence.aliases[name].holds(keys)

    counts = np.zeros(len(entries), np.int64)
    if is_lost.any():
        counts = _count_matches(selection.evidence, entries["entry"], folding_of(name, selection.settings))
    lost = entries.select("entry").with_columns(count=counts).filter(is_lost)
    return lost.sort("count", descending=True, maintain_order=True)


def rows_in(ranked: RankedList, changes: pl.DataFrame, source: RankedList) -> pl.DataFrame:
    """Return the changes with each `row` of `source` turned into one of `ranked`, the same list under another use."""
    if ranked.store == source.store:
        return changes
    changes = changes.with_columns(text=source.store.texts(changes["row"].to_numpy()))
    is_alias = pl.col("row") >= source.total

    entries = changes.filter(~is_alias).drop("row")
    _, rows = ranked.store.rows_with(entries["key"].to_numpy())
    rows = distinct(rows)
    entries = entries.join(pl.DataFrame({"row": rows, "text": ranked.store.texts(rows)}), "text", maintain_order="left")
    aliases = changes.filter(is_alias).drop("row").join(_seen_aliases(ranked), "key", maintain_order="left")
    return pl.concat([entries, aliases]).drop("text")


def _keyed(ranked: RankedList, rows: Rows) -> pl.DataFrame:
    return pl.DataFrame({"row": rows.astype(np.int64), "key": ranked.store.take(rows, ["key"])["key"]})


def _rows_to_blame(ranked: RankedList, keys: Keys) -> pl.DataFrame:
    """Return the `row` and `key` of one spelling of each key that the list has: a rejected one, or else the best."""
    owners, rows = ranked.store.rows_with(keys)
    spellings = _keyed(ranked, rows).with_columns(rank=ranked.order.position_of(rows) + 1)
    spellings = spellings.filter(spellings["key"].to_numpy() == keys[owners])  # And not just by its loose key.
    spellings = spellings.sort(pl.col("rank") <= ranked.ends.eligible, "rank")
    return spellings.unique("key", keep="first", maintain_order=True).drop("rank")


def _seen_aliases(ranked: RankedList) -> pl.DataFrame:
    rows = alias_rows(ranked).astype(np.int64)
    return pl.DataFrame({"row": rows, "key": ranked.store.aliases["key"][rows - ranked.total]})


def _changed_aliases(plan: Plan, ranked: RankedList, old_entry_keys: Keys, old_keys: Keys) -> pl.DataFrame:
    """Return the `row`, `key` and `entered` of the seen aliases that change while their entries stay."""
    store = ranked.store
    rows = ranked.total + np.arange(len(store.aliases["key"]))
    aliases = row_status(plan.selection, ranked, rows).with_columns(key=store.aliases["key"])
    entry_keys = store.take(store.entry_rows(rows), ["key"])["key"].to_numpy()
    entry_ships = plan.shipped[ranked.name].holds(aliases["rank"].to_numpy())

    ships = entry_ships & ~aliases["is_held_back"].to_numpy()
    if plan.capped:
        # A target refuses some texts, rewrites others, and gives a shared one to a single entry.
        phrases = plan.capped.texts(ranked.name)
        ships = find(distinct(keys_under(store.folding, phrases)), store.aliases["key"]) >= 0

    aliases = aliases.with_columns(
        ships=ships,
        shipped=find(old_keys, store.aliases["key"]) >= 0,
        entry_stays=entry_ships & (find(old_entry_keys, entry_keys) >= 0),
    )
    by_key = aliases.group_by("key").agg(pl.col("ships", "shipped", "entry_stays").any())
    changed = by_key.filter("entry_stays", pl.col("ships") != pl.col("shipped")).select("key", entered="ships")
    return _seen_aliases(ranked).join(changed, "key", maintain_order="left")


def _unlearned_fit(ranked: RankedList, rows: Rows, fit: Array) -> Array:
    head_indices = find(ranked.store.head_rows, rows)
    return np.where(head_indices >= 0, sigmoid(gather(ranked.store.head["odds"], head_indices)), fit)


def _cause(plan: Plan, ranked: RankedList, changes: pl.DataFrame) -> pl.Expr:
    """Return the `Cause` of each change, as far as the text itself shows one."""
    is_settled = find(ranked.settled_rows, changes["row"].to_numpy()) >= 0
    is_refused = np.isin(changes["rank"].to_numpy(), plan.shipped[ranked.name].refused_ranks)
    is_alias = pl.col("row") >= ranked.total
    return (
        pl.when("entered", decision="accept")
        .then(Cause.ACCEPTED)
        .when("entered")
        .then(Cause.ROSE)
        .when(decision="reject")
        .then(Cause.REJECTED)
        .when(pl.Series(is_settled))
        .then(Cause.TAKEN)
        .when(pl.col("is_held_back") | (pl.col("fit") < plan.selection.least_fit(ranked.name)))
        .then(Cause.FITS_BADLY)
        .when(pl.lit(pl.Series(is_refused)) | is_alias | pl.col("kept"))
        .then(Cause.NO_PLACE)
        .otherwise(Cause.FELL)
        .cast(pl.Int8)
    )


def _count_matches(evidence: Evidence, entries: pl.Series, folding: Folding) -> Array:
    """Return how often each entry matches in the logs, outside the longer ones."""
    counts = np.zeros(len(entries))
    if not evidence.shards:
        return counts.astype(np.int64)

    matcher = PhraseMatcher([PhraseList.from_texts(entries, folding)])
    shards = evidence.shards[:: math.ceil(len(evidence.shards) / _MOST_SHARDS_SEARCHED)]
    for shard in shards:
        lines = shard.lines()
        matches = matcher.find(lines["text"])
        counts += np.bincount(matches.entry, lines["count"].to_numpy()[matches.text], len(entries))
    return np.round(counts * len(evidence.shards) / len(shards)).astype(np.int64)
