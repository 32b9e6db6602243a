"""The files that hold a workspace's lists, and how each is to be read.

Some files only describe those beside them: GATE's index, and an export's manifest and side tables.
"""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.paths import split_pattern
from lexcurate.core.projects import project_of
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.sources.file_names import stem, suffix
from lexcurate.sources.folders import Listing, input_files
from lexcurate.sources.formats.assistants.mindmeld import entity_of
from lexcurate.sources.formats.own_exports.hotwords import HOT_WORDS
from lexcurate.sources.formats.own_exports.manifest import Export, export_of, has_damaged_manifest, original_list
from lexcurate.sources.formats.own_exports.side_tables import PHRASES, is_phrase_table, side_tables_in
from lexcurate.sources.formats.own_exports.speech import is_derived, is_for_speech
from lexcurate.sources.formats.taggers.gate import GATE, could_be_gate_list, read_gate_index
from lexcurate.sources.formats.taggers.spacy import EXPORTED_SPACY
from lexcurate.sources.formats.text_files import VERBATIM

_USUAL_INDEX = "lists.def"
_DAMAGED_MANIFEST = "is not read, as it is damaged, so the lists may not be as they were exported. Export them again."
_EXPORTED_AS = {"txt": VERBATIM, "gate": GATE, "spacy": EXPORTED_SPACY, "hotwords": HOT_WORDS}
"""The formats of an export whose files do not always declare themselves, so that the manifest has to."""


@dataclass(frozen=True)
class ListFile:
    """A file with one list or several."""

    name: str
    """As in `Listing.files`."""
    path: Path
    list_name: str
    """The list that it is, unless its rows name their own. Its settings are under that name."""
    options: ReadOptions
    export: Export | None = None
    side_tables: tuple[Path, ...] = ()

    @property
    def companions(self) -> list[Path]:
        """The other files that bear on what is read from this one."""
        phrase_tables = [self.path.with_name(PHRASES)] if is_for_speech(self.path, self.options) else []
        return [*self.side_tables, *phrase_tables, *([self.export.manifest] if self.export else [])]

    def list_of(self, label: str) -> str:
        """Return the list that one of the file's labels stands for."""
        return original_list(label, self.export)


def list_files(layout: Layout, settings: Settings) -> tuple[list[ListFile], Listing]:
    """Return the files to read, and the listing that they come from, which also says what was passed over."""
    listing = input_files(layout, "lists")
    return files_in(listing, settings, layout.root), listing


def files_in(listing: Listing, settings: Settings, root: Path) -> list[ListFile]:
    """Return the files of a listing that are to be read, and note in it what is not.

    A GATE index stands for the files that it names, and a file that it names twice is in two lists.
    """
    indexes = {name: path for name, path in listing.files.items() if suffix(path) == ".def"}
    indexed = [file for name in indexes for file in _files_of_index(name, listing, settings)]
    indexed_paths = {file.path for file in indexed}
    index_folders = {index.parent for index in indexes.values()}
    listing.subfolders = [
        folder for folder in listing.subfolders if not any(folder in path.parents for path in indexed_paths)
    ]

    types_in = functools.cache(functools.partial(_major_types_in, encoding=settings.encoding))
    files = list(indexed)
    for name, path in listing.files.items():
        if name in indexes or path in indexed_paths:
            continue
        if suffix(path) == ".lst" and path.parent in index_folders:
            listing.unread[name] = "is not read, as GATE's index beside it does not name it."
        elif suffix(path) == ".lst" and path in types_in(path.parent):
            files += [_gate_list(name, path, label, settings) for label in types_in(path.parent)[path]]
        else:
            files.append(_list_file(name, path, _own_label(path, root, listing), settings))
    for folder, name in {file.path.parent: file.name for file in files}.items():
        if has_damaged_manifest(folder):
            listing.unread[Path(name).with_name("manifest.json").as_posix()] = _DAMAGED_MANIFEST
    return _with_side_tables(files)


