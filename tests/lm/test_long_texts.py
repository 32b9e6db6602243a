"""A text is scored a chunk at a time, within `--memory`, and neither changes a score."""

import json
import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from benchmarks.costs import lexcurate
from lexcurate import LanguageModel, LexcurateError
from lexcurate.core.setting_values import size_in_bytes
from lexcurate.lm import chunks


@pytest.fixture(scope="module")
def document_model(texts, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "documents.snm"
    return LanguageModel.train(texts["music"], path, features="ngram:3,tied:1:1-40:0", across_sentences=True)


def test_a_history_reaches_into_the_chunks_before(document_model, texts, monkeypatch):
    sentences = texts["test"].read_text().splitlines()
    lines = [*sentences[:20], " ".join(sentences), *filter(None, sentences)]
    whole = document_model.token_scores(lines)
    totals = document_model.score(lines)

    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 300)
    tables = list(document_model.iter_scores(lines, tokens=True))
    assert len(tables) > 10
    assert_frame_equal(pl.concat(tables), whole, check_exact=True)
    assert document_model.score(lines) == pytest.approx(totals, rel=1e-12)


def test_a_long_sentence_is_refused_by_its_line_in_the_whole_text(class_model, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 20)
    with pytest.raises(LexcurateError, match="Line 4 has over 10,000 words"):
        class_model.score(["play the best of it", "", "what is the time", "a " * 10_001], spell_unknown=False)


@pytest.mark.parametrize("flags", [["--tokens"], ["--tokens", "--json"], ["--sentences"], ["--sentences", "--json"]])
def test_the_output_does_not_show_the_chunks(model_path, texts, run, monkeypatch, flags):
    whole = run("lm", "score", model_path, texts["test"], *flags).out
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 1500)
    assert run("lm", "score", model_path, texts["test"], *flags).out == whole
    if "--json" in flags:
        assert whole == json.dumps(json.loads(whole), indent=2) + "\n"


def test_a_text_with_no_words_has_no_rows(model_path, tmp_path, run):
    (tmp_path / "blank.txt").write_text("\n\n")
    assert run("lm", "score", model_path, tmp_path / "blank.txt", "--sentences", "--json").out == "[]\n"


@pytest.mark.slow
def test_the_advised_limit_holds_for_any_shape_of_text(model_path, tmp_path):
    words = np.random.default_rng(0).choice(["play", "the", "a", "b"], (4, 250_000))
    text = tmp_path / "text.txt"
    text.write_text("\n" * 1_000_000 + "a\n" * 1_500_000 + "\n".join(map(" ".join, words)))

    with pytest.raises(subprocess.CalledProcessError) as refusal:
        subprocess.run(
            [sys.executable, "-m", "lexcurate", "lm", "score", model_path, text, "--memory", "100M"],
            check=True,
            capture_output=True,
            text=True,
        )
    limit = re.search(r"100 MiB is too small.* --memory (\w+) or more", refusal.value.stderr)[1]
    cost = lexcurate("lm", "score", model_path, text, "--memory", limit, "--json")
    assert json.loads(cost.output)["tokens"] == 3_000_000 + 1_000_004
    assert cost.peak_bytes <= size_in_bytes(limit) <= size_in_bytes("550M")
