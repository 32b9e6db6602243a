"""Which lists a folder holds, and the files of each."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.settings import ReadOptions, Settings
from lexcurate.sources.folders import data_files, is_export_side_file, stem, suffix
from lexcurate.sources.formats.multi_list import list_names, multi_list_format, read_gate_index
from lexcurate.sources.inputs import Batches, read_entries
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.split_tables import SplitTable, identity_of_types, split_table
from lexcurate.sources.tables.headers import LEAVE_OUT, list_columns
from lexcurate.storage.cache import Cache

_TYPE_SETTING = "type_column"


@dataclass(frozen=True)
class ListSource:
    """One file of a list, or the rows of one type in a table."""

    path: Path
    options: ReadOptions
    name: str
    """Picks the list from a file that holds several. In a split table, this is the type's identity."""
    table: SplitTable | None = None

    def read(self, report: ReadReport) -> Batches:
        """Yield the list's whole rows."""
        if self.table:
            return self.table.read(self.name, report)
        return read_entries(self.path, self.options, report, self.name, whole_rows=True)

    def describe(self, cache: Cache) -> list[object]:
        """Return, as JSON, all that decides what is read."""
        return [self.path.name, cache.fingerprint(self.path), vars(self.options), self.name]


class _Table(NamedTuple):
    """A file in which a column of types has been looked for."""

    name: str
    """The list that it would be, unsplit. Its settings are under that name."""
    path: Path
    options: ReadOptions
    split: SplitTable


def list_sources(folder: Path, settings: Settings, cache: Cache) -> dict[str, list[ListSource]]:
    """Return the sources of each list, by the list's name. This reads any table that is to be split, unless cached."""
    sources: dict[str, list[ListSource]] = defaultdict(list)
    tables: list[_Table] = []
    for name, paths in list_files(folder, settings.encoding).items():
        options = settings.read_options("lists", name)
        for path in paths:
            split = split_table(path, options, cache) if _is_to_be_split(path, options) else None
            if split:
                tables.append(_Table(name, path, options, split))
            if not split or not split.types:
                sources[name].append(ListSource(path, _without_types(options), name))
    _refuse_unused_type_column(settings, tables)

    with_own_files = set(sources)
    names = _name_types(tables, with_own_files)
    for _, path, options, split in tables:
        for type_identity in split.types:
            sources[names[type_identity]].append(ListSource(path, options, type_identity, split))
    _refuse_unused_read_settings(settings, sources, with_own_files | {table.name for table in tables})
    return dict(sorted(sources.items()))


def list_files(folder: Path, encoding: str = "utf-8") -> dict[str, list[Path]]:
    """Return the files of each list, by the list's name. Files that differ only in their suffixes are one list.

    A table counts as one list here, whether or not a column of types splits it.
    """
    files_by_list: dict[str, list[Path]] = {}
    paths = [path for path in data_files(folder) if not is_export_side_file(path)]
    distinct_pairs = dict.fromkeys(_pair_with_list_names(paths, encoding))
    for name, path in distinct_pairs:
        files_by_list.setdefault(unicodedata.normalize("NFC", name), []).append(path)

    if not files_by_list:
        raise LexcurateError(f"{folder} holds no lists. Put one file there for each list, such as city.txt.")
    return dict(sorted(files_by_list.items()))


def _pair_with_list_names(paths: list[Path], encoding: str) -> list[tuple[str, Path]]:
    """Return a list's name and a file for each list in each file. A GATE index names the files that it mentions."""
    gate_indexes = [path for path in paths if suffix(path) == ".def"]
    pairs = [pair for index in gate_indexes for pair in read_gate_index(index, encoding)]

    gate_files = {*gate_indexes, *(path for _, path in pairs)}
    for path in paths:
        if path not in gate_files:
            pairs += [(name, path) for name in list_names(path, encoding)]
    return pairs


def _is_to_be_split(path: Path, options: ReadOptions) -> bool:
    is_asked_for = options.columns.get(_TYPE_SETTING, LEAVE_OUT) != LEAVE_OUT
    return is_asked_for and not multi_list_format(path, options.encoding)


def _without_types(options: ReadOptions) -> ReadOptions:
    columns = {setting: column for setting, column in options.columns.items() if setting != _TYPE_SETTING}
    return replace(options, columns=columns)


def _name_types(tables: list[_Table], other_lists: set[str]) -> dict[str, str]:
    """Return the list of each type's identity: one that differs from it only in case, or its most common spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for table in tables:
        for type_identity, rows in table.split.types.items():
            spellings[type_identity].update(rows.spellings)
    if not spellings:
        return {}

    # Of equally common spellings, the last in sorted order is the one in lower case.
    names = {found: max(sorted(counts, reverse=True), key=counts.__getitem__) for found, counts in spellings.items()}
    others = sorted(other_lists)
    for found, name in zip(identity_of_types(others), others, strict=True):
        if names.get(found) not in other_lists:
            names[found] = name
    return names


def _refuse_unused_type_column(settings: Settings, tables: list[_Table]) -> None:
    """Raise an error if a setting picks a column of types that none of its files has, as it must be mistyped."""
    by_setting: dict[str | None, list[_Table]] = defaultdict(list)
    for table in tables:
        has_own_setting = _TYPE_SETTING in settings.lists.get(table.name, {})
        by_setting[table.name if has_own_setting else None].append(table)

    for of_setting in by_setting.values():
        reports = {table.path: table.split.report for table in of_setting}
        if any(report.has_types for report in reports.values()):
            continue
        picked = of_setting[0].options.columns[_TYPE_SETTING]
        path, report = max(reports.items(), key=lambda item: len(item[1].column_names))
        if not report.column_names:
            raise error_at(path, None, f"is not a table with a column {picked!r}, so --type-column cannot split it.")
        raise error_at(path, None, f"has no column {picked!r} for --type-column. {list_columns(report.column_names)}")


def _refuse_unused_read_settings(settings: Settings, sources: dict[str, list[ListSource]], of_files: set[str]) -> None:
    """Raise an error if [lists.NAME] says how to read a list that is only a type in a table."""
    unused = sorted(name for name in sources.keys() - of_files if settings.read_settings_of(name))
    if unused:
        name = unused[0]
        path = sources[name][0].path
        problem = f"The list {name} comes from {path.name}, so [lists.{name}] cannot say how it is read."
        raise LexcurateError(f"{problem} Move {', '.join(settings.read_settings_of(name))} to [lists.{stem(path)}].")


def meant_list(typed: str, names: Sequence[str]) -> str | None:
    """Return the list with this name, or else the only one that differs from it in case alone."""
    wanted = unicodedata.normalize("NFC", typed.strip())
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return alike[0] if len(alike) == 1 else None
