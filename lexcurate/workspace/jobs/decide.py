"""Record decisions and edits that come from a command or a program. Each function returns how many it recorded.

The app records its own directly, as its entries come from the ranking and need no checking.
"""

from pathlib import Path

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.decisions.sheet import COLUMNS, read_decision_sheet
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import checked_changes, checked_edit, one_decision


def decide(session: Session, name: str, entry: str, decision: str, origin: str) -> int:
    """Accept, reject or clear one entry. `origin` is stored with the decision, and says how it was made."""
    return _record(session, one_decision(name, entry, decision), origin)


def decide_from_sheet(session: Session, path: Path, origin: str) -> int:
    """Record all the decisions in a table file, or none of them."""
    return _record(session, read_decision_sheet(path, session.settings.encoding), origin, path)


def decide_from_frame(session: Session, frame: pl.DataFrame, origin: str) -> int:
    """Record all the decisions in a frame, or none of them. A row whose decision is null is skipped."""
    for column in COLUMNS:
        if column not in frame.columns:
            raise LexcurateError(f"The decisions have no column {column!r}.")
    try:
        table = frame.select(pl.col(COLUMNS).cast(pl.String))
    except pl.exceptions.PolarsError:
        raise LexcurateError(f"The decisions' columns {', '.join(COLUMNS)} must hold text.") from None
    return _record(session, table.drop_nulls("decision").fill_null(""), origin)


def edit(session: Session, name: str, entry: str, action: str, value: str | None, origin: str) -> int:
    """Record one edit, along with the decisions and notes that follow the entry to its new spelling or list."""
    changes = checked_edit(session, name, entry, action, value)
    return len(session.decisions.record(changes, origin).changes)


def rename(session: Session, old: str, new: str) -> int:
    """Carry the decisions on a list over to the name that its file has now."""
    return session.decisions.rename(old, new, session.list_names())


def _record(session: Session, table: pl.DataFrame, origin: str, source: Path | None = None) -> int:
    changes = checked_changes(session, table, source)
    return len(session.decisions.record(changes, origin).changes)
