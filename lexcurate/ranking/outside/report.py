"""What a user is told of the examples and the judge's scores: what was used, what was not, and with what weight."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from lexcurate.core.display import counted, some_of
from lexcurate.core.evidence_report import (
    ExamplesEffect,
    ExamplesReport,
    JudgeWeight,
    ScoredList,
    ScoresReport,
    TaughtList,
)
from lexcurate.evidence.evidence import Evidence
from lexcurate.storage.files import read_json, write_json

if TYPE_CHECKING:  # The app reads these reports, and must not wait for SciPy to load.
    from lexcurate.ranking.outside.judge import Judge

_JUDGE_FILE = "judge.json"
_EXAMPLES_FILE = "examples.json"
_DIGITS = 3
_NO_EFFECT = ExamplesEffect(matches=0, true=0, weight=0.0, raised=0, lowered=0)


def save_weights(store_folder: Path, judge: "Judge | None", effect: ExamplesEffect | None) -> None:
    """Keep what the reports need beside a list's store, which outlasts the stage that found it."""
    weight = JudgeWeight(compared=0, agreement=None, weight=0.0, upside_down=False)
    if judge:
        weight = JudgeWeight(
            compared=judge.compared,
            agreement=round(judge.agreement, _DIGITS),
            weight=round(judge.weight, _DIGITS),
            upside_down=judge.is_upside_down,
        )
    write_json(store_folder / _JUDGE_FILE, weight)
    write_json(store_folder / _EXAMPLES_FILE, effect or _NO_EFFECT)


def examples_report(evidence: Evidence, store_folders: Mapping[str, Path]) -> ExamplesReport | None:
    if evidence.examples is None:
        return None
    summary = evidence.examples.summary
    lists: list[TaughtList] = []
    for name, spans in summary["spans"].items():
        effect: ExamplesEffect = read_json(store_folders[name] / _EXAMPLES_FILE)
        lists.append({"list": name, "spans": spans, **effect})
    return ExamplesReport(sentences=summary["sentences"], lists=lists, unused_labels=summary["unused_labels"])


def scores_report(evidence: Evidence, store_folders: Mapping[str, Path]) -> ScoresReport | None:
    if evidence.scores is None:
        return None
    summary = evidence.scores.summary
    lists: list[ScoredList] = []
    for name, folder in store_folders.items():
        if scored := summary["scored"][name]:
            weight: JudgeWeight = read_json(folder / _JUDGE_FILE)
            lists.append({"list": name, "scored": scored, **weight})
    return ScoresReport(
        lists=lists,
        unmatched=summary["unmatched"],
        first_unmatched=summary["first_unmatched"],
        unknown_lists=summary["unknown_lists"],
    )


def outside_warnings(evidence: Evidence, store_folders: Mapping[str, Path]) -> list[str]:
    """Return a sentence for each part of the examples or the scores that went unused."""
    messages = []
    if examples := examples_report(evidence, store_folders):
        messages += _warn_of_labels(examples, list(store_folders))
    if scores := scores_report(evidence, store_folders):
        messages += _warn_of_rows(scores) + _warn_of_weights(scores["lists"])
    return messages


def _warn_of_labels(examples: ExamplesReport, names: list[str]) -> list[str]:
    messages = []
    if unused := list(examples["unused_labels"]):
        messages.append(f"No list is named like these labels of the examples: {some_of(unused)}.")
    labelled = {taught["list"] for taught in examples["lists"]}
    if unlabelled := [name for name in names if name not in labelled]:
        messages.append(f"The examples label nothing in these lists, which learn nothing: {some_of(unlabelled)}.")
    return messages


def _warn_of_rows(scores: ScoresReport) -> list[str]:
    if not scores["unmatched"]:
        return []
    rows = counted(scores["unmatched"], "row of the scores matches", "rows of the scores match")
    first = "{entry!r} in {list!r}, on line {line} of {file}".format_map(scores["first_unmatched"][0])
    return [f"{rows} no entry. The first is {first}."]


def _warn_of_weights(lists: list[ScoredList]) -> list[str]:
    weightless = [scored for scored in lists if not scored["weight"]]
    too_few = [scored["list"] for scored in weightless if scored["agreement"] is None]
    upside_down = [scored["list"] for scored in weightless if scored["upside_down"]]
    by_chance = [scored["list"] for scored in weightless if scored["list"] not in too_few + upside_down]

    messages = []
    if too_few:
        messages.append(f"Too few entries have a score for the judge to be weighed in {some_of(too_few)}. Score more.")
    if upside_down:
        problem = f"The scores run against the other evidence, so they got no weight in {some_of(upside_down)}."
        messages.append(f"{problem} If a lower score is better, negate them.")
    if by_chance:
        problem = f"The scores agree with the other evidence no more than by chance in {some_of(by_chance)}."
        messages.append(f"{problem} Only decisions can give them weight there.")
    return messages
