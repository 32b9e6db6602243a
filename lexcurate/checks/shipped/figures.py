"""The expected precision and coverage of the shipped export and of the next, on equal terms.

Every decision moves the estimate. Rejecting junk lowers the fit of whatever is like it, so the figures in the old
manifest may be higher than those of a better export. The shipped entries are therefore judged again by today's fits.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.since_shipped import Figure
from lexcurate.exports.contents import Plan
from lexcurate.exports.manifest import Contents
from lexcurate.ranking.expectations import Shipped, expectations

_FALL_IN_ALL_LISTS = 0.01
"""The least fall that is worth a warning."""
_FALL_IN_ONE_LIST = 0.1

FigureName = Literal["expected_precision", "expected_coverage"]
_NOUNS: dict[FigureName, str] = {"expected_precision": "precision", "expected_coverage": "coverage"}


@dataclass(frozen=True)
class _BeforeChanges(Shipped):
    """What the next export holds of a list, with the entries that entered or left put back as they were."""

    changed_ranks: Array = field(default_factory=lambda: np.empty(0, np.int64))

    def holds(self, ranks: Array) -> Array:
        return super().holds(ranks) != np.isin(ranks, self.changed_ranks)


def judge_again(plan: Plan, changes: pl.DataFrame) -> dict[str, Any]:
    """Return the shipped export's figures by today's fits, laid out as in a manifest.

    `changes` has the `list` and `row` of what entered or left. Aliases are taken as they are now, on both sides.
    """
    before = {}
    for name, ranked in plan.selection.lists.items():
        rows = changes.filter(pl.col("row") < ranked.total, list=name)["row"].to_numpy()
        before[name] = _BeforeChanges(**vars(plan.shipped[name]), changed_ranks=ranked.order.position_of(rows) + 1)
    expected = expectations(plan.selection, before)
    return {**expected.overall, "lists": expected.lists}


def figure(name: FigureName, before: Mapping[str, Any], after: Mapping[str, Any]) -> Figure:
    """Return one figure of both exports. The first may come from a manifest, which a user may have damaged."""
    earlier = before.get(name)
    is_a_share = isinstance(earlier, float | int) and 0 <= earlier <= 1
    return Figure(before=earlier if is_a_share else None, after=after[name])


def fallen_figures(before: Mapping[str, Any], after: Contents) -> list[str]:
    """Return a sentence for each figure that has fallen: that of all the lists, or else those of single ones."""
    sentences = []
    for name, noun in _NOUNS.items():
        if fall := _describe_fall(figure(name, before, after), _FALL_IN_ALL_LISTS):
            sentences.append(f"Expected {noun} {fall}{_describe_rise(before, after)}.")
            continue
        for list_name, counts in after["lists"].items():
            of_list = figure(name, before.get("lists", {}).get(list_name, {}), counts)
            if fall := _describe_fall(of_list, _FALL_IN_ONE_LIST):
                sentences.append(f"Expected {noun} of {list_name} {fall}.")
    return sentences


def _describe_rise(before: Mapping[str, Any], after: Contents) -> str:
    """Return the end of a sentence on a fall, if the other figure has risen. The reader may want that trade."""
    for name, noun in _NOUNS.items():
        other = figure(name, before, after)
        if other["before"] is not None and (other["after"] or 0) - other["before"] >= _FALL_IN_ALL_LISTS:
            return f", while {noun} rose from {other['before']:.1%} to {other['after']:.1%}"
    return ""


def _describe_fall(figure: Figure, least: float) -> str | None:
    before = figure["before"]
    after = figure["after"]
    if before is None or after is None or round(before - after, 3) < least:
        return None
    return f"fell from {before:.1%} to {after:.1%}"
