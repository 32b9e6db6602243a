"""The two kinds of text that a model is trained on: a file, and sentences in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexcurate.sources.file_names import is_gzipped
from lexcurate.sources.lines import read_lines

_GZIP_RATIO = 4
"""A gzipped text is taken to be so many times its file's size."""
_BATCH_LINES = 20_000


@dataclass(frozen=True)
class TextFile:
    """A file with a sentence on each line."""

    path: Path
    encoding: str
    name: str
    """What messages call it. A temporary copy has the name of its original."""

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


TrainingText = TextFile | TextInMemory
