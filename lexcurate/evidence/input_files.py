"""A workspace's input files: the task of reading that each belongs to, and the name that the manifest gives it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from lexcurate.core.layout import LISTS_FOLDER, Layout
from lexcurate.core.settings import Settings
from lexcurate.decisions.source_lists import SourceLists
from lexcurate.evidence.files_report import file_warnings
from lexcurate.runtime.threads import in_parallel
from lexcurate.sources.file_names import is_gzipped, stem
from lexcurate.sources.folders import Listing, data_files, input_files
from lexcurate.sources.lists import ListSource
from lexcurate.storage.cache import Cache, digest

Kind = Literal["lists", "logs", "clicks", "searches", "types"]
"""A kind of input, which is also the name of its stage in the cache."""

_LONGEST_SHORT_LOG = 256 << 10
"""In bytes. Below this, the fixed costs of a shard would outweigh those of its lines."""
_GROUP_BYTES = 2 << 20
"""The mean size of a group of short logs. A change to one of them has the whole group read and matched again."""
_USUAL_COMPRESSION = 4
"""About how many times its size a gzipped log holds."""
_BYTES_PER_FILE = 4 << 10
"""What opening a file and telling its format count for, in a group's size."""


class Input(NamedTuple):
    """One task of reading: a list, some log or click files, the stored searches, or the whole graph."""

    kind: Kind
    name: str
    """A group of files goes by the name of its first."""


SEARCHES = Input("searches", "live search")
GRAPH = Input("types", "all")


@dataclass(frozen=True)
class InputFiles:
    """The files of a workspace, as they were when each listing was first asked for."""

    layout: Layout
    settings: Settings
    cache: Cache

    @cached_property
    def source_lists(self) -> SourceLists:
        return SourceLists(self.layout, self.settings, self.cache)

    @cached_property
    def by_list(self) -> dict[str, list[Path]]:
        """The files of each list, by the list's name."""
        return {name: [source.path for source in sources] for name, sources in self.source_lists.sources.items()}

    @property
    def configurable_names(self) -> set[str]:
        """The names that [lists.NAME] may have: those of the lists, and of the tables that are split into lists."""
        sources = [source for of_list in self.source_lists.sources.values() for source in of_list]
        return {*self.by_list, *(stem(source.path) for source in sources if source.table)}

    @cached_property
    def listings(self) -> dict[str, Listing]:
        """The files of each kind of input, by the word that starts their names in reports and in the manifest."""
        others = {kind: input_files(self.layout, kind) for kind in ("logs", "clicks", "kg")}
        return {LISTS_FOLDER: self.source_lists.lists.listing, **others}

    @cached_property
    def log_groups(self) -> dict[Input, dict[str, Path]]:
        """The files of each input of logs or clicks, by their names."""
        kinds: list[Kind] = ["logs", "clicks"]
        return {Input(kind, next(iter(group))): group for kind in kinds for group in _groups(self.listings[kind].files)}

    @cached_property
    def by_input(self) -> dict[Input, list[Path]]:
        """The files of every input. The graph is always one of the inputs, even when it has no files."""
        files = {Input("lists", name): paths for name, paths in self.by_list.items()}
        files |= {source: list(group.values()) for source, group in self.log_groups.items()}
        if self.layout.searches.exists():
            files[SEARCHES] = [self.layout.searches]
        files[GRAPH] = list(self.listings["kg"].files.values())
        return files

    def largest_size(self) -> int:
        """Return the size in bytes of the largest input."""
        named_files = [path for location in self.settings.paths().values() for path in data_files(location)]
        return max(*map(self.size_of, self.by_input), *(path.stat().st_size for path in named_files), 0)

    def by_name(self) -> dict[str, Path]:
        """Return each input file, by the name that the manifest gives it, such as "logs/june.txt"."""
        files: dict[str, Path] = {}
        for kind, listing in self.listings.items():
            files |= {f"{kind}/{name}": path for name, path in listing.files.items()}
        for setting, location in self.settings.paths().items():
            files |= {f"{setting}/{path.name}": path for path in data_files(location)}
        if self.layout.searches.exists():
            files[self.layout.searches.name] = self.layout.searches
        # A GATE index can name files in subfolders, which a listing does not reach.
        for sources in self.source_lists.sources.values():
            files |= {list_file_name(source): source.path for source in sources}
        return files

    def fingerprints(self) -> dict[str, str]:
        """Return the SHA-256 of each file, by the names of `by_name`."""
        files = self.by_name()
        # Handing a short file to a thread would cost more than hashing it.
        long_files = {name: path for name, path in files.items() if path.stat().st_size > _LONGEST_SHORT_LOG}
        known = dict(zip(long_files, in_parallel(self.cache.fingerprint, long_files.values()), strict=True))
        return {name: known.get(name) or self.cache.fingerprint(path) for name, path in files.items()}

    def warnings(self, folders: Iterable[Path]) -> list[str]:
        """Return what went unused in the files that were read into some folders, and which files went unread."""
        return file_warnings(folders, self.listings)

    def size_of(self, source: Input) -> int:
        return sum(path.stat().st_size for path in self.by_input[source])


def _groups(files: dict[str, Path]) -> Iterator[dict[str, Path]]:
    """Yield the files in order: each long one alone, and short neighbours together.

    Whether a group ends after a file is drawn from that file's own name and size. So a file that comes, goes or grows
    changes only its own group, where groups of a fixed size would all shift.
    """
    group: dict[str, Path] = {}
    for name, path in files.items():
        size = path.stat().st_size * (_USUAL_COMPRESSION if is_gzipped(path) else 1)
        is_long = size > _LONGEST_SHORT_LOG
        if is_long and group:
            yield group
            group = {}

        group[name] = path
        draw = int(digest(name), 16) % _GROUP_BYTES
        if is_long or draw < size + _BYTES_PER_FILE:
            yield group
            group = {}
    if group:
        yield group


def list_file_name(source: ListSource) -> str:
    """Return the name that reports and the manifest give to a list's file."""
    return f"{LISTS_FOLDER}/{source.file.name}"
