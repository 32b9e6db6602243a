"""Reordering n-best lists: the features, the weights and the error rates."""

import itertools
import json
import math
import random

import numpy as np
import pytest

from lexcurate import LanguageModel, LexcurateError
from lexcurate.lm.rescoring.weights import best_of_each, fit_weights

SENTENCES = [
    *["play some jazz", "play the radio", "stop the music", "play us a song", "tell us the news"] * 6,
    *(f"play {name}" for name in ["led zeppelin", "queen", "abba", "blondie", "nirvana", "madonna", "prince"]),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("rescoring") / "model"
    LanguageModel.train(sentences=SENTENCES, path=path)
    return path


@pytest.fixture(scope="module")
def model(path):
    return LanguageModel.load(path)


def utterance(*texts, **fields):
    """Return a list whose scores fall slowly."""
    return {"hypotheses": [{"text": text, "score": -5 - rank / 10} for rank, text in enumerate(texts)], **fields}


def reordered(model, *texts, **options):
    return model.rescore([utterance(*texts)], **options)["utterances"][0]["hypotheses"]


def model_logs(model, *texts):
    by_text = {hypothesis["text"]: hypothesis["model"] for hypothesis in reordered(model, *texts)}
    return [by_text[text] for text in texts]


def test_a_name_beats_unknown_words_only_because_they_cost_their_spelling(model):
    texts = ["play xqz qqq", "play led zeppelin"]
    best, other = reordered(model, *texts)
    assert (best["text"], best["first_pass_rank"], best["unknown"], other["unknown"]) == (texts[1], 2, 0, 2)
    assert [other["model"], best["model"]] == model.sentence_scores(texts, spell_unknown=True)["logprob"].to_list()
    assert other["model"] < model.score(texts[:1])["logprob"] - 20
    assert best["total"] == pytest.approx(-5.1 + 0.5 * best["model"] + 1.5 * 3)


@pytest.mark.parametrize(("name", "hopeless"), [("score", -math.inf), ("cost", math.inf)])
def test_a_hopeless_hypothesis_comes_last_in_valid_json(model, name, hopeless):
    hypotheses = [{"text": "play xqz", name: 5}, {"text": "play queen", name: hopeless}]
    report = json.loads(json.dumps(model.rescore([{"hypotheses": hypotheses}]), allow_nan=False))
    assert [each["score"] for each in report["utterances"][0]["hypotheses"]] == [5, None]


def test_lists_of_one_hypothesis_get_a_warning(model):
    assert "nothing to reorder" in model.rescore([utterance("play queen"), utterance("stop")])["warnings"][0]
    assert not model.rescore([utterance("play queen", "play"), utterance("stop")])["warnings"]


def test_given_weights_decide(model):
    assert reordered(model, "play xqz", "play queen", weights={"model": 0})[0]["text"] == "play xqz"
    assert reordered(model, "play xqz", "play queen", weights={"model": 0, "unknown": -1})[0]["text"] == "play queen"
    for weights in [{"lm": 1}, {"model": math.nan}, {"model": "1"}]:
        with pytest.raises(LexcurateError, match="weight"):
            reordered(model, "play", weights=weights)


def test_an_empty_hypothesis_has_the_probability_of_an_end_at_once(model):
    end = model.next_words().filter(oov=False).to_dicts()
    end_log = next(row["logprob"] for row in end if row["token"] is None)
    assert model_logs(model, "", "play queen")[0] == pytest.approx(end_log)
    assert model.rescore([{"hypotheses": []}])["utterances"][0]["hypotheses"][0]["text"] == ""


@pytest.mark.parametrize("text", ["PLAY LED ZEPPELIN", "Play Led Zeppelin.", '<s> play , "led zeppelin" </s>'])
def test_case_and_punctuation_make_no_unknown_words(model, text):
    report = model.rescore([utterance(text, reference="play Led Zeppelin!")])
    (hypothesis,) = report["utterances"][0]["hypotheses"]
    assert (hypothesis["text"], hypothesis["words"], hypothesis["errors"]) == (text, 3, 0)
    assert hypothesis["model"] == model_logs(model, "play led zeppelin")[0]


def test_an_unknown_word_is_spelled_in_the_models_case_and_many_get_a_warning(model):
    assert model_logs(model, "PLAY MADNESS") == model_logs(model, "play madness")
    assert "does not know 67%" in model.rescore([utterance("spiele etwas jazz")])["warnings"][0]


@pytest.mark.slow
def test_a_model_with_both_cases_takes_a_words_likelier_one(tmp_path):
    model = LanguageModel.train(sentences=["the US news", *SENTENCES, "play Queen Bee"], path=tmp_path / "model")
    assert model_logs(model, "TELL US BEE") == model_logs(model, "tell us Bee")
    lower, upper = model_logs(model, "the us news", "the US news")
    assert lower < upper


@pytest.mark.slow
@pytest.mark.parametrize("form", ["marks", "across"])
def test_a_hypothesis_is_scored_alone_and_as_the_training_text_was_written(tmp_path, form):
    written = "<s> {} </s>" if form == "marks" else "{}"
    sentences = map(written.format, SENTENCES)
    model = LanguageModel.train(sentences=sentences, path=tmp_path / "model", across_sentences=form == "across")
    texts = ["stop the music", "play us a song"]
    assert model_logs(model, *texts, "")[:2] == pytest.approx(
        [model.score([written.format(t)])["logprob"] for t in texts]
    )


def test_error_rates(model):
    lists = [
        utterance("play xqz qqq", "play led zeppelin", reference="play led zeppelin"),
        utterance("stop the music", "stop music", reference="stop music"),
        utterance("play some jazz", reference=""),
        utterance("play abba"),
    ]
    report = model.rescore(lists)
    rates = report["error_rates"]
    assert [rates[name]["errors"] for name in ("first_pass", "rescored", "change", "oracle")] == [6, 4, -2, 3]
    assert (rates["utterances"], rates["words"], rates["rescored"]["rate"]) == (3, 5, 0.8)
    assert rates["rescored"]["interval"][0] < 0.8 < rates["rescored"]["interval"][1]
    assert report["warnings"] == ["The error rates leave out 1 utterance with no reference."]
    assert model.rescore(lists[3:])["error_rates"] is None


def test_the_command_prints_transcripts_and_a_summary(run, path, tmp_path):
    (tmp_path / "lists.csv").write_text("id,text,score,ref\nu,play xqz,-1,play xqz\nu,play queen,NaN,\n")
    printed = run("lm", "rescore", path, tmp_path / "lists.csv")
    assert printed.out == "u\tplay queen\n"
    assert "change      +50.0%" in printed.err
    assert "no score for 1 hypothesis" in printed.err and "--score-field" not in printed.err


def noisy_lists(seed, count):
    """Return lists from a recogniser whose scores are in the thousands, and so drown the default weights."""
    chance = random.Random(seed)
    lists = []
    for number in range(count):
        words = chance.choice(SENTENCES).split()
        texts = [words] + [[chance.choice([word, word, "the", "plane"]) for word in words] for _ in range(4)]
        scores = [1000 * chance.gauss(-sum(map(str.__ne__, text, words)), 2) - 50_000 for text in texts]
        hypotheses = [{"text": text, "score": score} for score, text in sorted(zip(scores, texts, strict=True))[::-1]]
        lists.append({"id": number, "reference": words, "hypotheses": hypotheses})
    return lists


@pytest.mark.slow
def test_weights_fitted_on_other_lists_beat_the_defaults(run, path, model, tmp_path):
    for seed, name in enumerate(["test", "dev"]):
        (tmp_path / name).write_text("\n".join(map(json.dumps, noisy_lists(seed, 60))))
    default = model.rescore(tmp_path / "test")["error_rates"]
    fitted = model.rescore(tmp_path / "test", held_out=tmp_path / "dev")
    assert fitted["error_rates"]["rescored"]["errors"] < default["rescored"]["errors"] / 4
    assert fitted["weights"]["recogniser"] == 1 and fitted["weights"]["model"] > 100 and not fitted["warnings"]

    flags = ["--model-weight", "--word-weight", "--unknown-weight"]
    weights = itertools.chain.from_iterable(zip(flags, list(fitted["weights"].values())[1:], strict=True))
    printed = run("lm", "rescore", path, tmp_path / "test", *weights)
    assert printed.out == "".join(f"{row['id']}\t{row['hypotheses'][0]['text']}\n" for row in fitted["utterances"])
    assert f"{fitted['error_rates']['rescored']['rate']:.1%}" in printed.err


def test_held_out_lists_that_cannot_teach_are_refused(model):
    lists = noisy_lists(0, 5)
    cases = [
        ({"held_out": [utterance("a", "b")]}, "has no references"),
        ({"held_out": [utterance("a", "b", reference="c")]}, "no list in which one hypothesis is better"),
        ({"held_out": [{"hypotheses": ["a", "b"], "reference": "b"}]}, "same kind of score"),
        ({"held_out": lists, "weights": {"model": 1}}, "Give either"),
        ({"held_out_references": "text"}, "Add --held-out"),
    ]
    for options, message in cases:
        with pytest.raises(LexcurateError, match=message):
            model.rescore(lists, **options)
    flattered, few = model.rescore(lists, held_out=lists)["warnings"]
    assert "flatters" in flattered and "rest on only" in few


def test_the_fit_is_as_good_as_a_search_of_every_direction():
    generator = np.random.default_rng(0)
    errors = generator.integers(4, size=4000)
    offsets = np.arange(0, 4001, 8)
    noisy = [-errors + generator.normal(0, noise, 4000) for noise in (1, 2)]
    features = np.column_stack([1e4 * noisy[0], 1e-2 * noisy[1], np.ones(4000)])
    features[1, 0] = -1e30

    def total_errors(weights):
        return errors[best_of_each(features @ weights, offsets)].sum()

    searched = min(
        total_errors([1e-4 * math.cos(angle), 1e2 * math.sin(angle), 0]) for angle in np.arange(0, 6.3, 0.05)
    )
    weights = fit_weights(features, errors, offsets)
    assert total_errors(weights) <= 1.05 * searched and weights[2] == 0
