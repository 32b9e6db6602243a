"""What to expect of a lexicon: its precision and coverage, and its worst entries."""

from collections.abc import Iterable

from lexcurate.core.expected import Expectation, WorstText, percent
from lexcurate.screens.drawing.blocks import Column, table
from lexcurate.screens.drawing.spans import Line, end_direction

PENDING = "…"
"""Stands for a figure that is being worked out."""
_WORST_COLUMNS = (
    Column("worst undecided entries that ship"),
    Column("list"),
    Column("fit", figures=True),
    Column("count", figures=True),
    Column("likely false", figures=True),
)


def figures(expected: Expectation | None) -> tuple[str, str]:
    """Return the expected precision and coverage."""
    if expected is None:
        return PENDING, PENDING
    return percent(expected["expected_precision"]), percent(expected["expected_coverage"])


def short_figures(expected: Expectation | None) -> str:
    return "P {} C {}".format(*figures(expected))


def long_figures(expected: Expectation | None) -> str:
    return "expected precision {}, coverage {}".format(*figures(expected))


def describe_cut(expected: Expectation) -> str:
    """Return the use that a list is cut for, and the fit that its entries need."""
    cut = f"Cut for {expected['use']}"
    return f"{cut} at fit {expected['least_fit']:g}" if expected["least_fit"] else cut


def shared_use(uses: Iterable[str]) -> str:
    """Return the use that all the lists have, or "" if they differ."""
    distinct = set(uses)
    return distinct.pop() if len(distinct) == 1 else ""


def worst_table(worst: list[WorstText], width: int) -> list[Line]:
    """Return a line for each text under a heading, or nothing if there are none."""
    return table(_WORST_COLUMNS, [_worst_cells(text) for text in worst], width) if worst else []


def _worst_cells(text: WorstText) -> list[Line]:
    entry = [(end_direction(text["entry"]), "plain")]
    if text["synonym_of"] is not None:
        entry.append((end_direction(f" ≡ {text['synonym_of']}"), "muted"))
    return [
        entry,
        [(text["list"], "muted")],
        [(f"{text['fit']:.2f}", "plain")],
        [(f"{text['count']:,}", "plain")],
        [(f"{max(text['expected_false'], 1):,.0f}", "bad")],
    ]
