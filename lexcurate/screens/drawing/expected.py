"""What to expect of a lexicon: its precision and coverage, its worst entries, and those that it misses."""

from collections.abc import Iterable

from lexcurate.core.expected import Expectation, MissedText, NamedText, WorstText, percent
from lexcurate.screens.drawing.blocks import Column, table
from lexcurate.screens.drawing.spans import Line, end_direction, wrap

PENDING = "…"
"""Stands for a figure that is being worked out."""
TEXT_COLUMNS = (Column("list"), Column("fit", figures=True), Column("count", figures=True))
_WORST_COLUMNS = (Column("worst undecided entries that ship"), *TEXT_COLUMNS, Column("likely false", figures=True))
_MISSED_COLUMNS = (Column("much-used entries that are left out"), *TEXT_COLUMNS, Column("likely true", figures=True))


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
    body = [_text_cells(text, text["expected_false"], "bad") for text in worst]
    return table(_WORST_COLUMNS, body, width) if worst else []


def missed_table(missed: list[MissedText], width: int) -> list[Line]:
    """Return a line for each text under a heading, and what to do about them, or nothing if there are none."""
    if not missed:
        return []
    body = [_text_cells(text, text["expected_true"], "good") for text in missed]
    return table(_MISSED_COLUMNS, body, width) + wrap("Accept those whose matches are right.", "muted", width)


def _text_cells(text: NamedText, matches: float, role: str) -> list[Line]:
    entry = [(end_direction(text["entry"]), "plain")]
    if text["synonym_of"] is not None:
        entry.append((end_direction(f" ≡ {text['synonym_of']}"), "muted"))
    return [entry, *text_figures(text), [(f"{max(matches, 1):,.0f}", role)]]


def text_figures(text: NamedText) -> list[Line]:
    """Return a text's cells for the `TEXT_COLUMNS`."""
    return [[(text["list"], "muted")], [(f"{text['fit']:.2f}", "plain")], [(f"{text['count']:,}", "plain")]]
