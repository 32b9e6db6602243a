"""The command that makes a workspace of files where they lie."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, RankingFlags, list_choices
from lexcurate.cli.output import print_json, progress_bar, say, warn
from lexcurate.core.catalogue import DEFAULT_FORMAT, FORMATS
from lexcurate.core.display import counted, some_of
from lexcurate.core.errors import LexcurateError, UnclearInput
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.workspace.draft import READING_FLAGS, Draft

_FEWEST_SHOWN_TOGETHER = 4
"""So many files that read alike are shown as the first of them, and the names of the others."""


def init(
    dir: Annotated[Path, Parameter(help="The workspace's folder, which is made if it does not exist.")],
    /,
    *,
    lists: Annotated[
        list[Path] | None, Parameter(help="Files, folders or patterns of lists. Default: those in DIR.", group="Inputs")
    ] = None,
    format: Annotated[str | None, Parameter(help=f"Of exports: {list_choices(FORMATS, DEFAULT_FORMAT)}")] = None,
    as_json: AsJson = False,
    options: RankingFlags | None = None,
) -> None:
    """Make a workspace of files where they lie, and store how each is read."""
    opening = (options or RankingFlags()).opening(dir)
    flags = {**opening.flags, "format": format}
    changes = {name: value for name, value in flags.items() if value is not None and name not in READING_FLAGS}
    if "scheduler" in changes:
        raise LexcurateError("lexcurate.toml cannot name a scheduler. Pass --scheduler to the commands that rank.")
    Settings().updated(changes)  # A wrong value is refused before any file is read.
    if lists is None and not dir.expanduser().exists():
        raise LexcurateError(f"{dir} does not exist. To make a workspace there, name its lists with --lists.")
    draft = opening.with_locations_stored(opening.draft(lists))

    from lexcurate.workspace.jobs.init import init

    try:
        with progress_bar() as progress:
            report = init(draft, changes, progress)
    except UnclearInput:
        if as_json or not _is_on_a_terminal():
            raise
        report = _ask(draft, changes)

    if as_json:
        print_json(report)
    else:
        _print_readings(report["files"])
        say(f"Wrote {report['settings_file']}")
    sys.stdout.flush()  # So that the warnings come last, where both streams go to one pipe.
    warn(report["warnings"])


def _is_on_a_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _ask(draft: Draft, changes: dict[str, Any]) -> dict[str, Any]:
    """Show the set-up screen, and return the report of what it saved."""
    from lexcurate.screens.app import InitApp

    typed = {name: str(value) if isinstance(value, Path) else value for name, value in changes.items()}
    app = InitApp(draft, load_settings(draft.layout), typed)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)  # The app has said what went wrong.
    if app.report is None:
        raise LexcurateError("The set-up was left unfinished, and nothing was written.")
    return app.report


def _print_readings(files: list[dict[str, Any]]) -> None:
    alike: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for file in files:
        alike[file["kind"], file["as"]].append(file)

    for group in alike.values():
        shown = group if len(group) < _FEWEST_SHOWN_TOGETHER else group[:1]
        for file in shown:
            say(f"{file['kind']}: {file['file']}")
            rows = "" if file["rows"] is None else f"; {counted(file['rows'], 'row')}"
            say(f"  read as {file['as']}{rows}")
            for example in file["examples"]:
                say(f"    {example}")
            if others := [other["file"] for other in group[len(shown) :]]:
                say(f"  {len(others):,} other files are read alike: {some_of(others)}")
            print()
