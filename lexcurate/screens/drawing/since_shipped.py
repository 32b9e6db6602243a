"""How an export differs from the shipped one, in the export dialog."""

from collections.abc import Sequence
from functools import partial

from lexcurate.core.display import some_of
from lexcurate.core.expected import NamedText
from lexcurate.core.since_shipped import WORSE, SinceShipped, summary_of
from lexcurate.screens.drawing.blocks import Column, stack, table
from lexcurate.screens.drawing.expected import TEXT_COLUMNS, text_figures
from lexcurate.screens.drawing.spans import Line, end_direction, wrap


def since_shipped_lines(report: SinceShipped, width: int) -> list[Line]:
    """Return what got worse, if anything did, and then what changed."""
    lines = wrap(f"✗ {WORSE}. {' '.join(report['worse'])}", "bad", width) if report["worse"] else []
    lists = list(dict.fromkeys(text["list"] for text in [*report["worst_entered"], *report["best_left"]]))
    advice = [f"To review them, cancel and press D in {some_of(lists)}."] if report["worse"] and lists else []
    return lines + wrap(" ".join([*summary_of(report), *advice]), "muted", width)


def changed_tables(report: SinceShipped | None, width: int) -> list[Line]:
    """Return the worst texts that enter, and the best that leave."""
    if report is None:
        return []
    return stack(
        partial(_texts_table, "likely false entries that enter", report["worst_entered"]),
        partial(_texts_table, "likely true entries that leave", report["best_left"]),
    )(width)


def _texts_table(heading: str, texts: Sequence[NamedText], width: int) -> list[Line]:
    body = [[[(end_direction(text["entry"]), "plain")], *text_figures(text)] for text in texts]
    return table((Column(heading), *TEXT_COLUMNS), body, width) if texts else []
