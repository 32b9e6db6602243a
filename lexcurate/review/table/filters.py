"""The rows of a ranked list that pass a search."""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows, distinct
from lexcurate.algorithms.order import to_index_dtype
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.row_status import head_values, kept_rows, row_status
from lexcurate.review.scan import batch_slices
from lexcurate.review.table.search_language import parse
from lexcurate.review.table.text_search import rows_with_terms, search_rows


def filtered_rows(selection: Selection, ranked: RankedList, search: str) -> Rows:
    """Return the rows that pass a search, ascending."""
    parsed = parse(search)
    if parsed.text_terms:
        candidates = search_rows(ranked.store, tuple(parsed.text_terms))
        if not parsed.conditions:
            return candidates
    elif _excludes_the_tail(parsed.conditions):
        decided = ranked.verdicts["row"].to_numpy()
        candidates = distinct(np.concatenate([ranked.store.head_rows, decided, kept_rows(selection, ranked)]))
    else:
        candidates = None
    return _rows_meeting(selection, ranked, parsed.conditions, candidates)


def filtered_aliases(selection: Selection, ranked: RankedList, search: str, rows: Rows) -> Rows:
    """Return those of some aliases' rows that pass a search."""
    parsed = parse(search)
    rows = rows_with_terms(pl.LazyFrame({"row": rows, "entry": ranked.store.texts(rows)}), parsed.text_terms)
    return selection.describe(ranked.name, rows).filter(True, *parsed.conditions)["row"].to_numpy()


def _excludes_the_tail(conditions: list[pl.Expr]) -> bool:
    """Return whether the conditions rule out every row that is outside the head, undecided and not kept.

    Most of a long list is such rows. They differ only in fit and rank, so one of them can stand for all.
    """
    no_number = pl.lit(None, pl.Float32)
    no_text = pl.lit(None, pl.String)
    tail_row = pl.select(count=0, kept=False, conflict=False, decision=no_text, leverage=no_number, bin=no_number)
    for condition in conditions:
        is_same_for_all = set(condition.meta.root_names()) <= set(tail_row.columns)
        if is_same_for_all and tail_row.filter(condition).is_empty():
            return True
    return False


def _rows_meeting(selection: Selection, ranked: RankedList, conditions: list[pl.Expr], candidates: Rows | None) -> Rows:
    """Return the candidates that meet every condition. None stands for all of the list's rows."""
    count = ranked.total if candidates is None else len(candidates)
    passing = []
    for batch in batch_slices("Filtering", count):
        rows = np.arange(batch.start, batch.stop) if candidates is None else candidates[batch]
        status = _status_for_conditions(selection, ranked, rows).filter(conditions)
        passing.append(to_index_dtype(status["row"].to_numpy(), ranked.total))
    return np.concatenate(passing)


def _status_for_conditions(selection: Selection, ranked: RankedList, rows: Rows) -> pl.DataFrame:
    """Return the rows with every column that a condition may name."""
    status = selection.with_outcome(ranked.name, row_status(selection, ranked, rows))
    leverage = head_values(ranked.store, "leverage", rows, np.nan)
    rows_in_conflict = ranked.verdicts.filter("conflict")["row"]
    return status.with_columns(
        # Fit is compared at the precision that it is stored in. Widened, 0.3 would be more than 0.3.
        pl.col("fit").cast(pl.Float32),
        leverage=pl.Series(leverage, nan_to_null=True),
        conflict=pl.col("row").is_in(rows_in_conflict.implode()),
    )
