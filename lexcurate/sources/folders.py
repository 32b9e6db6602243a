"""Which files an input has: those that its folders hold, and those that its patterns match."""

import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.core.layout import Layout, Locations
from lexcurate.core.paths import require_utf8_name, split_pattern
from lexcurate.core.project_files import holds_rasa_data
from lexcurate.core.projects import files_passed_over
from lexcurate.sources.file_names import is_clutter, is_code, suffix

MOST_FILES = 100_000
"""Of one kind of input. A folder with more is probably a whole disk, named by mistake."""
_CODE = "is not read, as it is named like source code or configuration. If it is data, give it the ending .txt."


@dataclass
class Listing:
    """The files of one kind of input."""

    files: dict[str, Path] = field(default_factory=dict)
    """By the name that reports, manifests and [files] give each: its path from the folder that it was found in."""
    unread: dict[str, str] = field(default_factory=dict)
    """Why each of some other files is not read, in words that follow its name."""
    subfolders: list[Path] = field(default_factory=list)
    """The subfolders that were not looked into."""


def data_files(path: Path) -> list[Path]:
    """Return the data files directly in a folder, or a file by itself. A path that does not exist has none."""
    if not path.is_dir():
        return [path] if path.exists() else []
    files = [child for child in path.iterdir() if not child.is_dir()]
    return sorted(require_utf8_name(file) for file in files if not is_clutter(file) and not is_code(file))


def input_files(layout: Layout, kind: str) -> Listing:
    """Return the files of "lists", "logs", "clicks" or "kg". Only lists are not looked for in subfolders.

    A folder's files do not include the workspace's own, or those that another input names.
    """
    locations: Locations = getattr(layout, kind)
    others = {*layout.inputs, layout.decisions, layout.searches}.difference(locations)
    others |= files_passed_over(locations, kind)
    return find_files(locations, with_subfolders=kind != "lists", others=others)


def find_files(locations: Locations, *, with_subfolders: bool = True, others: Collection[Path] = ()) -> Listing:
    """Return the files of some locations, each once, in the locations' order and then by name."""
    search = _Search(with_subfolders, others)
    names: dict[Path, str] = {}
    for location in locations:
        for path, start in search.files_of(location):
            name = require_utf8_name(path).relative_to(start).as_posix()
            if is_code(path) and not _is_exported(path):
                search.listing.unread[name] = _CODE
            else:
                names.setdefault(path, name)
            if len(names) > MOST_FILES:
                raise error_at(location, None, f"has over {MOST_FILES:,} files. Name fewer, or join them.")

    search.listing.files = {name: path for path, name in _told_apart(names).items()}
    return search.listing


def is_export(folder: Path) -> bool:
    """Return whether a folder holds an export of lexcurate's."""
    manifest = folder / "manifest.json"
    if not manifest.is_file():
        return False
    with manifest.open("rb") as file:
        return b'"made_by": "lexcurate' in file.read(200)


class _Search:
    """One walk over an input's locations."""

    def __init__(self, with_subfolders: bool, others: Collection[Path]) -> None:
        self.listing = Listing()
        self._with_subfolders = with_subfolders
        self._others = others
        self._visited: set[Path] = set()

    def files_of(self, location: Path) -> Iterator[tuple[Path, Path]]:
        """Yield each file, with the folder that its name starts at."""
        if pattern := split_pattern(location):
            start, rest = pattern
            paths = self._matches(start, rest)
        elif location.is_dir():
            start = location
            paths = self._files_in(location)
        else:
            start = location.parent
            paths = iter([location] if location.exists() else [])
        return ((path, start) for path in paths)

    def _matches(self, start: Path, pattern: str) -> Iterator[Path]:
        for path in sorted(start.glob(pattern)):
            folders = path.relative_to(start).parents[:-1]
            if any(self._is_passed_over(start / folder) for folder in folders):
                continue
            # A pattern that ends in .md asks for what a folder's listing would take for documentation.
            is_asked_for = suffix(path) and suffix(path) == suffix(Path(pattern))
            if path not in self._others and not is_clutter(path.with_suffix("") if is_asked_for else path):
                yield from self._take(path)

    def _files_in(self, folder: Path) -> Iterator[Path]:
        real_folder = folder.resolve()
        if real_folder in self._visited:  # A link may lead back to a folder above.
            return
        self._visited.add(real_folder)
        for path in sorted(folder.iterdir()):
            if not self._is_passed_over(path):
                yield from self._take(path)

    def _take(self, path: Path) -> Iterator[Path]:
        if path.is_dir() and self._with_subfolders:
            yield from self._files_in(path)
        elif path.is_dir():
            self.listing.subfolders.append(path)
        else:
            yield path

    def _is_passed_over(self, path: Path) -> bool:
        is_not_data = is_clutter(path) and not _is_rasa_markdown(path) and not _is_exported(path)
        return is_not_data or path in self._others or is_export(path)


def _is_exported(path: Path) -> bool:
    """Return whether the manifest beside a file names it. A list may well be called README or config."""
    if not is_export(path.parent):
        return False
    # A merge may have left a manifest that is not JSON, but each of its files still has a line like this.
    member = f'\n    {json.dumps(path.name, ensure_ascii=False)}: "'
    return member.encode(errors="replace") in path.with_name("manifest.json").read_bytes()


def _is_rasa_markdown(path: Path) -> bool:
    """Return whether a file that is named like documentation declares itself to be training data."""
    may_be = path.suffix == ".md" and not is_clutter(path.with_suffix("")) and path.is_file()
    return may_be and holds_rasa_data(path, "lists")


def _told_apart(names: dict[Path, str]) -> dict[Path, str]:
    """Return the names in one Unicode form. Those that several files share get their folders in front."""
    names = {path: unicodedata.normalize("NFC", name) for path, name in names.items()}
    deepest = max((len(path.parts) for path in names), default=0)
    for depth in range(2, deepest + 1):
        uses = Counter(names.values())
        for path, name in names.items():
            if uses[name] > 1 and name.count("/") < depth:
                names[path] = "/".join(path.parts[1:][-depth:])
    return names
