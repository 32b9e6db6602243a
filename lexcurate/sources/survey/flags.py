"""Which files a flag is meant for. `init` stores a flag for those alone, so that one command sets up unlike files."""

import itertools
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.setting_values import COLUMN_SETTINGS, READ_AS_SETTINGS
from lexcurate.sources.file_names import suffix
from lexcurate.sources.lines import read_text
from lexcurate.sources.survey.changes import NO_COLUMN, opened_with, with_column, without_columns
from lexcurate.sources.survey.reading import BINARY_ENDINGS
from lexcurate.sources.survey.results import InputFile, Table
from lexcurate.sources.tables.roles import simplify_name

SetTable = Callable[[InputFile, Table], None]
"""A function that gives a file another table, and surveys it again."""

_CHUNKS_SEARCHED = 64
"""Of a megabyte each, for a character that shows whether a file is UTF-8."""


def apply_flags(files: list[InputFile], flags: Mapping[str, Any], set_table: SetTable) -> list[str]:
    """Put each flag in the tables of the files that it fits, and return the names of those that fit none."""
    used: set[str] = set()
    for kind in COLUMN_SETTINGS:
        fitter = _Fitter([file for file in files if file.kind == kind], flags, set_table)
        fitter.fit_all(kind)
        used |= fitter.used
    return [name for name in flags if name not in used]


class _Fitter:
    """Fits the flags to the files of one kind. Those that a file can confirm go first."""

    def __init__(self, files: list[InputFile], flags: Mapping[str, Any], set_table: SetTable) -> None:
        self._files = files
        self._flags = flags
        self._set_table = set_table
        self.used: set[str] = set()

    def fit_all(self, kind: str) -> None:
        columns = {name: self._flags[name] for name in COLUMN_SETTINGS[kind] if name in self._flags}
        numbers = {name: column for name, column in columns.items() if isinstance(column, int)}
        names = {name: column for name, column in columns.items() if name not in numbers and column != NO_COLUMN}

        self._fit_encoding()
        self._fit_sheet()
        self._fit_names(names)
        self._fit_opening(READ_AS_SETTINGS.get(kind, ""), "read_as", self._files)
        self._fit_opening("separator", "separator", [file for file in self._files if _has_separator(file)])
        self._fit_names(names)  # Another format or separator may have brought the column to light.
        self._fit_numbers(numbers, no_header=kind in self._flags.get("no_header", ()))
        for name in columns.keys() - numbers.keys() - names.keys():
            with_columns = [file for file in self._files if file.survey.format not in ("lines", "verbatim")]
            self._apply(name, with_columns, partial(with_column, setting=name, column=NO_COLUMN))

    def _fit_encoding(self) -> None:
        if encoding := self._flags.get("encoding"):
            files = [file for file in self._files if _may_be_in(Path(file.path), encoding)]
            self._apply("encoding", files, partial(opened_with, setting="encoding", value=encoding))
            self.used.add("encoding")  # If every file shows itself to be UTF-8, no harm is done.

    def _fit_sheet(self) -> None:
        if sheet := self._flags.get("sheet"):
            files = [file for file in self._files if sheet.casefold() in _sheet_names(file)]
            self._apply("sheet", files, partial(opened_with, setting="sheet", value=sheet))

    def _fit_names(self, names: Mapping[str, str]) -> None:
        for name, column in names.items():
            files = [file for file in self._files if _has_column(file, column)]
            self._apply(name, files, partial(with_column, setting=name, column=column))

    def _fit_opening(self, flag: str, setting: str, candidates: list[InputFile]) -> None:
        if value := self._flags.get(flag):
            files = _in_need(candidates, {setting: value}) or candidates
            self._apply(flag, files, partial(opened_with, setting=setting, value=value))

    def _fit_numbers(self, numbers: Mapping[str, int], *, no_header: bool) -> None:
        """Fit the flags that any table would take: to the tables that need them, or else to those with no header."""
        wanted: Table = {**numbers, "no_header": True} if no_header else dict(numbers)
        if not wanted:
            return
        least_width = max(numbers.values(), default=1)
        tables = [file for file in self._files if len(file.survey.picks) >= least_width]
        if no_header:
            tables = [file for file in tables if not file.survey.has_fixed_header]

        def change(table: Table) -> Table:
            if no_header and not table.get("no_header"):
                table = without_columns(table) | {"no_header": True}
            for name, column in numbers.items():
                table = with_column(table, name, column)
            return table

        files = _in_need(tables, wanted) or [file for file in tables if not file.survey.header] or tables
        for flag in wanted:
            self._apply(flag, files, change)

    def _apply(self, flag: str, files: list[InputFile], change: Callable[[Table], Table]) -> None:
        for file in files:
            self.used.add(flag)
            table = change(file.table)
            if table != file.table:
                self._set_table(file, table)


def _in_need(files: list[InputFile], wanted: Table) -> list[InputFile]:
    """Return the files that cannot be read as they are, and those that an earlier run gave the same settings."""
    return [file for file in files if file.survey.problem or wanted.items() <= file.table.items()]


def _has_separator(file: InputFile) -> bool:
    return file.survey.format in ("csv", "analytics")


def _sheet_names(file: InputFile) -> list[str]:
    return [name.strip().casefold() for name in file.survey.sheets]


def _has_column(file: InputFile, column: str) -> bool:
    """Return whether the header has the name. If no header is known, any of the first rows may be one."""
    survey = file.survey
    rows = [survey.header] if survey.header else survey.rows
    wanted = simplify_name(column) or column
    return survey.is_table and any((simplify_name(cell) or cell) == wanted for cells in rows for cell in cells)


def _may_be_in(path: Path, encoding: str) -> bool:
    """Return False for a file that shows itself to be UTF-8, or that has no encoding."""
    if suffix(path) in BINARY_ENDINGS:
        return False
    try:
        is_ascii = all(map(str.isascii, itertools.islice(read_text(path, "utf-8"), _CHUNKS_SEARCHED)))
    except (LexcurateError, OSError):
        return True
    return encoding == "utf-8" or (is_ascii and not encoding.startswith("utf-16"))
