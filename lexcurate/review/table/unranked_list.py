"""A list as its files have it, to scroll and search until there is a ranking.

Nothing is merged or sorted, so the first rows are there as soon as a reader has yielded its first batch. The work is
cut into small steps, and any page can be asked for between them, or during one from another thread.
"""

import io
import tempfile
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexcurate.review.table.text_search import TextTerm, rows_with_terms

BYTES_IN_MEMORY = 48 << 20
"""A list's text moves to a temporary file when it passes this, at about 1.7 million short entries."""
CHUNK_ROWS = 100_000
"""The most rows that are loaded or searched at once."""
_FEW_MATCHES = 100
_FEW_BYTES = 10_000
"""A chunk's matches are kept if they are within both limits. So a page of rare matches need not load many chunks."""

Row = tuple[int, str]
"""A row's index in its list, and its entry."""


class _Chunk(NamedTuple):
    """Where some consecutive rows are stored."""

    first_row: int
    row_count: int
    offset: int
    byte_count: int


class _Matches(NamedTuple):
    """What a search found in one chunk."""

    total: int
    rows: list[Row] | None
    """None if there are too many to keep."""


@dataclass(frozen=True)
class _Search:
    terms: tuple[TextTerm, ...]
    by_chunk: list[_Matches] = field(default_factory=list)
    """For as many chunks as have been searched."""


class UnrankedList:
    """The rows of one list that have been read so far, and those of them that pass the present search.

    `batches` have the column `entry`. The temporary file is made in the folder `scratch`, and has no name there.
    """

    def __init__(self, batches: Iterable[pl.DataFrame], scratch: Path) -> None:
        self._unread = (chunk for batch in batches for chunk in batch.select("entry").iter_slices(CHUNK_ROWS))
        self._file = tempfile.SpooledTemporaryFile(BYTES_IN_MEMORY, dir=str(scratch))  # noqa: SIM115
        self._file_lock = threading.Lock()
        self._chunks: list[_Chunk] = []
        self._search = _Search(())
        self._is_read = False
        self._rows_read = 0
        self._bytes_stored = 0

    def __len__(self) -> int:
        """Return how many of the rows so far pass the search."""
        return sum(matches.total for matches in self._search.by_chunk)

    @property
    def is_complete(self) -> bool:
        """Whether every row has been read and searched."""
        return self._is_read and len(self._search.by_chunk) == len(self._chunks)

    @property
    def is_mostly_stored(self) -> bool:
        """Whether reading much further would need the temporary file."""
        return self._bytes_stored > BYTES_IN_MEMORY * 0.9

    @property
    def rows_searched(self) -> int:
        return sum(chunk.row_count for chunk in self._chunks[: len(self._search.by_chunk)])

    def search_for(self, terms: tuple[TextTerm, ...]) -> None:
        """Begin another search, unless it is the present one. With no terms, every row passes."""
        if terms != self._search.terms:
            self._search = _Search(terms)

    def advance(self) -> None:
        """Search one more chunk, reading it first if need be."""
        search = self._search
        index = len(search.by_chunk)
        if index == len(self._chunks):
            self._read_chunk()
        if index < len(self._chunks):
            search.by_chunk.append(self._find_matches(self._chunks[index], search.terms))

    def rows_between(self, start: int, stop: int) -> list[Row]:
        """Return the rows that pass the search, from position `start` up to `stop`."""
        search = self._search
        rows: list[Row] = []
        first_position = 0
        for chunk, matches in zip(self._chunks, search.by_chunk, strict=False):
            wanted = slice(max(start - first_position, 0), max(stop - first_position, 0))
            if matches.rows is not None:
                rows += matches.rows[wanted]
            elif range(matches.total)[wanted]:
                rows += self._load_matching(chunk, search.terms)[wanted].rows()
            first_position += matches.total
        return rows

    def _read_chunk(self) -> None:
        table = next(self._unread, None)
        if table is None:
            self._is_read = True
            return

        buffer = io.BytesIO()
        # The newer layout would also store the rest of each line, from which the entries were cut.
        table.write_ipc_stream(buffer, compat_level=pl.CompatLevel.oldest())
        with self._file_lock:
            self._file.seek(self._bytes_stored)
            byte_count = self._file.write(buffer.getbuffer())
        self._chunks.append(_Chunk(self._rows_read, len(table), self._bytes_stored, byte_count))
        self._rows_read += len(table)
        self._bytes_stored += byte_count

    def _find_matches(self, chunk: _Chunk, terms: tuple[TextTerm, ...]) -> _Matches:
        if not terms and chunk.row_count > _FEW_MATCHES:
            return _Matches(chunk.row_count, None)
        table = self._load_matching(chunk, terms)
        are_few = len(table) <= _FEW_MATCHES and table["entry"].str.len_bytes().sum() <= _FEW_BYTES
        return _Matches(len(table), table.rows() if are_few else None)

    def _load_matching(self, chunk: _Chunk, terms: tuple[TextTerm, ...]) -> pl.DataFrame:
        """Return `row` and `entry` for the rows of a chunk that satisfy every term."""
        with self._file_lock:
            self._file.seek(chunk.offset)
            stored = self._file.read(chunk.byte_count)
        table = pl.read_ipc_stream(stored).with_row_index("row", chunk.first_row)
        if not terms:
            return table
        return table[rows_with_terms(table.lazy(), terms) - chunk.first_row]
