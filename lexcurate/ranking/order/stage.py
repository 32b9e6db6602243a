"""The stage that puts one list in order, under one method and one set of decisions. `RankedList` reads the result.

The order is the store's own, with a few entries moved. From the top:

    accepted entries, the most matched first
    the method's `top`
    every other undecided best spelling, as stored, with the method's `among_unseen` moved in between
    the method's `bottom`
    the other spellings of keys, led by best spellings that an accepted spelling has displaced
    the seen entries that `min_fit` bars
    rejected entries

Only the moves are written, so a decision costs no pass over a long list.
"""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, HeadIndices, Rows, find, gather, sigmoid
from lexcurate.algorithms.order import Order
from lexcurate.evidence.aliases import ListAliases
from lexcurate.ranking.order.alias_verdicts import (
    ALIAS_VERDICTS,
    evidence_after_verdicts,
    opinions_on_aliases,
    resolve_alias_verdicts,
    with_judged_lines,
    with_settled_keys,
)
from lexcurate.ranking.order.by_gain import Placed, by_gain, mingle_with_unseen, place_unseen
from lexcurate.ranking.order.candidates import Candidates, Moves
from lexcurate.ranking.order.decided_rows import (
    VERDICTS_SCHEMA,
    opinions_with_disputes,
    resolve_annotations,
    resolve_verdicts,
)
from lexcurate.ranking.order.feedback import learn_from_decisions
from lexcurate.ranking.order.fixed_rows import FixedRows
from lexcurate.ranking.order.judged_lines import JudgedEntries, tally_lines
from lexcurate.ranking.order.methods import METHODS
from lexcurate.ranking.order.other_lists import Claims
from lexcurate.ranking.order.ranked_list import OrderSummary
from lexcurate.ranking.order.sections import Sections
from lexcurate.ranking.order.tiers import LIKELY, PLAUSIBLE, SUSPECT
from lexcurate.ranking.store.reader import Store
from lexcurate.storage.array_file import write_array_file
from lexcurate.storage.files import write_json, write_table
from lexcurate.storage.maps import release_pages


class OrderRules(NamedTuple):
    """The settings that one list's order depends on."""

    method: str
    cut: str
    """The use whose order and cut the list gets. See `Settings.cut_of`."""
    min_fit: float
    seed: int
    keeps_all_unseen: bool = False
    """Whether every entry that the logs lack is worth keeping, whatever its spelling says of its fit."""


@dataclass(frozen=True)
class _Outliers:
    """The entries outside the head whose fit other lists have changed, by row."""

    rows: Rows
    odds: Array

    @classmethod
    def of(cls, store: Store, claims: Claims) -> "_Outliers":
        rows = claims.rows[find(store.head_rows, claims.rows) < 0]
        return cls(rows, claims.corrected(rows, store.unseen_odds(rows)))


def build_order(
    folder: Path,
    store: Store,
    aliases: ListAliases,
    records: pl.DataFrame,
    lowered: HeadIndices,
    claims: Claims,
    rules: OrderRules,
) -> None:
    """Write a list's order, given its live decision records and what other lists have decided.

    That is `claims` under the use "match", and otherwise the `lowered` entries, which they have accepted.
    """
    verdicts, alias_verdicts, dormant = _all_verdicts(records, store, aliases)
    line_tallies = tally_lines(records, store)
    alias_verdicts = with_judged_lines(with_settled_keys(alias_verdicts, claims.alias_keys), line_tallies, store)
    count, odds = evidence_after_verdicts(store, alias_verdicts, max(store.least_fit, rules.min_fit))
    odds, scores = learn_from_decisions(store, count, odds, verdicts, JudgedEntries.of(store, line_tallies), lowered)
    odds = claims.corrected(store.head_rows, odds)
    outliers = _Outliers.of(store, claims)

    fixed = FixedRows.of(store, verdicts, count)
    fit = fixed.head_fit(store, odds)
    candidates = Candidates(store, fixed.movable(store), count, odds, fit, scores, rules.seed)
    moves = METHODS[rules.method](candidates) if rules.cut == "feature" else by_gain(candidates)
    summary = OrderSummary(dormant=dormant, harmful=len(moves.bottom), unseen_rate=_unseen_rate(candidates))

    # The method has had all the entries, so `min_fit` takes some out of its order and changes nothing else.
    fixed = fixed.barring(store, count, fit, rules.min_fit)
    moves = replace(moves, top=_unbarred(store, moves.top, fixed), bottom=_unbarred(store, moves.bottom, fixed))
    if store.is_for_speech:
        candidates, moves = mingle_with_unseen(candidates, moves, summary["unseen_rate"])
    placed = _place_unseen(candidates, moves, fixed, outliers, rules)
    order = _arrange(candidates, moves, placed, fixed)
    sections = _find_sections(candidates, moves, placed, fixed, rules)

    arrays = {
        "rows": order.rows,
        "positions": order.positions,
        "moved_positions": order.moved_positions,
        "rows_by_position": order.rows_by_position,
        "fit": fit,
        "odds": odds,
        "count": count,
        "scores": scores,
        "settled_rows": claims.rows[claims.is_settled],
        "outlier_rows": outliers.rows,
        "outlier_fit": sigmoid(outliers.odds),
    }
    write_array_file(folder, "order", arrays)
    write_json(folder / "sections.json", asdict(sections))
    write_json(folder / "summary.json", summary)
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


