"""The commands that judge a lexicon.

The commands that compare exports, and guard them in CI.
"""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, Inputs, Ranking, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar, say, warn
from lexcurate.core.display import counted

LexiconPath = Annotated[Path, Parameter(help="A folder of lists, binned or not, such as an export.")]
CheckText = Annotated[Path | None, Parameter(help="Fresh utterances to judge on. Default: the text in labelled/.")]


def perplexity(
    path: WorkspacePath,
    lexicon_dir: LexiconPath,
    /,
    *,
    text: CheckText = None,
    base: Annotated[Path | None, Parameter(help="Text for the base model. Default: 2,000 log lines.")] = None,
    as_json: AsJson = False,
    options: Ranking | None = None,
) -> None:
    """Give the language model's verdict on a lexicon."""
    session = (options or Ranking()).open(path)
    from lexcurate.workspace.jobs.perplexity import check_folder

    with progress_bar() as progress:
        found = check_folder(session, lexicon_dir, text, base, progress)
    warn(found["warnings"])
    if as_json:
        print_json(found)
        return
    say(found["verdict"])
    if found["grade"]:
        _print_perplexity(found)


def _print_perplexity(found: dict[str, Any]) -> None:
    print()
    say("ratio     {ratio:.3f} (95% interval {low:.3f} to {high:.3f}); lower is better".format_map(found))
    say("random    {random_ratio:.3f} for the same {entries:,} entries' worth".format_map(found))
    if found["previous"]:
        say("previous  {ratio:.3f} with {entries:,} entries".format_map(found["previous"]))
    say("coverage  {coverage:.1%} of the words in {lines:,} lines of {text}".format_map(found))
    print()
    rows = [[each["list"], each["entries"], 100 * each["coverage"], 100 * each["share"]] for each in found["lists"]]
    print_table(["list", "entries", "% of words", "% of gain"], rows)


def evaluate(
    path: WorkspacePath,
    /,
    *,
    sweep: Annotated[bool, Parameter(negative="--no-sweep", help="Try other budgets too.")] = True,
    budgets: Annotated[str | None, Parameter(help="The sizes to sweep, such as 1000,10000,5%.")] = None,
    tolerance: Annotated[float, Parameter(help="F1 points below the whole lists that are still enough.")] = 0.5,
    as_json: AsJson = False,
    options: Ranking | None = None,
) -> None:
    """Compare the selection with the whole lists and the baselines, by training a slot tagger."""
    session = (options or Ranking()).open(path)
    from lexcurate.workspace.jobs import evaluate as evaluation

    with progress_bar() as progress:
        found = evaluation.evaluate(session, progress, sweep=sweep, budgets=budgets, tolerance=tolerance)
    warn(found["warnings"])
    if as_json:
        print_json(found)
        return
    say("Trained on {sentences:,} sentences of {file}.".format_map(found["train"]))
    for test in found["tests"]:
        _print_test(test)
        if test["sweep"]:
            _print_sweep(test, tolerance)


def _print_test(test: dict[str, Any]) -> None:
    print()
    say("{name}: {sentences:,} sentences".format_map(test))
    say("Error reduction over RandG: Curated {error_reduction:.1%}, RRQRG {rrqr_error_reduction:.1%}".format_map(test))
    print()
    conditions = test["conditions"]
    header = ["condition", "entries", "bytes", "F1", "vs AllG", "95% interval", "% of gain"]
    print_table(header, map(_condition_row, conditions))
    print()
    slots = sorted({slot for each in conditions for slot in each["slots"]})
    rows = [[slot, *(each["slots"].get(slot) for each in conditions)] for slot in slots]
    print_table(["slot", *(each["name"] for each in conditions)], rows)


def _condition_row(condition: dict[str, Any]) -> list[Any]:
    gain = None if condition["gain_kept"] is None else round(100 * condition["gain_kept"])
    cells = [condition[name] for name in ("name", "entries", "bytes", "f1", "delta")]
    return [*cells, "{low:+.2f} to {high:+.2f}".format_map(condition), gain]


def _print_sweep(test: dict[str, Any], tolerance: float) -> None:
    print()
    print_table(["entries", "F1"], [[point["entries"], point["f1"]] for point in test["sweep"]])
    smallest = "none of these" if test["smallest"] is None else f"{test['smallest']:,} entries"
    say(f"Smallest budget within {tolerance:g} F1 of AllG: {smallest}.")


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
    from lexcurate.workspace.jobs.diff import compare_folders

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
    session = (options or Inputs()).open(path, max_perplexity=max_perplexity)
    from lexcurate.workspace.jobs.check import check_export

    with progress_bar() as progress:
        found = check_export(session, lexicon_dir, text, progress)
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
