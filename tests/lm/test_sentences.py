"""Training on sentences in memory."""

import pytest

from lexcurate import LanguageModel, LexcurateError


def test_sentences_give_the_model_that_their_file_does(texts, tmp_path):
    lines = [line.replace(" ", " \n") for line in texts["music"].read_text().splitlines()]
    held_out = iter(texts["dev"].read_text().splitlines())
    options = {"across_sentences": True, "features": "ngram:2"}
    LanguageModel.train(sentences=lines, path=tmp_path / "lists", held_out_sentences=held_out, **options)
    LanguageModel.train(texts["music"], tmp_path / "files", held_out=texts["dev"], **options)
    assert (tmp_path / "lists").read_bytes() == (tmp_path / "files").read_bytes()


def test_sentences_are_one_more_source_beside_files(texts, tmp_path):
    model = LanguageModel.train(texts["food"], tmp_path / "model", sentences=["new words"], corpus_tags=True)
    assert model.summary["corpus_tags"] == ["food.txt", "sentences"]
    assert model.words[-2:] == ["new", "words"]


@pytest.mark.parametrize(
    ("sentence", "is_unsplit"), [("東京の天気は", True), ("東京 の 天気 は", False), ("weather", False)]
)
def test_a_text_that_is_not_split_into_words_gets_a_warning(tmp_path, sentence, is_unsplit):
    model = LanguageModel.train(sentences=[sentence] * 9, path=tmp_path / "model", features="ngram:1")
    assert ["few spaces" in warning for warning in model.summary.get("warnings", [])] == [True] * is_unsplit


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": ["play it.", "stop"]}, r"no file 'play it\.'.* sentences=\["),
        ({"texts": ["word " * 200]}, r"sentences=\["),
        ({"sentences": ["a b"], "held_out": "play it"}, r"held_out_sentences=\["),
        ({"sentences": ["a b"], "held_out": ["play it"]}, "held_out must be"),
        ({"sentences": "play it"}, "sentences must be a list"),
        ({"sentences": iter(["a", None])}, "Each item of sentences must be a string"),
        ({"sentences": ["\ud800"]}, "lone surrogate"),
        ({"sentences": []}, "sentences: has no words"),
        ({"sentences": ["a b"] * 9, "held_out_sentences": [" "]}, "held_out_sentences: has no words"),
        ({"sentences": ["a b"], "held_out": "a.txt", "held_out_sentences": ["a"]}, "Give either"),
        ({"sentences": ["a b"], "path": None}, "path must be given"),
        ({}, "at least one text"),
    ],
)
def test_mistakes_are_explained(tmp_path, arguments, message):
    with pytest.raises(LexcurateError, match=message):
        LanguageModel.train(**{"path": tmp_path / "model", **arguments})
    assert not list(tmp_path.iterdir())
