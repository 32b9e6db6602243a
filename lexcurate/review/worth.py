"""What a decision on each text is expected to add to the export. This is its *worth*, in matches.

Keeping a match adds its chance of being true, less a cost: the fit at which a match breaks even. A decision changes
the export if it rejects a kept text, or accepts one that is left out. So a kept text is worth a look for its false
matches, and another for its true ones. A reviewer also accepts some texts whose matches are false, and an accepted
text always ships. That makes a much-matched text with a very low fit worth less than nothing to ask about.
"""

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Rows, logit, sigmoid
from lexcurate.ranking.break_even import COUNT_DISCOUNT
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.order.tiers import PLAUSIBLE
from lexcurate.ranking.reviewer import ACCEPTED_AT_WORST
from lexcurate.ranking.selection import Selection
from lexcurate.review.lessons import lessons
from lexcurate.review.row_status import aliases_to_judge_alone, most_matched, row_status, undecided_status

_MOST_CANDIDATES = 20_000
"""Worth grows with the matches, so only this many of a list's most matched entries are weighed."""
_LAST_KEPT = 20
"""This many entries, just above a budget's line, stand for the one that an acceptance would push out."""
_MOST_SHARPENING = 0.8
_MATCHES_FOR_HALF = 20
"""These two are from the domains of docs/method.md. There, of the texts with 20 matches or more, 6% of those with a fit
near 0.15 were true, and 95% of those with one near 0.85."""
_LEAST_WORTH = 0.1
"""This keeps out a text with one match, unless it teaches. One line says too little of the matches to come."""

_FIT = pl.col("fit")
_MATCHES = pl.col("count") - COUNT_DISCOUNT
"""In new text as long as the logs."""


def worthwhile_decisions(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Return the undecided entries and aliases of a list that are worth a decision, the worthiest first.

    The columns are those of `row_status`, and these expected effects of the decision on new text as long as the logs:

        added_true, added_false   the matches that the export gains, or if negative, loses
        gain                      what those are worth, with the room that they take or free in a budget
        lesson                    the worth of what the ranking learns about other entries
        worth                     `gain` + `lesson`
    """
    texts = undecided_status(selection, ranked, _candidate_rows(selection, ranked))
    # A fit of 0 or 1 comes of a decision on another spelling, or in another list.
    texts = texts.filter(pl.col("count") > 0, _FIT.is_between(0, 1, closed="none"))

    # These three are chances.
    is_true = pl.lit(pl.Series(_chance_of_being_true(texts["fit"].to_numpy(), texts["count"].to_numpy())))
    is_rejected = (1 - is_true) * (1 - ACCEPTED_AT_WORST)
    is_accepted_wrongly = (1 - is_true) * ACCEPTED_AT_WORST
    texts = texts.with_columns(
        added_true=_MATCHES * pl.when("kept").then(0).otherwise(is_true),
        added_false=_MATCHES * pl.when("kept").then(-is_rejected).otherwise(is_accepted_wrongly),
        added_entries=pl.when("kept").then(-is_rejected).otherwise(1 - is_rejected),
    )

    cost = _cost_of_a_match(selection, ranked)
    of_matches = ((1 - cost) * pl.col("added_true") - cost * pl.col("added_false")) * _benefits(ranked, texts)
    of_room = _worth_of_room(selection, ranked, cost) * pl.col("added_entries") * (pl.col("row") < ranked.total)
    lesson = lessons(ranked, texts)
    # What a verdict may do to other entries is restrained, so its lesson never comes to a whole match.
    texts = texts.with_columns(gain=of_matches - of_room, lesson=lesson / (1 + lesson)).drop("added_entries")
    texts = texts.with_columns(worth=pl.col("gain") + pl.col("lesson")).filter(pl.col("worth") >= _LEAST_WORTH)
    return texts.sort("worth", "row", descending=[True, False])


def _candidate_rows(selection: Selection, ranked: RankedList) -> Rows:
    """Return one row for each of the most matched texts. The other spellings of a key share its matches."""
    store = ranked.store
    indices = most_matched(store, _MOST_CANDIDATES)
    rows = store.head_rows[indices[ranked.head_count[indices] > 0]]
    return np.concatenate([rows[rows < store.best_spellings], aliases_to_judge_alone(selection, ranked)])


def _chance_of_being_true(fit: Array, count: Array) -> Array:
    """Return the chance that each text's matches are mostly true. With many, that is nearer to 0 or 1 than fit."""
    sharpness = 1 + _MOST_SHARPENING * count / (count + _MATCHES_FOR_HALF)
    pivot = logit(np.array(PLAUSIBLE))
    return sigmoid(pivot + sharpness * (logit(fit) - pivot))


def _cost_of_a_match(selection: Selection, ranked: RankedList) -> float:
    """Return the break-even fit of a dictionary. Other uses have none, and take the fit at which the first bin ends."""
    return ranked.store.least_fit if selection.settings.cut_of(ranked.name) == "match" else PLAUSIBLE


def _worth_of_room(selection: Selection, ranked: RankedList, cost: float) -> float:
    """Return what one more entry in the budget would add. That is nothing unless the line runs through seen entries."""
    kept = selection.kept[ranked.name]
    if not ranked.ends.accepted < kept < ranked.ends.evidenced:
        return 0.0
    positions = np.arange(max(kept - _LAST_KEPT, ranked.ends.accepted), kept)
    last_kept = row_status(selection, ranked, ranked.order.row_at(positions))
    worth = _MATCHES * (_FIT - cost) * _benefits(ranked, last_kept)
    return max(float(last_kept.select(worth.mean()).item()), 0)


def _benefits(ranked: RankedList, texts: pl.DataFrame) -> pl.Expr:
    """Return what a match of each text counts for. To a recogniser, that of a common word counts for little."""
    return pl.lit(pl.Series(ranked.store.benefits(texts["row"].to_numpy())))
