"""The line over the `next` queue, which says what more review would add, and where."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexcurate.core.expected import NO_MATCHES, Outlook, points
from lexcurate.screens.drawing.spans import Line, clip, line_width, spread

if TYPE_CHECKING:  # For start-up time: this needs NumPy.
    from lexcurate.screens.state.review import Review

_WIDEST_LIST_NAME = 16


def outlook_lines(review: Review | None, width: int) -> list[Line]:
    """Return one line while the `next` queue is open, and otherwise none."""
    if review is None or review.viewport.spec.queue != "next":
        return []
    outlooks = review.ranking.outlooks
    if outlooks is None:
        return [[(" Working out what more review would add…", "muted")]]

    name = review.viewport.spec.list
    advice: Line = []
    if better_list := outlooks.better_list_than(name):
        advice = [("n", "accent"), (f" goes to {clip(better_list, _WIDEST_LIST_NAME)}, which pays more ", "plain")]

    if outlooks.lists[name]["pays"]:
        return [spread(_gains(outlooks.lists[name], width - line_width(advice) - 1), advice, width)]
    expected = review.ranking.expected_of(None)
    if expected and expected["expected_coverage"] is None:
        return [[(f" {NO_MATCHES}", "doubt")]]
    if advice:
        return [spread([(" Little is left to gain in this list.", "plain")], advice, width)]
    return [spread([(" More review no longer pays.", "good")], [("e", "accent"), (" exports ", "plain")], width)]


def _gains(outlook: Outlook, room: int) -> Line:
    """Return the fullest account of the gains that fits."""
    precision = points(outlook["precision_gain"])
    coverage = points(outlook["coverage_gain"])
    decisions = outlook["decisions"]
    full = f" The next {decisions} here should bring {precision} points of precision, {coverage} of coverage."
    brief = f" Next {decisions}: P {precision}, C {coverage} points."
    return [(full if len(full) <= room else brief, "plain")]
