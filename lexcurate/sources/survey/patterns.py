"""The tables of many files, as few tables with patterns for names."""

import fnmatch
import glob
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from lexcurate.core.read_options import table_of
from lexcurate.sources.survey.results import Table

_FEWEST_FOR_A_PATTERN = {"lists": 50, "logs": 2, "clicks": 2, "kg": 2}
"""A pattern also takes in the files that come later. A log is the next of a series, but a list is something new."""


def merged_tables(
    kind: str, stored: Mapping[str, Mapping[str, Any]], wanted: dict[str, Table], *, may_grow: bool = False
) -> dict[str, Table]:
    """Return the stored tables of one kind of input, changed so that each file has just the table that is wanted.

    `may_grow` says that the input is a folder or a pattern, so that even one log is the start of a series.
    """
    fewest = 1 if may_grow and kind != "lists" else _FEWEST_FOR_A_PATTERN[kind]
    tables = {name: dict(table) for name, table in stored.items()}
    for pattern in tables.keys() - wanted.keys():
        # A file's own table can override a pattern's setting, but it cannot take one away.
        for name in _matching(wanted, pattern):
            tables[pattern] = {setting: value for setting, value in tables[pattern].items() if setting in wanted[name]}

    without_own = [name for name in wanted if name not in tables]
    covered: set[str] = set()
    for pattern in dict.fromkeys(pattern for level in _patterns_by_level(without_own) for pattern in level):
        names = _matching(wanted, pattern)
        are_alike = all(wanted[name] == wanted[names[0]] for name in names)
        if are_alike and len(set(names) - covered) >= fewest:
            covered.update(names)
            if any(table_of(tables, name) != wanted[name] for name in names):
                # A later file in the wrong encoding would be garbled without a word, so each has its own.
                tables[pattern] = {name: value for name, value in wanted[names[0]].items() if name != "encoding"}

    patterns = {pattern: table for pattern, table in tables.items() if pattern not in wanted}
    for name, table in wanted.items():
        if name in tables or table_of(patterns, name) != table:
            tables[name] = table
    return tables


def _matching(wanted: dict[str, Table], pattern: str) -> list[str]:
    return [name for name in wanted if fnmatch.fnmatchcase(name, pattern)]


def _patterns_by_level(names: list[str]) -> list[list[str]]:
    """Return the patterns that the names suggest, the widest first: *.csv, then web/*.csv, then web/queries-*.csv."""
    by_ending, by_folder, by_series = [], [], []
    for name in names:
        path = PurePosixPath(name)
        ending = glob.escape("".join(path.suffixes[-2:]) if path.suffix == ".gz" else path.suffix)
        if ending:
            by_ending.append(f"*{ending}")
        if len(path.parts) > 1:
            by_folder.append(f"{glob.escape(path.parts[0])}/*{ending}")
        if re.search("[0-9]", name):
            by_series.append(re.sub(r"[0-9]+(?:[-_./][0-9]+)*", "*", glob.escape(name)))
    return [by_ending, by_folder, by_series]
