"""The queue of spellings that mining left behind."""

from functools import lru_cache

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.evidence.spellings import LONGEST_PLAUSIBLE, PATTERNS, is_junk
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.queues.reasons import KEPT, MATCHES, grouped, kept_first
from lexcurate.review.row_status import undecided
from lexcurate.review.scan import paced


def junk(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    return undecided(selection, ranked, _junk_rows(ranked.store)).select("row", priority=kept_first(pl.col("count")))


def why_junk(selection: Selection, ranked: RankedList, table: pl.DataFrame) -> pl.Expr:
    entry = pl.lit(ranked.store.take(table["row"].to_numpy(), ["entry"])["entry"])
    shown = {name: entry.str.extract(pattern, 0) for name, pattern in PATTERNS.items()}
    # The qualifier's pattern begins with the last letter of the name.
    shown["a bracketed qualifier"] = shown["a bracketed qualifier"].str.slice(1).str.strip_chars()
    faults = [pl.format(f"{name} “{{}}”", text.str.head(24)) for name, text in shown.items()]
    length = entry.str.len_chars()
    faults.append(pl.when(length > LONGEST_PLAUSIBLE).then(pl.format("{} characters", grouped(length))))
    return pl.format("Has {}; {}, {}", pl.concat_str(faults, separator=" and ", ignore_nulls=True), KEPT, MATCHES)


@lru_cache(maxsize=64)
def _junk_rows(store: Store) -> Array:
    parts = paced("Looking for junk", list(store.parts()))
    found = (part.filter(is_junk(pl.col("entry"))).select("row").collect(engine="streaming") for part in parts)
    return np.concatenate([np.empty(0, np.uint32), *(table["row"].to_numpy() for table in found)])
