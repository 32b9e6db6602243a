"""The stage that puts one list in order, under one method and one set of decisions. `RankedList` reads the result.

The order is the store's own, with a few entries moved. From the top:

    accepted entries, the most matched first
    the method's `top`
    every other undecided best spelling, as stored, with the method's `among_unseen` moved in between
    the method's `bottom`
    the other spellings of keys, led by best spellings that an accepted spelling has displaced
    rejected entries

Only the moves are written, so a decision costs no pass over a long list.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Rows, find, gather, sigmoid
from lexcurate.algorithms.order import Order
from lexcurate.evidence.aliases import ListAliases
from lexcurate.evidence.spellings import is_junk
from lexcurate.ranking.order.alias_verdicts import (
    ALIAS_VERDICTS,
    evidence_after_verdicts,
    opinions_on_aliases,
    resolve_alias_verdicts,
)
from lexcurate.ranking.order.candidates import Candidates, Moves
from lexcurate.ranking.order.decided_rows import (
    VERDICTS_SCHEMA,
    opinions_with_disputes,
    resolve_annotations,
    resolve_verdicts,
)
from lexcurate.ranking.order.feedback import learn_odds
from lexcurate.ranking.order.methods import LIKELY, METHODS, PLAUSIBLE, SUSPECT
from lexcurate.ranking.order.sections import Sections
from lexcurate.ranking.store.reader import Store, unseen_fit
from lexcurate.storage.files import release_pages, write_arrays, write_json, write_table


def build_order(
    folder: Path,
    store: Store,
    aliases: ListAliases,
    records: pl.DataFrame,
    claimed: HeadIndices,
    method: str,
    seed: int,
) -> None:
    """Write a list's order, given its live decision records and its entries that other lists have `claimed`."""
    verdicts, alias_verdicts, dormant = _all_verdicts(records, store, aliases)
    count, odds = evidence_after_verdicts(store, alias_verdicts)
    odds = learn_odds(store, odds, verdicts, claimed)
    fixed = _FixedRows.of(store, verdicts, count)
    fit = _head_fit(store, count, odds, fixed)

    candidates = Candidates(store, _movable_entries(store, fixed), count, odds, fit, seed)
    moves = METHODS[method](candidates)
    order = _arrange(candidates, moves, fixed)
    sections = _find_sections(candidates, moves, fixed, method)

    write_arrays(
        folder,
        rows=order.rows,
        positions=order.positions,
        moved_positions=order.moved_positions,
        rows_by_position=order.rows_by_position,
    )
    write_arrays(folder, fit=fit, count=count)
    write_json(folder / "sections.json", asdict(sections))
    write_json(folder / "dormant.json", dormant)
    write_table(verdicts, folder / "verdicts.parquet")
    write_table(alias_verdicts, folder / "alias-verdicts.parquet")
    write_table(resolve_annotations(records, store), folder / "annotations.parquet")
    release_pages()


def _all_verdicts(records: pl.DataFrame, store: Store, aliases: ListAliases) -> tuple[pl.DataFrame, pl.DataFrame, int]:
    """Return the verdicts on entries, those on aliases, and how many are dormant, as they are on neither."""
    if records.is_empty():
        return VERDICTS_SCHEMA.to_frame(), ALIAS_VERDICTS.to_frame(), 0
    opinions = opinions_with_disputes(records)
    verdicts, without_an_entry = resolve_verdicts(opinions, store)
    on_aliases = opinions_on_aliases(opinions, store, aliases)
    return verdicts, resolve_alias_verdicts(on_aliases), len(without_an_entry.join(on_aliases, "identity", "anti"))


