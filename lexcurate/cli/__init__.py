"""The command line: arguments in, text out. Commands import what they need, so that the app starts fast."""

import io
import os
import sys
from collections.abc import Callable, Sequence

from cyclopts import App, CycloptsError, Parameter

from lexcurate.cli import app, checks, decide, enrich, lm, rank, review
from lexcurate.core.display import printable
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.version import VERSION
from lexcurate.runtime.allocator import tune_process

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every console or pipe can show every entry.
    try:
        with system_errors_explained():
            status = _commands()(arguments, exit_on_error=False, print_error=False)
            sys.stdout.flush()
    except (LexcurateError, CycloptsError) as error:
        print(f"lexcurate: {printable(' '.join(str(error).splitlines()))}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return int(status or 0)


def _commands() -> App:
    parser = App(
        name="lexcurate",
        help="Rank noisy gazetteers on evidence from your logs, review them by keyboard, and export compact lexicons.",
        version=VERSION,
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    commands: list[Callable[..., int | None]] = [
        app.open,
        app.demo,
        rank.select,
        rank.export,
        decide.decide,
        decide.edit,
        decide.rename,
        review.queue,
        review.audit,
        enrich.enrich,
        checks.evaluate,
        checks.perplexity,
        checks.diff,
        checks.check,
    ]
    for order, command in enumerate(commands):
        parser.command(command, sort_key=order)
    parser.command(lm.group(len(commands)))
    return parser
