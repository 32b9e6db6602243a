"""The `lm` commands and model files, as a user meets them."""

import gzip
import json
import math

import numpy as np
import pytest

from lexcurate import LanguageModel, LexcurateError
from lexcurate.lm.templates import OPEN_SKIP, Template, parse_templates


def test_train_and_score_with_every_option(run, texts, tmp_path):
    flags = "--features ngram:3,skip:1:1-2:0 --classes 4 --corpus-tags --across-sentences --memory 64G --table-size 999"
    model = tmp_path / "new" / "model.snm"
    arguments = [texts["music"], texts["food"], "--model", model, "--held-out", texts["dev"], *flags.split()]
    summary = run("lm", "train", *arguments, "--json").json
    assert (summary["corpus_tags"], summary["classes"], summary["templates"]) == (["music.txt", "food.txt"], 4, 5)
    totals = run("lm", "score", model, texts["test"], "--json").json
    assert totals["tokens"] == len(texts["test"].read_text().split()) + 100
    assert totals["oov"] > 0 and 1 < totals["perplexity"] < 10
    sentences = run("lm", "score", model, texts["test"], "--sentences", "--json").json
    assert [sentence["line"] for sentence in sentences[4:6]] == [5, 7]
    assert sum(sentence["logprob"] for sentence in sentences) == pytest.approx(totals["logprob"])
    assert f"{totals['perplexity_without_oov']:.2f}" in run("lm", "score", model, texts["test"]).out


def test_training_names_its_stages_and_never_goes_back(texts, tmp_path):
    reports = []
    LanguageModel.train(texts["music"], tmp_path / "model", progress=lambda *report: reports.append(report))
    stages, shares = zip(*reports, strict=True)
    assert list(dict.fromkeys(stages)) == ["Reading", "Counting", "Fitting", "Writing"]
    assert list(shares) == sorted(shares)


def test_token_scores_follow_the_text(model_path):
    model = LanguageModel.load(model_path)
    scores = model.token_scores(["song\tplease ", " ", "<unk> </s>"])
    assert scores["token"].to_list() == ["song", "please", None, "<unk>", "</s>", None]
    assert scores["line"].to_list() == [1, 1, 1, 3, 3, 3]
    assert scores["oov"].to_list() == [False, False, False, True, True, False]
    assert model.token_scores([]).is_empty()
    with pytest.raises(LexcurateError, match="not one string"):
        model.score("song please")


def test_markers_are_plain_words_in_any_encoding(tmp_path):
    (tmp_path / "text.gz").write_bytes(gzip.compress(("<s> café <unk> </s>\r\n" * 5).encode("utf-16")))
    model = LanguageModel.train(tmp_path / "text.gz", tmp_path / "model")
    assert model.words == ["<s>", "café", "<unk>", "</s>"]
    assert model.score(["<s> café <unk> </s>"])["perplexity"] < 1.5 < model.score(["tea"])["perplexity"]


def test_a_long_line_fires_a_bounded_number_of_features(tmp_path):
    (tmp_path / "text").write_text(" ".join(map(str, range(5000))))
    model = LanguageModel.train(tmp_path / "text", tmp_path / "model", features="tied:1:4-*:0")
    assert model.summary["parameters"] < 5000 * OPEN_SKIP


def test_presets():
    templates = parse_templates("snm10-skip")
    assert len(templates) == 10 + 15 + 4
    assert {Template(0, 0, 0, 9), Template(2, 1, 1, 3), Template(1, 1, 10, 3)} < set(templates)
    assert parse_templates("snm5, ngram:2") == parse_templates("ngram:5")


def test_interpolation_fits_the_best_weight(run, texts, model_path, tmp_path):
    LanguageModel.train(texts["food"], tmp_path / "other", features="ngram:1")
    for name in ("dev", "test"):
        (tmp_path / name).write_text(run("lm", "score", tmp_path / "other", texts[name], "--tokens").out)
    flags = ["--held-out", texts["dev"], "--held-out-scores", tmp_path / "dev", "--scores", tmp_path / "test"]
    mixed = run("lm", "interpolate", model_path, texts["test"], *flags, "--json").json
    assert mixed["perplexity"] < mixed["other_perplexity"]
    assert "scores for" in run("lm", "interpolate", model_path, texts["dev"], *flags).refusal

    model = LanguageModel.load(model_path)
    own = model.token_scores(texts["dev"])["logprob"].to_numpy()
    other = np.minimum(own + np.random.default_rng(0).normal(-0.3, 1, len(own)), 0)
    tens = other / math.log(10)
    mixed = model.interpolate(texts["dev"], tens, held_out=texts["dev"], held_out_scores=tens, base=10)
    grid = [np.log(weight * np.exp(own) + (1 - weight) * np.exp(other)).sum() for weight in np.arange(101) / 100]
    assert mixed["weight"] == pytest.approx(np.argmax(grid) / 100, abs=0.01)
    assert mixed["logprob"] == pytest.approx(max(grid), abs=0.1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--features snm6", "Did you mean 'snm5'"),
        ("--features skip:0:1:1", "must lie from 1"),
        ("--features skip:1-64:1-64:1", "The limit is"),
        ("--features skip:2:1:2:3", "makes no features"),
        ("--classes 1", "classes"),
        ("--table-size 0", "table size"),
        ("--penalty nan", "penalty"),
        ("--memory lots", "memory must be a size"),
        ("--memory 5", "Give --memory"),
        ("--scheduler=", "an address"),
        ("--corpus-tags", "two or more"),
        ("--encoding klingon", "encoding"),
        ("--held-out missing.txt", "missing.txt"),
    ],
)
def test_bad_options_are_refused(run, texts, tmp_path, flags, message):
    assert message in run("lm", "train", texts["music"], "--model", tmp_path / "model", *flags.split()).refusal
    assert not list(tmp_path.iterdir())


def test_bad_texts_are_refused(run, texts, model_path, tmp_path):
    blank = tmp_path / "blank"
    blank.write_text("\n \n")
    short = tmp_path / "short"
    short.write_text("two words")
    music = texts["music"]
    train = ("lm", "train", "--model", tmp_path / "model")

    assert "no words" in run(*train, blank).refusal
    assert "too short" in run(*train, short).refusal
    assert "too short" in run(*train, music, "--held-out", short).refusal
    assert "also a training text" in run(*train, music, "--held-out", music).refusal
    assert "overwrite" in run("lm", "train", short, "--model", short).refusal
    assert "no words" in run("lm", "score", model_path, blank).refusal


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-1], "incomplete"),
        (lambda data: data[: len(data) // 2], "incomplete"),
        (lambda data: data[:20], "incomplete"),
        (lambda data: data.replace(b'"partitions":1', b'"partitions":2'), "damaged"),
        (lambda data: data[:16] + b"\3" + data[17:], "Upgrade"),
        (lambda data: b"\\data\\\nngram 1=5\n", "not a lexcurate language model"),
        (lambda data: b"", "not a lexcurate language model"),
    ],
)
def test_bad_model_files_are_refused(run, texts, model_path, tmp_path, change, message):
    (tmp_path / "model").write_bytes(change(model_path.read_bytes()))
    assert message in run("lm", "score", tmp_path / "model", texts["test"]).refusal


def test_a_version_1_file_scores_as_recorded(stored_v1):
    recorded = json.loads((stored_v1 / "model" / "scores.json").read_text())
    scores = LanguageModel.load(stored_v1 / "model" / "tiny.snm").token_scores(recorded["lines"])
    assert scores["logprob"].to_list() == pytest.approx(recorded["logprobs"], abs=1e-5)
