"""What a target for speech is told of each entry: its place among all the lists, its weight and its boost."""

import numpy as np
import polars as pl

from lexcurate.ranking.hearing import Names
from lexcurate.ranking.selection import Selection

SPEECH_WEIGHTS = pl.Schema(
    {
        # Orders the entries of all the lists, the highest first. It never rises with the rank.
        "gain": pl.Float64(),
        # How many true mentions the entry is expected to have. It is above 0.
        "mentions": pl.Float64(),
        # The share of the top boost that the entry should get.
        "strength": pl.Float64(),
    }
)

_FEWEST_MENTIONS = 1e-9
_MENTIONS_IF_ACCEPTED = 1.0
"""Someone has vouched for the entry, so it is taken to be said at least this often."""
_FEWEST_WORDS = 100
"""Logs that are shorter, or missing, are taken to have this many words."""


def speech_weights(selection: Selection, name: str, entries: pl.DataFrame) -> pl.DataFrame:
    """Return the `SPEECH_WEIGHTS` of some of a list's entries, given their `row`, `rank` and `entry`, by rank."""
    ranked = selection.lists[name]
    evidence = selection.evidence
    rows = entries["row"].to_numpy()
    is_accepted = entries["rank"].to_numpy() <= ranked.ends.accepted

    gains = ranked.gain_of(rows)
    fewest = np.where(is_accepted, _MENTIONS_IF_ACCEPTED, _FEWEST_MENTIONS)
    mentions = np.maximum(gains / ranked.store.benefits(rows), fewest)
    shares = mentions / max(evidence.log_words.total, _FEWEST_WORDS)
    columns = {
        "gain": np.minimum.accumulate(np.where(is_accepted, np.inf, gains)),
        "mentions": mentions,
        "strength": Names(entries["entry"], evidence.word_frequencies).strengths(shares),
    }
    return pl.DataFrame(columns, SPEECH_WEIGHTS)
