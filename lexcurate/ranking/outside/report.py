"""What a user is told of the examples and the judge's scores: what was used, what was not, and with what weight."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from lexcurate.core.display import counted
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.examples import ExamplesSummary, some_of
from lexcurate.evidence.scores import UnmatchedRow
from lexcurate.ranking.outside.judge import Judge
from lexcurate.storage.files import read_json, write_json

_FILE = "judge.json"
_DIGITS = 3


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


class ScoresReport(TypedDict):
    """The `scores` of `lexcurate select --json`."""

    lists: list[ScoredList]
    """Those that have any scores."""
    unmatched: int
    first_unmatched: list[UnmatchedRow]


class OutsideReport(TypedDict):
    """Each part is None without its flag."""

    examples: ExamplesSummary | None
    scores: ScoresReport | None


def save_judge_weight(store_folder: Path, judge: Judge | None) -> None:
    """Keep what the report needs beside a list's store, which outlasts the stage that weighed the judge."""
    weight = JudgeWeight(compared=0, agreement=None, weight=0.0, upside_down=False)
    if judge:
        agreement = round(judge.agreement, _DIGITS)
        weight = JudgeWeight(
            compared=judge.compared,
            agreement=agreement,
            weight=round(judge.weight, _DIGITS),
            upside_down=judge.is_upside_down,
        )
    write_json(store_folder / _FILE, weight)


def outside_report(evidence: Evidence, store_folders: Mapping[str, Path]) -> OutsideReport:
    examples = evidence.examples.summary if evidence.examples else None
    if evidence.scores is None:
        return {"examples": examples, "scores": None}

    summary = evidence.scores.summary
    lists: list[ScoredList] = []
    for name, folder in store_folders.items():
        if scored := summary["scored"][name]:
            weight: JudgeWeight = read_json(folder / _FILE)
            lists.append({"list": name, "scored": scored, **weight})
    scores = ScoresReport(lists=lists, unmatched=summary["unmatched"], first_unmatched=summary["first_unmatched"])
    return {"examples": examples, "scores": scores}


def outside_warnings(evidence: Evidence, store_folders: Mapping[str, Path]) -> list[str]:
    """Return a sentence for each part of the examples or the scores that went unused."""
    report = outside_report(evidence, store_folders)
    messages = []
    if report["examples"]:
        messages += _warn_of_labels(report["examples"], list(store_folders))
    if report["scores"]:
        messages += _warn_of_rows(report["scores"]) + _warn_of_weights(report["scores"]["lists"])
    return messages


def _warn_of_labels(examples: ExamplesSummary, names: list[str]) -> list[str]:
    messages = []
    if unused := list(examples["unused_labels"]):
        messages.append(f"No list is named like these labels of the examples: {some_of(unused)}.")
    if unlabelled := [name for name in names if name not in examples["spans"]]:
        messages.append(f"The examples label nothing in these lists, which learn nothing: {some_of(unlabelled)}.")
    return messages


def _warn_of_rows(scores: ScoresReport) -> list[str]:
    if not scores["unmatched"]:
        return []
    rows = counted(scores["unmatched"], "row of the scores matches", "rows of the scores match")
    first = "{entry!r} in {list!r}, on line {line} of {file}".format_map(scores["first_unmatched"][0])
    return [f"{rows} no entry. The first is {first}."]


def _warn_of_weights(lists: list[ScoredList]) -> list[str]:
    messages = []
    weightless = [scored for scored in lists if not scored["weight"]]
    if names := [scored["list"] for scored in weightless if scored["upside_down"]]:
        problem = f"The scores run against the other evidence, so they got no weight in {some_of(names)}."
        messages.append(f"{problem} If a lower score is better, negate them.")
    if names := [scored["list"] for scored in weightless if not scored["upside_down"]]:
        problem = f"The scores agree with the other evidence no more than by chance in {some_of(names)}."
        messages.append(f"{problem} Only decisions can give them weight there.")
    return messages
