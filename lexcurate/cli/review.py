"""The commands that show what to review."""

from collections.abc import Mapping
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, RankingFlags, WorkspacePath, list_choices
from lexcurate.cli.output import print_json, print_table, progress_bar, say
from lexcurate.core.catalogue import DEFAULT_QUEUE, QUEUE_KINDS
from lexcurate.core.expected import Expectation, Outlook, describe_outlook, percent


def queue(
    path: WorkspacePath,
    /,
    *,
    kind: Annotated[str, Parameter(help=list_choices(QUEUE_KINDS, DEFAULT_QUEUE))] = DEFAULT_QUEUE,
    name: Annotated[str | None, Parameter(name="--list", help="Only this list.")] = None,
    limit: Annotated[int, Parameter(help="At most this many entries. Default: 20.")] = 20,
    as_json: AsJson = False,
    options: RankingFlags | None = None,
) -> None:
    """List the undecided entries to review next."""
    session = (options or RankingFlags()).open(path)
    from lexcurate.workspace.jobs.queue import estimate, queue

    with progress_bar() as progress:
        table = queue(session, progress, kind, name, limit)
    if as_json:
        print_json(table.to_dicts())
    else:
        columns = ["list", "entry", "fit", "count", "rank", "kept", "reason"]
        print_table(columns, table.select(columns).iter_rows())
        if kind == "next":
            _print_estimate(*estimate(session, name))


def _print_estimate(expected: Expectation, outlook: Outlook) -> None:
    precision = percent(expected["expected_precision"])
    coverage = percent(expected["expected_coverage"])
    print()
    say(f"Cut for {expected['use']}: expected precision {precision}, coverage {coverage}.")
    say(describe_outlook(expected, outlook))


def audit(
    path: WorkspacePath,
    /,
    *,
    name: Annotated[str | None, Parameter(name="--list", help="Only this list.")] = None,
    as_json: AsJson = False,
    options: RankingFlags | None = None,
) -> None:
    """Estimate the kept entries' precision from the answers to the audit queue."""
    session = (options or RankingFlags()).open(path)
    from lexcurate.workspace.jobs.audit import audit

    with progress_bar() as progress:
        report = audit(session, progress, name)
    if as_json:
        print_json(report)
    elif report["answered"]:
        _print_audit(report)
    else:
        say("No answers yet. Review `lexcurate queue --kind audit` in order, with `lexcurate decide --audit`.")


def _print_audit(report: Mapping[str, Any]) -> None:
    estimates = list(report["lists"].items())
    if len(estimates) > 1:
        estimates.append(("all", report))
    columns = ["answered", "accepted", "precision", "low", "high"]
    rows = [[name, *(estimate[column] for column in columns)] for name, estimate in estimates]
    print_table(["list", *columns], rows)
    say(f"Low to high is a 95% interval. Lists with answers hold {report['covered']:.0%} of the entries to audit.")
