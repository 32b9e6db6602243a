"""A scored text, as the tables and the totals that users get."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, reduce_segments
from lexcurate.core.errors import LexcurateError
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN, Corpus

_LARGEST_ENTROPY = 700
"""A little above this, in nats, the perplexity overflows a float."""


@dataclass(frozen=True)
class ScoredText:
    """A text, and the natural log probability of each of its tokens and sentence ends."""

    corpus: Corpus
    logs: Array

    def by_token(self, lines: list[str]) -> pl.DataFrame:
        """Return a row for each prediction, given the lines that were scored."""
        columns = {
            "line": np.repeat(self.corpus.lines, self.corpus.lengths),
            "token": pl.Series(tokens_of(lines), dtype=pl.String),
            "logprob": self.logs,
            "oov": self.corpus.is_unknown,
        }
        return pl.DataFrame(columns)

    def by_sentence(self) -> pl.DataFrame:
        corpus = self.corpus
        offsets = offsets_of(corpus.lengths)
        sentence_logs = reduce_segments(np.add, self.logs, offsets)
        with np.errstate(over="ignore"):  # A very long unknown word, once spelled, has a perplexity of infinity.
            perplexities = np.exp(-sentence_logs / corpus.lengths)
        columns = {
            "line": corpus.lines,
            "tokens": corpus.lengths.astype(np.int64),
            "oov": reduce_segments(np.add, corpus.is_unknown.astype(np.int64), offsets),
            "logprob": sentence_logs,
            "perplexity": perplexities,
        }
        return pl.DataFrame(columns)

    def totals(self) -> dict[str, Any]:
        self.require_words("The text to score")
        is_unknown = self.corpus.is_unknown
        return {
            "perplexity": perplexity(self.logs),
            "perplexity_without_oov": perplexity(self.logs[~is_unknown]),
            "logprob": float(self.logs.sum()),
            "tokens": self.corpus.size,
            "oov": int(is_unknown.sum()),
            "sentences": len(self.corpus.lengths),
        }

    def require_words(self, name: str) -> None:
        if not self.corpus.size:
            raise LexcurateError(f"{name} has no words. Give text with one sentence on each line.")


def distribution_table(words: list[str], probabilities: Array) -> pl.DataFrame:
    """Return a row for each word id, given its probability, the likeliest first."""
    columns = {
        "token": pl.Series([None] * FIRST_WORD + words, dtype=pl.String),
        "probability": probabilities,
        "logprob": np.log(probabilities),
        "oov": np.arange(len(probabilities)) == UNKNOWN,
    }
    return pl.DataFrame(columns).sort("probability", descending=True, maintain_order=True)


def tokens_of(lines: list[str]) -> list[str | None]:
    """Return what is predicted in some lines: each word, and None for each sentence's end."""
    tokens: list[str | None] = []
    for line in lines:
        if words := line.split():
            tokens.extend(words)
            tokens.append(None)
    return tokens


def unknown_words_of(lines: list[str], corpus: Corpus) -> list[str]:
    """Return the word at each position where the lines' corpus has an unknown one."""
    tokens = tokens_of(lines)
    return [str(tokens[position]) for position in np.flatnonzero(corpus.is_unknown).tolist()]


def perplexity(logs: Array) -> float | None:
    """Return the perplexity, or None for infinity, which JSON cannot say. Another model may rule a token out."""
    entropy = -float(logs.mean())
    return math.exp(entropy) if entropy < _LARGEST_ENTROPY else None
