"""The perplexity of an export, beside that of the SNM model on the same sentences."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import silent
from lexcurate.lm import scorer
from lexcurate.lm.arpa import ngrams
from lexcurate.lm.arpa.source import Source
from lexcurate.lm.corpus import encode
from lexcurate.lm.marks import END, START


def compare(source: Source, levels: ngrams.Levels, lines: Iterable[str]) -> dict[str, Any]:
    """Return both perplexities, their `ratio`, and the numbers of `tokens` and of unknown words, `oov`.

    Both are for each word and sentence end, so the marks `<s>` and `</s>` are not counted as tokens.
    """
    sentences = [" ".join(word for word in line.split() if word not in (START, END)) for line in lines]
    sentences = list(filter(None, sentences))
    if not sentences:
        raise LexcurateError("The text to check on has no words. Give text with one sentence on each line.")

    corpus = encode(sentences, source.model_ids, across_sentences=False)
    oov = int(corpus.is_unknown.sum())
    corpus.tokens[:] = source.arpa_ids[corpus.tokens]
    arpa_entropy = -ngrams.log_probabilities(levels, corpus).mean()

    marked = encode(map(source.sentence_marks.around, sentences), source.model_ids, across_sentences=False)
    model_entropy = -scorer.log_probabilities(source.file, marked, silent).sum() / corpus.size
    return {
        "tokens": corpus.size,
        "oov": oov,
        "model_perplexity": float(np.exp(model_entropy)),
        "arpa_perplexity": float(np.exp(arpa_entropy)),
        "ratio": float(np.exp(arpa_entropy - model_entropy)),
    }
