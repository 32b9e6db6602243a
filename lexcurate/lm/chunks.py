"""A text that is scored a chunk at a time, so that its length does not decide the memory.

A chunk's size is fixed, so no memory limit changes a score.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from lexcurate.core.errors import system_errors_explained
from lexcurate.core.progress import Progress, progress_between
from lexcurate.lm.arguments import Lines, read_lines
from lexcurate.lm.corpus import LONGEST_REACH
from lexcurate.lm.scores import ScoredText
from lexcurate.lm.scoring_memory import ScoringLimit
from lexcurate.lm.texts import TextFile

if TYPE_CHECKING:
    from lexcurate.lm.word_model import WordModel

CHUNK_CHARACTERS = 1_000_000
"""A chunk ends with the line that takes it to this size. The figures in `scoring_memory.py` depend on it."""
_CHARACTERS_PER_LINE = 8
"""What a line counts for besides its text, so that very short lines do not come by the million."""


class ScoredChunk(NamedTuple):
    """Some consecutive lines, and their scores. Those have the lines' numbers in the whole text."""

    lines: list[str]
    scores: ScoredText

    def by_token(self) -> pl.DataFrame:
        return self.scores.by_token(self.lines)

    def by_sentence(self) -> pl.DataFrame:
        return self.scores.by_sentence()


def scored_chunks(
    model: "WordModel", lines: Lines, encoding: str | None, spell_unknown: bool, limit: ScoringLimit, progress: Progress
) -> Iterator[ScoredChunk]:
    """Yield at least one chunk."""
    likely_size = max(_likely_size(lines), 1)
    score = model.score_with_spelling if spell_unknown else model.score
    history: list[str] = []
    first_line = 1
    characters_done = 0
    for chunk in _in_chunks(read_lines(lines, encoding)):
        start = min(characters_done / likely_size, 1)
        characters_done += sum(map(len, chunk)) + len(chunk)
        end = min(characters_done / likely_size, 1)

        with limit.in_force(), system_errors_explained():
            scores = score(history + chunk, progress_between(progress, start, end), first_line - len(history))
        yield ScoredChunk(chunk, scores.without_first(len(history)))
        first_line += len(chunk)
        if model.reads_across_sentences:
            history = _open_history(history + chunk)


def _likely_size(lines: Lines) -> int:
    """Return about how many characters a text has, or 0 if only reading it would tell."""
    if isinstance(lines, list | tuple):
        return sum(len(line) + 1 for line in lines if isinstance(line, str))
    if isinstance(lines, Path) and lines.is_file():
        return TextFile(lines, "utf-8").likely_bytes()
    return 0


def _in_chunks(lines: Iterable[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for line in lines:
        if size >= CHUNK_CHARACTERS:
            yield chunk
            chunk = []
            size = 0
        chunk.append(line)
        size += len(line) + _CHARACTERS_PER_LINE
    yield chunk


def _open_history(lines: list[str]) -> list[str]:
    """Return the last sentences of the unfinished document, as far back as a history reaches."""
    history: list[str] = []
    tokens = 0
    for line in reversed(lines):
        words = line.rsplit(maxsplit=LONGEST_REACH)[-LONGEST_REACH:]
        if not words or tokens >= LONGEST_REACH:
            break
        history.append(" ".join(words))
        tokens += len(words) + 1
    return history[::-1]
