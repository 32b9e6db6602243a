"""How one input file is to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

Column = str | int
"""A column's name, or its number from 1. The name `none` leaves an optional column out."""


@dataclass(frozen=True)
class ReadOptions:
    """The settings that bear on one file. What is None is found from the file itself."""

    encoding: str = "utf-8"
    no_header: bool = False
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The columns that the user picked, by the setting that picks each."""
    read_as: str | None = None
    """The name of a format in `sources.formats.registry`."""
    separator: str | None = None
    """The character between the cells of a CSV file."""
    sheet: str | None = None
    header_line: int | None = None
    """Where the header is, for one that no name gives away."""
    ignore: Sequence[str] = ()
    """The columns and sheets that the user knows to be unused, and is not warned of."""
    links: Any = None
    """No setting, but what the workspace's other files tell of this one. See `sources/linked_files.py`."""
    language: str | None = None
    """The language of the labels to take from a vocabulary that has several, or "none" for all of them."""


def table_of(tables: Mapping[str, Mapping[str, Any]], file_name: str) -> dict[str, Any]:
    """Return what the tables under [files.KIND] say of a file.

    Its own name overrides a pattern, and a later pattern an earlier.
    """
    values: dict[str, Any] = {}
    for pattern, table in tables.items():
        if fnmatchcase(file_name, pattern):
            values |= table
    return values | dict(tables.get(file_name, {}))
