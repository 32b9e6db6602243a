"""The words of a training text. Memory holds only a hash of each, and their spellings go to a file."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.id_table import IdTable
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN, EncodedLines
from lexcurate.lm.training.scratch import DiskArray

_OTHER_WHITE_SPACE = r"[\s\x1c-\x1f--[ ]]"
"""With the space itself, these are exactly where `str.split` splits a text that is scored."""


class Vocabulary:
    """An id for each word, in order of first appearance."""

    def __init__(self, path: Path) -> None:
        self.size = 0
        self._indices = IdTable()  # From zero, so a word's id is `FIRST_WORD` more.
        self._spellings = DiskArray(path, np.dtype(np.uint8))

    @property
    def spellings(self) -> DiskArray:
        """The words in order of id, as lines of UTF-8, without the last line's end."""
        return self._spellings[:-1]

    @property
    def hash_count(self) -> int:
        """How many words' hashes are held, with those of the unknown words that were looked up."""
        return self._indices.count

    def learn(self, lines: pl.Series) -> EncodedLines:
        """Encode lines, and add their new words to the vocabulary."""
        word_counts, words = _split_words(lines)
        indices = self._index_words(words)

        # Indices are given out in order, so a word is new exactly where the highest so far goes up.
        last_known = self.size - 1
        highest_so_far = np.maximum.accumulate(np.maximum(indices, last_known))
        new_words = words.gather(np.flatnonzero(np.diff(highest_so_far, prepend=last_known)))
        if len(new_words):
            new_spellings = new_words.str.join("\n").cast(pl.Binary).item() + b"\n"
            self._spellings = self._spellings.append(np.frombuffer(new_spellings, np.uint8))
            self.size = self.hash_count
        return EncodedLines(word_counts, indices + FIRST_WORD)

    def look_up(self, lines: pl.Series) -> EncodedLines:
        """Encode lines, with `UNKNOWN` for new words. Those use up indices, so nothing may be learned after this."""
        word_counts, words = _split_words(lines)
        indices = self._index_words(words)
        return EncodedLines(word_counts, np.where(indices < self.size, indices + FIRST_WORD, UNKNOWN))

    def _index_words(self, words: pl.Series) -> Array:
        # Polars' hash changes between versions, but it is not stored, and the indices do not depend on it.
        hashes = words.hash().to_numpy(writable=True).view(np.int64)
        return self._indices.assign_ids(hashes)


def with_single_spaces(lines: pl.Series) -> pl.Series:
    """Return the same words, with one space between them and none around."""
    return lines.str.replace_all(_OTHER_WHITE_SPACE, " ").str.replace_all("  +", " ").str.strip_chars(" ")


def _split_words(lines: pl.Series) -> tuple[Array, pl.Series]:
    """Return the number of words in each line, and all the words."""
    pieces_by_line = lines.str.replace_all(_OTHER_WHITE_SPACE, " ").str.split(" ")
    pieces = pieces_by_line.explode()
    is_word = pieces != ""  # Two spaces in a row leave an empty piece.

    last_pieces = np.cumsum(pieces_by_line.list.len().to_numpy(), dtype=np.int64) - 1
    words_up_to_line_end = np.cumsum(is_word.to_numpy())[last_pieces]
    return np.diff(words_up_to_line_end, prepend=0), pieces.filter(is_word)
