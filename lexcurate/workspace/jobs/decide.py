"""Record decisions and edits that come from a command or a program.

The app records its own directly, as its entries come from the ranking and need no checking.
"""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import Progress, progress_between
from lexcurate.decisions.recorder import Batch, Change
from lexcurate.decisions.records import RIGHT, WRONG
from lexcurate.decisions.sheet import COLUMNS, read_decision_sheet
from lexcurate.review.explain.effects import Effects, effects
from lexcurate.sources.read_report import ReadReport
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import checked_decisions, checked_edit, one_decision
from lexcurate.workspace.validate_line import checked_line_verdict


def typed_changes(session: Session, name: str, entry: str, decision: str, line: str | None) -> list[Change]:
    """Return the changes that accept, reject or clear one entry, or with a `line`, that judge its match there."""
    if line is not None:
        return [checked_line_verdict(session, name, entry, decision, line)]
    if decision.strip().lower() in (RIGHT, WRONG):
        raise LexcurateError(f"Only a log line can be {decision}. Give the line, or accept or reject the entry.")
    return checked_decisions(session, one_decision(name, entry, decision)).changes


def sheet_changes(session: Session, path: Path) -> list[Change]:
    """Return the changes that a table file asks for. What went unused is among the session's warnings."""
    report = ReadReport()
    checked = checked_decisions(session, read_decision_sheet(path, session.settings.encoding, report), path)
    session.warn_of_files(f"{path.name} {warning}" for warning in report.warnings)
    session.warn_of_files(f"In {path.name}, {contradiction}" for contradiction in checked.contradictions)
    return checked.changes


def record(session: Session, changes: list[Change], origin: str) -> Batch:
    """Record checked changes as one batch. `origin` is stored with each, and says how it was made."""
    session.warn_of_files(session.decisions.log.warnings())
    return session.decisions.record(changes, origin)


def record_with_effects(
    session: Session, changes: list[Change], origin: str, progress: Progress
) -> tuple[Batch, Effects]:
    """Rank, record the changes and rank again. Return their batch, and what they moved in and out."""
    before = session.select(progress_between(progress, 0, 0.95))
    for ranked in before.lists.values():
        ranked.open_files()  # The next ranking may push this one out of the cache.
    batch = record(session, changes, origin)
    after = session.select(progress_between(progress, 0.95, 1), reread=False)
    if any(ranked.store != before.lists[name].store for name, ranked in after.lists.items()):
        problem = "but somebody edited a list meanwhile, so its effects cannot be told"
        raise LexcurateError(f"The batch {batch.id} was recorded, {problem}.")
    return batch, effects(before, after)


def effects_report(moved: Effects) -> dict[str, Any]:
    """Return the field `effects` of `lexcurate decide --effects --json`."""
    entries = [asdict(crossing) for crossing in moved.crossings]
    for entry in entries:
        del entry["key"]
        entry.update(fit_before=round(entry["fit_before"], 3), fit=round(entry["fit"], 3))
    return {
        "entered": moved.entered._asdict(),
        "left": moved.left._asdict(),
        "likely_false": moved.likely_false,
        "harmful": moved.is_harmful,
        "entries": entries,
    }


def undo(session: Session, batch_id: str) -> int:
    """Take back the decisions of a batch that still stand, and return how many there were."""
    if not batch_id.isascii():
        raise LexcurateError("That is not the id of a batch. `decide --effects` prints one.")
    session.warn_of_files(session.decisions.log.warnings())
    return session.decisions.undo_by_id(batch_id.strip())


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
    return len(record(session, checked.changes, origin).changes)


def edit(session: Session, name: str, entry: str, action: str, value: str | None, origin: str) -> int:
    """Record one edit, along with the decisions and notes that follow the entry to its new spelling or list."""
    return len(record(session, checked_edit(session, name, entry, action, value), origin).changes)


def rename(session: Session, old: str, new: str) -> int:
    """Carry the decisions on a list over to the name that its file has now."""
    session.warn_of_files(session.decisions.log.warnings())
    return session.decisions.rename(old, new, session.list_names())
