"""The decision log: one append-only JSON Lines file for each reviewer, which git merges by union."""

import getpass
import json
import os
import re
import secrets
import subprocess
import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.files import sync, write_atomically
from lexcurate.sources.records import FORMAT_VERSION, Record, no_records, parse_records

_ENOUGH_TO_RECOGNISE = 256


class DecisionLog:
    """Follows the files as they grow, whoever writes to them. Safe to share between threads."""

    def __init__(self, folder: Path, lock_file: Path) -> None:
        self.folder = folder
        self._lock_file = lock_file
        self._guard = threading.RLock()
        self._forget()

    @cached_property
    def author(self) -> str:
        return _git_user(self.folder.parent) or _login()

    def live(self) -> pl.DataFrame:
        """The records that no other supersedes, with the columns of `records.SCHEMA`."""
        with self._guard:
            paths = sorted(path for path in self.folder.glob("*.jsonl") if not path.name.startswith("."))
            if not self._only_grew(paths):
                self._forget()
            for path in paths:
                self._read_on(path)
            return self._live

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

    def _forget(self) -> None:
        self._live = no_records()
        self._superseded = pl.Series(dtype=pl.String)
        self._read: dict[Path, tuple[int, int, bytes]] = {}  # Bytes and lines read, and the last of those bytes.
        self.torn: list[tuple[Path, int]] = []

    def _only_grew(self, paths: list[Path]) -> bool:
        """False after git has replaced or removed a file."""
        for path, (offset, _, last) in self._read.items():
            if path not in paths or _read_from(path, offset - len(last), len(last)) != last:
                return False
        return True

    def _read_on(self, path: Path) -> None:
        offset, lines, _ = self._read.get(path, (0, 0, b""))
        data = _read_from(path, offset)
        if not data.rstrip().endswith(b"}"):
            data = data[: data.rfind(b"\n") + 1]  # The rest is torn, or is being written right now.
        if not data:
            return
        records, torn = parse_records(data, path, first_line=lines + 1)
        self._read[path] = (offset + len(data), lines + data.count(b"\n"), data[-_ENOUGH_TO_RECOGNISE:])
        self.torn += [(path, line) for line in torn]
        self._admit(records)

    def _admit(self, records: pl.DataFrame) -> None:
        newly = records["supersedes"].explode(empty_as_null=False).drop_nulls()
        self._superseded = pl.concat([self._superseded, newly], rechunk=True)
        ids = records["id"].implode()
        dead = self._superseded.filter(self._superseded.is_in(ids))
        gone = pl.concat([newly, records["id"]]).implode()  # A cherry-pick can bring one record twice.
        older = self._live.filter(~pl.col("id").is_in(gone))
        newer = records.unique("id", maintain_order=True).filter(~pl.col("id").is_in(dead.implode()))
        self._live = pl.concat([older, newer], rechunk=older.n_chunks() > 32)


def _read_from(path: Path, offset: int, size: int = -1) -> bytes:
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(size)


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
