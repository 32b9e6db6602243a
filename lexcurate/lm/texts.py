"""A text that a model is trained on: a file, or sentences in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import polars as pl

from lexcurate.sources.file_names import is_gzipped
from lexcurate.sources.lines import read_lines

_GZIP_RATIO = 4
"""A gzipped text is taken to be so many times its file's size."""
_BATCH_LINES = 20_000


class TrainingText(Protocol):
    """Lines to train on, or to fit on."""

    @property
    def name(self) -> str:
        """What messages call the text."""

    @property
    def resolved_path(self) -> Path | None:
        """Its file, if it has one."""

    def batches(self) -> Iterator[pl.Series]:
        """Yield the lines, blank ones included."""

    def likely_bytes(self) -> int:
        """Return about how long the text is, without reading it."""


@dataclass(frozen=True)
class TextFile:
    """A file with a sentence on each line."""

    path: Path
    encoding: str

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def resolved_path(self) -> Path:
        return self.path.resolve()

    def batches(self) -> Iterator[pl.Series]:
        for batch in read_lines(self.path, self.encoding):
            yield batch["text"]

    def likely_bytes(self) -> int:
        size = self.path.stat().st_size
        return size * _GZIP_RATIO if is_gzipped(self.path) else size


@dataclass(frozen=True, eq=False)
class TextInMemory:
    """Sentences that a program gave. A line break inside one is white space like any other."""

    lines: pl.Series
    name: str = "sentences"
    resolved_path = None

    def batches(self) -> Iterator[pl.Series]:
        for start in range(0, len(self.lines), _BATCH_LINES):
            yield self.lines.slice(start, _BATCH_LINES)

    def likely_bytes(self) -> int:
        return int(self.lines.str.len_bytes().sum()) + len(self.lines)
