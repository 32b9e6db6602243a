"""Flags that take several paths, as in `--logs a.csv b.csv`, which is what a shell makes of `--logs *.csv`.

The parser's own `consume_multiple` would also take the workspace in `select --logs a.csv WORKSPACE` for a log.
"""

from collections.abc import Sequence
from pathlib import Path

from cyclopts import App, CycloptsError

from lexcurate.core.paths import absolute, names_something

_FLAGS = ("--lists", "--logs", "--clicks", "--kg")


def with_a_flag_for_each_path(parser: App, arguments: Sequence[str]) -> list[str]:
    """Return the arguments as `--logs a.csv --logs b.csv`, unless the command needs the later words itself."""
    repeated: list[str] = []
    further_paths = []
    flag = None
    for index, argument in enumerate(arguments):
        if argument == "--":
            repeated += arguments[index:]
            break
        if argument.startswith("-"):
            name = argument.partition("=")[0]
            flag = name if name in _FLAGS else None
        elif flag and repeated[-1] != flag:
            repeated.append(flag)
            further_paths.append(argument)
        repeated.append(argument)
    if not further_paths:
        return repeated

    all_exist = all(names_something(absolute(Path(path))) for path in further_paths)
    readings = [repeated, list(arguments)] if all_exist else [list(arguments), repeated]
    return next((reading for reading in readings if _parses(parser, reading)), readings[0])


def _parses(parser: App, arguments: list[str]) -> bool:
    try:
        parser.parse_args(arguments, exit_on_error=False, print_error=False)
    except CycloptsError:
        return False
    return True
