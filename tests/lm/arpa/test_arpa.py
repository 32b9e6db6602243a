"""ARPA files, as KenLM reads them and beside the SNM model's own scores."""

import gzip
import math
import random
from pathlib import Path

import kenlm
import numpy as np
import pytest

from lexcurate import LanguageModel, sample_data
from lexcurate.lm import tables
from lexcurate.lm.arpa import export

RELEASED_MODEL = Path(__file__).parents[2] / "fixtures" / "ngram-model-version1" / "tiny.snm"
"""A held-out trigram model, which the released version wrote."""


@pytest.fixture
def exported(run, tmp_path):
    """A function that exports a model with some flags, and returns the file and the report."""

    def export_with(model, *flags, name="model.arpa"):
        path = tmp_path / name
        return path, run("lm", "export", model, "--arpa", path, *flags, "--json").json

    return export_with


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Parts of the sample's log, which is varied enough for gates to matter, and a held-out model of it."""
    lines = (Path(sample_data.__file__).parent / "workspace/logs/assistant.txt").read_text("utf-8").splitlines()
    folder = tmp_path_factory.mktemp("log")
    LanguageModel.train(sentences=lines[:3000], held_out_sentences=lines[3000:6000], path=folder / "model")
    (folder / "test").write_text("\n".join(lines[-2000:]), "utf-8")
    return folder


def sentences_of(path):
    return [line for line in path.read_text("utf-8").splitlines() if line.split()]


def kenlm_logs(path, sentences):
    model = kenlm.Model(str(path))
    return np.array([score for line in sentences for score, _, _ in model.full_scores(line)]) * math.log(10)


def kenlm_perplexity(path, sentences):
    return math.exp(-kenlm_logs(path, sentences).mean())


def read_arpa(path):
    """Return the probability and the back-off weight of each n-gram."""
    ngrams = {}
    for line in path.read_text("utf-8").split("\n"):
        if "\t" in line:
            log, words, *backoff = line.split("\t")
            ngrams[tuple(words.split(" "))] = (10 ** float(log), 10 ** float(backoff[0]) if backoff else 1)
    return ngrams


def probability(ngrams, words):
    if words in ngrams:
        return ngrams[words][0]
    return ngrams.get(words[:-1], (0, 1))[1] * probability(ngrams, words[1:])


def assert_well_formed(path):
    """Check that each history and suffix is there, and that some histories of every length sum to one."""
    ngrams = read_arpa(path)
    assert all(words[:-1] in ngrams and words[1:] in ngrams for words in ngrams if len(words) > 1)
    assert not any("<s>" in words[1:] or "</s>" in words[:-1] for words in ngrams)
    vocabulary = [words for words in ngrams if len(words) == 1]
    histories = sorted({words[:-1] for words in ngrams})
    for history in [(), *random.Random(0).sample(histories, min(len(histories), 30))]:
        assert sum(probability(ngrams, history + word) for word in vocabulary) == pytest.approx(1, abs=2e-5)


@pytest.mark.parametrize(
    ("order", "tags"),
    [(5, False), pytest.param(1, False, marks=pytest.mark.slow), pytest.param(6, True, marks=pytest.mark.slow)],
)
def test_a_leave_one_out_model_is_exact_for_every_token(exported, texts, tmp_path, order, tags):
    path = tmp_path / "model"
    model = LanguageModel.train([texts["music"], texts["food"]], path, features=f"ngram:{order}", corpus_tags=tags)
    arpa, report = exported(path)
    sentences = [*sentences_of(texts["test"]), "please zebra the big big soup", "zebra"]
    assert kenlm_logs(arpa, sentences) == pytest.approx(model.token_scores(sentences)["logprob"].to_list(), abs=2e-5)
    assert report["exact"] and report["check"]["ratio"] == pytest.approx(1)
    assert ["PocketSphinx" in warning for warning in report["warnings"]] == [True] * (order > 5)
    assert_well_formed(arpa)


