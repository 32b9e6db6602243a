"""The decision log: one append-only JSON Lines file for each reviewer, which git merges by union."""

import getpass
import json
import os
import re
import secrets
import subprocess
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.files import sync, write_atomically
from lexcurate.decisions.log_snapshot import Bookmark, LogState, read_from
from lexcurate.decisions.records import FORMAT_VERSION, Record, parse_records
from lexcurate.text.keys import identity_in

_WORTH_CACHING = 2000


class DecisionLog:
    """Follows the files as they grow, whoever writes to them. Safe to share between threads."""

    def __init__(self, folder: Path, lock_file: Path, case_sensitive: Collection[str] = ()) -> None:
        self.case_sensitive = case_sensitive
        self.folder = folder
        self._lock_file = lock_file
        self._guard = threading.RLock()
        self._state: LogState | None = None

    @cached_property
    def author(self) -> str:
        return _git_user(self.folder.parent) or _login()

    def live(self) -> pl.DataFrame:
        """The records that no other supersedes, with the columns of `records.SCHEMA`."""
        with self._guard:
            paths = sorted(path for path in self.folder.glob("*.jsonl") if not path.name.startswith("."))
            saved = self._lock_file.with_suffix(".arrow")
            if self._state is None or not self._only_grew(self._state, paths):
                self._state = LogState.load(saved, self.folder, sorted(self.case_sensitive))
            if sum([self._read_on(self._state, path) for path in paths]) > _WORTH_CACHING:
                self._state.save(saved, sorted(self.case_sensitive))
            return self._state.live

    @property
    def torn(self) -> list[tuple[Path, int]]:
        """The lines that were passed over because they were cut short."""
        return self._state.torn if self._state else []

    def append(self, drafts: Sequence[Mapping[str, Any]], origin: str) -> list[Record]:
        """Complete the drafts as one batch, and return once they are on the disk."""
        batch = secrets.token_hex(8)
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        shared = {"author": self.author, "time": now, "batch": batch, "origin": origin}
        records = [{"version": FORMAT_VERSION, "id": f"{batch}-{n}"} | shared | dict(d) for n, d in enumerate(drafts)]
        if records:
            self._write(records)
        return records

    def exclusively(self) -> Any:
        """Hold this from reading to appending, so that another process cannot slip a decision in between."""
        self._lock_file.parent.mkdir(parents=True, exist_ok=True)
        return self._file_lock

    @cached_property
    def _file_lock(self) -> Any:
        from filelock import FileLock  # Slow to import, and most commands only read.

        return FileLock(self._lock_file)

    def _write(self, records: Iterable[Record]) -> None:
        path = self.folder / f"{_file_stem(self.author)}.jsonl"
        data = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
        if not (self.folder / ".gitattributes").exists():
            write_atomically(self.folder / ".gitattributes", "*.jsonl merge=union\n")
            sync(self.folder.parent)
        with self.exclusively(), path.open("a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            # A line torn by a kill must not swallow the next one.
            pending = memoryview(data if file.read(1) in (b"", b"\n") else b"\n" + data)
            try:
                while pending:
                    pending = pending[file.write(pending) :]
                os.fsync(file.fileno())
            except OSError as error:
                file.truncate(size)
                raise OSError(error.errno, f"{error.strerror}, so the decision was not saved", str(path)) from None
        if not size:
            sync(self.folder)

    def _only_grew(self, state: LogState, paths: list[Path]) -> bool:
        """False after git has replaced or removed a file."""
        return all(
            path in paths and read_from(path, mark.size - len(mark.last), len(mark.last)) == mark.last
            for path, mark in state.read.items()
        )

    def _read_on(self, state: LogState, path: Path) -> int:
        """How many more records the file has."""
        mark = state.read.get(path, Bookmark())
        data = read_from(path, mark.size)
        if not data[-64:].rstrip().endswith(b"}"):
            data = data[: data.rfind(b"\n") + 1]  # The rest is torn, or is being written right now.
        if not data:
            return 0
        records, torn = parse_records(data, path, first_line=mark.lines + 1)
        state.read[path] = mark.after(data)
        state.torn += [(path, line) for line in torn]
        state.admit(records.with_columns(identity=identity_in(records["list"], records["entry"], self.case_sensitive)))
        return len(records)


def _git_user(folder: Path) -> str:
    try:
        command = ["git", "config", "user.name"]
        found = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return ""
    return found.stdout.decode(errors="replace").strip()


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return "reviewer"


def _file_stem(author: str) -> str:
    return re.sub(r"[\W_]+", "-", author.lower()).strip("-")[:48] or "reviewer"
