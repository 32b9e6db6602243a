"""The fields that say what to expect of a lexicon and of more review, and how they are put to a user.

`ranking.expectations` and `review.outlook` fill them in.
"""

from typing import TypedDict

from lexcurate.core.display import counted

NO_MATCHES = "Nothing matches in the logs, so there is no telling what to review."


class NamedText(TypedDict):
    """An undecided name, synonym or spelling. Its figures are its own, without its entry's other texts."""

    list: str
    entry: str
    """The text, as `decide` takes it."""
    synonym_of: str | None
    """The name of its entry, if it is a synonym or a spelling."""
    fit: float
    count: int


class WorstText(NamedText):
    """One that ships."""

    expected_false: float


class MissedText(NamedText):
    """One that the logs use and that may be real, but that no list ships."""

    expected_true: float


class Expectation(TypedDict):
    """What to expect of one list, or of all. A figure is None where the logs give no basis for it."""

    use: str
    """What it was cut for. For all the lists, this is the use of those that have none of their own."""
    least_fit: float | None
    """The fit that an undecided text in the logs needs to be kept. None if any will do, or if the lists differ."""
    expected_precision: float | None
    """The share of its matches that are true."""
    expected_coverage: float | None
    """The share that it keeps of the true matches of the whole list. Names that the list lacks are not counted."""
    worst: list[WorstText]
    """The most false matches first."""
    missed: list[MissedText]
    """The most true matches first."""


class Outlook(TypedDict):
    """What the first decisions of the `next` queue would add, apart from what they would teach the ranking."""

    decisions: int
    """Ten, or as many as the queue still has."""
    precision_gain: float
    coverage_gain: float
    pays: bool
    """Whether that is enough to be worth a reviewer's time."""


def percent(share: float | None) -> str:
    """Return an expected precision or coverage as a user is shown it."""
    return "–" if share is None else f"{share:.0%}"


def points(gain: float) -> str:
    """Return a change in a share as percentage points, with its sign."""
    return f"{100 * gain:+z.1f}"


def describe_outlook(expected: Expectation, outlook: Outlook) -> str:
    """Say what the next decisions would add, and whether it is time to stop."""
    if expected["expected_coverage"] is None and not outlook["decisions"]:
        return NO_MATCHES
    if not outlook["decisions"]:
        return "More review no longer pays: no decision is expected to improve the export."
    decisions = counted(outlook["decisions"], "decision") if outlook["decisions"] > 1 else "decision"
    gains = (
        f"{points(outlook['precision_gain'])} points of precision and {points(outlook['coverage_gain'])} of coverage"
    )
    if outlook["pays"]:
        return f"The next {decisions} should bring {gains}."
    return f"More review no longer pays: the next {decisions} would bring {gains}."
