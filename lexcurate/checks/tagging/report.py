"""The outcome on one test set, as `lexcurate evaluate --json` gives it."""

from typing import Any

from lexcurate.checks.tagging.conditions import ORDER, Condition
from lexcurate.checks.tagging.scores import Scores

Report = dict[str, Any]


def compare(conditions: dict[str, Condition], scores: dict[str, Scores], seed: int) -> Report:
    rows = {name: _row(name, conditions[name], scores, seed) for name in ORDER}
    return {
        "error_reduction": rows["Curated"]["error_reduction"],
        "rrqr_error_reduction": rows["RRQRG"]["error_reduction"],
        "conditions": list(rows.values()),
    }


def sweep(points: dict[int, Scores], whole: Scores, tolerance: float) -> Report:
    enough = [entries for entries, scores in points.items() if scores.f1 >= whole.f1 - tolerance]
    return {
        "sweep": [{"entries": entries, "f1": points[entries].f1} for entries in sorted(points)],
        "smallest": min(enough, default=None),
    }


def _row(name: str, condition: Condition, scores: dict[str, Scores], seed: int) -> Report:
    own, none, whole, random = scores[name], scores["NoG"], scores["AllG"], scores["RandG"]
    low, high = own.interval_against(whole, seed)
    return {
        "name": name,
        "entries": condition.entries,
        "bytes": condition.bytes,
        "f1": own.f1,
        "precision": own.precision,
        "recall": own.recall,
        "delta": own.f1 - whole.f1,
        "low": low,
        "high": high,
        "gain_kept": (own.f1 - none.f1) / (whole.f1 - none.f1) if whole.f1 > none.f1 else None,
        "error_reduction": (own.f1 - random.f1) / (100 - random.f1) if random.f1 < 100 else 0.0,
        "slots": own.slots,
    }
