"""What the verdicts in other lists do to a list that is cut for the use "match", where a match belongs to one list.

A text that another list has accepted is *settled*: it is that list's, and its fit here is 0 unless it is accepted here
too. But an acceptance may only mean "this is a real name", so it takes nothing from a list that the logs favour.

A text that other lists have rejected gains the share of its matches that they were thought to have.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, Rows, find, gather, logit, sigmoid
from lexcurate.decisions.conflicts import opinions
from lexcurate.evidence.aliases import ListAliases
from lexcurate.ranking.store.aliases import holds_alias
from lexcurate.ranking.store.reader import Store
from lexcurate.text.keys import LOOSE
from lexcurate.text.tokens import keys_under

DECIDED_TEXTS = pl.Schema(
    {"list": pl.String, "key": pl.UInt64, "entry": pl.String, "is_accepted": pl.Boolean, "fit": pl.Float32}
)
"""`key` is the loose one. `fit` is that of the entry before any decision, and 0 for an alias."""

_FAVOURED_FIT = 0.5
"""The logs favour a list in which a text has this fit, as its fits in all the lists add up to 1 at most."""
_LEAST_DOUBT = 0.1
"""A rejection shows that a text was misjudged, so at least this chance is left that its matches are no list's."""
_SETTLED_ODDS = -32
"""Log odds whose fit is 0 in float32."""


@dataclass(frozen=True)
class Claims:
    """The rows and aliases of one list whose texts other lists have decided."""

    rows: Rows = field(default_factory=lambda: np.empty(0, np.int64))
    """Ascending."""
    is_settled: Array = field(default_factory=lambda: np.empty(0, bool))
    freed: Array = field(default_factory=lambda: np.empty(0, np.float32))
    """The fit that each row's text had in the lists that have rejected it, added up."""
    alias_keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    """The keys of the aliases that are settled, ascending."""

    def corrected(self, rows: Rows, odds: Array) -> Array:
        """Return the log odds of some of the list's rows, given what they would be with no claims."""
        indices = find(self.rows, rows)
        is_claimed = indices >= 0
        indices = indices[is_claimed]

        fit = sigmoid(odds[is_claimed])
        in_no_list = np.maximum(1 - fit - self.freed[indices], _LEAST_DOUBT)
        with_freed_share = np.maximum(logit(fit / (fit + in_no_list)), odds[is_claimed])

        corrected = odds.copy()
        corrected[is_claimed] = np.where(self.is_settled[indices], _SETTLED_ODDS, with_freed_share)
        return corrected

    def to_bytes(self) -> bytes:
        """Return the content, for a digest."""
        return b"|".join(array.tobytes() for array in vars(self).values())


def decided_texts(
    records: pl.DataFrame, stores: Mapping[str, Store], aliases: Mapping[str, ListAliases]
) -> pl.DataFrame:
    """Return the `DECIDED_TEXTS` of all the lists. A verdict that is disputed, or has lost its entry, is left out."""
    tables = [DECIDED_TEXTS.to_frame()]
    if records.is_empty():
        return tables[0]

    spellings = records.group_by("list", "identity").agg(pl.col("entry").min())
    verdicts = opinions(records).drop_nulls("decision").join(spellings, ["list", "identity"])
    for (name,), texts in verdicts.filter(pl.col("list").is_in(list(stores))).group_by("list"):
        store = stores[name]
        keys = _own_keys(store, texts)
        owners, rows = _rows_with_own_key(store, keys)
        fit = np.zeros(len(texts), np.float32)
        np.maximum.at(fit, owners, sigmoid(_odds_before_decisions(store, rows)))

        is_held = holds_alias(store, aliases[name], keys)
        is_held[owners] = True
        texts = texts.with_columns(is_accepted=pl.col("decision") == "accept", fit=fit)
        tables.append(texts.filter(is_held).select(DECIDED_TEXTS.names()))
    return pl.concat(tables).sort("list", "entry")


def claims_on(name: str, store: Store, aliases: ListAliases, decided: pl.DataFrame) -> Claims:
    """Return what all the lists' `decided_texts` do to the named one."""
    accepted_here = decided.filter("is_accepted", list=name)
    texts = decided.filter(pl.col("list") != name).join(accepted_here, "key", "anti", maintain_order="left")
    if texts.is_empty():
        return Claims()

    own_keys = _own_keys(store, texts)
    is_contested = pl.col("is_accepted") & pl.lit(pl.Series(_is_favoured(store, own_keys)))
    texts = texts.with_columns(key=own_keys).filter(~is_contested)
    # The spellings of a key share one fit, so a list that rejects several frees it only once.
    freed = pl.col("fit").filter(pl.col("list").is_first_distinct()).sum()
    texts = texts.group_by("key").agg(is_settled=pl.col("is_accepted").any(), freed=freed).sort("key")
    keys = texts["key"].to_numpy()
    is_settled = texts["is_settled"].to_numpy()

    owners, rows = _rows_with_own_key(store, keys)
    by_row = np.argsort(rows)
    return Claims(
        rows=rows[by_row],
        is_settled=is_settled[owners[by_row]],
        freed=texts["freed"].to_numpy()[owners[by_row]],
        alias_keys=keys[is_settled & holds_alias(store, aliases, keys)],
    )


def _is_favoured(store: Store, keys: Keys) -> Array:
    """Return whether the logs mention each key, and mostly as a member of this list."""
    entries = store.head_indices_with(keys)
    is_likely = (store.head["count"][entries] > 0) & (sigmoid(store.head["odds"][entries]) >= _FAVOURED_FIT)
    alias_keys = store.aliases["key"][store.aliases["fit"] >= _FAVOURED_FIT]
    return np.isin(keys, np.concatenate([store.head["key"][entries[is_likely]], alias_keys]))


def _own_keys(store: Store, texts: pl.DataFrame) -> Keys:
    """Return the keys that some texts have under the list's own folding."""
    return texts["key"].to_numpy() if store.folding == LOOSE else keys_under(store.folding, texts["entry"])


def _rows_with_own_key(store: Store, keys: Keys) -> tuple[Array, Rows]:
    """Return `store.rows_with(keys)`, less the entries that only their loose key finds."""
    owners, rows = store.rows_with(keys)
    if store.folding == LOOSE:
        return owners, rows
    is_own = store.take(rows, ["key"])["key"].to_numpy() == keys[owners]
    return owners[is_own], rows[is_own]


def _odds_before_decisions(store: Store, rows: Rows) -> Array:
    head_indices = find(store.head_rows, rows)
    return np.where(head_indices >= 0, gather(store.head["odds"], head_indices), store.unseen_odds(rows))
