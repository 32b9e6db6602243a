"""Where a workspace keeps its inputs and what is written about them."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lexcurate.core import workspace_file
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.paths import PathLike, absolute, expand_home, names_something, split_pattern
from lexcurate.core.projects import project_in
from lexcurate.core.workspace_file import read_workspace_file

Locations = tuple[Path, ...]
"""Where one kind of input is. Each is a file, a folder or a pattern, and need not exist."""
TypedLocations = PathLike | Sequence[PathLike] | None
"""`Locations` as a flag or a keyword gives them."""

LISTS_FOLDER = "gazetteers"


@dataclass(frozen=True)
class Layout:
    """The absolute paths of a workspace."""

    root: Path
    lists: Locations
    logs: Locations
    clicks: Locations
    kg: Locations
    labelled: Path
    state: Path
    """The folder for all that lexcurate writes: decisions, settings, searches and the cache. By default, `root`."""
    is_partial: bool = False
    """Whether one file has been opened, in a workspace that may have other lists too."""

    @property
    def cache(self) -> Path:
        return self.state / ".lexcurate"

    @property
    def decisions(self) -> Path:
        return self.state / "decisions"

    @property
    def searches(self) -> Path:
        return self.state / "searches.jsonl"

    @property
    def settings_file(self) -> Path:
        return self.state / workspace_file.NAME

    def export_folder(self, out: str | None) -> Path:
        """Return the folder that the setting `out` names. It is relative to the settings file, which a team shares."""
        return self.state / expand_home(out or "lexicon")

    @property
    def inputs(self) -> Locations:
        return (*self.lists, *self.logs, *self.clicks, *self.kg, self.labelled)

    def as_json(self) -> dict[str, Any]:
        """Return what `from_json` reads."""
        fields: dict[str, Any] = json.loads(json.dumps(vars(self), default=str))
        return fields

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Layout":
        paths = {name: Path(value) for name, value in fields.items() if isinstance(value, str)}
        locations = {name: tuple(map(Path, value)) for name, value in fields.items() if isinstance(value, list)}
        values: dict[str, Any] = fields | paths | locations
        return cls(**values)


def locate(
    path: PathLike,
    *,
    logs: TypedLocations = None,
    clicks: TypedLocations = None,
    kg: TypedLocations = None,
    labelled: PathLike | None = None,
    state: PathLike | None = None,
) -> Layout:
    """Return the layout of `path`: a workspace, another tool's project, a folder of lists, or one file of lists.

    An input is where its argument says, or else where lexcurate.toml says, or else in its usual folder.
    """
    given = absolute(path)
    if not given.exists():
        raise LexcurateError(f"{path} does not exist. Name a workspace, a folder of lists, or one list.")

    own_state = None if state is None else absolute(state)
    root = _root_of(given, own_state)
    typed = {"logs": logs, "clicks": clicks, "kg": kg, "labelled": labelled}
    if given == root:
        return layout_at(root, typed, own_state)
    has_other_lists = "lists" in _stored_inputs(root, own_state) or (root / LISTS_FOLDER).is_dir()
    layout = layout_at(root, {**typed, "lists": given}, own_state)
    return replace(layout, is_partial=given.is_file() and has_other_lists)


def layout_at(root: Path, typed: Mapping[str, TypedLocations], state: Path | None = None) -> Layout:
    """Return the layout of a workspace at `root`, which need not exist yet, with the inputs that flags have `typed`."""
    stored = _stored_inputs(root, state)
    usual = _usual_inputs(root, is_whole=typed.get("lists") is None)

    def find(name: str) -> Locations:
        if (locations := typed.get(name)) is not None:
            return typed_locations(name, locations)
        if name in stored:
            return _stored_locations(root, name, *stored[name])
        return usual.get(name, (root / name,))

    labelled = find("labelled")
    if len(labelled) != 1 or split_pattern(labelled[0]):
        raise LexcurateError("labelled must be one file or one folder.")
    return Layout(root, find("lists"), find("logs"), find("clicks"), find("kg"), labelled[0], state or root)


def is_workspace(folder: Path, state: Path | None = None) -> bool:
    """Return whether a folder says where its lists are, and is not just a folder of lists."""
    if (folder / LISTS_FOLDER).is_dir():
        return True
    return folder.name != LISTS_FOLDER and ("lists" in _stored_inputs(folder, state) or bool(project_in(folder)))


def typed_locations(flag: str, typed: PathLike | Sequence[PathLike]) -> Locations:
    """Return what a flag names, relative to the working directory, or raise an error if some of it does not exist."""
    paths = [typed] if isinstance(typed, str | os.PathLike) else list(typed)
    for path in paths:
        if not names_something(absolute(path)):
            raise LexcurateError(f"--{flag}: {path} {_is_missing(absolute(path))}.")
    return tuple(map(absolute, paths))


def _root_of(given: Path, state: Path | None) -> Path:
    if given.is_dir():
        return given if is_workspace(given, state) else given.parent
    folder = given.parent
    is_in_a_subfolder = folder.name == LISTS_FOLDER or (_names_list(folder.parent, given) and not is_workspace(folder))
    return folder.parent if is_in_a_subfolder else folder


def _names_list(root: Path, file: Path) -> bool:
    """Return whether a folder's lexcurate.toml has a file among its lists."""
    for typed in read_workspace_file(root / workspace_file.NAME).inputs.get("lists", ()):
        location = absolute(typed, root)
        pattern = split_pattern(location)
        if location in (file, file.parent) or (pattern and file in pattern[0].glob(pattern[1])):
            return True
    return False


def _usual_inputs(root: Path, is_whole: bool) -> dict[str, Locations]:
    """Return the inputs that are not in the folder of their own name, though nothing has said where they are."""
    project = project_in(root) if is_whole and not (root / LISTS_FOLDER).is_dir() else None
    if project is None:
        return {"lists": (root / LISTS_FOLDER,)}
    return {
        "lists": tuple(root / pattern for pattern in project.lists),
        "logs": tuple(root / pattern for pattern in project.logs),
    }


def _stored_inputs(root: Path, state: Path | None) -> dict[str, tuple[Path, list[str]]]:
    """Return the file that names each input, and what it says. A separate state folder overrides the workspace."""
    stored: dict[str, tuple[Path, list[str]]] = {}
    for folder in (root, state or root):
        path = folder / workspace_file.NAME
        stored |= {name: (path, typed) for name, typed in read_workspace_file(path).inputs.items()}
    return stored


def _stored_locations(root: Path, name: str, settings_file: Path, typed: list[str]) -> Locations:
    locations = tuple(absolute(location, root) for location in typed)
    missing = [location for location in locations if not names_something(location)]
    # A pattern may wait for its files, as long as the input has others.
    if len(missing) < len(locations):
        missing = [location for location in missing if not split_pattern(location)]
    if missing:
        problem = f"{name} in [inputs] names {missing[0]}, which {_is_missing(missing[0])}."
        raise error_at(settings_file, None, f"{problem} Correct the path, or run `lexcurate init` again.")
    return locations


def _is_missing(location: Path) -> str:
    return "matches no file" if split_pattern(location) else "does not exist"
