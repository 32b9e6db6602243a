"""Record decisions and edits that come from a command or a program. Each function returns how many it recorded.

The app records its own directly, as its entries come from the ranking and need no checking.
"""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.decisions.recorder import Change
from lexcurate.decisions.sheet import COLUMNS, read_decision_sheet
from lexcurate.sources.read_report import ReadReport
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import checked_decisions, checked_edit, one_decision


def decide(session: Session, name: str, entry: str, decision: str, origin: str) -> int:
    """Accept, reject or clear one entry. `origin` is stored with the decision, and says how it was made."""
    checked = checked_decisions(session, one_decision(name, entry, decision))
    return _record(session, checked.changes, origin)


def decide_from_sheet(session: Session, path: Path, origin: str) -> int:
    """Record all the decisions in a table file, or none of them. What went unused is among the session's warnings."""
    report = ReadReport()
    checked = checked_decisions(session, read_decision_sheet(path, session.settings.encoding, report), path)
    session.warn_of_files(f"{path.name} {warning}" for warning in report.warnings)
    session.warn_of_files(f"In {path.name}, {contradiction}" for contradiction in checked.contradictions)
    return _record(session, checked.changes, origin)


def decide_from_frame(session: Session, frame: pl.DataFrame, origin: str, warn: Callable[[str], None]) -> int:
    """Record all the decisions in a frame, or none of them. A row whose decision is null is skipped."""
    for column in COLUMNS:
        if column not in frame.columns:
            raise LexcurateError(f"The decisions have no column {column!r}.")
    try:
        table = frame.select(pl.col(COLUMNS).cast(pl.String))
    except pl.exceptions.PolarsError:
        raise LexcurateError(f"The decisions' columns {', '.join(COLUMNS)} must hold text.") from None
    checked = checked_decisions(session, table.with_row_index().drop_nulls("decision").fill_null(""))
    for contradiction in checked.contradictions:
        warn(f"In the decisions, counted from 0, {contradiction}")
    return _record(session, checked.changes, origin)


def edit(session: Session, name: str, entry: str, action: str, value: str | None, origin: str) -> int:
    """Record one edit, along with the decisions and notes that follow the entry to its new spelling or list."""
    return _record(session, checked_edit(session, name, entry, action, value), origin)


def rename(session: Session, old: str, new: str) -> int:
    """Carry the decisions on a list over to the name that its file has now."""
    return session.decisions.rename(old, new, session.list_names())


def _record(session: Session, changes: list[Change], origin: str) -> int:
    return len(session.decisions.record(changes, origin).changes)
