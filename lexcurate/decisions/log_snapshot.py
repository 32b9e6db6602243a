"""How far the decision log has been read, and what it came to. A long log's state is cached, as parsing it is slow."""

import contextlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexcurate.core.files import scratch_name
from lexcurate.core.version import VERSION
from lexcurate.decisions.records import no_records

_ENOUGH_TO_RECOGNISE = 256


class Bookmark(NamedTuple):
    size: int = 0
    lines: int = 0
    checksum: int = 0
    last: bytes = b""

    def after(self, data: bytes) -> "Bookmark":
        checksum, last = zlib.crc32(data, self.checksum), data[-_ENOUGH_TO_RECOGNISE:]
        return Bookmark(self.size + len(data), self.lines + data.count(b"\n"), checksum, last)


@dataclass
class LogState:
    live: pl.DataFrame = field(default_factory=no_records)
    superseded: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    read: dict[Path, Bookmark] = field(default_factory=dict)
    torn: list[tuple[Path, int]] = field(default_factory=list)

    def admit(self, records: pl.DataFrame) -> None:
        newly = records["supersedes"].explode(empty_as_null=False).drop_nulls()
        self.superseded = pl.concat([self.superseded, newly], rechunk=self.superseded.n_chunks() > 32)
        dead = self.superseded.filter(self.superseded.is_in(records["id"].implode()))
        gone = self.live["id"].is_in(pl.concat([newly, records["id"]]).implode())  # A cherry-pick can repeat a record.
        older = self.live.filter(~gone) if gone.any() else self.live
        newer = records.unique("id", maintain_order=True).filter(~pl.col("id").is_in(dead.implode()))
        self.live = pl.concat([older, newer], rechunk=older.n_chunks() > 256)

    def save(self, path: Path, settings: object) -> None:
        marks = [[file.name, *mark[:3], mark.last.hex()] for file, mark in self.read.items()]
        about = json.dumps([VERSION, settings, marks, [[file.name, line] for file, line in self.torn]])
        table = pl.DataFrame(
            {"about": [about], "superseded": self.superseded.implode(), "live": self.live.to_struct().implode()}
        )
        scratch = path.with_name(scratch_name())
        # It only saves time, so a full or read-only disk is no reason to stop.
        with contextlib.suppress(OSError, pl.exceptions.PolarsError):
            try:
                with scratch.open("wb") as file:
                    table.write_ipc(file)
                scratch.replace(path)
            finally:
                scratch.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path, folder: Path, settings: object) -> "LogState":
        """What was saved, if every file still starts with the bytes that were read. Otherwise a fresh start."""
        with contextlib.suppress(OSError, ValueError, pl.exceptions.PolarsError):
            table = pl.read_ipc(path.read_bytes())
            version, saved_under, marks, torn = json.loads(table["about"][0])
            read = {
                folder / name: Bookmark(size, lines, crc, bytes.fromhex(last)) for name, size, lines, crc, last in marks
            }
            live = table["live"][0].struct.unnest()
            intact = all(zlib.crc32(read_from(file, 0, mark.size)) == mark.checksum for file, mark in read.items())
            if intact and [version, saved_under, live.schema] == [VERSION, settings, no_records().schema]:
                return cls(live, table["superseded"][0], read, [(folder / name, line) for name, line in torn])
        return cls()


def read_from(path: Path, offset: int, size: int = -1) -> bytes:
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(size)
