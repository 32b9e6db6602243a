"""The words of a training text. Memory holds only a hash of each, and their spelling goes to a file."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.numbering import Numbers
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN, Numbered
from lexcurate.lm.scratch import OnDisk

_OTHER_SPACE = r"[\s\x1c-\x1f--[ ]]"  # With the space itself, exactly where `str.split` splits a text to score.


class Vocabulary:
    def __init__(self, path: Path) -> None:
        self.size = 0
        self._numbers, self._spelling = Numbers(), OnDisk(path, np.dtype(np.uint8), 0, 0)

    @property
    def spelling(self) -> OnDisk:
        """The words in order of number, as lines of UTF-8."""
        return self._spelling[:-1]

    @property
    def met(self) -> int:
        """How many words it holds a hash of, unknown ones included."""
        return self._numbers.count

    def learn(self, lines: pl.Series) -> Numbered:
        lengths, words = _split(lines)
        numbers = self._numbered(words)
        highest = np.maximum.accumulate(np.maximum(numbers, self.size - 1))
        if len(new := words.gather(np.flatnonzero(np.diff(highest, prepend=self.size - 1)))):
            spelled = new.str.join("\n").cast(pl.Binary).item() + b"\n"
            self._spelling, self.size = self._spelling.extended(np.frombuffer(spelled, np.uint8)), self.met
        return lengths, numbers + FIRST_WORD

    def look_up(self, lines: pl.Series) -> Numbered:
        """Nothing may be learned after this."""
        lengths, words = _split(lines)
        numbers = self._numbered(words)
        return lengths, np.where(numbers < self.size, numbers + FIRST_WORD, UNKNOWN)

    def _numbered(self, words: pl.Series) -> Array:
        # Polars' hash changes between versions, but it is not stored, and the numbers do not depend on it.
        return self._numbers.of(words.hash().to_numpy(writable=True).view(np.int64))


def _split(lines: pl.Series) -> tuple[Array, pl.Series]:
    """The number of words in each line, and all the words."""
    parts = lines.str.replace_all(_OTHER_SPACE, " ").str.split(" ")
    words, ends = parts.explode(), np.cumsum(parts.list.len().to_numpy(), dtype=np.int64)
    is_word = words != ""
    return np.diff(np.cumsum(is_word.to_numpy())[ends - 1], prepend=0), words.filter(is_word)
