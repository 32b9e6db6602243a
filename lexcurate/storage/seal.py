"""The record by which a cached result is known to be as it was written.

A result's *seal* has a checksum of each of its files. Reading them all at every run would take minutes in a large
workspace, so the seal also has each file's size and times, and only a file for which those have changed is read whole.
A crash of the machine can lose a file's content and keep its times, so each process also reads both ends of each file.
"""

import contextlib
import os
from collections.abc import Iterator
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from isal.isal_zlib import crc32

from lexcurate.core.files import read_checked, write_checked

_SEAL_FILE = ".seal"
_END_BYTES = 8 << 10
_CHUNK_BYTES = 1 << 20

_results_read: set[Path] = set()
"""The results whose files' ends this process has checked."""


class _FileRecord(NamedTuple):
    stamp: list[int]
    """The size, the time of the last write, and that of the last change of any kind, which no program can set back."""
    ends_checksum: int
    checksum: int


def seal(folder: Path, name: str) -> None:
    """Record the files of a finished result, which will be found under that name."""
    records = {file: _record_of(f"{folder}/{file}") for file in _files_in(str(folder)) if file != _SEAL_FILE}
    write_checked(folder / _SEAL_FILE, [name, records])


def is_intact(folder: Path) -> bool:
    """Return whether a result exists, and has every file just as it was sealed."""
    name, saved = read_checked(folder / _SEAL_FILE) or (None, {})
    if name != folder.name:
        return False

    reads_ends = folder not in _results_read
    records = {}
    for file, fields in saved.items():
        record = _checked_record(f"{folder}/{file}", _FileRecord(*fields), reads_ends)
        if record is None:
            return False
        records[file] = list(record)
    _results_read.add(folder)

    if records != saved:
        # The files were copied or touched. With their new times they need not be read again, if the disk allows.
        with contextlib.suppress(OSError):
            write_checked(folder / _SEAL_FILE, [name, records])
    return True


def _checked_record(path: str, sealed: _FileRecord, reads_ends: bool) -> _FileRecord | None:
    """Return a file's record with its present times, or None if the file is lost or its content has changed."""
    try:
        stamp = _stamp_of(os.stat(path))  # noqa: PTH116
        if stamp[0] != sealed.stamp[0]:
            return None
        if stamp != sealed.stamp:
            record = _record_of(path)
            return record if record.checksum == sealed.checksum else None
        if reads_ends:
            with FileIO(path) as file:
                return sealed if _checksum_of_ends(file, stamp[0]) == sealed.ends_checksum else None
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError):
        return None
    return sealed


def _record_of(path: str) -> _FileRecord:
    with FileIO(path) as file:
        status = os.fstat(file.fileno())
        ends_checksum = _checksum_of_ends(file, status.st_size)
        is_all_ends = status.st_size <= 2 * _END_BYTES
        return _FileRecord(_stamp_of(status), ends_checksum, ends_checksum if is_all_ends else _checksum(file))


def _stamp_of(status: os.stat_result) -> list[int]:
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _checksum_of_ends(file: FileIO, size: int) -> int:
    if size <= 2 * _END_BYTES:
        return crc32(file.read(size))
    start = file.read(_END_BYTES)
    file.seek(size - _END_BYTES)
    return crc32(file.read(_END_BYTES), crc32(start))


def _checksum(file: FileIO) -> int:
    file.seek(0)
    checksum = 0
    while chunk := file.read(_CHUNK_BYTES):
        checksum = crc32(chunk, checksum)
    return checksum


def _files_in(folder: str) -> Iterator[str]:
    """Yield the path of each file from the folder. Paths are texts here, as a `Path` costs more than a small read."""
    with os.scandir(folder) as listing:
        children = list(listing)
    for child in children:
        if child.is_dir():
            yield from (f"{child.name}/{file}" for file in _files_in(child.path))
        else:
            yield child.name
