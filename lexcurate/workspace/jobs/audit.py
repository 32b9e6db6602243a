"""Estimate the kept entries' precision from the answers to the audit queue."""

from collections.abc import Mapping
from typing import Any

from lexcurate.core.progress import Progress
from lexcurate.review.audit import report
from lexcurate.workspace.session import Session


def audit(session: Session, progress: Progress, name: str | None) -> Mapping[str, Any]:
    """Return the fields of `lexcurate audit --json`, for one list or for all."""
    return report(session.select(progress), name)
