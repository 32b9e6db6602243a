"""The `changed` queue: entries and aliases that an export made now would gain or lose against the shipped one.

Decided ones stay, as they are part of what changed, and a teammate may have decided them. They go last, because
somebody meant them. `checks/shipped/changes.py` finds them all.
"""

import polars as pl

from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues.compared import Cause, Difference, changes_of
from lexcurate.review.queues.reasons import FIT, MATCHES
from lexcurate.review.row_status import row_status

_CAUSES = {
    Cause.ACCEPTED: "Entered: accepted",
    Cause.ARRIVED: "Entered: new in the list",
    Cause.ROSE: "Entered: now within the cut",
    Cause.REJECTED: "Left: rejected",
    Cause.TAKEN: "Left: another list has accepted it",
    Cause.FITS_BADLY: "Left: its fit is now too low",
    Cause.NO_PLACE: "Left: the format has no place for it",
    Cause.FELL: "Left: now below the cut",
}
_INDIRECT_CAUSES = (Cause.ROSE, Cause.FITS_BADLY, Cause.FELL)
"""These come of a change to something other than the text itself."""
_DIFFERENCES = {
    Difference.DECISIONS: "decisions",
    Difference.LISTS: "lists",
    Difference.EVIDENCE: "evidence",
    Difference.SETTINGS: "settings",
}


def find_entries(selection: Selection, ranked: RankedList) -> pl.DataFrame:
    """Put the undecided texts first, and otherwise go by the number of matches and then by rank."""
    changes = changes_of(selection, ranked.name)
    entries = row_status(selection, ranked, changes["row"].to_numpy()).with_columns(changes)
    priority = pl.col("decision").is_null().cast(pl.Float64) + pl.col("count") / (1 + pl.col("count"))
    return entries.sort("rank", "row").select(*changes.columns, priority=priority)


def give_reasons(selection: Selection, ranked: RankedList, entries: pl.DataFrame) -> pl.Expr:
    """Say which way each text went and why, and what that is worth."""
    cause = pl.col("cause").replace_strict({int(cause): text for cause, text in _CAUSES.items()})
    backgrounds = {number: _background(Difference(number)) for number in entries["differences"].unique()}
    is_indirect = pl.col("cause").is_in([int(cause) for cause in _INDIRECT_CAUSES])
    background = pl.when(is_indirect).then(pl.col("differences").replace_strict(backgrounds)).otherwise(pl.lit(""))

    # The column `kept` would otherwise seem to say the opposite.
    is_cut_otherwise = pl.col("kept") != pl.col("entered")
    remark = pl.when(is_cut_otherwise).then(pl.lit("; the export has its own cut")).otherwise(pl.lit(""))
    return pl.format("{}{}; {}, {}{}", cause, background, MATCHES, FIT, remark)


def _background(differences: Difference) -> str:
    nouns = [noun for difference, noun in _DIFFERENCES.items() if difference in differences]
    if not nouns:
        return ", though no input changed (was the export edited, or made by another release?)"
    *others, last = nouns
    return f", as the {', '.join(others)} and {last} changed" if others else f", as the {last} changed"
