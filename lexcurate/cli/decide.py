"""The commands that record decisions and edits. None of them touches the lists' own files."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, InputFlags, WorkspacePath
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
    options: InputFlags | None = None,
) -> None:
    """Record a decision, or a table of them."""
    if (sheet is None and decision is None) or (sheet is not None and list is not None):
        raise LexcurateError("Give either LIST ENTRY accept|reject|clear, or --from FILE.")
    session = (options or InputFlags()).open(path)
    from lexcurate.workspace.jobs.decide import decide, decide_from_sheet

    if sheet:
        recorded = decide_from_sheet(session, sheet, origin="audit" if audit else "sheet")
    else:
        recorded = decide(session, list or "", entry or "", decision or "", origin="audit" if audit else "command")
    _print_outcome(recorded, as_json, f"Recorded {counted(recorded, 'decision')}.")


def edit(
    path: WorkspacePath,
    list: Annotated[str, Parameter(help="The list's name.")],
    entry: Annotated[str, Parameter(help="The entry.")],
    action: Annotated[str, Parameter(help="add, respell, move, merge, synonym, unsynonym or note.")],
    value: Annotated[str | None, Parameter(help="The new spelling, other list, other entry, synonym or note.")] = None,
    /,
    *,
    as_json: AsJson = False,
    options: InputFlags | None = None,
) -> None:
    """Add an entry, respell it, move it, merge it under another, or change its synonyms or its note."""
    session = (options or InputFlags()).open(path)
    from lexcurate.workspace.jobs.decide import edit

    recorded = edit(session, list, entry, action, value, origin="command")
    message = "Recorded the edit." if recorded else "Nothing was recorded: that entry has no such synonyms."
    _print_outcome(recorded, as_json, message)


def rename(
    path: WorkspacePath,
    old: Annotated[str, Parameter(help="The name that the list had.")],
    new: Annotated[str, Parameter(help="The name that its file has now.")],
    /,
    *,
    as_json: AsJson = False,
    options: InputFlags | None = None,
) -> None:
    """Carry the decisions on a list over to its new name."""
    session = (options or InputFlags()).open(path)
    from lexcurate.workspace.jobs.decide import rename

    carried = rename(session, old, new)
    _print_outcome(carried, as_json, f"Carried {counted(carried, 'decision')} over to {new}.")


def _print_outcome(recorded: int, as_json: bool, message: str) -> None:
    if as_json:
        print_json({"recorded": recorded})
    else:
        say(message)