def no_lists(layout: Layout, listing: Listing) -> LexcurateError:
    """Return the error for a workspace that has no lists."""
    first = layout.lists[0] if layout.lists else layout.root
    where = layout.root if split_pattern(first) else first
    advice = "Put one file there for each list, such as city.txt."
    if listing.subfolders:
        advice = f"Its subfolders are not read: name one, or run `lexcurate init` with --lists '{first}/**'."
    elif (project := project_of(first)) and project.without_lists and not listing.unread:
        advice = f"It is a {project.name} project, and {project.without_lists}"
    elif listing.unread:
        advice = " ".join(next(iter(listing.unread.items())))
    return LexcurateError(f"{where} holds no lists. {advice}")


def _own_label(path: Path, root: Path, listing: Listing) -> str:
    """Return the file's own name, or its folder's if it is one of a MindMeld entity's files."""
    # A gazetteer that is opened by itself may have decisions under its own name.
    is_alone = len(listing.files) == 1 and root in (path.parent, path.parent.parent)
    return (None if is_alone else entity_of(path)) or stem(path)


def _files_of_index(index_name: str, listing: Listing, settings: Settings) -> list[ListFile]:
    """Return the files that a GATE index names, and put what it has besides in the listing."""
    index = listing.files[index_name]
    options = settings.read_options("lists", "", index_name)
    lines = list(read_gate_index(index, "utf-8" if export_of(index) else options.encoding))
    unused = dict.fromkeys(field for line in lines for field in line.unused_fields if field not in options.ignore)
    if not lines:
        listing.unread[index_name] = "is not read, as it gives no file a type, as in city.lst:city."
    elif unused:
        problem = f"has {' and '.join(unused)}, which are not used: each major type is one list."
        listing.unread[index_name] = f"{problem} If that is meant, set `ignore` for the file in lexcurate.toml."

    files = []
    for label, path in dict.fromkeys((line.list_name, line.path) for line in lines):
        name = (Path(index_name).parent / path.relative_to(index.parent)).as_posix()
        files.append(_gate_list(name, path, label, settings))
    return files


def _major_types_in(folder: Path, encoding: str) -> dict[Path, dict[str, None]]:
    """Return the types that a folder's index gives each file, so that one that is opened alone is the same list."""
    types: dict[Path, dict[str, None]] = {}
    if (folder / _USUAL_INDEX).is_file():
        for line in read_gate_index(folder / _USUAL_INDEX, encoding):
            types.setdefault(line.path, {})[line.list_name] = None
    return types


def _gate_list(name: str, path: Path, major_type: str, settings: Settings) -> ListFile:
    file = _list_file(name, path, major_type, settings)
    if file.options.read_as or not could_be_gate_list(path, file.options):
        return file
    return replace(file, options=replace(file.options, read_as=GATE.name))


def _list_file(name: str, path: Path, label: str, settings: Settings) -> ListFile:
    """Return a file whose list is called `label`, unless it comes from an export, which calls its lists otherwise."""
    export = export_of(path)
    list_name = original_list(label, export)
    options = settings.read_options("lists", list_name, name)
    if export:
        # The settings for all files are meant for the user's own.
        options = replace(options, encoding="utf-8", separator="\t" if export.format == GATE.name else None)
    if export and export.format in _EXPORTED_AS and not options.read_as and not is_for_speech(path, options):
        options = replace(options, read_as=_EXPORTED_AS[export.format].name)
    return ListFile(name, path, list_name, options, export)


def _with_side_tables(files: list[ListFile]) -> list[ListFile]:
    """Return the files that are not side tables, each with those that are beside it."""
    tables_in = functools.cache(side_tables_in)

    def is_side_table(file: ListFile) -> bool:
        is_read_as_a_list = not file.export and (file.options.read_as or "type_column" in file.options.columns)
        is_beside_lists = (
            file.path in tables_in(file.path.parent) or is_phrase_table(file.path) or is_derived(file.path)
        )
        return is_beside_lists and not is_read_as_a_list

    lists = [file for file in files if not is_side_table(file)] or files
    paths = {file.path for file in lists}
    return [
        replace(file, side_tables=tuple(table for table in tables_in(file.path.parent) if table not in paths))
        for file in lists
    ]
