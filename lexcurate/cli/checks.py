"""The commands that judge a lexicon, compare two exports, and guard one in CI."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, InputFlags, RankingFlags, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar, say, warn
from lexcurate.core.display import counted

CHECK_FAILED = 1
_ENTRIES_SHOWN = 10
_IDS_SHOWN = 3
_KINDS_OF_CHANGE = ("entered", "left", "changed_bin", "aliases_entered", "aliases_left", "changed_ids")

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
    options: RankingFlags | None = None,
) -> None:
    """Give the language model's verdict on a lexicon."""
    session = (options or RankingFlags()).open(path)
    from lexcurate.workspace.jobs.perplexity import check_folder

    with progress_bar() as progress:
        report = check_folder(session, lexicon_dir, text, base, progress)
    warn(report["warnings"])
    if as_json:
        print_json(report)
        return
    say(report["verdict"])
    if report["grade"]:
        _print_perplexity(report)


def _print_perplexity(report: Mapping[str, Any]) -> None:
    print()
    say("ratio     {ratio:.3f} (95% interval {low:.3f} to {high:.3f}); lower is better".format_map(report))
    say("random    {random_ratio:.3f} for the same {entries:,} entries' worth".format_map(report))
    if report["previous"]:
        say("previous  {ratio:.3f} with {entries:,} entries".format_map(report["previous"]))
    say("coverage  {coverage:.1%} of the words in {lines:,} lines of {text}".format_map(report))
    print()
    rows = [[row["list"], row["entries"], 100 * row["coverage"], 100 * row["share"]] for row in report["lists"]]
    print_table(["list", "entries", "% of words", "% of gain"], rows)


def evaluate(
    path: WorkspacePath,
    /,
    *,
    sweep: Annotated[bool, Parameter(negative="--no-sweep", help="Try other budgets too.")] = True,
    budgets: Annotated[str | None, Parameter(help="The sizes to sweep, such as 1000,10000,5%.")] = None,
    tolerance: Annotated[float, Parameter(help="F1 points below the whole lists that are still enough.")] = 0.5,
    as_json: AsJson = False,
    options: RankingFlags | None = None,
) -> None:
    """Compare the selection with the whole lists and the baselines, by training a slot tagger."""
    session = (options or RankingFlags()).open(path)
    from lexcurate.workspace.jobs.evaluate import evaluate

    with progress_bar() as progress:
        report = evaluate(session, progress, sweep=sweep, budgets=budgets, tolerance=tolerance)
    warn(report["warnings"])
    if as_json:
        print_json(report)
        return
    say("Trained on {sentences:,} sentences of {file}.".format_map(report["train"]))
    for test in report["tests"]:
        _print_test(test)
        if test["sweep"]:
            _print_sweep(test, tolerance)


def _print_test(test: Mapping[str, Any]) -> None:
    print()
    say("{name}: {sentences:,} sentences".format_map(test))
    say("Error reduction over RandG: Curated {error_reduction:.1%}, RRQRG {rrqr_error_reduction:.1%}".format_map(test))
    print()
    conditions = test["conditions"]
    header = ["condition", "entries", "bytes", "F1", "vs AllG", "95% interval", "% of gain"]
    print_table(header, map(_condition_row, conditions))
    print()
    names = [condition["name"] for condition in conditions]
    slots = sorted({slot for condition in conditions for slot in condition["slots"]})
    rows = [[slot, *(condition["slots"].get(slot) for condition in conditions)] for slot in slots]
    print_table(["slot", *names], rows)


def _condition_row(condition: Mapping[str, Any]) -> list[Any]:
    gain = None if condition["gain_kept"] is None else round(100 * condition["gain_kept"])
    cells = [condition[name] for name in ("name", "entries", "bytes", "f1", "delta")]
    return [*cells, "{low:+.2f} to {high:+.2f}".format_map(condition), gain]


def _print_sweep(test: Mapping[str, Any], tolerance: float) -> None:
    print()
    print_table(["entries", "F1"], [[point["entries"], point["f1"]] for point in test["sweep"]])
    smallest = "none of these" if test["smallest"] is None else f"{test['smallest']:,} entries"
    say(f"Smallest budget within {tolerance:g} F1 of AllG: {smallest}.")


