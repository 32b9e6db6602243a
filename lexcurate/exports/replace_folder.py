"""How a new export replaces the old one: whole or not at all, and leaving other people's files alone.

The files are written to a staging folder first. If it can, the system then swaps that folder with the old one in one
step. Otherwise the files are moved in one by one, and moved back on an error.
"""

import ctypes
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import digests_with_either_line_end, filling, sha256, sync, writing
from lexcurate.core.git_merges import merged_versions
from lexcurate.exports.folder_lock import LOCK_NAME
from lexcurate.exports.manifest import NAME, Manifest, UnmergedExport, files_named_in, read_manifest, write_manifest

_STAGING = ".lexcurate-staging"

# From the systems' headers.
_LINUX_AT_FDCWD = -100
_LINUX_RENAME_EXCHANGE = 2
_MACOS_RENAME_SWAP = 2


def replace_export(out: Path, write_files: Callable[[Path], Manifest]) -> Manifest:
    """Replace the export in `out`, and return the new manifest.

    `write_files` is given an empty folder, writes the export's files there, and returns their manifest. The caller
    holds `folder_lock`.
    """
    if out.exists() and not out.is_dir():
        raise error_at(out, None, "is a file. Name a folder for the export.")
    old_files = _files_we_wrote(out)

    out.parent.mkdir(parents=True, exist_ok=True)
    swappable = _can_be_swapped(out)
    staging = out.with_name(f".{out.name}{_STAGING}") if swappable else out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # An export that was killed may have left one.
    staging.mkdir(parents=True)
    try:
        with filling(staging, shown_as=out):
            manifest = write_files(staging)
            write_manifest(staging, manifest)
            for path in staging.iterdir():
                sync(path)

        new_files = set(manifest["files"])
        present_files = _names_in(out) - {_STAGING, NAME}
        foreign_files = present_files - old_files
        # The disk is asked, as it may take City.txt and city.txt for one name.
        if clashes := {name for name in foreign_files if (staging / name).exists()}:
            clash = out / min(clashes)
            raise LexcurateError(f"{clash} was not written by lexcurate. Move it, or choose another folder.")

        was_swapped = swappable and _swap_in(staging, out, foreign_files)
        if not was_swapped:
            _move_in(staging, out, manifest, stale_files=present_files - foreign_files - new_files)
        sync(out)
        return manifest
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _files_we_wrote(out: Path) -> set[str]:
    """Return the names of the files in `out` that an export put there, on this branch or on one that was merged."""
    try:
        manifest = read_manifest(out)
    except UnmergedExport as unmerged:
        # The markers do not show which side a cleanly merged line came from, but git still knows.
        sides = _sides_in_git(out)
        is_this_merge = len(sides) == 2 and {*sides[0], *sides[1]} >= {*unmerged.sides[0], *unmerged.sides[1]}
        if is_this_merge:
            return _files_of_both_sides(out, *sides) | _renamed_files(out, *sides)
        return _files_of_both_sides(out, *unmerged.sides)

    # Whoever settles the conflict by taking one side's manifest still has the other side's files.
    own_files = set(manifest["files"]) if manifest else set()
    if others := _names_in(out) - own_files - {NAME, _STAGING}:
        for files in _sides_in_git(out):
            own_files |= {name for name in others & files.keys() if _has_digest(out / name, files[name])}
    return own_files


def _sides_in_git(out: Path) -> list[dict[str, str | None]]:
    """Return the `files` of the manifest on each side of the present or the last merge."""
    sides = []
    for text in merged_versions(out / NAME):
        with suppress(LexcurateError):  # That side had no export here.
            sides.append(files_named_in(out / NAME, text.split("\n")))
    return sides


def _files_of_both_sides(out: Path, ours: dict[str, str | None], theirs: dict[str, str | None]) -> set[str]:
    """Return the files that a conflicted manifest vouches for.

    Where only one side names a file, the other may have had someone's own file of that name. So it must be as that side
    wrote it.
    """
    own_files = ours.keys() & theirs.keys()
    for side in (ours, theirs):
        own_files |= {name for name in side.keys() & _names_in(out) if _has_digest(out / name, side[name])}
    return own_files


def _renamed_files(out: Path, ours: dict[str, str | None], theirs: dict[str, str | None]) -> set[str]:
    """Return the files that git may have taken for new names of the other side's, and merged with those.

    They match no digest. But one side exported each, and git shows that the other had no file of that name.
    """
    present = _names_in(out)
    renamed = set()
    if theirs.keys() - ours.keys() - present:
        renamed |= {name for name in (ours.keys() - theirs.keys()) & present if not merged_versions(out / name)}
    if ours.keys() - theirs.keys() - present:
        renamed |= {name for name in (theirs.keys() - ours.keys()) & present if merged_versions(out / name)[:1] == [""]}
    return renamed


def _has_digest(path: Path, digest: str | None) -> bool:
    return path.is_file() and (sha256(path) == digest or digest in digests_with_either_line_end(path))


def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} - {LOCK_NAME} if folder.exists() else set()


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
    new_names = [*manifest["files"], NAME]
    old_names = _names_in(out) & {*new_names, *stale_files}
    backup = staging / _STAGING
    _back_up([out / name for name in old_names], backup)

    claimed_files = dict.fromkeys(stale_files) | manifest["files"]
    changed = {NAME}
    try:
        write_manifest(out, {**manifest, "incomplete": True, "files": claimed_files})
        # These go first: on a disk that ignores case, removing City.txt later would remove the new city.txt.
        for name in stale_files:
            (out / name).unlink(missing_ok=True)
            changed.add(name)
        for name in new_names:
            (staging / name).replace(out / name)
            changed.add(name)
    except BaseException:
        for name in changed - old_names:
            (out / name).unlink(missing_ok=True)
        for name in sorted(changed & _names_in(backup), key=lambda name: name == NAME):
            (backup / name).replace(out / name)
        raise


def _back_up(paths: list[Path], folder: Path) -> None:
    """Copy those of the files that exist into a new folder."""
    folder.mkdir()
    for path in filter(Path.exists, paths):
        try:
            os.link(path, folder / path.name)
        except OSError:  # Not every disk has hard links.
            with writing(path):
                shutil.copy2(path, folder / path.name)
