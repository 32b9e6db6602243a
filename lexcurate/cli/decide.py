"""The commands that record decisions and edits. None of them touches the lists' own files."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, InputFlags, RankingFlags, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar, say, warn
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError

_MOST_PRINTED = 10


def decide(
    path: WorkspacePath,
    list: Annotated[str | None, Parameter(help="The list's name.")] = None,
    entry: Annotated[str | None, Parameter(help="The entry. Put -- before one that starts with a hyphen.")] = None,
    decision: Annotated[
        str | None, Parameter(help="accept, reject or clear. With --line: right, wrong or clear.")
    ] = None,
    /,
    *,
    line: Annotated[
        str | None, Parameter(help="Judge the entry's match in this log line.", allow_leading_hyphen=True)
    ] = None,
    sheet: Annotated[Path | None, Parameter(name="--from", help="A table with columns list, entry, decision.")] = None,
    audit: Annotated[bool, Parameter(help="These are answers to the audit queue.")] = False,
    effects: Annotated[bool, Parameter(help="Rank, and say which undecided entries this moves in and out.")] = False,
    undo: Annotated[str | None, Parameter(help="Take back the batch with this id, which --effects prints.")] = None,
    as_json: AsJson = False,
    options: RankingFlags | None = None,
) -> None:
    """Record a decision, a table of them, or a verdict on one log line."""
    ways_given = [given for given in (list, sheet, undo) if given is not None]
    if len(ways_given) != 1 or (list is not None and decision is None):
        raise LexcurateError("Give either LIST ENTRY accept|reject|clear, or --from FILE, or --undo BATCH.")
    if line is not None and (list is None or audit):
        raise LexcurateError("--line goes with LIST ENTRY right|wrong|clear, and not with --from, --undo or --audit.")
    if undo is not None and (effects or audit):
        raise LexcurateError("--undo goes with neither --effects nor --audit.")
    session = (options or RankingFlags()).open(path)
    from lexcurate.workspace.jobs import decide as job

    if undo is not None:
        undone = job.undo(session, undo)
        nothing = "Later decisions or edits have replaced all of that batch. To drop one of those, decide it as clear."
        message = f"Took back {counted(undone, 'decision')}." if undone else nothing
        _print_outcome(undone, as_json, message)
        return

    if sheet:
        changes = job.sheet_changes(session, sheet)
    else:
        changes = job.typed_changes(session, list or "", entry or "", decision or "", line)
    origin = "audit" if audit else "sheet" if sheet else "command"
    noun = "decision" if line is None else "line verdict"
    if not effects:
        recorded = len(job.record(session, changes, origin).changes)
        _print_outcome(recorded, as_json, f"Recorded {counted(recorded, noun)}.")
        return

    with progress_bar() as progress:
        batch, moved = job.record_with_effects(session, changes, origin, progress)
    report = job.effects_report(moved)
    if as_json:
        print_json({"recorded": len(batch.changes), "batch": batch.id or None, "effects": report})
    else:
        say(f"Recorded {counted(len(batch.changes), noun)}. That moved {moved.summary()}.")
        _print_crossings(report)
        if batch.id:
            say(f"To take it back: {_undo_command(path, options, batch.id)}")
    if moved.is_harmful:
        warn([f"About {moved.likely_false:,} of the matches that this let in are likely false."])


def _print_crossings(report: dict[str, Any]) -> None:
    """Print the most matched of the entries that moved in or out."""
    rows = []
    for crossing in report["entries"][:_MOST_PRINTED]:
        name = crossing["entry"] + (f" (for {crossing['synonym_of']})" if crossing["synonym_of"] else "")
        direction = "in" if crossing["entered"] else "out"
        rows.append([direction, crossing["list"], name, crossing["count"], crossing["fit_before"], crossing["fit"]])
    if rows:
        print_table(["moved", "list", "entry", "matches", "fit before", "fit"], rows)
    if more := report["entered"]["entries"] + report["left"]["entries"] - len(rows):
        say(f"and {more:,} more")


def _undo_command(path: Path, options: InputFlags | None, batch_id: str) -> str:
    state = ["--state", str(options.state)] if options and options.state else []
    return shlex.join(["lexcurate", "decide", str(path), *state, "--undo", batch_id])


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
