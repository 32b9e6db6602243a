"""The command line: arguments in, text out.

Each command calls one method of `Session` or one function of `workspace.jobs`. It imports that only when it runs, so
that the app and `--help` start fast.

options.py  the flags that several commands share
several_paths.py  the flags that take several paths
output.py   tables, JSON, warnings and the progress bar
app.py      open, demo
init.py     init
rank.py     select, export
evidence_report.py  the part of select's summary on --mixed-logs, --examples and --scores
match.py    match, which needs no workspace
decide.py   decide, edit, rename
review.py   queue, audit
enrich.py   enrich
checks.py   evaluate, perplexity, diff, check
lm.py       lm train, lm score, lm interpolate, lm check
lm_scores.py  what lm score prints for each sentence or token
decoding.py  lm export, lm rescore
"""

import io
import os
import sys
from collections.abc import Callable, Sequence

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

from lexcurate.cli import app, checks, decide, decoding, enrich, init, lm, match, rank, review
from lexcurate.cli.output import command_warnings
from lexcurate.cli.several_paths import with_a_flag_for_each_path
from lexcurate.core.display import printable
from lexcurate.core.error_log import log_unexpected
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.version import VERSION
from lexcurate.runtime.allocator import tune_process

UNEXPECTED_ERROR = 1
BAD_INPUT = 2
INTERRUPTED = 130

_COMMANDS: tuple[Callable[..., int | None], ...] = (
    app.open,
    app.demo,
    init.init,
    rank.select,
    rank.export,
    match.match,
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
)
"""In the order of the help. A command's docstring is its help, and it returns its exit status, or None for 0."""
_DECODING_COMMANDS: tuple[Callable[..., None], ...] = (decoding.export, decoding.rescore)
"""These follow the commands that `lm` has of its own."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status. Any error becomes one line on stderr."""
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every console or pipe can show every entry.
    try:
        with system_errors_explained(), command_warnings():
            parser = _build_parser()
            arguments = with_a_flag_for_each_path(parser, sys.argv[1:] if arguments is None else arguments)
            status = parser(arguments, exit_on_error=False, print_error=False)
            sys.stdout.flush()
    except UnusedCliTokensError as error:
        stray = " ".join(map(repr, error.unused_tokens or ()))
        _print_error(f"This command has no use for {stray}. Put quotes around a text with spaces, or see --help.")
        return BAD_INPUT
    except (LexcurateError, CycloptsError) as error:
        _print_error(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As after `| head`. Python would complain again when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except SystemExit:
        raise
    except BaseException as error:  # A panic in Polars is no Exception.
        _print_error(log_unexpected(error))
        return UNEXPECTED_ERROR
    return int(status or 0)


def _build_parser() -> App:
    parser = App(
        name="lexcurate",
        help="Rank noisy gazetteers on evidence from your logs, review them by keyboard, and export compact lexicons.",
        version=VERSION,
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for order, command in enumerate(_COMMANDS):
        parser.command(command, sort_key=order)

    lm_group = lm.group(sort_key=len(_COMMANDS))
    for order, command in enumerate(_DECODING_COMMANDS, start=len(_COMMANDS)):
        lm_group.command(command, sort_key=order)
    parser.command(lm_group)
    return parser


def _print_error(message: str) -> None:
    one_line = " ".join(message.splitlines())
    print(f"lexcurate: {printable(one_line)}", file=sys.stderr)
