"""The decision log: one append-only JSON Lines file for each reviewer, which git merges by union."""

import getpass
import json
import os
import re
import secrets
import subprocess
import threading
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import cached_property
from io import FileIO
from pathlib import Path

import polars as pl

from lexcurate.core.files import sync, write_atomically
from lexcurate.decisions.log_snapshot import Bookmark, LogSnapshot, read_bytes_from
from lexcurate.decisions.records import Record, no_records, oldest_version_for, parse_records
from lexcurate.text.keys import identity_in

_RECORDS_WORTH_CACHING = 2000
"""The snapshot is saved whenever more records than this had to be parsed."""
_LINE_END_BYTES = 64
"""How far back from a file's end the closing brace of its last record is looked for."""
_LONGEST_FILE_STEM = 48
_UNKNOWN_AUTHOR = "reviewer"


class DecisionLog:
    """A workspace's log, which follows its files as they grow, whoever writes to them. Threads may share one."""

    def __init__(self, folder: Path, lock_file: Path, case_sensitive: Collection[str] = ()) -> None:
        self.folder = folder
        self.case_sensitive = case_sensitive
        """The names of the lists in which case is part of an entry's identity."""
        self._lock_file = lock_file
        self._snapshot_file = lock_file.with_suffix(".arrow")
        self._snapshot: LogSnapshot | None = None
        self._snapshot_lock = threading.RLock()

    @cached_property
    def author(self) -> str:
        """The name that new records are signed with."""
        return _git_user(self.folder.parent) or _login_name()

    def live(self) -> pl.DataFrame:
        """Return the records that no other supersedes, but for `UNJUDGE`, with the columns of `records.SCHEMA`."""
        with self._snapshot_lock:
            return self._catch_up().live

    def edit_history(self) -> pl.DataFrame:
        """Return every record of `LIST_EDITS`, live or not, and those written with one, in the order of each file."""
        with self._snapshot_lock:
            return self._catch_up().edit_history

    def read_all(self) -> pl.DataFrame:
        """Return the stored fields of every record, live or not. This parses the whole log."""
        tables = [parse_records(path.read_bytes(), path, first_line=1) for path in self._paths()]
        return pl.concat([no_records(), *tables]).unique("id", keep="first", maintain_order=True)

    def append(self, drafts: Sequence[Record], origin: str) -> list[Record]:
        """Complete the drafts as one batch of records, and return them once they are on the disk.

        A draft needs `list`, `entry` and `action`. Any other field that it has overrides the batch's own.
        """
        batch = secrets.token_hex(8)
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        batch_fields = {"author": self.author, "time": now, "batch": batch, "origin": origin}
        records = [
            {"version": oldest_version_for(draft), "id": f"{batch}-{number}", **batch_fields, **draft}
            for number, draft in enumerate(drafts)
        ]
        if records:
            self._write(records)
        return records

    def exclusively(self) -> AbstractContextManager[object]:
        """Return the lock to hold from reading to appending, so that no other process slips a decision in between."""
        self._lock_file.parent.mkdir(parents=True, exist_ok=True)
        return self._file_lock

    @cached_property
    def _file_lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # Slow to import, and most commands only read.

        return FileLock(self._lock_file)

    def _write(self, records: list[Record]) -> None:
        path = self.folder / f"{_file_stem(self.author)}.jsonl"
        data = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()

        attributes = self.folder / ".gitattributes"
        if not attributes.exists():
            write_atomically(attributes, "*.jsonl merge=union\n")
            sync(self.folder.parent)

        with self.exclusively(), path.open("a+b", buffering=0) as file:
            old_size = file.seek(0, os.SEEK_END)
            file.seek(max(old_size - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                data = b"\n" + data  # A line torn by a kill must not swallow the next one.
            try:
                _write_to_disk(file, data)
            except OSError as error:
                file.truncate(old_size)
                raise OSError(error.errno, f"{error.strerror}, so the decision was not saved", str(path)) from None

        if not old_size:
            sync(self.folder)  # A new file lasts only once its folder is on the disk too.

    def _paths(self) -> list[Path]:
        return sorted(path for path in self.folder.glob("*.jsonl") if not path.name.startswith("."))

    def _catch_up(self) -> LogSnapshot:
        """Return the snapshot, with whatever the files have gained since the last call."""
        paths = self._paths()
        case_sensitive = sorted(self.case_sensitive)
        if self._snapshot is None or not _files_only_grew(self._snapshot, paths):
            self._snapshot = LogSnapshot.load(self._snapshot_file, self.folder, case_sensitive)

        new_records = 0
        for path in paths:
            new_records += self._read_new_records(self._snapshot, path)
        if new_records > _RECORDS_WORTH_CACHING:
            self._snapshot.save(self._snapshot_file, case_sensitive)
        return self._snapshot

    def _read_new_records(self, snapshot: LogSnapshot, path: Path) -> int:
        """Add the records past a file's bookmark to the snapshot, and return how many there were."""
        bookmark = snapshot.bookmarks.get(path, Bookmark())
        data = read_bytes_from(path, bookmark.size)
        if not data[-_LINE_END_BYTES:].rstrip().endswith(b"}"):
            data = data[: data.rfind(b"\n") + 1]  # The rest is torn, or is being written right now.
        if not data:
            return 0

        records = parse_records(data, path, first_line=bookmark.lines + 1)
        identities = identity_in(records["list"], records["entry"], self.case_sensitive)
        snapshot.bookmarks[path] = bookmark.advanced_by(data)
        snapshot.add(records.with_columns(identity=identities))
        return len(records)


def _files_only_grew(snapshot: LogSnapshot, paths: list[Path]) -> bool:
    """Return False if a file that was read has since been replaced or removed, as git does."""
    return all(path in paths and bookmark.tail_matches(path) for path, bookmark in snapshot.bookmarks.items())


def _write_to_disk(file: FileIO, data: bytes) -> None:
    unwritten = memoryview(data)
    while unwritten:
        written = file.write(unwritten)
        unwritten = unwritten[written:]
    os.fsync(file.fileno())


def _git_user(folder: Path) -> str:
    command = ["git", "config", "user.name"]
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return ""
    return result.stdout.decode(errors="replace").strip()


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return _UNKNOWN_AUTHOR


def _file_stem(author: str) -> str:
    slug = re.sub(r"[\W_]+", "-", author.lower()).strip("-")
    return slug[:_LONGEST_FILE_STEM] or _UNKNOWN_AUTHOR
