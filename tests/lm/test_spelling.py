"""The true cost of an unknown word."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from lexcurate import LanguageModel
from lexcurate.lm.spelling import UnknownWords

RELEASED_MODEL = Path(__file__).parents[1] / "fixtures" / "version1" / "model" / "tiny.snm"


@pytest.fixture(scope="module")
def model(model_path):
    return LanguageModel.load(model_path)


def test_spelling_makes_rare_words_likelier_than_nonsense(model):
    first, second = [word for word in model.words if word.startswith("name")][:2]
    lines = [f"play {first} {second}", "play name999 name998", "play xqz qqq"]
    rare, unknown, nonsense = model.sentence_scores(lines)["logprob"]
    assert rare < unknown == nonsense
    rare, unknown, nonsense = model.sentence_scores(lines, spell_unknown=True)["logprob"]
    assert rare > unknown > nonsense


def test_only_unknown_words_cost_more_and_the_three_methods_agree(model):
    lines = ["play the big xqz for né", "", "song please", "xqz"]
    plain = model.token_scores(lines)
    spelled = model.token_scores(lines, spell_unknown=True)
    assert spelled.drop("logprob").equals(plain.drop("logprob"))
    assert (spelled["logprob"] < plain["logprob"]).to_list() == plain["oov"].to_list()
    assert spelled.filter(~plain["oov"]).equals(plain.filter(~plain["oov"]))
    total = pytest.approx(spelled["logprob"].sum())
    assert model.sentence_scores(lines, spell_unknown=True)["logprob"].sum() == total
    assert model.score(lines, spell_unknown=True)["logprob"] == total


def test_the_probabilities_of_unknown_words_sum_to_nearly_one_and_no_more():
    short_words = ["".join(word) for length in range(1, 12) for word in itertools.product("ab", repeat=length)]
    vocabulary = short_words[:62]
    strange_words = [word + chr(code) for word in ["", *vocabulary] for code in range(99, 127)]
    logs = UnknownWords(vocabulary).log_probabilities(short_words[62:] + strange_words)
    assert 0.5 < np.exp(logs).sum() <= 1


def test_a_released_model_and_a_model_of_one_word_can_spell(tmp_path):
    one_word = LanguageModel.train(sentences=["a"] * 5, path=tmp_path / "model")
    for model in (LanguageModel.load(RELEASED_MODEL), one_word):
        short, long = model.sentence_scores(["qz", "qz" * 2000], spell_unknown=True)["logprob"]
        assert -np.inf < long < short < model.score(["qz"])["logprob"]
