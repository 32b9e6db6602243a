"""Stage: a list's order under one method and one set of decisions. `ranked` reads the result."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, sigmoid
from lexcurate.algorithms.order import Order
from lexcurate.ranking.order.feedback import learned_odds
from lexcurate.ranking.order.methods import HOPELESS, LIKELY, METHODS, PLAUSIBLE, Candidates, Placement
from lexcurate.ranking.order.ranked_list import ORDER_ARRAYS
from lexcurate.ranking.store.reader import Store, unseen_fit
from lexcurate.storage.files import release_pages, write_arrays, write_json, write_table


def build_order(folder: Path, store: Store, verdicts: pl.DataFrame, claimed: Array, method: str, seed: int) -> None:
    accepted, rejected = (verdicts.filter(decision=action)["row"].to_numpy() for action in ("accept", "reject"))
    odds = learned_odds(store, verdicts, claimed)
    seen = store.head["count"] > 0
    fit = np.where(seen, sigmoid(odds), unseen_fit(odds)).astype(np.float32)
    fit[_spellings_of(store, rejected)] = 0
    fit[_spellings_of(store, accepted)] = 1

    passed_over = np.setdiff1d(_best_spellings_of(store, accepted), np.concatenate([accepted, rejected]))
    is_open = store.head_rows < store.best_spellings
    is_open[_places(store, np.concatenate([accepted, rejected, passed_over]))] = False
    head = Candidates(store, np.flatnonzero(is_open), odds, fit, seed)
    placement = METHODS[method](head)
    order = _order(head, placement, _by_count(store, accepted), passed_over, rejected)

    write_arrays(folder, fit=fit, **{name: getattr(order, name) for name in ORDER_ARRAYS})
    write_table(verdicts, folder / "verdicts.parquet")
    open_contenders = (
        store.best_spellings - len(passed_over) - np.count_nonzero(np.r_[accepted, rejected] < store.best_spellings)
    )
    ends = _ends(head, placement, len(accepted), int(open_contenders), method)
    write_json(folder / "summary.json", ends | {"eligible": store.total - len(rejected)})
    release_pages()


def _order(head: Candidates, placement: Placement, accepted: Array, passed_over: Array, rejected: Array) -> Order:
    store, rows = head.store, head.store.head_rows
    groups: list[tuple[Array, Array | int]] = [
        (accepted, 0),
        (rows[placement.top], 0),
        (rows[placement.among_unseen], store.rows_scoring_above(head.odds[placement.among_unseen])),
        (rows[placement.bottom], store.best_spellings),
        (passed_over, store.best_spellings),
        (rejected, store.total),
    ]
    before = np.concatenate([np.broadcast_to(place, len(moved)) for moved, place in groups])
    return Order.by_moving(store.total, np.concatenate([moved for moved, _ in groups]), before)


def _ends(head: Candidates, placement: Placement, accepted: int, contenders: int, method: str) -> dict[str, int]:
    """The rank at which each stretch of the list ends."""
    fit = head.fit[placement.top] if method == "curated" else np.ones(len(placement.top))
    harmless = accepted + contenders - len(placement.bottom)
    return {
        "accepted": accepted,
        "likely": accepted + int(np.count_nonzero(fit >= LIKELY)),
        "plausible": accepted + int(np.count_nonzero(fit >= PLAUSIBLE)),
        "evidenced": accepted + len(placement.top),
        "harmless": harmless,
        "suspect": harmless + int(np.count_nonzero(head.fit[placement.bottom] >= HOPELESS)),
        "harmful": accepted + contenders,
    }


def _places(store: Store, rows: Array) -> Array:
    places = find(store.head_rows, rows)
    return places[places >= 0]


def _spellings_of(store: Store, rows: Array) -> Array:
    """The places of the entries that share a key with one of the rows, if that is in the head."""
    return store.head_indices_with(store.head["key"][_places(store, rows)])


def _best_spellings_of(store: Store, rows: Array) -> Array:
    """A key needs one spelling in the budget, so accepting another one takes the best out of the running."""
    _, siblings = store.rows_with(store.take(rows[rows >= store.best_spellings])["key"].to_numpy())
    return siblings[siblings < store.best_spellings]


def _by_count(store: Store, rows: Array) -> Array:
    counts = gather(store.head["count"], find(store.head_rows, rows))
    return rows[np.argsort(-counts, kind="stable")]
