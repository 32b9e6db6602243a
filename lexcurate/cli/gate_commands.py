"""The commands that compare exports, and guard them in CI."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.checking_commands import CheckText, LexiconPath
from lexcurate.cli.options import AsJson, Inputs, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar, say, warn
from lexcurate.core.display import counted

CHECK_FAILED = 1
_SHOWN = 10


def diff(
    old_dir: LexiconPath,
    new_dir: LexiconPath,
    /,
    *,
    logs: Annotated[Path | None, Parameter(help="Utterances to count matches in. Default: the workspace's.")] = None,
    workspace: Annotated[Path | None, Parameter(help="Default: either folder's parent, or the current folder.")] = None,
    encoding: Annotated[str | None, Parameter(help="Of files with no byte order mark. Default: utf-8.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two exports, and what that does to matches in the logs."""
    from lexcurate.workspace.comparing import compare_folders

    found = compare_folders(old_dir, new_dir, logs, workspace, encoding)
    warn(found["warnings"])
    if as_json:
        print_json(found)
    elif changed := [each for each in found["lists"] if each["entered"] or each["left"] or each["changed_bin"]]:
        on_logs = ["matches before", "gained", "lost"] if found["matches"] else []
        print_table(["list", "before", "after", "entered", "left", "changed bin", *on_logs], map(_row, found["lists"]))
        for each in changed:
            _print_changes(each)
    else:
        say("No entry entered, left or changed bin.")


def _row(change: dict[str, Any]) -> list[Any]:
    sizes = [len(change[kind]) for kind in ("entered", "left", "changed_bin")]
    matches = [change["matches"][kind] for kind in ("before", "gained", "lost")] if change["matches"] else []
    return [change["list"], change["before"], change["after"], *sizes, *matches]


def _print_changes(change: dict[str, Any]) -> None:
    print()
    say(change["list"])
    moved = ["{entry} ({old_bin} to {new_bin})".format_map(each) for each in change["changed_bin"]]
    lines = {"entered": change["entered"], "left": change["left"], "changed bin": moved}
    for kind in ("gained", "lost") if change["matches"] else ():
        most = change["matches"][f"most_{kind}"]
        lines[f"most {kind}"] = ["{entry} ({matches:,})".format_map(each) for each in most]
    for label, items in lines.items():
        if items:
            more = f"; and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
            say(f"  {label:<13}{'; '.join(items[:_SHOWN])}{more}")


def check(
    path: WorkspacePath,
    lexicon_dir: Annotated[Path, Parameter(help="The folder of an export.")],
    /,
    *,
    max_perplexity: Annotated[
        str | None, Parameter(help="Fail above this ratio. Default: as in lexcurate.toml.")
    ] = None,
    text: CheckText = None,
    as_json: AsJson = False,
    options: Inputs | None = None,
) -> int:
    """Exit with 1 unless an export is current and valid. For CI."""
    curation = (options or Inputs()).open(path, max_perplexity=max_perplexity)
    from lexcurate.workspace.gate import check_export

    with progress_bar() as progress:
        found = check_export(curation, lexicon_dir, text, progress)
    warn(found["warnings"])
    if as_json:
        print_json(found)
    elif found["ok"]:
        ratio = "" if found["ratio"] is None else f" Its perplexity ratio is {found['ratio']:.3f}."
        say(f"{lexicon_dir} is current and valid.{ratio}")
    else:
        for problem in found["problems"]:
            say("{kind}: {cause} {remedy}".format_map(problem))
        say(f"{lexicon_dir} fails, with {counted(len(found['problems']), 'problem')}.")
    return 0 if found["ok"] else CHECK_FAILED


COMMANDS: tuple[Callable[..., int | None], ...] = (diff, check)
