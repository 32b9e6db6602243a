"""A sample of the texts that a class model is trained on, which shows how they write."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from lexcurate.core.errors import LexcurateError
from lexcurate.lm.texts import TrainingText
from lexcurate.lm.training.vocabulary import with_single_spaces
from lexcurate.text.tokens import hash_texts

_MOST_LINES = 50_000
_MOST_BYTES = 4_000_000
_BRACKETED_WORD = r"(?:^| )\[[^ ]*\]"


class TextSample(NamedTuple):
    """What a first reading of the texts tells."""

    lines: pl.Series
    """Distinct sentences, in the order of their hashes, so that any first part of them is a random sample too."""
    tokens: int
    """In all the training text."""
    bracketed_words: set[str]
    """All those that a list's token could be mistaken for."""


def sample_texts(texts: Sequence[TrainingText], held_out: TrainingText | None) -> TextSample:
    """Read the texts through. The held-out text gives only its bracketed words."""
    sample = pl.DataFrame(schema={"line": pl.String, "hash": pl.UInt64})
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
                sample = _with_lowest_hashes(sample, lines)
        if not has_words:
            raise LexcurateError(f"{text.name}: has no words. Give text with one sentence on each line.")
    return TextSample(sample["line"], tokens, bracketed_words)


def bracketed_words_in(lines: pl.Series) -> list[str]:
    found = lines.str.extract_all(_BRACKETED_WORD).explode().drop_nulls()
    return found.str.strip_chars_start(" ").unique().to_list()


def _refuse_pipe(text: TrainingText) -> None:
    path = text.resolved_path
    if path is not None and (path.is_fifo() or path.is_char_device() or path.name.startswith("pipe:")):
        raise LexcurateError(f"{text.name}: is a pipe, and --lexicon reads the text twice. Save it as a file.")


def _with_lowest_hashes(sample: pl.DataFrame, lines: pl.Series) -> pl.DataFrame:
    joined = pl.concat([sample, pl.DataFrame({"line": lines, "hash": hash_texts(lines)})])
    lowest = joined.unique("hash").sort("hash").head(_MOST_LINES)
    line_bytes = pl.col("line").str.len_bytes().cast(pl.Int64)
    return lowest.filter(line_bytes.cum_sum() - line_bytes < _MOST_BYTES)