@dataclass(frozen=True)
class _FixedRows:
    """The rows whose section the verdicts settle, whatever the method."""

    accepted: Rows
    rejected: Rows
    displaced: Rows
    """Undecided best spellings of keys that have another spelling accepted, as a key needs only one in the budget.

    Also those of unseen keys that have another spelling rejected, as they match the very text that was turned down. A
    seen key sinks by its fit.
    """

    @classmethod
    def of(cls, store: Store, verdicts: pl.DataFrame, count: Array) -> "_FixedRows":
        accepted = verdicts.filter(decision="accept")["row"].to_numpy()
        rejected = verdicts.filter(decision="reject")["row"].to_numpy()

        rejected_unseen = rejected[gather(count, find(store.head_rows, rejected)) == 0]
        accepted_others = accepted[accepted >= store.best_spellings]
        others = np.concatenate([accepted_others, rejected_unseen[rejected_unseen >= store.best_spellings]])
        if not len(others):
            return cls(accepted, rejected, others)

        spellings = store.take(others, ["key", "entry"])
        # A spelling with debris in it is rejected for that, and not for what it matches.
        spellings = spellings.filter((pl.int_range(pl.len()) < len(accepted_others)) | ~is_junk(pl.col("entry")))
        _, with_same_key = store.rows_with(spellings["key"].to_numpy())
        their_best_spellings = with_same_key[with_same_key < store.best_spellings]
        displaced = np.setdiff1d(their_best_spellings, np.concatenate([accepted, rejected]))
        return cls(accepted, rejected, displaced)

    @property
    def rows(self) -> Rows:
        return np.concatenate([self.accepted, self.rejected, self.displaced])


def _head_fit(store: Store, count: Array, odds: Array, fixed: _FixedRows) -> Array:
    """Return the fit of each entry of the head. A verdict makes it 0 or 1 for every spelling of the entry's key."""

    def all_spellings(rows: Rows) -> HeadIndices:
        return store.head_indices_with(store.head["key"][store.head_indices_among(rows)])

    fit = np.where(count > 0, sigmoid(odds), unseen_fit(odds)).astype(np.float32)
    fit[all_spellings(fixed.rejected)] = 0
    fit[all_spellings(fixed.accepted)] = 1
    return fit


def _movable_entries(store: Store, fixed: _FixedRows) -> HeadIndices:
    is_movable = store.head_rows < store.best_spellings
    is_movable[store.head_indices_among(fixed.rows)] = False
    return np.flatnonzero(is_movable)


def _arrange(candidates: Candidates, moves: Moves, fixed: _FixedRows) -> Order:
    """Return the order that this module's docstring lists."""
    store = candidates.store
    rows_of_equal_score = store.rows_scoring_above(candidates.odds[moves.among_unseen])

    # Each group is some rows, and the stored row that they go just ahead of.
    groups: list[tuple[Rows, Rows | int]] = [
        (_most_matched_first(candidates, fixed.accepted), 0),
        (store.head_rows[moves.top], 0),
        (store.head_rows[moves.among_unseen], rows_of_equal_score),
        (store.head_rows[moves.bottom], store.best_spellings),
        (fixed.displaced, store.best_spellings),
        (fixed.rejected, store.total),
    ]
    moved_rows = np.concatenate([rows for rows, _ in groups])
    destinations = np.concatenate([np.broadcast_to(ahead_of, len(rows)) for rows, ahead_of in groups])
    return Order.by_moving(store.total, moved_rows, destinations)


def _most_matched_first(candidates: Candidates, rows: Rows) -> Rows:
    counts = gather(candidates.count, find(candidates.store.head_rows, rows))
    return rows[np.argsort(-counts, kind="stable")]


def _find_sections(candidates: Candidates, moves: Moves, fixed: _FixedRows, method: str) -> Sections:
    """Return the last rank of each section of the order."""
    store = candidates.store
    accepted = len(fixed.accepted)
    undecided_best_spellings = store.best_spellings - int(np.count_nonzero(fixed.rows < store.best_spellings))
    last_harmful = accepted + undecided_best_spellings
    last_harmless = last_harmful - len(moves.bottom)

    def count_with_fit(indices: HeadIndices, least_fit: float) -> int:
        return int(np.count_nonzero(candidates.fit[indices] >= least_fit))

    if method == "curated":
        likely = count_with_fit(moves.top, LIKELY)
        plausible = count_with_fit(moves.top, PLAUSIBLE)
    else:
        # The other methods pay no heed to fit, so their top is all one section.
        likely = plausible = len(moves.top)

    return Sections(
        accepted=accepted,
        likely=accepted + likely,
        plausible=accepted + plausible,
        evidenced=accepted + len(moves.top),
        harmless=last_harmless,
        suspect=last_harmless + count_with_fit(moves.bottom, SUSPECT),
        harmful=last_harmful,
        eligible=store.total - len(fixed.rejected),
    )
