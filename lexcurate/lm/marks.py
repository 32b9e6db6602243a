"""Whether a model's training text marked its sentences with `<s>` and `</s>`, as prepared corpora often do.

To the model they are words like any other, so it expects them of any sentence that it scores.
"""

from typing import NamedTuple

import numpy as np

from lexcurate.core.progress import silent
from lexcurate.lm.corpus import encode
from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.scorer import log_probabilities

START = "<s>"
END = "</s>"


class SentenceMarks(NamedTuple):
    """Whether most of the text's sentences have each mark."""

    opens: bool
    closes: bool

    def around(self, sentence: str) -> str:
        """Return a sentence as the training text would have had it."""
        return " ".join([START] * self.opens + sentence.split() + [END] * self.closes)


def sentence_marks(file: ModelFile, word_ids: dict[str, int]) -> SentenceMarks:
    """Return the marks that a model expects: a likely first `<s>`, and a `</s>` nearly as common as the true end."""
    mark_ids = {mark: word_ids[mark] for mark in (START, END) if mark in word_ids}
    if not mark_ids:
        return SentenceMarks(False, False)
    corpus = encode([START, f"unknown {END}", "unknown"], mark_ids, across_sentences=False)
    start_mark, _, _, end_mark, _, _, true_end = np.exp(log_probabilities(file, corpus, silent)).tolist()
    return SentenceMarks(START in mark_ids and start_mark > 0.5, END in mark_ids and end_mark > true_end / 2)
