"""A scored text, as the tables and the totals that users get."""

import math
from collections.abc import Iterable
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

    def without_first(self, sentences: int) -> "ScoredText":
        """Return the scores of all but the first sentences, which were only there as history."""
        corpus = self.corpus
        start = int(corpus.lengths[:sentences].sum())
        rest = Corpus(corpus.tokens[start:], corpus.reach[start:], corpus.lines[sentences:], corpus.lengths[sentences:])
        return ScoredText(rest, self.logs[start:])


def totals(chunks: Iterable[ScoredText]) -> dict[str, Any]:
    """Return what `LanguageModel.score` does, for the text that some chunks make up."""
    logprob = known_logprob = 0.0
    tokens = unknown = sentences = 0
    for chunk in chunks:
        is_unknown = chunk.corpus.is_unknown
        logprob += float(chunk.logs.sum())
        known_logprob += float(chunk.logs[~is_unknown].sum())
        tokens += chunk.corpus.size
        unknown += int(is_unknown.sum())
        sentences += len(chunk.corpus.lengths)

    require_words(tokens, "The text to score")
    return {
        "perplexity": _from_entropy(-logprob / tokens),
        "perplexity_without_oov": _from_entropy(-known_logprob / (tokens - unknown)),
        "logprob": logprob,
        "tokens": tokens,
        "oov": unknown,
        "sentences": sentences,
    }


def require_words(tokens: int, name: str) -> None:
    if not tokens:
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
    return _from_entropy(-float(logs.mean()))


def _from_entropy(entropy: float) -> float | None:
    return math.exp(entropy) if entropy < _LARGEST_ENTROPY else None
