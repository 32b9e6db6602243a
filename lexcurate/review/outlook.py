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
_TIMES_BETTER = 2
"""A reviewer is sent to another list only if that is worth this much more, so as not to be sent to and fro."""
_DECIMALS = 4


class Outlooks(NamedTuple):
    overall: Outlook
    lists: dict[str, Outlook]
    """Each list's, by its own next decisions and its own matches."""
    worth: dict[str, float]
    """What each list's next decisions are worth together."""

    def better_list_than(self, name: str) -> str | None:
        """Return the list that is most worth reviewing, if review still pays and a reviewer should leave this one."""
        paying = [other for other, outlook in self.lists.items() if outlook["pays"]]
        if not paying or not self.overall["pays"]:
            return None
        best = max(paying, key=self.worth.__getitem__)
        return best if name not in paying or self.worth[best] > _TIMES_BETTER * self.worth[name] else None


def outlooks(selection: Selection, matches: dict[str, Matches]) -> Outlooks:
    """Return the outlooks of a selection, given the `matches` of its `Expectations`."""
    ahead = {name: _decisions_ahead(selection, name) for name in matches}
    all_ahead = pl.concat(ahead.values()).sort("worth", descending=True, maintain_order=True).head(DECISIONS_AHEAD)
    return Outlooks(
        overall=_outlook(all_ahead, Matches.total(matches.values())),
        lists={name: _outlook(ahead[name], matches[name]) for name in matches},
        worth={name: float(ahead[name]["worth"].sum()) for name in matches},
    )


def _decisions_ahead(selection: Selection, name: str) -> pl.DataFrame:
    """Return the front of a list's queue. The last one is kept with its store, as a decision changes few lists."""
    ranked = selection.lists[name]
    cut = (ranked.folder, selection.kept[name], selection.least_fit(name))
    known_cut, ahead = ranked.store.memos.get(Outlooks, (None, None))
    if known_cut != cut:
        ahead = worthwhile_decisions(selection, ranked).head(DECISIONS_AHEAD)
        ranked.store.memos[Outlooks] = (cut, ahead)
    assert isinstance(ahead, pl.DataFrame)
    return ahead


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
