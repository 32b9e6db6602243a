"""The fields that say what `--mixed-logs`, `--examples` and `--scores` did, in reports and manifests.

`ranking.summary.evidence_report` fills them in. The sentences here are shared by `select` and the app's overview.
"""

from typing import TypedDict

from lexcurate.core.display import counted, some_of

NOTABLE_CHANGE = 0.1
"""A fit counts as raised or lowered if it moves by this much."""
EXAMPLES_COLUMNS = ("spans", "matches", "true", "weight", "raised", "lowered")
SCORES_COLUMNS = ("scored", "compared", "agreement", "weight")
"""The fields of a `TaughtList` and a `ScoredList` that tables show."""


class Shares(TypedDict):
    """How much of some logs is of other domains. A line counts as often as it occurs."""

    lines: int
    set_aside: int
    share: float


class FileShares(Shares):
    file: str


class Descriptions(TypedDict):
    """What the lines in the domain and the others are like. All are empty in a manifest, or if none are aside."""

    words_kept: list[str]
    """The most typical first."""
    words_set_aside: list[str]
    lines_set_aside: list[str]
    """A few, drawn at random. A long one is cut short, and control characters are replaced."""


class SetAside(Shares, Descriptions):
    """What `--mixed-logs` set aside, in all and in each log."""

    files: list[FileShares]
    too_few: str | None
    """If the logs were too short to look for other domains in, what that needs, such as "300 distinct lines"."""


class ExamplesEffect(TypedDict):
    """What the examples did to one list."""

    matches: int
    """How often its entries are mentioned in the examples."""
    true: int
    """How many of those mentions are exactly a labelled span of the list."""
    weight: float
    """The log odds that an entry gains for each that the tagger of the examples gives its mentions."""
    raised: int
    """How many seen entries and aliases gained at least `NOTABLE_CHANGE` of fit."""
    lowered: int


class TaughtList(ExamplesEffect):
    list: str
    spans: int


class ExamplesReport(TypedDict):
    """What was learned from `--examples`."""

    sentences: int
    lists: list[TaughtList]
    """Those that have any labelled spans."""
    unused_labels: dict[str, int]
    """The number of spans with each label that names no list."""


class JudgeWeight(TypedDict):
    """How a judge fared in one list, before any decision."""

    compared: int
    """How many entries' scores were compared with their fit."""
    agreement: float | None
    """The correlation of the two, or None if there were too few."""
    weight: float
    """The log odds that one standard deviation of the scores adds to an entry."""
    upside_down: bool


class ScoredList(JudgeWeight):
    list: str
    scored: int


class UnmatchedRow(TypedDict):
    """A row of the scores whose list does not exist, or has no such entry."""

    file: str
    line: int
    list: str
    entry: str


class ScoresReport(TypedDict):
    """What was made of `--scores`."""

    lists: list[ScoredList]
    """Those that have any scores."""
    unmatched: int
    """How many rows match no entry, including those of `unknown_lists`."""
    first_unmatched: list[UnmatchedRow]
    unknown_lists: list[str]
    """The first few names in the table that are no list's."""


class EvidenceReport(TypedDict):
    """Each part is None without its flag."""

    set_aside: SetAside | None
    examples: ExamplesReport | None
    scores: ScoresReport | None


def without_quotations(report: EvidenceReport) -> EvidenceReport:
    """Return the report with no line or word of the logs. They are often private, and an export is passed on."""
    if report["set_aside"] is None:
        return report
    return {
        **report,
        "set_aside": {**report["set_aside"], "words_kept": [], "words_set_aside": [], "lines_set_aside": []},
    }


def describe_set_aside(report: SetAside) -> str:
    if report["too_few"]:
        return f"The logs have too few lines to look for other domains, which needs {report['too_few']}."
    if not report["set_aside"]:
        return f"No other domain was found in {counted(report['lines'], 'line')} of logs, so nothing was set aside."
    return "Set aside {set_aside:,} of {lines:,} log lines ({share:.1%}) as being of other domains.".format_map(report)


def describe_sides(report: SetAside) -> list[str]:
    """Return a line for the typical words of each side that has any."""
    sides = {"kept": report["words_kept"], "set aside": report["words_set_aside"]}
    return [f"Typical words {side}: {', '.join(words)}" for side, words in sides.items() if words]


def describe_examples(report: ExamplesReport) -> str:
    sentence = f"Learned from {counted(report['sentences'], 'labelled sentence')}."
    if unused := report["unused_labels"]:
        sentence += f" Labels that name no list: {some_of(list(unused))}."
    return sentence


def describe_scores(report: ScoresReport) -> str:
    scored = sum(of_list["scored"] for of_list in report["lists"])
    sentence = f"The judge scored {counted(scored, 'entry', 'entries')}."
    if report["unmatched"]:
        sentence += f" {counted(report['unmatched'], 'row matches', 'rows match')} no entry."
    if report["unknown_lists"]:
        sentence += f" Lists that do not exist: {some_of(report['unknown_lists'])}."
    return sentence
