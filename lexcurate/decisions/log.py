"""The decision log: one append-only JSON Lines file for each reviewer, which git merges by union."""

import getpass
import json
import os
import re
import secrets
import subprocess
import threading
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from functools import cached_property
from io import FileIO
from pathlib import Path

import polars as pl

from lexcurate.core.files import sync, write_atomically
from lexcurate.decisions.broken_lines import unfinished_bytes
from lexcurate.decisions.fair_lock import FairLock
from lexcurate.decisions.log_snapshot import Bookmark, LogSnapshot, read_bytes_from
from lexcurate.decisions.records import Record, no_parsed_records, oldest_version_for, parse_records, shown_name
from lexcurate.decisions.whole_batches import describe_incomplete, split_whole
from lexcurate.text.keys import identity_in

_RECORDS_WORTH_CACHING = 2000
"""The snapshot is saved whenever more records than this had to be parsed."""
_WRITER_SECONDS = 2
"""How long a reader that finds a batch incomplete waits for a writer to finish it."""
_MOST_LINES_NAMED = 10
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
        self._unfinished_lines: dict[Path, int] = {}
        """The number of each file's last line, if that is only the start of a record."""
        self._last_warnings: list[str] = []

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

    def warnings(self) -> list[str]:
        """Return a sentence for each batch that is incomplete, and for each file with lines that cannot be read."""
        warnings = self._describe_unread()
        if warnings and warnings != self._last_warnings:
            # A batch looks the same while it is being written. A read-only workspace has no lock, and no writer.
            with suppress(OSError), self._lock.held(_WRITER_SECONDS):
                warnings = self._describe_unread()
        self._last_warnings = warnings
        return warnings

    def read_all(self) -> pl.DataFrame:
        """Return the stored fields of every record of a whole batch, live or not. This parses the whole log."""
        tables = [parse_records(path.read_bytes(), path, first_line=1).records for path in self._paths()]
        whole, _ = split_whole(pl.concat([no_parsed_records(), *tables]))
        return whole.unique("id", keep="first", maintain_order=True)

    def append(self, drafts: Sequence[Record], origin: str) -> list[Record]:
        """Complete the drafts as one batch of records, and return them once they are on the disk.

        A draft needs `list`, `entry` and `action`. Any other field that it has overrides the batch's own.
        """
        batch = secrets.token_hex(8)
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        batch_fields: Record = {"author": self.author, "time": now, "batch": batch, "origin": origin}
        if len(drafts) > 1:
            batch_fields["batch_size"] = len(drafts)
        records = [
            {"version": oldest_version_for(draft), "id": f"{batch}-{number}", **batch_fields, **draft}
            for number, draft in enumerate(drafts)
        ]
        if records:
            self._write(records)
        return records

    def exclusively(self) -> AbstractContextManager[object]:
        """Return the lock to hold from reading to appending, so that no other process slips a decision in between."""
        return self._lock.held()

    @cached_property
    def _lock(self) -> FairLock:
        return FairLock(self._lock_file)

    def _describe_unread(self) -> list[str]:
        with self._snapshot_lock:
            snapshot = self._catch_up()
            incomplete = snapshot.incomplete()
            broken_lines = {path: set(bookmark.broken_lines) for path, bookmark in snapshot.bookmarks.items()}
            for path, line in self._unfinished_lines.items():
                broken_lines.setdefault(path, set()).add(line)

        warnings = describe_incomplete(incomplete) if len(incomplete) else []
        return warnings + [_describe_broken(path, sorted(lines)) for path, lines in broken_lines.items() if lines]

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

        self._unfinished_lines = {}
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
        if unfinished := unfinished_bytes(data):
            self._unfinished_lines[path] = bookmark.lines + data.count(b"\n") + 1
            data = data[:-unfinished]
        if not data:
            return 0

        records, broken_lines = parse_records(data, path, first_line=bookmark.lines + 1)
        identities = identity_in(records["list"], records["entry"], self.case_sensitive)
        snapshot.bookmarks[path] = bookmark.advanced_by(data, broken_lines)
        snapshot.add(records.with_columns(identity=identities))
        return len(records)


def _describe_broken(path: Path, lines: list[int]) -> str:
    numbers = ", ".join(map(str, lines[:_MOST_LINES_NAMED]))
    if len(lines) > _MOST_LINES_NAMED:
        numbers += f" and {len(lines) - _MOST_LINES_NAMED:,} more"
    if len(lines) == 1:
        problem = f"line {numbers}: a record is cut short or damaged, and does not count. Correct or delete it."
    else:
        problem = f"lines {numbers}: records are cut short or damaged, and do not count. Correct or delete them."
    return f"{shown_name(path)}, {problem}"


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
