"""`lm train --lexicon`, as users meet it."""

import json
import os
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from lexcurate import LanguageModel, LexcurateError, Workspace
from lexcurate.core.catalogue import FORMATS
from lexcurate.lm.lexicon import lists
from lexcurate.lm.lexicon.within_list import ListForms

STORED = Path(__file__).parents[2] / "fixtures" / "model-version2"


def logprobs(model, lines):
    return model.sentence_scores(lines, spell_unknown=True)["logprob"].to_numpy()


def test_unseen_names_become_likely_where_their_list_is_used(class_model, spoken_lines, tmp_path):
    plain = LanguageModel.train(sentences=spoken_lines, path=tmp_path / "plain")
    names = ["zed leppelin", "quux", "senor ang", "ike and tuna", "moons edge", "the glimmers"]
    lines = [f"play the best of {name} now" for name in names]
    assert class_model.score(lines)["oov"] == 0 and not class_model.summary["warnings"]
    assert (logprobs(class_model, lines) > logprobs(plain, lines) + 10).all()
    as_a_band, as_a_town, misheard = logprobs(class_model, ["is quux in oslo", "is oslo in quux", "is quuz in oslo"])
    assert as_a_band > max(as_a_town, misheard) + 5


def test_an_unseen_name_beats_nonsense_with_no_flag(run, class_model, tmp_path):
    lines = ["play zed leppelin", "play xqz"]
    name, nonsense = class_model.sentence_scores(lines)["logprob"]
    assert name > nonsense + 5
    assert class_model.sentence_scores(lines, spell_unknown=False)["logprob"][1] > nonsense + 5

    (tmp_path / "model").write_bytes(class_model._file.data[:])
    (tmp_path / "text").write_text("\n".join(lines))
    command = ["lm", "score", tmp_path / "model", tmp_path / "text"]
    assert run(*command, "--json").json["logprob"] == pytest.approx(name + nonsense)
    assert "score it with --spell-unknown" in run(*command).out
    assert run(*command, "--no-spell-unknown", "--json").json["logprob"] > name + nonsense + 5


def test_a_short_list_is_learned_from_a_few_names_that_are_said_again_and_again(make, tmp_path):
    folder = make({"town.txt": "Paris\nRome\nNew York\nBuenos Aires\n", "band.txt": "Queen\nAbba\nLed Zeppelin\n"})
    lines = ["weather in paris", "weather in rome", "weather in new york", "play queen", "play abba", "stop"] * 40
    model = LanguageModel.train(sentences=lines, path=tmp_path / "model", lexicon=folder)
    right = logprobs(model, ["weather in buenos aires", "play led zeppelin"])
    wrong = logprobs(model, ["weather in led zeppelin", "play buenos aires"])
    assert (right > wrong + 3).all()


def test_ordinary_words_in_a_list_are_not_taken_for_names(class_model, spoken_lines, tmp_path):
    plain = LanguageModel.train(sentences=spoken_lines, path=tmp_path / "plain")
    lines = ["thank you", "what is the time"]
    assert logprobs(class_model, lines) == pytest.approx(logprobs(plain, lines), abs=0.1)
    # Had they been counted as bands, they would be twenty times as likely as any real one.
    ordinary = logprobs(class_model, [f"is {words} in oslo" for words in ("thank you", "play", "the")])
    assert (ordinary < logprobs(class_model, ["is iron tide in oslo"]) + 1).all()


def test_a_list_blends_its_counts_with_as_much_of_the_ranks_as_they_bear_out():
    table = pl.DataFrame({"entry": range(1000)}).with_columns(text=pl.lit(""), is_name=True, taken=0, declined=0)
    forms = ListForms.create(table, np.arange(1000), np.array([1000]))
    at_the_top = (np.arange(1000) < 100) * 1.0
    anywhere = (np.arange(1000) % 10 == 5) * 1.0
    assert forms.blended(at_the_top)[100] > 3 * forms.blended(at_the_top)[999]
    assert forms.blended(anywhere)[100] < 1.3 * forms.blended(anywhere)[999]

    anywhere[995] = 20
    blended = forms.blended(anywhere)
    assert blended[995] > blended[985] > blended[984] > 0
    assert blended.sum() == pytest.approx(1)


def test_a_stored_class_model_scores_as_it_did():
    recorded = json.loads((STORED / "scores.json").read_text())
    scores = LanguageModel.load(STORED / "tiny.snm").token_scores(recorded["lines"], spell_unknown=False)
    assert scores["logprob"].to_list() == pytest.approx(recorded["logprobs"])


def test_only_a_class_model_has_the_new_format(class_model, model_path):
    assert (class_model._file.data[16], model_path.read_bytes()[16]) == (2, 1)


def test_entries_are_ranked_by_weight_and_keep_their_synonyms(make, tmp_path):
    folder = make({"a.csv": "name,weight,synonyms\nLow,1,\nHigh,9,Top|Peak\n", "b.txt": "\ufeffOne\r\nTwo \r\nOne\r\n"})
    lexicon = lists.read_lexicon(folder, "utf-8", tmp_path / "scratch")
    assert lexicon.sizes == {"a": 2, "b": 2}
    expected = [(0, "High"), (1, "Low"), (2, "One"), (3, "Two"), (0, "Top"), (0, "Peak")]
    assert lexicon.texts["entry", "text"].rows() == expected


