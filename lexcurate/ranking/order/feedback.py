"""Fit after decisions: a correction to the label-free log odds, learned from what was accepted and rejected."""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.float16 import matvec
from lexcurate.algorithms.logistic import fit_logistic
from lexcurate.ranking.store.reader import Store

_MOST_EXAMPLES = 5000
_CLAIMED = 1.5
"""Mentions that are known to be another list's are less likely to be this one's. A rejection says no such thing."""
_PENALTIES = {"bias": 1.0, "signals": 8.0, "vector": 0.3}


def claimed_elsewhere(store: Store, name: str, records: pl.DataFrame) -> Array:
    """The places in the head of matched entries that were accepted in another list."""
    keys = records.filter(pl.col("list") != name, action="accept")["key"]
    places = store.head_indices_with(keys.to_numpy())
    return places[store.head["count"][places] > 0]


def learned_odds(store: Store, verdicts: pl.DataFrame, claimed: Array) -> Array:
    """Log odds for each row of the head."""
    odds = store.head["odds"].copy()
    odds[claimed] -= _CLAIMED
    decided = verdicts.drop_nulls("decision")
    places = find(store.head_rows, decided["row"].to_numpy())
    accepted = (decided["decision"] == "accept").to_numpy()[places >= 0]
    places = places[places >= 0]
    if not len(places):
        return odds
    seen = store.head["count"] > 0
    kept = np.lexsort((store.head["key"][places], ~seen[places]))[:_MOST_EXAMPLES]
    places, accepted = places[kept], accepted[kept]
    blocks = {"bias": np.column_stack([seen, ~seen]), "signals": store.signals, "vector": store.vectors}
    widths = [block.shape[1] for block in blocks.values()]
    examples = np.hstack([block[places] for block in blocks.values()], dtype=np.float32)
    penalties = np.repeat([_PENALTIES[name] for name in blocks], widths)
    correction = fit_logistic(examples, accepted, np.ones(len(places)), penalties, odds[places]).astype(np.float32)
    pieces = np.split(correction, np.cumsum(widths)[:-1])
    return odds + np.sum([matvec(block, piece) for block, piece in zip(blocks.values(), pieces, strict=True)], axis=0)
