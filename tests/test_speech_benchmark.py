"""The speech benchmark counts errors rightly, and its transducer decodes as CTC does. No model is downloaded."""

import numpy as np
import pytest

from benchmarks.speech.acoustics import LABELS
from benchmarks.speech.error_rates import outcome
from benchmarks.speech.hot_word_search import HotWordSearch
from benchmarks.speech.sentences import Utterance, as_said

pytestmark = pytest.mark.slow


def heard(*frames):
    """Return log probabilities. A frame is a label, `_` for the blank, or a likelier label and its rival."""
    chances = np.full((len(frames), len(LABELS)), 1e-9)
    for row, labels in zip(chances, frames, strict=True):
        for label, chance in zip(labels, (0.9, 0.1), strict=False):
            row[LABELS.index(label.replace("_", ""))] = chance
    return np.log(chances / chances.sum(axis=1, keepdims=True))


def test_a_held_letter_is_said_once_and_a_hot_word_tips_a_doubtful_one(tmp_path):
    search = HotWordSearch([heard(*"bbee_ee  on"), heard("z", "ao", "r")], tmp_path)
    assert search.transcripts(None) == ["BEE ON", "ZAR"]

    (tmp_path / "hot.txt").write_text("ZOR :2\n")
    assert search.transcripts(tmp_path / "hot.txt") == ["BEE ON", "ZOR"]


def test_an_entity_is_right_only_if_all_its_words_are():
    spoken = [Utterance("play orsa velin now", ["orsa velin"]), Utterance("by zor", ["zor"]), Utterance("go on", [])]
    errors = outcome(spoken, ["PLAY ORSA VELINS", "BUY ZOR", "GO"])
    assert [(kind.wrong.tolist(), kind.total.tolist()) for kind in errors] == [
        ([2, 1, 1], [4, 2, 2]),
        ([1, 0, 0], [1, 1, 0]),
        ([1], [2]),
    ]


def test_text_is_compared_as_it_is_said():
    assert as_said("Don t play Café & 2nd U2, 1990 s") == "dont play cafe and second u two nineteen nineties"