def diff(
    old_dir: LexiconPath,
    new_dir: LexiconPath,
    /,
    *,
    logs: Annotated[list[Path] | None, Parameter(help="To count matches in. Default: the workspace's.")] = None,
    workspace: Annotated[Path | None, Parameter(help="Default: either folder's parent, or the current folder.")] = None,
    encoding: Annotated[str | None, Parameter(help="Of files with no byte order mark. Default: utf-8.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two exports, and what that does to matches in the logs."""
    from lexcurate.workspace.jobs.diff import compare_folders

    report = compare_folders(old_dir, new_dir, logs, workspace, encoding)
    warn(report["warnings"])
    if as_json:
        print_json(report)
    else:
        _print_diff(report)


def _print_diff(report: Mapping[str, Any]) -> None:
    changed = [change for change in report["lists"] if any(change[kind] for kind in _KINDS_OF_CHANGE)]
    if not changed:
        say("No entry entered, left or changed bin.")
        return
    header = ["list", "before", "after", "entered", "left", "changed bin"]
    if report["matches"]:
        header += ["matches before", "gained", "lost"]
    print_table(header, map(_diff_row, report["lists"]))
    for change in changed:
        _print_changed_entries(change)


def _diff_row(change: Mapping[str, Any]) -> list[Any]:
    row = [change["list"], change["before"], change["after"]]
    row += [len(change["entered"]), len(change["left"]), len(change["changed_bin"])]
    if matches := change["matches"]:
        row += [matches["before"], matches["gained"], matches["lost"]]
    return row


def _print_changed_entries(change: Mapping[str, Any]) -> None:
    print()
    say(change["list"])
    _print_some("entered", change["entered"])
    _print_some("left", change["left"])
    _print_some("changed bin", ["{entry} ({old_bin} to {new_bin})".format_map(row) for row in change["changed_bin"]])
    _print_some("now also as", ["{alias} ({entry})".format_map(row) for row in change["aliases_entered"]])
    _print_some("no longer as", ["{alias} ({entry})".format_map(row) for row in change["aliases_left"]])
    _print_some("changed ids", [_describe_ids_change(**row) for row in change["changed_ids"]])
    if matches := change["matches"]:
        _print_some("most gained", ["{entry} ({matches:,})".format_map(row) for row in matches["most_gained"]])
        _print_some("most lost", ["{entry} ({matches:,})".format_map(row) for row in matches["most_lost"]])


def _describe_ids_change(entry: str, old_ids: list[str], new_ids: list[str]) -> str:
    return f"{entry} ({_first_ids(old_ids)} to {_first_ids(new_ids)})"


def _first_ids(ids: list[str]) -> str:
    more = ", …" if len(ids) > _IDS_SHOWN else ""
    return ", ".join(ids[:_IDS_SHOWN]) + more or "none"


def _print_some(label: str, entries: list[str]) -> None:
    if not entries:
        return
    text = "; ".join(entries[:_ENTRIES_SHOWN])
    if len(entries) > _ENTRIES_SHOWN:
        text += f"; and {len(entries) - _ENTRIES_SHOWN:,} more"
    say(f"  {label:<13}{text}")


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
    options: InputFlags | None = None,
) -> int:
    """Exit with 1 unless an export is current and valid. For CI."""
    session = (options or InputFlags()).open(path, max_perplexity=max_perplexity)
    from lexcurate.workspace.jobs.check import check_export

    with progress_bar() as progress:
        report = check_export(session, lexicon_dir, text, progress)
    warn(report["warnings"])
    if as_json:
        print_json(report)
    elif report["ok"]:
        ratio = "" if report["ratio"] is None else f" Its perplexity ratio is {report['ratio']:.3f}."
        say(f"{lexicon_dir} is current and valid.{ratio}")
    else:
        for problem in report["problems"]:
            say("{kind}: {cause} {remedy}".format_map(problem))
        say(f"{lexicon_dir} fails, with {counted(len(report['problems']), 'problem')}.")
    return 0 if report["ok"] else CHECK_FAILED