@pytest.mark.slow
def test_ngrams_are_found_in_every_partition(exported, texts, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "PARTITION_EVENTS", 300)
    LanguageModel.train(texts["music"], tmp_path / "model", features="ngram:8")
    arpa, report = exported(tmp_path / "model")
    sentences = [("<s>", *line.split(), "</s>") for line in sentences_of(texts["music"])]
    seen = {words[start : start + order] for words in sentences for start in range(len(words)) for order in range(1, 9)}
    assert set(read_arpa(arpa)) == seen | {("<unk>",)}
    assert "Add --order 6" in report["warnings"][1]

    arpa, report = exported(tmp_path / "model", "--order", 5, "--check", texts["test"])
    assert (len(report["ngrams"]), report["warnings"], report["exact"]) == (5, [], False)
    assert kenlm_perplexity(arpa, sentences_of(texts["test"])) == pytest.approx(
        report["check"]["arpa_perplexity"], 1e-5
    )


@pytest.mark.slow
def test_a_held_out_model_is_within_a_percent_because_it_is_fitted(exported, log, monkeypatch):
    sentences = sentences_of(log / "test")
    totals = LanguageModel.load(log / "model").score(sentences)
    arpa, report = exported(log / "model", "--check", log / "test")
    fitted = kenlm_perplexity(arpa, sentences)
    assert fitted == pytest.approx(totals["perplexity"], rel=0.01)
    assert not report["exact"] and report["check"]["oov"] == totals["oov"] > 0
    assert report["check"]["ratio"] == pytest.approx(fitted / totals["perplexity"], rel=1e-5)
    assert_well_formed(arpa)

    monkeypatch.setattr(export, "fit", lambda levels, traffic: None)
    assert exported(log / "model", "--check", log / "test")[1]["check"]["ratio"] > 1.01


@pytest.mark.slow
def test_ngrams_are_added_where_gates_weigh_tagged_texts(exported, texts, tmp_path):
    path = tmp_path / "model"
    model = LanguageModel.train([texts["music"], texts["food"]], path, corpus_tags=True, held_out=texts["dev"])
    arpa, report = exported(path)
    own = model.score(texts["test"])["perplexity"]
    assert kenlm_perplexity(arpa, sentences_of(texts["test"])) == pytest.approx(own, rel=0.01)
    assert report["check"]["text"] == "drawn" and report["check"]["ratio"] < 1.005
    assert ("<unk>", "</s>") in read_arpa(arpa)
    assert_well_formed(arpa)


@pytest.mark.slow
def test_the_order_that_was_written_is_reported_and_a_check_may_be_named_by_a_string(run, texts, tmp_path):
    assert "up to order 1 " in run("lm", "export", RELEASED_MODEL, "--arpa", tmp_path / "arpa", "--order", 1).out
    model = LanguageModel.load(RELEASED_MODEL)
    report = model.export_arpa(tmp_path / "arpa", check=str(texts["test"]))
    assert report["check"]["tokens"] == model.score(texts["test"])["tokens"]


def test_a_model_of_the_first_release(exported):
    arpa, _ = exported(RELEASED_MODEL)
    model = LanguageModel.load(RELEASED_MODEL)
    sentences = ["play a song", "stop the tune again", "play it"]
    assert kenlm_perplexity(arpa, sentences) == pytest.approx(model.score(sentences)["perplexity"], rel=0.01)


@pytest.mark.parametrize("form", ["<s> {} </s>", "{} </s>", "<s> {}"])
@pytest.mark.slow
def test_a_text_with_sentence_marks_gives_a_file_for_plain_sentences(exported, texts, model_path, tmp_path, form):
    marked = [form.format(line) for line in sentences_of(texts["music"])]
    LanguageModel.train(sentences=marked, path=tmp_path / "model")
    arpa, report = exported(tmp_path / "model", "--check", texts["test"])
    perplexity = kenlm_perplexity(arpa, sentences_of(texts["test"]))
    assert perplexity == pytest.approx(report["check"]["arpa_perplexity"], rel=1e-5)
    assert 0.95 < report["check"]["ratio"] <= 1  # The model spends some probability on marks in the wrong place.
    assert perplexity == pytest.approx(LanguageModel.load(model_path).score(texts["test"])["perplexity"], rel=0.1)
    assert not report["exact"] and "that ARPA reserves" in report["warnings"][0]
    assert_well_formed(arpa)


@pytest.mark.parametrize("mark", ["<unk>", "<UNK>"])
@pytest.mark.slow
def test_the_texts_unknown_word_is_the_files(exported, tmp_path, mark):
    sentences = [f"call {mark} now", "call home please"] * 20 + ["a <s> b <unk> </s> c", '"q" \\data\\ é']
    LanguageModel.train(sentences=sentences[: -2 if mark == "<UNK>" else None], path=tmp_path / "model")
    arpa, _ = exported(tmp_path / "model")
    _, unknown, now, _ = np.exp(kenlm_logs(arpa, ["call zebra now"]))
    assert 0.4 < unknown < 0.6 and now > 0.8
    assert_well_formed(arpa)


