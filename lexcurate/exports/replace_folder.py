"""How a new export replaces the old one: whole or not at all, and leaving other people's files alone.

The files are written to a staging folder first. If it can, the system then swaps that folder with the old one in one
step. Otherwise the files are moved in one by one, and moved back on an error.
"""

import ctypes
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import sync
from lexcurate.exports.manifest import NAME, Manifest, read_manifest, write_manifest

_STAGING = ".lexcurate-staging"

# From the systems' headers.
_LINUX_AT_FDCWD = -100
_LINUX_RENAME_EXCHANGE = 2
_MACOS_RENAME_SWAP = 2


def replace_export(out: Path, write_files: Callable[[Path], Manifest]) -> Manifest:
    """Replace the export in `out`, and return the new manifest.

    `write_files` is given an empty folder, writes the export's files there, and returns their manifest.
    """
    if out.exists() and not out.is_dir():
        raise error_at(out, None, "is a file. Name a folder for the export.")
    old_manifest = read_manifest(out)
    old_files = set(old_manifest["files"]) if old_manifest else set()

    out.parent.mkdir(parents=True, exist_ok=True)
    swappable = _can_be_swapped(out)
    staging = out.with_name(f".{out.name}{_STAGING}") if swappable else out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # An export that was killed may have left one.
    staging.mkdir(parents=True)
    try:
        manifest = write_files(staging)
        write_manifest(staging, manifest)
        for path in staging.iterdir():
            sync(path)

        new_files = set(manifest["files"])
        present_files = _names_in(out) - {_STAGING, NAME}
        foreign_files = present_files - old_files
        if clashes := foreign_files & new_files:
            clash = out / min(clashes)
            raise LexcurateError(f"{clash} was not written by lexcurate. Move it, or choose another folder.")

        was_swapped = swappable and _swap_in(staging, out, foreign_files)
        if not was_swapped:
            _move_in(staging, out, manifest, stale_files=present_files - foreign_files - new_files)
        sync(out)
        return manifest
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} if folder.exists() else set()


def _can_be_swapped(out: Path) -> bool:
    """Return False for a folder that must stay itself, such as a repository, a mount or the working directory."""
    if not out.exists():
        return True
    has_subfolders = any(path.is_dir() for path in out.iterdir())
    if has_subfolders or out == Path.cwd().resolve() or out.is_mount():
        return False
    return os.access(out.parent, os.W_OK)


def _swap_in(staging: Path, out: Path, foreign_files: set[str]) -> bool:
    """Make `staging` into `out` in one step, which a kill cannot split. Return False if this system or disk cannot."""
    if not out.exists():
        staging.rename(out)
        return True

    try:
        for name in foreign_files:
            os.link(out / name, staging / name, follow_symlinks=False)
        shutil.copymode(out, staging)
        return _exchange(bytes(staging), bytes(out))
    except (OSError, AttributeError):  # An old C library lacks the function.
        return False


def _exchange(one: bytes, other: bytes) -> bool:
    """Swap two paths atomically, and return whether that worked. Python's `os` module has no call for this."""
    if sys.platform == "linux":
        status = ctypes.CDLL(None).renameat2(_LINUX_AT_FDCWD, one, _LINUX_AT_FDCWD, other, _LINUX_RENAME_EXCHANGE)
        return status == 0
    if sys.platform == "darwin":
        return ctypes.CDLL(None).renamex_np(one, other, _MACOS_RENAME_SWAP) == 0
    return False


def _move_in(staging: Path, out: Path, manifest: Manifest, stale_files: set[str]) -> None:
    """Move the new files in one by one, remove the stale ones, and put everything back if that fails.

    A kill cannot be undone. So meanwhile the manifest says that it is incomplete, and claims the files of both exports,
    which lets the next export replace them.
    """
    names = [*manifest["files"], *stale_files, NAME]
    backup = staging / _STAGING
    _back_up([out / name for name in names], backup)

    claimed_files = dict.fromkeys(stale_files) | manifest["files"]
    replaced = []
    try:
        write_manifest(out, {**manifest, "incomplete": True, "files": claimed_files})
        for name in names:
            _replace_or_remove(staging / name, out / name)
            replaced.append(name)
    except BaseException:
        if NAME not in replaced:  # The manifest has been overwritten in any case.
            replaced.append(NAME)
        for name in replaced:
            _replace_or_remove(backup / name, out / name)
        raise


def _back_up(paths: list[Path], folder: Path) -> None:
    """Copy those of the files that exist into a new folder."""
    folder.mkdir()
    for path in filter(Path.exists, paths):
        try:
            os.link(path, folder / path.name)
        except OSError:  # Not every disk has hard links.
            shutil.copy2(path, folder / path.name)


def _replace_or_remove(source: Path, destination: Path) -> None:
    """Move a file over another. If there is no such source, there is to be no such destination either."""
    if source.exists():
        source.replace(destination)
    else:
        destination.unlink(missing_ok=True)
