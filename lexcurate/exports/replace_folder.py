"""Put a new export in the place of the old one, whole or not at all, and leave other people's files alone."""

import contextlib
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


def replace_export(out: Path, fill: Callable[[Path], Manifest]) -> Manifest:
    """`fill` writes the files into an empty folder, and describes them."""
    if out.exists() and not out.is_dir():
        raise error_at(out, None, "is a file. Name a folder for the export.")
    old = read_manifest(out) or {"files": {}}
    out.parent.mkdir(parents=True, exist_ok=True)
    swappable = _can_be_swapped(out)
    staging = out.with_name(f".{out.name}{_STAGING}") if swappable else out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # Left by a kill.
    staging.mkdir(parents=True)
    try:
        manifest = fill(staging)
        write_manifest(staging, manifest)
        for path in staging.iterdir():
            sync(path)
        present = {path.name for path in out.iterdir()} - {_STAGING} if out.exists() else set()
        foreign = present - set(old["files"]) - {NAME}
        if clash := sorted(foreign & set(manifest["files"])):
            raise LexcurateError(f"{out / clash[0]} was not written by lexcurate. Move it, or choose another folder.")
        if not (swappable and _swap_in(staging, out, foreign)):
            _move_in(staging, out, manifest, stale=present - foreign - set(manifest["files"]) - {NAME})
        sync(out)
        return manifest
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _can_be_swapped(out: Path) -> bool:
    """A folder that is more than a bag of files, such as a repository or the working directory, must stay itself."""
    if not out.exists():
        return True
    plain = not any(path.is_dir() for path in out.iterdir())
    return plain and out != Path.cwd().resolve() and not out.is_mount() and os.access(out.parent, os.W_OK)


def _swap_in(staging: Path, out: Path, foreign: set[str]) -> bool:
    """One step, which a kill cannot split. False if this system or disk has no such step."""
    if not out.exists():
        staging.rename(out)
        return True
    with contextlib.suppress(OSError, AttributeError):
        for name in foreign:
            os.link(out / name, staging / name, follow_symlinks=False)
        shutil.copymode(out, staging)
        return _exchange(bytes(staging), bytes(out))
    return False


def _exchange(one: bytes, other: bytes) -> bool:
    here, swap = -100, 2  # AT_FDCWD, and both RENAME_EXCHANGE and RENAME_SWAP.
    if sys.platform == "linux":
        return bool(ctypes.CDLL(None).renameat2(here, one, here, other, swap) == 0)
    return sys.platform == "darwin" and ctypes.CDLL(None).renamex_np(one, other, swap) == 0


def _move_in(staging: Path, out: Path, manifest: Manifest, stale: set[str]) -> None:
    """File by file, and back again on failure. In case of a kill, the manifest meanwhile claims both exports' files."""
    previous, changed = staging / _STAGING, []
    _back_up([out / name for name in [*manifest["files"], *stale, NAME]], previous)
    try:
        write_manifest(out, manifest | {"incomplete": True, "files": dict.fromkeys(stale) | manifest["files"]})
        for name in [*manifest["files"], *stale, NAME]:
            _replace_or_remove(staging / name, out / name)
            changed.append(name)
    except BaseException:
        for name in dict.fromkeys([*changed, NAME]):
            _replace_or_remove(previous / name, out / name)
        raise


def _back_up(paths: list[Path], folder: Path) -> None:
    folder.mkdir()
    for path in filter(Path.exists, paths):
        try:
            os.link(path, folder / path.name)
        except OSError:  # Not every disk has hard links.
            shutil.copy2(path, folder / path.name)


def _replace_or_remove(source: Path, target: Path) -> None:
    if source.exists():
        source.replace(target)
    else:
        target.unlink(missing_ok=True)
