"""A sample of the texts that a class model is trained on, which shows how they write."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.hashing import mix
from lexcurate.core.errors import LexcurateError
from lexcurate.lm.texts import TrainingText
from lexcurate.lm.training.vocabulary import with_single_spaces
from lexcurate.text.languages import ENGLISH, commonest_words, wordfreq_files

_MOST_LINES = 50_000
_MOST_BYTES = 4_000_000
_COMMON_WORDS = 100
_LEAST_COMMON_SHARE = 0.15
"""A text is in a language only if that language's commonest words are this share of it."""
_BRACKETED_WORD = r"(?:^| )\[[^ ]*\]"


class TextSample(NamedTuple):
    """What a first reading of the texts tells."""

    lines: pl.Series
    """Sentences in a random order, so that any first part of them is a sample too."""
    halves: Array
    """Which half of the text each is in."""
    language: str
    tokens: int
    """In all the training text."""
    bracketed_words: set[str]
    """All those that a list's token could be mistaken for."""


def sample_texts(texts: Sequence[TrainingText], held_out: TrainingText | None) -> TextSample:
    """Read the texts through. The held-out text gives only its bracketed words."""
    sample = pl.DataFrame(schema={"line": pl.String, "hash": pl.UInt64})
    sentences = 0
    tokens = 0
    bracketed_words: set[str] = set()
    for text in [*texts, *filter(None, [held_out])]:
        _refuse_pipe(text)
        has_words = False
        for batch in text.batches():
            lines = with_single_spaces(batch)
            lines = lines.filter(lines != "")
            has_words |= len(lines) > 0
            bracketed_words.update(bracketed_words_in(lines))
            if len(lines) and text is not held_out:
                tokens += int(lines.str.count_matches(" ", literal=True).sum()) + 2 * len(lines)
                sample = _with_lowest_hashes(sample, lines, _hashes(sentences, len(lines)))
                sentences += len(lines)
        if not has_words:
            raise LexcurateError(f"{text.name}: has no words. Give text with one sentence on each line.")
    return TextSample(
        sample["line"], _half_of(sample["hash"].to_numpy()), _language_of(sample["line"]), tokens, bracketed_words
    )


def halves_of(first: int, count: int) -> Array:
    """Return 0 or 1, at random, for each of some consecutive sentences of the training text."""
    return _half_of(_hashes(first, count))


def bracketed_words_in(lines: pl.Series) -> list[str]:
    found = lines.str.extract_all(_BRACKETED_WORD).explode().drop_nulls()
    return found.str.strip_chars_start(" ").unique().to_list()


def _hashes(first: int, count: int) -> Array:
    return mix(np.arange(first + 1, first + count + 1, dtype=np.uint64))


def _half_of(hashes: Array) -> Array:
    return (hashes & np.uint64(1)).astype(np.int8)


def _language_of(sample: pl.Series) -> str:
    """Return the language whose commonest words cover most of some lines, or English if none covers much."""
    counts = Counter(sample.str.to_lowercase().str.split(" ").explode().to_list())
    covered = {
        code: sum(counts[word] for word in commonest_words(code, _COMMON_WORDS))
        for code in [ENGLISH, *sorted(wordfreq_files("small"))]
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] >= _LEAST_COMMON_SHARE * counts.total() else ENGLISH


def _refuse_pipe(text: TrainingText) -> None:
    path = text.resolved_path
    if path is not None and (path.is_fifo() or path.is_char_device() or path.name.startswith("pipe:")):
        raise LexcurateError(f"{text.name}: is a pipe, and --lexicon reads the text more than once. Save it as a file.")


def _with_lowest_hashes(sample: pl.DataFrame, lines: pl.Series, hashes: Array) -> pl.DataFrame:
    joined = pl.concat([sample, pl.DataFrame({"line": lines, "hash": hashes})])
    lowest = joined.sort("hash").head(_MOST_LINES)
    line_bytes = pl.col("line").str.len_bytes().cast(pl.Int64)
    return lowest.filter(line_bytes.cum_sum() - line_bytes < _MOST_BYTES)