def _unseen_rate(candidates: Candidates) -> float:
    """Return `OrderSummary.unseen_rate`.

    By Good and Turing's estimate, as much text again will mention the unseen entries about as often as the logs mention
    an entry just once. One is added, so that lists with no such entry still differ by their lengths and scores.
    """
    store = candidates.store
    is_said_once = (candidates.count == 1) & (store.head_rows < store.best_spellings)
    mentions = 1 + float(candidates.fit[is_said_once].sum())
    return mentions / store.unseen_weight if store.unseen_weight else 0.0


def _unbarred(store: Store, indices: HeadIndices, fixed: FixedRows) -> HeadIndices:
    return indices[~np.isin(store.head_rows[indices], fixed.barred)] if len(fixed.barred) else indices


def _place_unseen(
    candidates: Candidates, moves: Moves, fixed: FixedRows, outliers: _Outliers, rules: OrderRules
) -> Placed:
    """Return where the method's `among_unseen` go, and the undecided best spellings among the outliers."""
    store = candidates.store
    rows = store.head_rows[moves.among_unseen]
    scores = candidates.scores[moves.among_unseen]
    if rules.cut == "feature":
        return Placed(rows, store.rows_scoring_above(scores), worthwhile=len(rows))

    is_movable = (outliers.rows < store.best_spellings) & ~np.isin(outliers.rows, fixed.rows)
    other_rows = outliers.rows[is_movable]
    return place_unseen(
        store,
        rows=np.concatenate([rows, other_rows]),
        scores=np.concatenate([scores, store.scores(other_rows)]),
        odds=np.concatenate([candidates.odds[moves.among_unseen], outliers.odds[is_movable]]),
    )


def _arrange(candidates: Candidates, moves: Moves, placed: Placed, fixed: FixedRows) -> Order:
    """Return the order that this module's docstring lists."""
    store = candidates.store
    # Each group is some rows, and the stored row that they go just ahead of.
    groups: list[tuple[Rows, Rows | int]] = [
        (_most_matched_first(candidates, fixed.accepted), 0),
        (store.head_rows[moves.top], 0),
        (placed.rows, placed.ahead_of),
        (store.head_rows[moves.bottom], store.best_spellings),
        (fixed.displaced, store.best_spellings),
        (fixed.barred, store.total),
        (fixed.rejected, store.total),
    ]
    moved_rows = np.concatenate([rows for rows, _ in groups])
    destinations = np.concatenate([np.broadcast_to(ahead_of, len(rows)) for rows, ahead_of in groups])
    return Order.by_moving(store.total, moved_rows, destinations)


def _most_matched_first(candidates: Candidates, rows: Rows) -> Rows:
    counts = gather(candidates.count, find(candidates.store.head_rows, rows))
    return rows[np.argsort(-counts, kind="stable")]


def _find_sections(
    candidates: Candidates, moves: Moves, placed: Placed, fixed: FixedRows, rules: OrderRules
) -> Sections:
    """Return the last rank of each section of the order."""
    store = candidates.store
    accepted = len(fixed.accepted)
    evidenced = accepted + len(moves.top)
    moved = np.concatenate([fixed.rows, store.head_rows[moves.top], placed.rows, store.head_rows[moves.bottom]])

    def unmoved_before(row: int) -> int:
        return row - int(np.count_nonzero(moved < row))

    def count_with_fit(indices: HeadIndices, least_fit: float) -> int:
        return int(np.count_nonzero(candidates.fit[indices] >= least_fit))

    # A group that is not ordered by fit is all one section.
    is_tiered = rules.method == "curated" and rules.cut == "feature"
    likely = count_with_fit(moves.top, LIKELY) if is_tiered else len(moves.top)
    plausible = count_with_fit(moves.top, PLAUSIBLE) if is_tiered else len(moves.top)
    suspect = count_with_fit(moves.bottom, SUSPECT) if is_tiered else len(moves.bottom)

    harmless = evidenced + len(placed.rows) + unmoved_before(store.best_spellings)
    reach_least_fit = evidenced + placed.worthwhile + unmoved_before(store.worthwhile)
    eligible = store.total - len(fixed.rejected)
    return Sections(
        accepted=accepted,
        likely=accepted + likely,
        plausible=accepted + plausible,
        evidenced=evidenced,
        worthwhile=harmless if rules.keeps_all_unseen else reach_least_fit,
        harmless=harmless,
        suspect=harmless + suspect,
        harmful=harmless + len(moves.bottom),
        allowed=eligible - len(fixed.barred),
        eligible=eligible,
    )
