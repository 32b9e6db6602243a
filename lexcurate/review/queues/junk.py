"""The `junk` queue: entries with markup, mojibake and the other debris that `evidence.spellings` recognises.

If the user has named a list of offensive words, it also holds the entries and synonyms that have one.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows
from lexcurate.evidence.spellings import JUNK_PATTERNS, LONGEST_PLAUSIBLE, is_junk
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.queues.offensive import describe_offences, offensive_rows
from lexcurate.review.queues.reasons import KEPT, MATCHES, kept_first, with_commas
from lexcurate.review.row_status import undecided_status
from lexcurate.review.scan import with_progress

_QUOTED_CHARACTERS = 24
"""A reason quotes at most this much of each piece of debris."""


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the kept entries first, then the offensive ones before debris, and otherwise go by the number of matches."""
    rows = _junk_rows(ranked.store)
    offensive = offensive_rows(selection, ranked)
    if len(offensive):
        rows = np.union1d(rows, offensive)

    entries = undecided_status(selection, ranked, rows)
    entries = entries.with_columns(is_offensive=pl.col("row").is_in(pl.Series(offensive).implode()))
    weight = pl.col("is_offensive") + pl.col("count") / (1 + pl.col("count"))
    return entries.select("row", "is_offensive", priority=kept_first(weight))


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Name and quote everything that is wrong with each entry."""
    rows = entries["row"].to_numpy()
    text = pl.lit(ranked.store.texts(rows))
    faults: list[pl.Expr] = [pl.when("is_offensive").then(describe_offences(selection, ranked, rows))]
    faults += [_describe_fault(text, name, pattern) for name, pattern in JUNK_PATTERNS.items()]
    length = text.str.len_chars()
    faults.append(pl.when(length > LONGEST_PLAUSIBLE).then(pl.format("{} characters", with_commas(length))))

    all_faults = pl.concat_str(faults, separator=" and ", ignore_nulls=True)
    return pl.format("Has {}; {}, {}", all_faults, KEPT, MATCHES)


def _describe_fault(text: pl.Expr, name: str, pattern: str) -> pl.Expr:
    """Return the fault's name and the text that its pattern matches, or null where it matches none."""
    debris = text.str.extract(pattern, 0)
    if name == "a bracketed qualifier":
        # This pattern begins with the last letter before the bracket.
        debris = debris.str.slice(1).str.strip_chars()
    return pl.format("{} “{}”", pl.lit(name), debris.str.head(_QUOTED_CHARACTERS))


@memoise(limit=64)
def _junk_rows(store: Store) -> Rows:
    """Return the rows that look like junk, ascending. This reads the text of the whole list."""
    rows = [np.empty(0, np.uint32)]
    for part in with_progress("Looking for junk", list(store.parts())):
        junk = part.filter(is_junk(pl.col("entry"))).select("row").collect(engine="streaming")
        rows.append(junk["row"].to_numpy())
    return np.sort(np.concatenate(rows))
