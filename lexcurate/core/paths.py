"""Paths as users type them: with ~, and as patterns such as logs/**/*.csv."""

import os
from pathlib import Path

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import error_at

PathLike = str | os.PathLike[str]
_WILDCARDS = set("*?[")


def expand_home(path: PathLike) -> Path:
    """Return the path with ~ as the home folder. As in a shell, ~name stays as it is if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def absolute(path: PathLike, start: Path = Path()) -> Path:
    """Return the path from the root of the disk. If it is relative, it starts at `start`."""
    # Links are not followed: a linked gazetteers/ belongs to the workspace that holds the link.
    return require_utf8_name(Path(os.path.normpath((start / expand_home(path)).absolute())))


def require_utf8_name(path: Path) -> Path:
    """Return the path, unless its name is in another encoding, which could not be stored in a manifest."""
    if not is_unicode(str(path)):
        raise error_at(path, None, "has a name that is not UTF-8. Rename it.")
    return path


def split_pattern(location: Path) -> tuple[Path, str] | None:
    """Return the folder that a pattern starts in and the rest of it, or None if the location is no pattern.

    Whatever exists is taken as it is written, so a file or a folder may be called `[2020]`.
    """
    if os.path.lexists(location):
        return None
    folder = next((parent for parent in location.parents if parent.is_dir()), None)
    if folder is None or _WILDCARDS.isdisjoint(str(location.relative_to(folder))):
        return None
    # Before Python 3.13, ** must be a whole part of a pattern.
    parts = [part if part == "**" else _single_stars(part) for part in location.relative_to(folder).parts]
    return folder, "/".join([*parts, "*"] if parts[-1] == "**" else parts)


def names_something(location: Path) -> bool:
    """Return whether the location is a file, a folder, or a pattern that matches one."""
    if pattern := split_pattern(location):
        folder, rest = pattern
        return any(folder.glob(rest))
    return location.exists()


def _single_stars(part: str) -> str:
    while "**" in part:
        part = part.replace("**", "*")
    return part
