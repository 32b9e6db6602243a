"""The text of lexcurate.toml as plain values: its version, where the inputs are, and the settings."""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from lexcurate.core.errors import error_at, suggestion

NAME = "lexcurate.toml"
FORMAT_VERSION = 2
"""Version 2 added [inputs] and [files]. A file that has neither is still written as version 1."""
INPUT_NAMES = ("lists", "logs", "clicks", "kg", "labelled")
"""What [inputs] may name."""
LARGEST_FILE = 100_000_000
"""In bytes."""
DEEPEST = 100

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = rf"(?<![^\s\[{{,])(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{DEEPEST}}}"
"""A dotted key of too many parts, for which the parser would need time and memory by their square."""
_TOO_DEEP = f"has a value that is nested too deeply, past the limit of {DEEPEST} levels. Remove it."
_TOO_MANY_DIGITS = "has a number that is too large. Make it smaller."


class WorkspaceFile(NamedTuple):
    """What a lexcurate.toml holds."""

    inputs: dict[str, list[str]]
    """The files, folders and patterns of some of the `INPUT_NAMES`, as they were typed."""
    settings: dict[str, Any]
    """These have not been checked yet."""


def read_workspace_file(path: Path) -> WorkspaceFile:
    """Return what the file holds, which is nothing if it does not exist."""
    values = _parse(path)
    _check_version(path, values.pop("version", 1))
    inputs = _parse_inputs(path, values.pop("inputs", {}))
    if "scheduler" in values:  # Whoever answers at that address can run code here, and this file comes with a clone.
        raise error_at(path, None, "cannot name a scheduler. Pass --scheduler instead.")
    for name in INPUT_NAMES:
        if isinstance(values.get(name), str | list):
            raise error_at(path, None, f"names the files of {name} in the wrong place. Put that line under [inputs].")
    return WorkspaceFile(inputs, {name.replace("-", "_"): value for name, value in values.items()})


def read_text(path: Path) -> str:
    if not path.exists():
        return ""
    if path.stat().st_size > LARGEST_FILE:
        raise error_at(path, None, f"is longer than the limit of {LARGEST_FILE:,} bytes, so it is no settings file.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise error_at(path, None, "is not UTF-8 text. Save it again as UTF-8.") from None


def _parse(path: Path) -> dict[str, Any]:
    text = read_text(path)
    if text.count(".") >= DEEPEST and re.search(_DEEP_KEY, text):
        raise error_at(path, None, _TOO_DEEP)
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise error_at(path, None, str(error)) from None
    except RecursionError:
        raise error_at(path, None, _TOO_DEEP) from None
    except ValueError:
        raise error_at(path, None, _TOO_MANY_DIGITS) from None
    _refuse_unprintable(path, values, depth=0)
    return values


def _refuse_unprintable(path: Path, value: Any, depth: int) -> None:
    """Raise an error for a value that no message could quote, because `repr` gives up on it."""
    if depth > DEEPEST:
        raise error_at(path, None, _TOO_DEEP)
    if isinstance(value, int) and value.bit_length() > 128:
        raise error_at(path, None, _TOO_MANY_DIGITS)
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_unprintable(path, item, depth + 1)


def _check_version(path: Path, version: Any) -> None:
    try:
        number = float(str(version))
    except ValueError:
        number = 0
    if number < 1 or not number.is_integer():
        raise error_at(path, None, f"version must be a whole number, as in version = 1, not {version!r}.")
    if number > FORMAT_VERSION:
        raise error_at(path, None, "is in a newer format than this release reads. Upgrade lexcurate.")


def _parse_inputs(path: Path, table: Any) -> dict[str, list[str]]:
    if not isinstance(table, dict):
        raise error_at(path, None, 'inputs must be a table: [inputs], and under it lists = ["city.csv"].')

    inputs = {}
    for name, value in table.items():
        if name not in INPUT_NAMES:
            advice = suggestion(name, INPUT_NAMES) or " A setting must come above the first [table]."
            raise error_at(path, None, f"[inputs] has no {name!r}.{advice}")
        locations = value if isinstance(value, list) else [value]
        if not all(isinstance(location, str) and location.strip() and "\0" not in location for location in locations):
            raise error_at(path, None, f"{name} in [inputs] must be a path or a list of paths, not {value!r}.")
        inputs[name] = locations
    return inputs
