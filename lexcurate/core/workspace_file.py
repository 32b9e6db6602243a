"""The text of lexcurate.toml as plain values: its version, where the inputs are, and the settings."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from lexcurate.core.errors import error_at, suggestion

NAME = "lexcurate.toml"
FORMAT_VERSION = 2
"""Version 2 added [inputs] and [files]. A file that has neither is still written as version 1."""
INPUT_NAMES = ("lists", "logs", "clicks", "kg", "labelled")
"""What [inputs] may name."""


class WorkspaceFile(NamedTuple):
    """What a lexcurate.toml holds."""

    inputs: dict[str, list[str]]
    """The files, folders and patterns of some of the `INPUT_NAMES`, as they were typed."""
    settings: dict[str, Any]
    """These have not been checked yet."""


def read_workspace_file(path: Path) -> WorkspaceFile:
    """Return what the file holds, which is nothing if it does not exist."""
    try:
        values = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise error_at(path, None, str(error)) from None
    except RecursionError:
        raise error_at(path, None, "has a value that is nested too deeply. Remove it.") from None
    except UnicodeError:
        raise error_at(path, None, "is not UTF-8 text. Save it again as UTF-8.") from None

    _check_version(path, values.pop("version", 1))
    inputs = _parse_inputs(path, values.pop("inputs", {}))
    if "scheduler" in values:  # Whoever answers at that address can run code here, and this file comes with a clone.
        raise error_at(path, None, "cannot name a scheduler. Pass --scheduler instead.")
    for name in INPUT_NAMES:
        if isinstance(values.get(name), str | list):
            raise error_at(path, None, f"names the files of {name} in the wrong place. Put that line under [inputs].")
    return WorkspaceFile(inputs, {name.replace("-", "_"): value for name, value in values.items()})


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig") if path.exists() else ""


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
