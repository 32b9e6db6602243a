"""Where a workspace keeps its inputs and what is written about them."""

import os
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError, error_at

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Layout:
    """The absolute paths of a workspace. An input other than `gazetteers` may be one file, or may not exist."""

    root: Path
    gazetteers: Path
    logs: Path
    clicks: Path
    kg: Path
    labelled: Path
    state: Path
    """The folder for all that lexcurate writes: decisions, settings, searches and the cache. By default, `root`."""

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
        return self.state / "lexcurate.toml"

    def export_folder(self, out: str | None) -> Path:
        """Return the folder that the setting `out` names. It is relative to the settings file, which a team shares."""
        return self.state / expand_home(out or "lexicon")

    @property
    def inputs(self) -> tuple[Path, ...]:
        return (self.gazetteers, self.logs, self.clicks, self.kg, self.labelled)


def locate(
    path: PathLike,
    *,
    logs: PathLike | None = None,
    clicks: PathLike | None = None,
    kg: PathLike | None = None,
    labelled: PathLike | None = None,
    state: PathLike | None = None,
) -> Layout:
    """Return the layout of `path`, which is a workspace or a folder of lists inside one."""
    given = _absolute(path)
    if not given.is_dir():
        problem = "is a file" if given.exists() else "does not exist"
        raise LexcurateError(f"{path} {problem}. Name a folder of lists, or a workspace that holds gazetteers/.")
    gazetteers = given / "gazetteers" if (given / "gazetteers").is_dir() else given
    root = gazetteers.parent
    return Layout(
        root=root,
        gazetteers=gazetteers,
        logs=_input_path(root, "logs", logs),
        clicks=_input_path(root, "clicks", clicks),
        kg=_input_path(root, "kg", kg),
        labelled=_input_path(root, "labelled", labelled),
        state=root if state is None else _absolute(state),
    )


def expand_home(path: PathLike) -> Path:
    """Return the path with ~ as the home folder. As in a shell, ~name stays as it is if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def require_utf8_name(path: Path) -> Path:
    """Return the path, unless its name is in another encoding, which could not be stored in a manifest."""
    if not is_unicode(str(path)):
        raise error_at(path, None, "has a name that is not UTF-8. Rename it.")
    return path


def _input_path(root: Path, name: str, elsewhere: PathLike | None) -> Path:
    if elsewhere is None:
        return root / name
    if not _absolute(elsewhere).exists():
        raise LexcurateError(f"--{name}: {elsewhere} does not exist.")
    return _absolute(elsewhere)


def _absolute(path: PathLike) -> Path:
    # Links are not followed: a linked gazetteers/ belongs to the workspace that holds the link.
    return require_utf8_name(Path(os.path.normpath(expand_home(path).absolute())))
