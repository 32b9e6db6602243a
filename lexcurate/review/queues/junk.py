"""The queue of spellings that mining left behind."""

from functools import lru_cache

import polars as pl

from lexcurate.ranking.junk import LONGEST_PLAUSIBLE, PATTERNS, is_junk
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store import Store
from lexcurate.review.queues.wording import KEPT, MATCHES, kept_first
from lexcurate.review.standing import standing


def junk(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    found = _faults(ranked.store)
    table = standing(selection, ranked, found["row"].to_numpy()).with_columns(found["fault"])
    reason = pl.format("Has {}; {}, {}", "fault", KEPT, MATCHES)
    return table.filter(pl.col("decision").is_null()).select("row", priority=kept_first(pl.col("count")), reason=reason)


@lru_cache(maxsize=64)
def _faults(store: Store) -> pl.DataFrame:
    entry = pl.col("entry")
    shown = {name: entry.str.extract(pattern, 0) for name, pattern in PATTERNS.items()}
    # The qualifier's pattern begins with the last letter of the name.
    shown["a bracketed qualifier"] = shown["a bracketed qualifier"].str.slice(1).str.strip_chars()
    faults = [pl.format(f"{name} “{{}}”", text.str.head(24)) for name, text in shown.items()]
    length = entry.str.len_chars()
    faults.append(pl.when(length > LONGEST_PLAUSIBLE).then(pl.format("{} characters", length)))
    found = store.scan().filter(is_junk(entry)).collect(engine="streaming")
    return found.select("row", fault=pl.concat_str(faults, separator=" and ", ignore_nulls=True))
