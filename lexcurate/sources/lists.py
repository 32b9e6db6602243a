"""Which lists a workspace has, and the sources of each."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.layout import Layout
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.sources.file_names import stem
from lexcurate.sources.folders import Listing, input_files
from lexcurate.sources.formats.base import Batches
from lexcurate.sources.formats.own_exports.side_tables import with_side_values
from lexcurate.sources.formats.registry import format_of
from lexcurate.sources.inputs import read_entries
from lexcurate.sources.linked_files import with_links
from lexcurate.sources.list_files import ListFile, list_files, no_lists
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.split_tables import SplitTable, identity_of_types, split_table
from lexcurate.sources.tables.headers import LEAVE_OUT, list_columns
from lexcurate.sources.tables.roles import LIST
from lexcurate.storage.cache import Cache

_TYPE_SETTING = "type_column"


@dataclass(frozen=True)
class ListSource:
    """One file of a list, or the list's rows in a file that holds several."""

    file: ListFile
    options: ReadOptions
    table: SplitTable | None = None
    type_identity: str = ""
    """Picks the list's rows from `table`."""

    @property
    def path(self) -> Path:
        return self.file.path

    def read(self, report: ReadReport) -> Batches:
        """Yield the list's whole rows."""
        name = self.file.list_of(self.type_identity) if self.table else self.file.list_name
        return with_side_values(self._read_file(report), self.file.side_tables, name, self.options, report)

    def _read_file(self, report: ReadReport) -> Batches:
        if not self.table:
            return read_entries(self.path, self.options, report, whole_rows=True)
        left_out = ["ids"] if self.options.columns.get("id_column") == LEAVE_OUT else []
        return (batch.drop(left_out, strict=False) for batch in self.table.read(self.type_identity, report))

    def describe(self, cache: Cache) -> list[object]:
        """Return, as JSON, all that decides what is read."""
        options = [vars(self.file.options), vars(self.options)]
        fingerprints = [cache.fingerprint(path) for path in (self.path, *self.file.companions)]
        return [self.file.name, fingerprints, options, self.type_identity]


class Lists(NamedTuple):
    """All of a workspace's lists."""

    sources: dict[str, list[ListSource]]
    """By the list's name. Files that differ only in their endings are one list."""
    listing: Listing
    """Its `unread` takes in the files that turned out to hold no list."""


class _Table(NamedTuple):
    """A file in which a column of types has been looked for."""

    file: ListFile
    split: SplitTable


def find_lists(layout: Layout, settings: Settings, cache: Cache) -> Lists:
    """Return the lists. This reads each file whose rows name their lists, unless that is cached."""
    files, listing = list_files(layout, settings)
    sources: dict[str, list[ListSource]] = defaultdict(list)
    tables: list[_Table] = []
    without_lists: list[_Table] = []
    for file in with_links(files, layout, settings, cache):
        if _names_its_lists(file):
            split = split_table(file, cache, is_exact=True)
            for label in split.types:
                name = file.list_of(label)
                sources[name].append(ListSource(file, settings.read_options("lists", name, file.name), split, label))
            if not split.types and not split.report.is_companion:
                without_lists.append(_Table(file, split))
            continue

        is_to_be_split = file.options.columns.get(_TYPE_SETTING, LEAVE_OUT) != LEAVE_OUT
        if is_to_be_split:
            tables.append(_Table(file, split_table(file, cache)))
        if not is_to_be_split or not tables[-1].split.types:
            sources[file.list_name].append(ListSource(file, _without_types(file.options)))
    _refuse_unused_type_column(settings, tables)
    _note_files_without_lists(layout, without_lists, listing)

    with_own_files = set(sources)
    names = _name_types(tables, with_own_files)
    for file, split in tables:
        for type_identity in split.types:
            sources[names[type_identity]].append(ListSource(file, file.options, split, type_identity))
    _refuse_unused_read_settings(settings, sources, with_own_files | {table.file.list_name for table in tables})
    if not sources:
        raise no_lists(layout, listing)
    return Lists(dict(sorted(sources.items())), listing)


def _names_its_lists(file: ListFile) -> bool:
    try:
        format = format_of(file.path, LIST, file.options)
    except LexcurateError:
        return False  # It comes again when the list is read, along with whatever is wrong in other files.
    return bool(format.read_lists and format.names_lists)


def _note_files_without_lists(layout: Layout, tables: list[_Table], listing: Listing) -> None:
    """Add to the listing's unread files. A project's training data is put to use even so, as a log."""
    logs = set(input_files(layout, "logs").files.values()) if tables else set()
    for file, split in tables:
        if file.path not in logs:
            reasons = split.report.all_warnings() or [f"is read as {split.report.notes[0]}, and holds no list."]
            listing.unread[file.name] = reasons[0]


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
        picked = table.file.options.columns[_TYPE_SETTING]
        has_own_setting = (
            _TYPE_SETTING in settings.lists.get(table.file.list_name, {}) or picked != settings.type_column
        )
        by_setting[table.file.list_name if has_own_setting else None].append(table)

    for of_setting in by_setting.values():
        reports = {table.file.path: table.split.report for table in of_setting}
        if any(report.has_types for report in reports.values()):
            continue
        picked = of_setting[0].file.options.columns[_TYPE_SETTING]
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
