"""What more review would add: the expected effect of the first ten decisions in the `next` queue."""

from typing import NamedTuple

import polars as pl

from lexcurate.core.expected import Outlook
from lexcurate.ranking.expectations import Matches
from lexcurate.ranking.selection import Selection
from lexcurate.review.worth import worthwhile_decisions

DECISIONS_AHEAD = 10
LEAST_GAIN = 0.002
"""Review pays while the decisions ahead add this much to the expected precision and coverage together."""
_DECIMALS = 4


class Outlooks(NamedTuple):
    overall: Outlook
    lists: dict[str, Outlook]
    """Each list's, by its own next decisions and its own matches."""
    best_list: str | None
    """The list whose next decisions are worth most, or None if no list has any."""


def outlooks(selection: Selection, matches: dict[str, Matches]) -> Outlooks:
    """Return the outlooks of a selection, given the `matches` of its `Expectations`."""
    ahead = {name: worthwhile_decisions(selection, selection.lists[name]).head(DECISIONS_AHEAD) for name in matches}
    lists = {name: _outlook(ahead[name], matches[name]) for name in matches}

    all_ahead = pl.concat(ahead.values()).sort("worth", descending=True, maintain_order=True).head(DECISIONS_AHEAD)
    overall = _outlook(all_ahead, Matches.total(matches.values()))
    best_list = max(ahead, key=lambda name: ahead[name]["worth"].sum()) if len(all_ahead) else None
    return Outlooks(overall, lists, best_list)


def _outlook(ahead: pl.DataFrame, now: Matches) -> Outlook:
    added_true = float(ahead["added_true"].sum())
    added = added_true + float(ahead["added_false"].sum())
    precision_gain = _share(now.shipped_true + added_true, now.shipped + added) - _share(now.shipped_true, now.shipped)
    coverage_gain = _share(now.shipped_true + added_true, now.all_true) - _share(now.shipped_true, now.all_true)
    return Outlook(
        decisions=len(ahead),
        precision_gain=round(precision_gain, _DECIMALS),
        coverage_gain=round(coverage_gain, _DECIMALS),
        pays=precision_gain + coverage_gain >= LEAST_GAIN,
    )


def _share(part: float, whole: float) -> float:
    return min(part / whole, 1) if whole > 0 else 0.0
