"""The commands that show what to review."""

from collections.abc import Callable
from typing import Annotated

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, Ranking, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar


def queue(
    path: WorkspacePath,
    /,
    *,
    kind: Annotated[str, Parameter(help="Which queue. Default: unsure.")] = "unsure",
    name: Annotated[str | None, Parameter(name="--list", help="Only this list.")] = None,
    limit: Annotated[int, Parameter(help="At most this many entries. Default: 20.")] = 20,
    as_json: AsJson = False,
    options: Ranking | None = None,
) -> None:
    """List the undecided entries to review next."""
    curation = (options or Ranking()).open(path)
    from lexcurate.exports.parquet import public_columns
    from lexcurate.review import queues

    queues.check_request(kind, limit)
    with progress_bar() as progress:
        selection = curation.select(progress)
    table = public_columns(queues.queue(selection, kind, [*selection.lists] if name is None else [name], limit))
    if as_json:
        print_json(table.to_dicts())
    else:
        columns = ["list", "entry", "fit", "count", "rank", "kept"]
        print_table(columns, table.select(columns).iter_rows())


COMMANDS: tuple[Callable[..., int | None], ...] = (queue,)
