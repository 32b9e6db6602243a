"""The fields that say how an export differs from the shipped one. `checks.shipped.report` fills them in."""

from typing import TypedDict

from lexcurate.core.display import counted
from lexcurate.core.expected import MissedText, WorstText, percent

WORSE = "Worse than the shipped export"


class Flow(TypedDict):
    """The entries, synonyms and spellings that go one way, with their matches in the logs."""

    entries: int
    matches: int
    undecided_entries: int
    undecided_matches: int


class Figure(TypedDict):
    """An expected precision or coverage, of the shipped export and of this one. Both go by today's fits."""

    before: float | None
    after: float | None


class SinceShipped(TypedDict):
    """An export beside the shipped one. `checks.shipped.report` says which fit its texts have."""

    folder: str
    notes: list[str]
    """Why the two are not alike, or could not be compared."""
    worse: list[str]
    """A sentence for each thing that got worse."""
    expected_precision: Figure
    expected_coverage: Figure
    entered: Flow | None
    """None, as is `left`, if the shipped export's entries could not be read."""
    left: Flow | None
    worst_entered: list[WorstText]
    best_left: list[MissedText]


def summary_of(report: SinceShipped) -> list[str]:
    """Return a few sentences on what changed, for better or worse."""
    entered = report["entered"]
    left = report["left"]
    if entered is None or left is None:
        return report["notes"]
    if not entered["entries"] and not left["entries"]:
        return ["No entry has entered or left since the shipped export.", *report["notes"]]

    flows = f"Since the shipped export, {_describe(entered, 'entered')}, and {_describe(left, 'left')}."
    if report["expected_coverage"]["before"] is None and report["expected_coverage"]["after"] is None:
        return [flows, *report["notes"]]  # Nothing matches in the logs, so nothing can be expected.
    precision = _from_to(report["expected_precision"])
    coverage = _from_to(report["expected_coverage"])
    return [flows, f"By today's fits, expected precision {precision}, coverage {coverage}.", *report["notes"]]


def _describe(flow: Flow, verb: str) -> str:
    if not flow["entries"]:
        return f"none {verb}"
    entries = counted(flow["entries"], "entry", "entries")
    matches = counted(flow["matches"], "match", "matches")
    return (
        f"{entries} {verb} with {matches} ({flow['undecided_entries']:,} undecided, with {flow['undecided_matches']:,})"
    )


def _from_to(figure: Figure) -> str:
    return f"{percent(figure['before'])} → {percent(figure['after'])}"
