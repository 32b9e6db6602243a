"""The commands that show what to review."""

from typing import Annotated

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, Ranking, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar, say

_KINDS = "harm, unsure (the default), cut, duplicates, junk, overlap, missing, new, conflicts or audit."


def queue(
    path: WorkspacePath,
    /,
    *,
    kind: Annotated[str, Parameter(help=_KINDS)] = "unsure",
    name: Annotated[str | None, Parameter(name="--list", help="Only this list.")] = None,
    limit: Annotated[int, Parameter(help="At most this many entries. Default: 20.")] = 20,
    as_json: AsJson = False,
    options: Ranking | None = None,
) -> None:
    """List the undecided entries to review next."""
    session = (options or Ranking()).open(path)
    from lexcurate.review.queues import registry as queues
    from lexcurate.workspace.jobs.queue import public_queue

    queues.check_request(kind, limit)
    with progress_bar() as progress:
        selection = session.select(progress)
    table = public_queue(session, selection, kind, name, limit)
    if as_json:
        print_json(table.to_dicts())
    else:
        columns = ["list", "entry", "fit", "count", "rank", "kept", "reason"]
        print_table(columns, table.select(columns).iter_rows())


def audit(
    path: WorkspacePath,
    /,
    *,
    name: Annotated[str | None, Parameter(name="--list", help="Only this list.")] = None,
    as_json: AsJson = False,
    options: Ranking | None = None,
) -> None:
    """Estimate the kept entries' precision from the answers to the audit queue."""
    session = (options or Ranking()).open(path)
    from lexcurate.review.audit import report

    with progress_bar() as progress:
        found = report(session.select(progress), name)
    if as_json:
        print_json(found)
    elif not found["answered"]:
        say("No answers yet. Review `lexcurate queue --kind audit` in order, with `lexcurate decide --audit`.")
    else:
        rows = [*found["lists"].items(), *([("all", found)] if len(found["lists"]) > 1 else [])]
        fields = ["answered", "accepted", "precision", "low", "high"]
        print_table(["list", *fields], ([label, *(each[field] for field in fields)] for label, each in rows))
        say(f"Low to high is a 95% interval. Lists with answers hold {found['covered']:.0%} of the entries to audit.")
