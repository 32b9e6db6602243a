"""The fields that say what to expect of a lexicon, in reports and manifests. `ranking.expectations` fills them in."""

from typing import TypedDict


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


def percent(share: float | None) -> str:
    """Return an expected precision or coverage as a user is shown it."""
    return "–" if share is None else f"{share:.0%}"
