"""Rank, and sum up what the selection keeps of each list."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from lexcurate.core.progress import Progress
from lexcurate.core.settings_file import load_settings
from lexcurate.evidence.files_report import files_read
from lexcurate.ranking.expectations import Expectations, expectations
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import evidence_report, list_totals, objective, warnings
from lexcurate.review.outlook import outlooks
from lexcurate.workspace.session import Session

COUNTS = ("total", "kept", "seen", "harmful", "accepted", "rejected")
"""What is counted of each list."""
_TABLE = pl.Schema(
    {
        "list": pl.String(),
        **dict.fromkeys(COUNTS, pl.Int64()),
        "use": pl.String(),
        "least_fit": pl.Float64(),
        "expected_precision": pl.Float64(),
        "expected_coverage": pl.Float64(),
    }
)


@dataclass(frozen=True)
class SelectionSummary:
    """What there is to say about a selection. Each part is worked out only if it is asked for."""

    _selection: Selection
    _is_lean_a_flag: bool = False

    def counts(self) -> pl.DataFrame:
        """Return `list`, `COUNTS` and the figures of `Expectation` for each list. No column is nested."""
        return pl.DataFrame(self._lists(), _TABLE)

    def warnings(self) -> list[str]:
        return warnings(self._selection, is_lean_a_flag=self._is_lean_a_flag)

    def report(self) -> dict[str, Any]:
        """Return the fields of `lexcurate select --json`."""
        outlook = outlooks(self._selection, self._expected.matches)
        lists = [
            {**counts, "objective": objective(self._selection, name), "outlook": outlook.lists[name]}
            for name, counts in zip(self._selection.lists, self._lists(), strict=True)
        ]
        totals = {name: sum(counts[name] for counts in lists) for name in COUNTS}
        return {
            "method": self._selection.settings.method,
            "language": self._selection.evidence.language,
            **totals,
            **self._expected.overall,
            "outlook": outlook.overall,
            "lists": lists,
            "files": files_read(self._selection.evidence),
            **evidence_report(self._selection),
            "warnings": self.warnings(),
        }

    def _lists(self) -> list[dict[str, Any]]:
        return [{**list_totals(self._selection, name), **self._expected.lists[name]} for name in self._selection.lists]

    @cached_property
    def _expected(self) -> Expectations:
        return expectations(self._selection)


def select(session: Session, progress: Progress) -> SelectionSummary:
    is_lean_a_flag = session.settings.lean != load_settings(session.layout).lean
    return SelectionSummary(session.select(progress), is_lean_a_flag)
