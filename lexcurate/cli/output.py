"""What commands print: results on stdout; warnings and progress on stderr."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from rich.cells import cell_len

from lexcurate.core.display import printable
from lexcurate.core.progress import Progress, silent

_WIDEST_COLUMN = 60
"""A longer cell is printed whole, and pushes the rest of its own line along, but not the other lines."""


def say(text: str) -> None:
    """Print a line that may hold users' text."""
    print(printable(text))


class _Warnings(NamedTuple):
    """The warnings of the command that is running."""

    shown: set[str]
    due: list[Iterable[str]]


_warnings: ContextVar[_Warnings] = ContextVar("warnings")


@contextmanager
def command_warnings() -> Iterator[None]:
    """Run a command in this block. Unless it fails, it ends with the warnings that are due and have not been shown."""
    token = _warnings.set(_Warnings(set(), []))
    try:
        yield
        for warnings in _warnings.get().due:
            warn(warnings)
    finally:
        _warnings.reset(token)


def warn(warnings: Iterable[str]) -> None:
    """Print each warning that this command has not yet shown."""
    shown = _warnings.get().shown
    for warning in warnings:
        if warning not in shown:
            shown.add(warning)
            print(f"warning: {printable(warning)}", file=sys.stderr)


def warn_at_the_end(warnings: Iterable[str]) -> None:
    """Have the command end with whatever warnings a collection holds by then."""
    _warnings.get().due.append(warnings)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a table with numbers to the right and text to the left.

    Rich's `Table` wraps or cuts cells to the terminal's width. Here a row is always one whole line, so that the output
    can be piped.
    """
    rows = list(rows)
    columns = range(len(header))
    is_numeric = [any(isinstance(row[column], int | float) for row in rows) for column in columns]

    lines = [list(header)]
    lines += [[_format_cell(value) for value in row] for row in rows]
    longest = [max(cell_len(line[column]) for line in lines) for column in columns]
    widths = [min(width, _WIDEST_COLUMN) for width in longest]
    for line in lines:
        cells = [_pad(line[column], widths[column], is_numeric[column]) for column in columns]
        print("  ".join(cells).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a job's progress while the block runs, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    import rich.progress  # Slow to import, and scripts have no use for it.
    from rich.console import Console

    bar = rich.progress.Progress(
        rich.progress.TextColumn("{task.description:<24}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    with bar:
        task = bar.add_task("Starting", total=1)
        yield lambda stage, done: bar.update(task, description=printable(stage), completed=done)


def _format_cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.2f}"
    return printable(str(value))


def _pad(text: str, width: int, to_the_right: bool) -> str:
    spaces = " " * (width - cell_len(text))
    return spaces + text if to_the_right else text + spaces
