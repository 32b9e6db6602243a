"""The outcome of the tagging experiment, as `lexcurate evaluate --json` gives it."""

from collections.abc import Mapping
from typing import TypedDict

from lexcurate.checks.tagging.conditions import REPORT_ORDER, Condition
from lexcurate.checks.tagging.scores import Scores


class ConditionResult(TypedDict):
    """One lexicon's scores on one test set."""

    name: str
    entries: int
    bytes: int
    f1: float
    precision: float
    recall: float
    delta: float
    """F1 minus AllG's. `low` and `high` are its 95% interval."""
    low: float
    high: float
    gain_kept: float | None
    """The share of AllG's gain over NoG that this lexicon gains too, or None if AllG gains nothing."""
    error_reduction: float
    """The share of RandG's errors that this lexicon avoids."""
    slots: dict[str, float]


class SweepPoint(TypedDict):
    """The F1 of the curated selection at one size."""

    entries: int
    f1: float


class SetResult(TypedDict):
    """All the results on one test set. Its two error reductions are those of Curated and of RRQRG."""

    name: str
    sentences: int
    error_reduction: float
    rrqr_error_reduction: float
    conditions: list[ConditionResult]
    sweep: list[SweepPoint]
    smallest: int | None
    """The fewest entries in the sweep whose F1 is within the tolerance of AllG's."""


class TrainingSet(TypedDict):
    """The names of the training files, and their size."""

    file: str
    sentences: int


class EvaluationReport(TypedDict):
    """What `lexcurate evaluate --json` prints."""

    train: TrainingSet
    tolerance: float
    tests: list[SetResult]
    warnings: list[str]


def describe_test_set(
    name: str,
    conditions: Mapping[str, Condition],
    scores: Mapping[str, Scores],
    sweep: Mapping[int, Scores],
    tolerance: float,
    seed: int,
) -> SetResult:
    """Compare the conditions on one test set. `scores` are by condition, and `sweep` is by number of entries."""
    results = {condition: _describe_condition(condition, conditions, scores, seed) for condition in REPORT_ORDER}
    whole_lists = scores["AllG"]
    large_enough = [entries for entries in sweep if sweep[entries].f1 >= whole_lists.f1 - tolerance]
    return {
        "name": name,
        "sentences": len(whole_lists.counts),
        "error_reduction": results["Curated"]["error_reduction"],
        "rrqr_error_reduction": results["RRQRG"]["error_reduction"],
        "conditions": list(results.values()),
        "sweep": [{"entries": entries, "f1": sweep[entries].f1} for entries in sorted(sweep)],
        "smallest": min(large_enough, default=None),
    }


def _describe_condition(
    name: str, conditions: Mapping[str, Condition], scores: Mapping[str, Scores], seed: int
) -> ConditionResult:
    f1 = scores[name].f1
    f1_with_none = scores["NoG"].f1
    f1_with_all = scores["AllG"].f1
    f1_with_random = scores["RandG"].f1
    low, high = scores[name].interval_against(scores["AllG"], seed)
    return {
        "name": name,
        "entries": conditions[name].entries,
        "bytes": conditions[name].bytes,
        "f1": f1,
        "precision": scores[name].precision,
        "recall": scores[name].recall,
        "delta": f1 - f1_with_all,
        "low": low,
        "high": high,
        "gain_kept": (f1 - f1_with_none) / (f1_with_all - f1_with_none) if f1_with_all > f1_with_none else None,
        "error_reduction": (f1 - f1_with_random) / (100 - f1_with_random) if f1_with_random < 100 else 0.0,
        "slots": scores[name].slots,
    }
