"""Files of lists that refer to each other, as a Rasa project's synonyms do to its lookup tables.

Such files are first read together, once. What each must know of the others then goes into its `ReadOptions`, so that it
is read and cached like any other file.
"""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.projects import project_of
from lexcurate.core.settings import Settings
from lexcurate.sources.formats.base import Linker
from lexcurate.sources.formats.registry import format_of
from lexcurate.sources.formats.text_files import PLAIN_LINES
from lexcurate.sources.list_files import ListFile
from lexcurate.sources.tables.roles import LIST
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import read_json, write_json

_STAGE = "links"
_LINKS_FILE = "links.json"


def with_links(files: list[ListFile], layout: Layout, settings: Settings, cache: Cache) -> list[ListFile]:
    """Return the files, each with what the others tell of it, and then any further files that they name."""
    groups: dict[Linker, list[ListFile]] = defaultdict(list)
    for file in files:
        if link := _linker_of(file):
            groups[link].append(file)
    if not groups:
        return files

    is_project = any(map(project_of, layout.lists))
    linked = {}
    named = {}
    for link, group in groups.items():
        for file, (facts, lists) in zip(group, _links_of(group, link, is_project, cache), strict=True):
            linked[file.name] = replace(file, options=replace(file.options, links=facts))
            for list_name, path in lists:
                named[Path(path), list_name] = _named_file(Path(path), list_name, file, layout, settings)

    # A file that another names is that list, and not also one of its own name.
    named_paths = {path for path, _ in named}
    return [*(linked.get(file.name, file) for file in files if file.path not in named_paths), *named.values()]


def _linker_of(file: ListFile) -> Linker | None:
    try:
        return format_of(file.path, LIST, file.options).link
    except LexcurateError:
        return None  # It comes again when the list is read.


def _links_of(group: list[ListFile], link: Linker, is_project: bool, cache: Cache) -> Any:
    """Return each file's `FileLinks` as JSON."""

    def build(folder: Path) -> None:
        links = link([(file.path, file.options) for file in group], is_project)
        as_json = [[facts, [[name, str(path)] for name, path in lists]] for facts, lists in links]
        write_json(folder / _LINKS_FILE, as_json)

    inputs = [is_project, [[str(file.path), cache.fingerprint(file.path), vars(file.options)] for file in group]]
    links = read_json(cache.result(_STAGE, link.__module__, inputs, build) / _LINKS_FILE)

    # Which other files the links depend on is known only now.
    named = [Path(path) for _, lists in links for _, path in lists]
    if named:
        fingerprints = [path.is_file() and cache.fingerprint(path) for path in named]
        links = read_json(cache.result(_STAGE, f"{link.__module__}/named", [inputs, fingerprints], build) / _LINKS_FILE)
    return links


def _named_file(path: Path, list_name: str, naming_file: ListFile, layout: Layout, settings: Settings) -> ListFile:
    name = Path(os.path.relpath(path, layout.root)).as_posix()
    options = settings.read_options("lists", list_name, name)
    # A setting that is meant for the files around it may take this one in too.
    is_plain = options.read_as in (None, naming_file.options.read_as)
    return ListFile(name, path, list_name, replace(options, read_as=PLAIN_LINES.name) if is_plain else options)