@pytest.mark.slow
def test_pruning_keeps_to_its_limit_and_loses_little(exported, log):
    sentences = sentences_of(log / "test")
    _, full = exported(log / "model", "--check", log / "test")
    total = sum(full["ngrams"])
    perplexities = [full["check"]["arpa_perplexity"]]
    for limit in [total // 4, full["ngrams"][0] + 100, full["ngrams"][0]]:
        arpa, report = exported(log / "model", "--max-ngrams", limit, "--check", log / "test")
        assert len(read_arpa(arpa)) == sum(report["ngrams"]) == total - report["pruned"] == limit
        assert_well_formed(arpa)
        perplexities.append(kenlm_perplexity(arpa, sentences))
        assert report["check"]["arpa_perplexity"] == pytest.approx(perplexities[-1], rel=1e-5)
    assert perplexities == sorted(perplexities) and perplexities[1] < 1.05 * perplexities[0]


@pytest.mark.slow
def test_a_size_is_that_of_the_unpacked_file(exported, model_path):
    plain, _ = exported(model_path, "--max-size", "8K")
    packed, report = exported(model_path, "--max-size", "8K", name="model.arpa.gz")
    assert 0.98 * 8192 < plain.stat().st_size <= 8192
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()
    assert_well_formed(plain)

    _, report = exported(model_path, "--max-size", "1G", "--max-ngrams", 10**9, name="model.arpa.gz")
    assert report["exact"] and report["bytes"] == packed.stat().st_size


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"features": "ngram:2,skip:1:1:0"}, "with --features snm5"),
        ({"classes": 3}, "without --classes"),
        ({"across_sentences": True}, "without --across-sentences"),
    ],
)
@pytest.mark.slow
def test_a_model_with_no_back_off_form_is_refused(run, texts, tmp_path, options, advice):
    LanguageModel.train(texts["music"], tmp_path / "model", **options)
    message = run("lm", "export", tmp_path / "model", "--arpa", tmp_path / "model.arpa").refusal
    assert "no back-off form" in message and advice in message
    assert not (tmp_path / "model.arpa").exists()


@pytest.mark.slow
def test_bad_arguments_are_refused_and_nothing_is_lost(run, model_path, texts, tmp_path):
    (tmp_path / "blank").write_text("\n")
    new = tmp_path / "new.arpa"
    cases = [
        ([model_path], "not an ARPA file"),
        ([texts["test"]], "not an ARPA file"),
        ([tmp_path], "is a folder"),
        ([new, "--max-ngrams", 5], "Every word is kept"),
        ([new, "--max-size", "100"], "Every word is kept"),
        ([new, "--max-size", "big"], "--max-size must be"),
        ([new, "--order", 0], "1 or more"),
        ([new, "--class-tokens"], "--lexicon"),
        ([new, "--check", tmp_path / "blank"], "has no words"),
        ([new, "--check", tmp_path / "absent"], "No such file"),
    ]
    for arguments, message in cases:
        assert message in run("lm", "export", model_path, "--arpa", *arguments).refusal
    assert [path.name for path in tmp_path.iterdir()] == ["blank"]


@pytest.mark.slow
def test_a_class_model_is_written_with_a_word_for_each_list(run, texts, tmp_path):
    (tmp_path / "lexicon").mkdir()
    (tmp_path / "lexicon" / "thing.txt").write_text("song\nalbum\ntune\nlive set\n")
    model = LanguageModel.train(texts["music"], tmp_path / "model", lexicon=tmp_path / "lexicon")
    assert "--class-tokens" in run("lm", "export", tmp_path / "model", "--arpa", tmp_path / "model.arpa").refusal

    report = model.export_arpa(tmp_path / "model.arpa", class_tokens=True, check=["[thing] please"])
    assert report["exact"] and report["class_tokens"] == {"thing": "[thing]"}
    perplexity = kenlm_perplexity(tmp_path / "model.arpa", ["[thing] please"])
    assert perplexity == pytest.approx(report["check"]["model_perplexity"], rel=1e-5)
    assert ("the", "[thing]") in read_arpa(tmp_path / "model.arpa")
    assert_well_formed(tmp_path / "model.arpa")
