"""Estimate the kept entries' precision from the answers to the audit queue."""

from lexcurate.core.progress import Progress
from lexcurate.review.audit import AuditReport, audit_report
from lexcurate.workspace.session import Session


def audit(session: Session, progress: Progress, name: str | None) -> AuditReport:
    """Return the fields of `lexcurate audit --json`, for one list or for all."""
    return audit_report(session.select(progress), name)
