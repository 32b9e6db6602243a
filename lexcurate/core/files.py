"""Writes that happen whole or not at all and that name their file if they fail, and the digests of files."""

import hashlib
import json
import os
import re
import secrets
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from lexcurate.core.errors import NO_ROOM, LexcurateError

_CHUNK_BYTES = 1 << 20
_CHECKSUM_DIGITS = 8
_SCRATCH = ".tmp-"
_ERROR_AS_TEXT = r"\(os error (\d+)\)|\[Errno (\d+)\]"
"""How Polars passes on the system's error, and how `shutil.copytree` does."""


def writing(path: Path) -> AbstractContextManager[None]:
    """Make a lack of room within a block an OSError that names this file. The error of a `write` names none."""

    def file_of(named: Path | None) -> Path:
        # A scratch file's name would mean nothing to the user.
        is_own_scratch = named and named.parent == path.parent and named.name.startswith(_SCRATCH)
        return path if named is None or is_own_scratch else named

    return _naming_the_file(file_of)


def filling(folder: Path, shown_as: Path | None = None) -> AbstractContextManager[None]:
    """Do as `writing` does for a block that writes any files in a folder. The file is the one that was written last.

    `shown_as` is the name that a scratch folder would have got.
    """

    def file_of(named: Path | None) -> Path:
        path = named or _written_last(folder)
        return shown_as / path.relative_to(folder) if shown_as and path.is_relative_to(folder) else path

    return _naming_the_file(file_of)


@contextmanager
def _naming_the_file(file_of: Callable[[Path | None], Path]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        failure = _lack_of_room(error)
        if failure is None:
            raise
        path = file_of(Path(os.fsdecode(failure.filename)) if failure.filename else None)
        raise OSError(failure.errno, failure.strerror, str(path)) from error


def _lack_of_room(error: BaseException) -> OSError | None:
    """Return the system's error behind a library's, if that was for a full disk, a quota or a limit on size."""
    for cause in (error, *error.args[:1]):  # XlsxWriter passes it on as an argument.
        if isinstance(cause, OSError) and cause.errno in NO_ROOM:
            # The error of a copy names its source first.
            return OSError(cause.errno, cause.strerror, cause.filename2 or cause.filename)
    match = None if isinstance(error, LexcurateError) else re.search(_ERROR_AS_TEXT, str(error))
    if match and (code := int(match[1] or match[2])) in NO_ROOM:
        return OSError(code, os.strerror(code))
    return None


def _written_last(folder: Path) -> Path:
    with suppress(OSError):
        files = [path for path in folder.rglob("*") if path.is_file()]
        # Times are coarse, and of the files of one tick it is the largest that meets a limit.
        return max(files, key=lambda path: (path.stat().st_mtime_ns, path.stat().st_size), default=folder)
    return folder


def scratch_name() -> str:
    """Return a hidden file name that no other process will choose."""
    return f"{_SCRATCH}{os.getpid()}-{secrets.token_hex(4)}"


def write_atomically(path: Path, content: str) -> None:
    """Replace a file's text in one step, so that a kill leaves either the old text or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _replacing(path) as scratch:
        scratch.write_text(content, encoding="utf-8", newline="")
        sync(scratch)


def write_checked(path: Path, value: Any) -> None:
    """Replace a file of the cache with a JSON value and its checksum. It does not wait for the disk."""
    content = json.dumps(value).encode()
    with _replacing(path) as scratch:
        scratch.write_bytes(_checksum(content) + content)


def read_checked(path: Path) -> Any:
    """Return the value that `write_checked` wrote, or None if the file is missing or has been damaged."""
    try:
        saved = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError):
        return None
    content = saved[_CHECKSUM_DIGITS:]
    return json.loads(content) if content and saved[:_CHECKSUM_DIGITS] == _checksum(content) else None


def _checksum(content: bytes) -> bytes:
    return f"{zlib.crc32(content):0{_CHECKSUM_DIGITS}x}".encode()


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Give a scratch file to write, and then put it in the place of another."""
    scratch = path.with_name(scratch_name())
    try:
        with writing(path):
            yield scratch
            scratch.replace(path)
    except BaseException:
        with suppress(OSError):
            scratch.unlink()
        raise


def sync(path: Path) -> None:
    """Wait until a file's content, or a folder's listing, is on the disk."""
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder, and journals its listings anyway.
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        with writing(path):  # A network disk may only now find that it is full.
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sha256(path: Path) -> str:
    """Return the SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digests_with_either_line_end(path: Path) -> tuple[str, str]:
    """Return the SHA-256 that the file would have with LF line ends, and with CRLF."""
    unix = hashlib.sha256()
    windows = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            whole_lines = chunk + file.readline()  # So that no CRLF is split between chunks.
            with_lf = whole_lines.replace(b"\r\n", b"\n")
            unix.update(with_lf)
            windows.update(with_lf.replace(b"\n", b"\r\n"))
    return unix.hexdigest(), windows.hexdigest()
