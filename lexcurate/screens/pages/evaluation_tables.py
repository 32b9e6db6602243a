"""The evaluation page's two tables: every condition's scores, and its F1 for each slot.

A *condition* is one of the lexicons that a tagger was trained with.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from lexcurate.screens.drawing.blocks import Column, table
from lexcurate.screens.drawing.spans import Line, text_width

if TYPE_CHECKING:  # Only the worker loads the checks.
    from lexcurate.checks.tagging.report import ConditionResult, SetResult

MEANINGS = {
    "NoG": "no lexicon",
    "AllG": "the whole lists",
    "RandG": "random entries",
    "RRQRG": "the paper's selection",
    "RankAllG": "the whole lists, in bins",
    "Curated": "this selection",
    "Curated in bins": "this selection, in bins",
    "Frequency": "the commonest entries",
}
FULL_TABLE_FROM = 136
"""The narrowest page on which the table of conditions has the meanings and every column."""
_ONLY_IN_FULL_TABLE = ("precision", "recall", "error reduction")
_FIRST_TO_GO = ("Frequency", "RandG", "RRQRG", "RankAllG")
"""The baselines that the table of slots drops, in turn, when it lacks the room."""
_COMPARISON_ROLES = {"better": "good", "unclear": "plain", "worse": "bad"}


def compare_with_whole_lists(condition: ConditionResult) -> Literal["better", "unclear", "worse"]:
    """Return on which side of AllG's F1 the condition's whole interval lies, if on either."""
    if condition["low"] > 0:
        return "better"
    if condition["high"] < 0:
        return "worse"
    return "unclear"


def conditions_table(test: SetResult, width: int) -> list[Line]:
    is_full = width >= FULL_TABLE_FROM
    all_cells = [_condition_cells(condition, with_meaning=is_full) for condition in test["conditions"]]
    headings = [heading for heading in all_cells[0] if is_full or heading not in _ONLY_IN_FULL_TABLE]

    columns = [Column(heading, figures=heading != "condition") for heading in headings]
    body = [[cells[heading] for heading in headings] for cells in all_cells]
    return table(columns, body, width)


def slots_table(test: SetResult, width: int) -> list[Line]:
    """Return each slot's F1 in each condition. Baselines give way to the slots' names."""
    conditions = test["conditions"]
    slots = sorted({slot for condition in conditions for slot in condition["slots"]})
    names_width = max(map(text_width, slots), default=0)
    for baseline in _FIRST_TO_GO:
        if names_width + sum(map(_slot_column_width, conditions)) > width:
            conditions = [condition for condition in conditions if condition["name"] != baseline]

    score_columns = [Column(_slot_heading(condition), figures=True) for condition in conditions]
    body = [_slot_cells(slot, conditions) for slot in slots]
    return table([Column("slot"), *score_columns], body, width)


def _condition_cells(condition: ConditionResult, *, with_meaning: bool) -> dict[str, Line]:
    """Return a condition's cells, by heading."""
    name = condition["name"]
    is_curated = name == "Curated"
    main_role = "strong" if is_curated else "plain"
    detail_role = "strong" if is_curated else "muted"

    label = [(f"{name:15}", "accent" if is_curated else "plain")]
    if with_meaning:
        label.append((f"  {MEANINGS.get(name, '')}", "muted"))

    difference: Line = []
    interval: Line = []
    if name != "AllG":
        difference = [(f"{condition['delta']:+z.1f}", _COMPARISON_ROLES[compare_with_whole_lists(condition)])]
        interval = [(f"{condition['low']:+z.1f} to {condition['high']:+z.1f}", "muted")]

    return {
        "condition": label,
        "entries": [(f"{condition['entries']:,}", detail_role)],
        "size": [(_file_size(condition["bytes"]), detail_role)],
        "precision": [(f"{condition['precision']:.1f}", detail_role)],
        "recall": [(f"{condition['recall']:.1f}", detail_role)],
        "F1": [(f"{condition['f1']:.1f}", main_role)],
        "vs AllG": difference,
        "interval": interval,
        "gain kept": [(_percentage(condition["gain_kept"]), main_role)],
        "error reduction": [(_percentage(condition["error_reduction"]), detail_role)],
    }


def _slot_cells(slot: str, conditions: list[ConditionResult]) -> list[Line]:
    """Return the slot's name and its scores, with the best in bold."""
    scores = [condition["slots"].get(slot) for condition in conditions]
    best = max((score for score in scores if score is not None), default=None)

    cells = [[(slot, "plain")]]
    for score in scores:
        figure = "–" if score is None else f"{score:.1f}"
        cells.append([(figure, "strong" if score == best else "muted")])
    return cells


def _slot_heading(condition: ConditionResult) -> str:
    """Return the condition's name, shortened to "in bins" for the one that comes after Curated's own."""
    return condition["name"].removeprefix("Curated ")


def _slot_column_width(condition: ConditionResult) -> int:
    """Return the most room that a condition takes in the table of slots, with the gap before it."""
    return max(len(_slot_heading(condition)), len("100.0")) + 2


def _percentage(share: float | None) -> str:
    return "–" if share is None else f"{share:z.0%}"


def _file_size(size: int) -> str:
    if size < 1e3:
        return f"{size} B"
    if size < 1e6:
        return f"{size / 1e3:.1f} kB"
    return f"{size / 1e6:,.1f} MB"
