"""Rank, and sum up what the selection keeps of each list."""

from dataclasses import dataclass
from typing import Any

from lexcurate.core.progress import Progress
from lexcurate.evidence.files_report import files_read
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import ListSummary, list_totals, objective, warnings
from lexcurate.workspace.session import Session

COUNTS = ("total", "kept", "seen", "harmful", "accepted", "rejected")
"""What is counted of each list."""


@dataclass(frozen=True)
class SelectionSummary:
    """What there is to say about a selection. Each part is worked out only if it is asked for."""

    _selection: Selection

    def counts(self) -> list[ListSummary]:
        """Return `list` and `COUNTS` for each list."""
        return [list_totals(self._selection, name) for name in self._selection.lists]

    def warnings(self) -> list[str]:
        return warnings(self._selection)

    def report(self) -> dict[str, Any]:
        """Return the fields of `lexcurate select --json`."""
        lists: list[dict[str, Any]] = [
            {**counts, "objective": objective(self._selection, counts["list"])} for counts in self.counts()
        ]
        totals = {name: sum(counts[name] for counts in lists) for name in COUNTS}
        return {
            "method": self._selection.settings.method,
            "language": self._selection.evidence.language,
            **totals,
            "lists": lists,
            "files": files_read(self._selection.evidence),
            "warnings": self.warnings(),
        }


def select(session: Session, progress: Progress) -> SelectionSummary:
    return SelectionSummary(session.select(progress))
