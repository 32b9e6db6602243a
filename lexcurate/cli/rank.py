"""The commands that rank and export without the app."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from lexcurate.cli.evidence_report import print_evidence_report
from lexcurate.cli.options import AsJson, RankingFlags, WorkspacePath, list_choices
from lexcurate.cli.output import print_json, print_table, progress_bar, say, warn
from lexcurate.core.catalogue import DEFAULT_FORMAT, FORMATS
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError
from lexcurate.core.expected import Expectation, NamedText
from lexcurate.core.format_settings import ignored_flags
from lexcurate.core.since_shipped import WORSE, SinceShipped, summary_of

_EXPECTED_FIELDS = ("use", "least_fit", "expected_precision", "expected_coverage")
"""The columns of the table of what to expect. One that would be blank is left out."""


def select(path: WorkspacePath, /, *, as_json: AsJson = False, options: RankingFlags | None = None) -> None:
    """Rank, and print a summary of each list."""
    session = (options or RankingFlags()).open(path)
    from lexcurate.workspace.jobs.select import COUNTS, select

    with progress_bar() as progress:
        report = select(session, progress).report()
    warn(report["warnings"])
    if as_json:
        print_json(report)
    else:
        _print_summary(report, COUNTS)


def _print_summary(report: dict[str, Any], counts: tuple[str, ...]) -> None:
    header = ["list", *counts]
    rows = [[summary[column] for column in header] for summary in report["lists"]]
    totals = [report[column] for column in counts]
    print_table(header, [*rows, ["(all)", *totals]])

    _print_expectations(report, {summary["list"]: summary for summary in report["lists"]})
    print_evidence_report(report)

    print()
    files = report["files"]
    print_table(list(files[0]), [list(file.values()) for file in files])
    say(f"Spellings were derived in the language {report['language']!r}. --language names another.")

    for summary in report["lists"]:
        if objective := summary["objective"]:
            figures = "‖A − AB⁺B‖ = {residual:.3f}, where ‖A‖ = {norm:.3f} and A has rank {rank}".format_map(objective)
            say(f"{summary['list']}: {figures}")


def _print_expectations(overall: Any, lists: Mapping[str, Expectation]) -> None:
    """Print what to expect of each list and of all, and the texts that most need a decision."""
    uses = {expected["use"] for expected in lists.values()}
    all_lists = {**overall, "use": uses.pop() if len(uses) == 1 else None}
    named: list[tuple[str, Mapping[str, Any]]] = [*lists.items(), ("(all)", all_lists)]
    fields = [field for field in _EXPECTED_FIELDS if any(expected[field] is not None for _, expected in named)]
    rows = [[name, *(expected[field] for field in fields)] for name, expected in named]
    print()
    print_table(["list", *(field.replace("_", " ") for field in fields)], rows)

    _print_texts("The worst undecided entries that ship:", overall["worst"], "false")
    missed = "Much-used undecided entries that are left out. Accept those whose matches are right:"
    _print_texts(missed, overall["missed"], "true")


def _print_texts(heading: str, texts: Sequence[Any], truth: Literal["true", "false"]) -> None:
    """Print some `MissedText` or `WorstText` with their true or false matches, or nothing if there are none."""
    if texts:
        print(f"\n{heading}")
        rows = [_text_row(text, text[f"expected_{truth}"]) for text in texts]
        print_table(["list", "entry", "fit", "count", f"likely {truth}"], rows)


def _text_row(text: NamedText, matches: float) -> list[Any]:
    entry = text["entry"] if text["synonym_of"] is None else f"{text['entry']} (for {text['synonym_of']})"
    return [text["list"], entry, text["fit"], text["count"], max(round(matches), 1)]


def export(
    path: WorkspacePath,
    /,
    *,
    out: Annotated[Path | None, Parameter(help="The folder to write. Default: `out` in lexcurate.toml.")] = None,
    format: Annotated[str | None, Parameter(help=list_choices(FORMATS, DEFAULT_FORMAT))] = None,
    bins: Annotated[str | None, Parameter(help="Ranks to cut at, such as 1000,10000; auto; or none.")] = None,
    dry_run: Annotated[bool, Parameter(negative="", help="Say what it would hold, and write no export.")] = False,
    as_json: AsJson = False,
    options: RankingFlags | None = None,
) -> None:
    """Write the lexicon and its manifest.json, and say what got worse since the shipped export."""
    options = options or RankingFlags()
    session = options.open(path, bins=bins)
    format = session.settings.format_or(format)
    if format in FORMATS and (ignored := ignored_flags(format, session.settings.preset, options.settings())):
        raise LexcurateError(ignored[0])
    if out is None and session.settings.out is None and not dry_run:
        raise LexcurateError("Name the folder to write with --out.")
    folder = out or session.layout.export_folder(session.settings.out)
    from lexcurate.workspace.jobs.export import export

    with progress_bar() as progress:
        report = export(session, folder, format, progress, dry_run=dry_run)
    since_shipped = report.get("since_shipped")
    warn(report["warnings"])
    if since_shipped:
        warn(f"{WORSE}: {warning}" for warning in since_shipped["worse"])
    if as_json:
        print_json(report)
        return

    kept = f"{report['kept']:,} of {counted(report['total'], 'entry', 'entries')}"
    if dry_run:
        say(f"Would keep {kept}. Wrote nothing to {folder}")
    else:
        say(f"Kept {kept}. Wrote {counted(len(report['files']), 'file')} to {folder}")
    _print_expectations(report, report["lists"])
    if since_shipped:
        _print_since_shipped(since_shipped)


def _print_since_shipped(report: SinceShipped) -> None:
    print()
    for sentence in summary_of(report):
        say(sentence)
    _print_texts("Undecided entries that enter, and are likely false:", report["worst_entered"], "false")
    _print_texts("Undecided entries that leave, and are likely true:", report["best_left"], "true")
