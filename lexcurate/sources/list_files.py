"""The files that hold a workspace's lists, and how each is to be read."""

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
from lexcurate.sources.formats.taggers.gate import GATE, read_gate_index

_SIDE_FILE_NAMES = {"ids.tsv", "spellings.tsv"}
_SIDE_FILE_START = b"list\tentry\t"


@dataclass(frozen=True)
class ListFile:
    """A file with one list or several."""

    name: str
    """As in `Listing.files`."""
    path: Path
    list_name: str
    """The list that it is, unless its rows name their own. Its settings are under that name."""
    options: ReadOptions


def list_files(layout: Layout, settings: Settings) -> tuple[list[ListFile], Listing]:
    """Return the files to read, and the listing that they come from, which also says what was passed over.

    A GATE index stands for the files that it names, and a file that it names twice is in two lists.
    """
    listing = input_files(layout, "lists")
    indexes = {name: path for name, path in listing.files.items() if suffix(path) == ".def"}
    indexed: list[ListFile] = []
    for index_name, index in indexes.items():
        for list_name, path in dict.fromkeys(read_gate_index(index, settings.encoding)):
            name = (Path(index_name).parent / path.relative_to(index.parent)).as_posix()
            options = settings.read_options("lists", list_name, name)
            if suffix(path) == ".lst":
                options = replace(options, read_as=options.read_as or GATE.name)
            indexed.append(ListFile(name, path, list_name, options))

    indexed_paths = {file.path for file in indexed}
    index_folders = {index.parent for index in indexes.values()}
    listing.subfolders = [
        folder for folder in listing.subfolders if not any(folder in path.parents for path in indexed_paths)
    ]
    files = []
    for name, path in listing.files.items():
        if name in indexes or path in indexed_paths or _is_export_side_file(path):
            continue
        if suffix(path) == ".lst" and path.parent in index_folders:
            listing.unread[name] = "is not read, as GATE's index beside it does not name it."
        else:
            list_name = _list_name(path, layout, listing)
            files.append(ListFile(name, path, list_name, settings.read_options("lists", list_name, name)))
    return indexed + files, listing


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


def _list_name(path: Path, layout: Layout, listing: Listing) -> str:
    """Return the file's own name, or its folder's if it is one of a MindMeld entity's files."""
    # A gazetteer that is opened by itself may have decisions under its own name.
    is_alone = len(listing.files) == 1 and layout.root in (path.parent, path.parent.parent)
    return (None if is_alone else entity_of(path)) or stem(path)


def _is_export_side_file(path: Path) -> bool:
    """Return whether the file is a table that an export has beside its lists. See `exports/side_files.py`."""
    if path.name not in _SIDE_FILE_NAMES or not path.with_name("manifest.json").is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SIDE_FILE_START)) == _SIDE_FILE_START
