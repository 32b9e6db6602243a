"""How far the decision log has been read, and what it came to. A long log's snapshot is cached, as parsing is slow."""

import contextlib
import io
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexcurate.core.files import scratch_name
from lexcurate.core.version import VERSION
from lexcurate.decisions.records import LIST_EDITS, SCHEMA, UNJUDGE, no_parsed_records, no_records
from lexcurate.decisions.whole_batches import split_whole

_TAIL_BYTES = 256
"""How much of the end of what was read is kept, to recognise the file by."""

_CHECKSUM_BYTES = 4

# Each append adds a chunk to a Polars column. These bound the chunks, without copying the columns at every decision.
_MOST_CHUNKS_OF_IDS = 32
_MOST_CHUNKS_OF_RECORDS = 256


class Bookmark(NamedTuple):
    """How much of one file has been read, and enough about those bytes to tell if they change."""

    size: int = 0
    lines: int = 0
    checksum: int = 0
    tail: bytes = b""
    broken_lines: Sequence[int] = ()
    """The numbers of the lines that could not be read."""

    def advanced_by(self, data: bytes, broken_lines: Sequence[int]) -> "Bookmark":
        """Return the bookmark for when these further bytes have been read."""
        return Bookmark(
            size=self.size + len(data),
            lines=self.lines + data.count(b"\n"),
            checksum=zlib.crc32(data, self.checksum),
            tail=(self.tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:],
            broken_lines=(*self.broken_lines, *broken_lines),
        )

    def tail_matches(self, path: Path) -> bool:
        """Return whether the file still has the last bytes that were read, which is quick to check."""
        return read_bytes_from(path, self.size - len(self.tail), len(self.tail)) == self.tail

    def checksum_matches(self, path: Path) -> bool:
        """Return whether the file still starts with all the bytes that were read."""
        return zlib.crc32(read_bytes_from(path, 0, self.size)) == self.checksum


@dataclass
class LogSnapshot:
    """The state of the log as far as its files have been read."""

    live: pl.DataFrame = field(default_factory=no_records)
    edit_history: pl.DataFrame = field(default_factory=no_records)
    """Every edit of a list, live or not, and the records that were written with one."""
    superseded_ids: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    """These may name records that are still to be read, from another reviewer's file."""
    bookmarks: dict[Path, Bookmark] = field(default_factory=dict)
    waiting: pl.DataFrame = field(default_factory=no_parsed_records)
    """The records of batches of which some are missing, or still to be read."""

    def add(self, parsed: pl.DataFrame) -> None:
        """Take in more records, as parsed. Which are live does not depend on the order in which they come."""
        whole, self.waiting = split_whole(pl.concat([self.waiting, parsed]) if len(self.waiting) else parsed)
        if len(whole):
            self._add_whole(whole)

    def incomplete(self) -> pl.DataFrame:
        """Return the waiting records, but for spare copies of those that count, which a merge can leave."""
        if self.waiting.is_empty():
            return self.waiting
        counted_ids = pl.concat([self.live["id"], self.superseded_ids])
        return self.waiting.filter(~pl.col("id").is_in(counted_ids.implode()))

    def _add_whole(self, records: pl.DataFrame) -> None:
        if records["action"].is_in(LIST_EDITS).any():
            # A rename's batch may hold a whole list's records. Those keep their own times, which sets them apart.
            is_with_edit = pl.col("action").is_in(LIST_EDITS).any().over("batch", "time")
            self.edit_history = pl.concat([self.edit_history, records.filter(is_with_edit)], rechunk=True)

        newly_superseded = records["supersedes"].explode(empty_as_null=False).drop_nulls()
        rechunk_ids = self.superseded_ids.n_chunks() > _MOST_CHUNKS_OF_IDS
        self.superseded_ids = pl.concat([self.superseded_ids, newly_superseded], rechunk=rechunk_ids)

        # A cherry-pick can repeat a record, so a new record also replaces any that has its id.
        is_replaced = self.live["id"].is_in(pl.concat([newly_superseded, records["id"]]).implode())
        still_live = self.live.filter(~is_replaced) if is_replaced.any() else self.live

        # The short side of the test goes second, so that one new record does not cost a hash table of the whole log.
        already_superseded = self.superseded_ids.filter(self.superseded_ids.is_in(records["id"].implode()))
        # Clearing a line verdict does nothing but supersede it, so no reader of the live records need know of that.
        is_live = ~pl.col("id").is_in(already_superseded.implode()) & (pl.col("action") != UNJUDGE)
        newly_live = records.unique("id", maintain_order=True).filter(is_live)
        self.live = pl.concat([still_live, newly_live], rechunk=still_live.n_chunks() > _MOST_CHUNKS_OF_RECORDS)

    def save(self, path: Path, case_sensitive: list[str]) -> None:
        """Write the snapshot as an Arrow table of one row and then its checksum, if the disk allows."""
        bookmarks = {
            file.name: bookmark._asdict() | {"tail": bookmark.tail.hex()} for file, bookmark in self.bookmarks.items()
        }
        metadata = {"version": VERSION, "case_sensitive": case_sensitive, "bookmarks": bookmarks}
        table = pl.DataFrame(
            {
                "metadata": [json.dumps(metadata)],
                "superseded_ids": self.superseded_ids.implode(),
                "live": self.live.to_struct().implode(),
                "edit_history": self.edit_history.to_struct().implode(),
                "waiting": self.waiting.to_struct().implode(),
            }
        )
        content = io.BytesIO()
        table.write_ipc(content)
        content.write(_checksum_of(content.getvalue()))

        scratch = path.with_name(scratch_name())
        # The cache only saves time, so a full or read-only disk is no reason to stop.
        with contextlib.suppress(OSError, pl.exceptions.PolarsError):
            try:
                scratch.write_bytes(content.getbuffer())
                scratch.replace(path)
            finally:
                scratch.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path, log_folder: Path, case_sensitive: list[str]) -> "LogSnapshot":
        """Return the saved snapshot if it still holds for the log's files, and otherwise an empty one."""
        with contextlib.suppress(OSError, ValueError, pl.exceptions.PolarsError):
            saved = path.read_bytes()
            content = saved[:-_CHECKSUM_BYTES]
            if _checksum_of(content) != saved[-_CHECKSUM_BYTES:]:
                return cls()

            table = pl.read_ipc(content)
            metadata = json.loads(table["metadata"][0])
            live = table["live"][0].struct.unnest()
            if metadata["version"] != VERSION or metadata["case_sensitive"] != case_sensitive or live.schema != SCHEMA:
                return cls()

            bookmarks = {
                log_folder / name: Bookmark(**fields | {"tail": bytes.fromhex(fields["tail"])})
                for name, fields in metadata["bookmarks"].items()
            }
            if all(bookmark.checksum_matches(file) for file, bookmark in bookmarks.items()):
                edit_history = table["edit_history"][0].struct.unnest()
                waiting = table["waiting"][0].struct.unnest()
                return cls(live, edit_history, table["superseded_ids"][0], bookmarks, waiting)
        return cls()


def _checksum_of(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def read_bytes_from(path: Path, offset: int, size: int = -1) -> bytes:
    """Return `size` bytes of a file from an offset on, or by default all the rest."""
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(size)