def test_a_workspace_gives_its_lists_as_its_settings_read_them(make, spoken_lines, tmp_path):
    settings = 'entry_column = "short"\n[inputs]\nlists = ["mined/*.csv"]\n'
    folder = make({"lexcurate.toml": settings, "mined/band.csv": "name,short\nThe Who,Who\n", "notes.txt": "a\n"})
    lexicon = lists.read_lexicon(folder, "utf-8", tmp_path / "scratch")
    assert (lexicon.sizes, lexicon.texts["text"].to_list()) == ({"band": 1}, ["Who"])
    assert not any("decisions" in warning for warning in lexicon.warnings)

    (folder / "decisions").mkdir()
    assert "without its decisions" in lists.read_lexicon(folder, "utf-8", tmp_path / "scratch").warnings[0]
    with pytest.raises(LexcurateError, match="among the lists"):
        LanguageModel.train(sentences=spoken_lines, path=folder / "mined" / "band.csv", lexicon=folder)


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
def test_every_export_gives_its_kept_entries(media, tmp_path, format):
    manifest = Workspace(media, size=12).export(tmp_path / "out", format=format)
    lexicon = lists.read_lexicon(tmp_path / "out", "utf-8", tmp_path / "scratch")
    assert lexicon.sizes == {name: counts["kept"] for name, counts in manifest["lists"].items() if counts["kept"]}
    assert all("holds no list" in warning for warning in lexicon.warnings)  # A list may have kept nothing.


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({"band.txt": "A\n"}, ["--across-sentences"], "Give either --lexicon or --across-sentences"),
        ({"band.txt": "A\n"}, ["--memory", "10M"], "Give --memory"),
        ({"band.txt": "A\nB\nC\nD\n"}, [], "has over 3 entries and synonyms"),
        ({"a.txt": "A\n", "b.txt": "B\n", "c.txt": "C\n"}, [], "has 3 lists. A model can take 2"),
        ({"band.txt": "\n"}, [], "has no entries"),
        ({"band.txt": "A\n", "noise.txt": "!!!\n"}, [], "has a list, noise, with no entry"),
        ({"deeper/band.txt": "A\n"}, [], "holds no lists"),
        ({}, [], "does not exist"),
    ],
)
def test_bad_lexicons_are_refused(run, make, texts, tmp_path, monkeypatch, files, flags, message):
    monkeypatch.setattr(lists, "MOST_TEXTS", 3)
    monkeypatch.setattr(lists, "MOST_LISTS", 2)
    folder = make(files) if files else tmp_path / "nowhere"
    model = tmp_path / "out" / "model"
    model.parent.mkdir()
    assert message in run("lm", "train", texts["music"], "--model", model, "--lexicon", folder, *flags).refusal
    assert not list(model.parent.iterdir())


def test_a_sentence_that_would_take_minutes_is_refused(class_model):
    with pytest.raises(LexcurateError, match="Line 2 has over 10,000 words"):
        class_model.score(["play", "red " * 10_001])


def test_the_model_may_not_land_among_the_lists(spoken_lines, lexicon):
    with pytest.raises(LexcurateError, match="among the lists"):
        LanguageModel.train(sentences=spoken_lines, path=lexicon / "band.txt", lexicon=lexicon)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_refused_since_it_can_be_read_only_once(lexicon, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(LexcurateError, match="is a pipe"):
        LanguageModel.train(tmp_path / "pipe", tmp_path / "model", lexicon=lexicon)


@pytest.mark.slow
def test_the_command_gives_the_same_bytes_under_a_memory_limit(run, class_model, spoken_lines, lexicon, tmp_path):
    (tmp_path / "text.txt").write_text("\r\n\r\n".join(spoken_lines), encoding="utf-16")
    flags = ["--model", tmp_path / "model", "--lexicon", lexicon, "--memory", "64G"]
    assert "Entries in each list: band 54, town 5" in run("lm", "train", tmp_path / "text.txt", *flags).out
    assert (tmp_path / "model").read_bytes() == class_model._file.data[:]


@pytest.mark.slow
def test_a_word_is_never_mistaken_for_a_token_and_a_list_that_is_never_used_stays_possible(make, tmp_path):
    folder = make({"my band.txt": "Zed Leppelin\n"})
    model = LanguageModel.train(sentences=["play [my_band]"] * 5, path=tmp_path / "model", lexicon=folder)
    assert model._file.description["lexicon"]["tokens"]["my band"] == "[[my_band]]"
    assert "No name from my band was found" in model.summary["warnings"][0]
    scores = model.token_scores(["[my_band] [[my_band]] zed leppelin"])
    assert scores["oov"].to_list() == [False, True, False, False, False]
    assert scores["logprob"][3] > -1
