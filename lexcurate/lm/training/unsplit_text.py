"""The warning for a text that is not split into words, such as Japanese as it is usually written.

Each of its sentences is one word, so nearly all are unknown, and the perplexity of about 2 looks excellent.
"""

import numpy as np
import polars as pl

from lexcurate.lm.corpus import BOUNDARY, FIRST_WORD
from lexcurate.lm.training.stored_text import TrainingTexts
from lexcurate.text.characters import SPACELESS_SCRIPTS

_SAMPLE_BYTES = 1 << 16
_FEWEST_WORDS_IN_A_SENTENCE = 2
"""On average, in a text that has been split."""


def unsplit_text_warnings(texts: TrainingTexts) -> list[str]:
    """Return a warning if the sentences have few words, and most words are in a script that needs no spaces."""
    word_count = texts.frequencies[FIRST_WORD:].sum()
    sentence_count = texts.frequencies[BOUNDARY]
    if word_count >= _FEWEST_WORDS_IN_A_SENTENCE * sentence_count:
        return []

    spellings = np.asarray(texts.spellings[:_SAMPLE_BYTES]).tobytes().decode(errors="ignore")
    words = pl.Series(spellings.split("\n"))
    if 2 * words.str.contains(f"[{SPACELESS_SCRIPTS}]").sum() < len(words):
        return []
    problem = "The text has few spaces, so the model takes whole sentences for words."
    return [f"{problem} Put spaces between its words or characters, as the recogniser does."]
