"""A workspace that is being set up, and whether a path needs that. Nothing here is slow to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lexcurate.core import workspace_file
from lexcurate.core.errors import error_at
from lexcurate.core.layout import LISTS_FOLDER, Layout, Locations, is_workspace, layout_at, locate
from lexcurate.core.paths import PathLike, absolute
from lexcurate.core.setting_values import COLUMN_SETTINGS, READ_AS_SETTINGS, parse_setting
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.sources.folders import find_files, input_files

READING_FLAGS = (
    "encoding",
    "sheet",
    "separator",
    "no_header",
    *READ_AS_SETTINGS.values(),
    *(name for names in COLUMN_SETTINGS.values() for name in names),
)
"""The settings that a set-up stores for the files that they fit, and not for all."""


@dataclass(frozen=True)
class Draft:
    """The inputs that a set-up starts from."""

    layout: Layout
    to_store: tuple[str, ...] = ()
    """The inputs whose locations are to be stored, even if no file changes its kind."""
    is_loose: bool = False
    """Whether the lists are only a folder's files, some of which may be logs, or no data at all."""
    reading_flags: Mapping[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "layout": self.layout.as_json()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Draft":
        return cls(
            Layout.from_json(fields["layout"]), tuple(fields["to_store"]), fields["is_loose"], fields["reading_flags"]
        )

    def with_location(self, kind: str, location: Path) -> "Draft":
        """Return the draft with one more file, folder or pattern."""
        locations: dict[str, Any] = {kind: tuple(dict.fromkeys([*getattr(self.layout, kind), location]))}
        return replace(self, layout=replace(self.layout, **locations), to_store=(*self.to_store, kind))


@dataclass(frozen=True)
class Opening:
    """A command's PATH and flags. What they lead to changes when a set-up is saved."""

    path: PathLike
    locations: Mapping[str, Any] = field(default_factory=dict)
    """The flags that say where files are, as `locate` takes them."""
    flags: Mapping[str, Any] = field(default_factory=dict)
    """The flags that are settings. None means that one was not given."""

    def locate(self) -> tuple[Layout, Settings]:
        layout = locate(self.path, **self.locations)
        return layout, load_settings(layout).overridden(self.flags)

    def needs_setup(self) -> bool:
        """Return whether PATH is neither a workspace nor a part of one."""
        given = absolute(self.path)
        layout = locate(self.path, **self.locations)
        if given == layout.root or LISTS_FOLDER in (given.name, given.parent.name):
            return False
        if given.is_file():
            return given not in find_files(self._own_lists(layout.root), with_subfolders=False).files.values()
        marks = (layout.root / "logs", layout.root / "decisions", layout.decisions)
        settings_files = (layout.root / workspace_file.NAME, layout.settings_file)
        return not any(path.is_dir() for path in marks) and not any(path.is_file() for path in settings_files)

    def draft(self, lists: list[Path] | None = None) -> Draft:
        """Return what a set-up starts from. With `lists`, PATH is the workspace's folder, and need not exist."""
        given = absolute(self.path)
        if lists is not None:
            if given.exists() and not given.is_dir():
                raise error_at(given, None, "is a file. Name the folder that is to be the workspace.")
            return self._draft_at(given, lists)
        if not self.needs_setup():
            return self._draft_of_workspace()
        if given.is_dir():
            return replace(self._draft_at(given, [given]), is_loose=True)
        return self._draft_at(given.parent, [*self._own_lists(given.parent), given])

    def with_locations_stored(self, draft: Draft) -> Draft:
        """Return the draft, in which the locations that flags gave are to be stored."""
        given = [name for name in workspace_file.INPUT_NAMES if self.locations.get(name) is not None]
        return replace(draft, to_store=(*draft.to_store, *given))

    def without(self, names: set[str]) -> "Opening":
        """Return the opening without some flags, since lexcurate.toml now says what they did, or something better."""
        locations = {name: value for name, value in self.locations.items() if name not in names}
        return Opening(self.path, locations, {name: value for name, value in self.flags.items() if name not in names})

    @property
    def _state(self) -> Path | None:
        state = self.locations.get("state")
        return None if state is None else absolute(state)

    @property
    def _reading_flags(self) -> dict[str, Any]:
        given = {name: self.flags[name] for name in READING_FLAGS if self.flags.get(name) is not None}
        return {name: parse_setting(name, value) for name, value in given.items()}

    def _own_lists(self, root: Path) -> Locations:
        """Return where a folder's lists are, if it is a workspace."""
        return layout_at(root, self.locations, self._state).lists if is_workspace(root, self._state) else ()

    def _draft_at(self, root: Path, lists: list[Path]) -> Draft:
        layout = layout_at(root, {**self.locations, "lists": lists}, self._state)
        return self.with_locations_stored(Draft(layout, ("lists",), reading_flags=self._reading_flags))

    def _draft_of_workspace(self) -> Draft:
        """Return the draft of the whole workspace, even if PATH is a part of it, as all its lists are stored as one."""
        layout = locate(self.path, **self.locations)
        if own_lists := self._own_lists(layout.root):
            whole = replace(layout, lists=own_lists, is_partial=False)
            in_whole = set(input_files(whole, "lists").files.values())
            is_part = in_whole.issuperset(input_files(layout, "lists").files.values())
            layout = whole if is_part else replace(whole, lists=(*own_lists, *layout.lists))
        return Draft(layout, reading_flags=self._reading_flags)
