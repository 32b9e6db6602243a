"""The commands that change entries and lists, without touching their files."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, Inputs, WorkspacePath
from lexcurate.cli.output import print_json, say
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError


def decide(
    path: WorkspacePath,
    list: Annotated[str | None, Parameter(help="The list's name.")] = None,
    entry: Annotated[str | None, Parameter(help="The entry. Put -- before one that starts with a hyphen.")] = None,
    decision: Annotated[str | None, Parameter(help="accept, reject or clear.")] = None,
    /,
    *,
    sheet: Annotated[Path | None, Parameter(name="--from", help="A table with columns list, entry, decision.")] = None,
    audit: Annotated[bool, Parameter(help="These are answers to the audit queue.")] = False,
    as_json: AsJson = False,
    options: Inputs | None = None,
) -> None:
    """Record a decision, or a table of them."""
    if (sheet is None and decision is None) or (sheet is not None and list is not None):
        raise LexcurateError("Give either LIST ENTRY accept|reject|clear, or --from FILE.")
    session = (options or Inputs()).open(path)
    from lexcurate.decisions.sheet import read_decision_sheet
    from lexcurate.workspace.validate import checked_changes, one_decision

    if sheet is None:
        table = one_decision(list, entry, decision)
    else:
        table = read_decision_sheet(sheet, session.settings.encoding)
    origin = "audit" if audit else "sheet" if sheet else "command"
    step = session.decisions.record(checked_changes(session, table, sheet), origin)
    if as_json:
        print_json({"recorded": len(step.changes)})
    else:
        say(f"Recorded {counted(len(step.changes), 'decision')}.")


def edit(
    path: WorkspacePath,
    list: Annotated[str, Parameter(help="The list's name.")],
    entry: Annotated[str, Parameter(help="The entry.")],
    action: Annotated[str, Parameter(help="add, respell, move, merge, synonym or note.")],
    value: Annotated[str | None, Parameter(help="The new spelling, other list, other entry, synonym or note.")] = None,
    /,
    *,
    as_json: AsJson = False,
    options: Inputs | None = None,
) -> None:
    """Add an entry, respell it, move it, merge it under another, or give it a synonym or a note."""
    session = (options or Inputs()).open(path)
    from lexcurate.workspace.validate import checked_edit

    step = session.decisions.record(checked_edit(session, list, entry, action, value), origin="command")
    _report(len(step.changes), as_json, "Recorded the edit.")


def rename(
    path: WorkspacePath,
    old: Annotated[str, Parameter(help="The name that the list had.")],
    new: Annotated[str, Parameter(help="The name that its file has now.")],
    /,
    *,
    as_json: AsJson = False,
    options: Inputs | None = None,
) -> None:
    """Carry the decisions on a list over to its new name."""
    session = (options or Inputs()).open(path)
    carried = session.decisions.rename(old, new, session.list_names())
    _report(carried, as_json, f"Carried {counted(carried, 'decision')} over to {new}.")


def _report(recorded: int, as_json: bool, message: str) -> None:
    if as_json:
        print_json({"recorded": recorded})
    else:
        say(message)
