"""Damage to a model's file, and what training may write over."""

import os
from pathlib import Path

import pytest
from fuzzing import check_parser

from lexcurate import LanguageModel, LexcurateError
from lexcurate.lm.model_file import open_model

FIXTURES = Path(__file__).parents[1] / "fixtures"
OLD_MODELS = ["version1/model", "model-version2", "ngram-model-version1"]
START_OF_MATRIX = 48


def check(path):
    return LanguageModel.load(path).check()


def with_bytes(path, offset, new_bytes, copy):
    data = path.read_bytes()
    copy.write_bytes(data[:offset] + new_bytes + data[offset + len(new_bytes) :])
    return copy


@pytest.mark.parametrize("fixture", ["model_path", pytest.param("class_model", marks=pytest.mark.slow)])
def test_one_changed_bit_anywhere_in_the_matrix_is_found(request, fixture, tmp_path):
    model = request.getfixturevalue(fixture)
    path = model if isinstance(model, Path) else Path(model._file.name)
    assert check(path) == {"verified": True, "warnings": []}

    data = path.read_bytes()
    end = START_OF_MATRIX + len(open_model(path).matrix_bytes())
    for offset in [*range(START_OF_MATRIX, end, end // 7), end - 1]:
        with pytest.raises(LexcurateError, match=f"{offset}.snm: has a damaged matrix"):
            check(with_bytes(path, offset, bytes([data[offset] ^ 1]), tmp_path / f"{offset}.snm"))


def test_the_command_on_stored_models(run, tmp_path):
    path = FIXTURES / "checksum-model-version1/tiny.snm"
    assert "is intact" in run("lm", "check", path).out
    assert "could not verify" in run("lm", "check", FIXTURES / "model-version2/tiny.snm").out
    assert "damaged matrix" in run("lm", "check", with_bytes(path, START_OF_MATRIX, b"?", tmp_path / "copy")).refusal


@pytest.mark.parametrize("fixture", OLD_MODELS)
def test_an_earlier_releases_model_is_checked_as_far_as_it_can_be(fixture, tmp_path):
    path = FIXTURES / fixture / "tiny.snm"
    report = check(path)
    assert not report["verified"]
    assert "no checksum" in report["warnings"][0]
    for damage in (bytes(64), b"\xff" * 64):
        with pytest.raises(LexcurateError, match="damaged matrix"):
            check(with_bytes(path, START_OF_MATRIX + 64, damage, tmp_path / f"{damage[0]}.snm"))


@pytest.mark.parametrize("content", [b"my notes\n", b"lexcurate"])
def test_training_does_not_overwrite_a_file_that_is_no_model(texts, tmp_path, content):
    (tmp_path / "notes").write_bytes(content)
    with pytest.raises(LexcurateError, match="notes: exists, and is not a language model"):
        LanguageModel.train(texts["music"], tmp_path / "notes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_nor_a_pipe(texts, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(LexcurateError, match="is not a file"):
        LanguageModel.train(texts["music"], tmp_path / "pipe")


@pytest.mark.parametrize("length", [0, 100])
def test_it_replaces_an_empty_file_or_a_model_even_if_that_is_damaged(texts, model_path, tmp_path, length):
    (tmp_path / "model").write_bytes(model_path.read_bytes()[:length])
    LanguageModel.train(texts["music"], tmp_path / "model")
    assert check(tmp_path / "model")["verified"]


@pytest.mark.parametrize("fixture", ["checksum-model-version1", pytest.param("model-version2", marks=pytest.mark.slow)])
def test_any_bytes_in_a_model(fixture, tmp_path):
    def parse(data):
        path = tmp_path / "model"
        path.unlink(missing_ok=True)  # The last round's map may still be open.
        path.write_bytes(data)
        check(path)
        LanguageModel.load(path).score(["play the song"], spell_unknown=False)

    check_parser(parse, (FIXTURES / fixture / "tiny.snm").read_bytes(), rounds=10)
