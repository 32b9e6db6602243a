"""What is weighed of each hypothesis."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.core.progress import silent
from lexcurate.lm.corpus import BOUNDARY, UNKNOWN, Corpus, ids_by_word
from lexcurate.lm.marks import sentence_marks
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.rescoring.words import respell
from lexcurate.lm.scorer import log_probabilities

FEATURES = ("recogniser", "model", "words", "unknown")
"""The recogniser's score, the model's natural log probability, the number of words, and how many are unknown."""


class Scorer(NamedTuple):
    """What rescoring needs of a `LanguageModel`."""

    file: ModelFile
    vocabulary: list[str]
    """With the words of its lexicon, if it has one."""
    sentence_scores: Callable[[list[str]], pl.DataFrame]
    """With unknown words spelled."""


def model_features(scorer: Scorer, texts: list[str]) -> Array:
    """Return all the features but the first for each text, as n × 3."""
    word_ids = ids_by_word(scorer.file.words())
    marks = sentence_marks(scorer.file, word_ids)

    def likelihoods(words: list[str]) -> Array:
        ids = np.array([word_ids.get(word, UNKNOWN) for word in words], np.int32)
        return np.where(ids == UNKNOWN, -np.inf, _logs_after(scorer.file, UNKNOWN, ids))

    spelled = respell(texts, scorer.vocabulary, likelihoods)
    sentences = [sentence for sentence in dict.fromkeys(spelled) if marks.around(sentence)]
    # Each is a document of its own, or a model that looks across sentences would see its rivals.
    scores = scorer.sentence_scores([line for sentence in sentences for line in (marks.around(sentence), "")])

    # A model takes no empty sentence, but it has a probability for the end straight after the start.
    rows = {"": (_logs_after(scorer.file, BOUNDARY, np.array([BOUNDARY]))[0], 0, 0)}
    for sentence, logprob, unknown in zip(sentences, scores["logprob"], scores["oov"], strict=True):
        rows[sentence] = (logprob, len(sentence.split()), unknown)
    return np.array([rows[sentence] for sentence in spelled], float)


def _logs_after(file: ModelFile, previous_id: int, word_ids: Array) -> Array:
    """Return the log probability of each word, when the history is just one token."""
    tokens = np.full(2 * len(word_ids), previous_id, np.int32)
    tokens[1::2] = word_ids
    no_sentences = np.empty(0, np.int64)
    corpus = Corpus(tokens, np.tile(np.array([0, 1], np.uint8), len(word_ids)), no_sentences, no_sentences)
    return log_probabilities(file, corpus, silent)[::2] if len(word_ids) else np.empty(0)
