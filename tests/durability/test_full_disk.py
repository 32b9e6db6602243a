"""A write that finds no room names its file and the cause."""

import re
import sys
import tempfile
from contextlib import contextmanager

import numpy as np
import polars as pl
import pytest
from workspaces import FILMS, media_files, write_files

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.files import filling, write_atomically
from lexcurate.sample_data import copy_sample
from lexcurate.storage.files import ArrayWriter, write_arrays, write_json, write_table

resource = pytest.importorskip("resource")
NUMBERS = np.arange(100_000)


@contextmanager
def largest_file(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # Python would leave half a .pyc file for any module that is imported meanwhile.
    wrote_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        sys.dont_write_bytecode = wrote_no_bytecode


def named_file(message):
    match = re.search(r"Cannot write (.+): File too large.* Raise the limit", message)
    assert match, message
    return match[1]


def append_numbers(path):
    with ArrayWriter(path.parent, out=np.int64) as writer:
        writer.append(out=NUMBERS[:5000])


def write_anyhow(path):
    with filling(path.parent):
        pl.DataFrame({"number": NUMBERS}).write_csv(path)


@pytest.mark.parametrize(
    "write",
    [
        lambda path: write_arrays(path.parent, out=NUMBERS),
        append_numbers,
        lambda path: write_json(path, NUMBERS.tolist()),
        lambda path: write_table(pl.DataFrame({"number": NUMBERS}), path),
        lambda path: write_atomically(path, "text" * 1000),
        write_anyhow,
    ],
    ids=["arrays", "appended", "json", "parquet", "atomic", "folder"],
)
def test_each_writer_names_its_file(tmp_path, write):
    with pytest.raises(LexcurateError) as raised, system_errors_explained(), largest_file(1000):
        write(tmp_path / "out.npy")
    assert named_file(str(raised.value)) == str(tmp_path / "out.npy")


@pytest.mark.slow
def test_a_ranking_names_the_file_at_each_stage_and_goes_on_once_there_is_room(make, run, ranked_media):
    root = make(media_files())
    stages = set()
    for size in (0, 100, 2000, 10_000, 30_000):
        with largest_file(size):
            outcome = run("select", root)
        stages.add(named_file(outcome.refusal).removeprefix(f"{root}/.lexcurate/").split("/")[0])
    assert len(stages) >= 3
    assert not any(stage.startswith("/") or not stage for stage in stages)
    assert run("select", root, "--json").json["lists"] == run("select", ranked_media, "--json").json["lists"]


@pytest.mark.slow
def test_an_export_of_any_format_names_its_file(media, run, monkeypatch):
    (media / "trials").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(media / "trials"))
    for format in FORMATS:
        arguments = ["export", media, "--format", format, "--out", media / format]
        assert run(*arguments).status == 0
        with largest_file(300):
            outcome = run(*arguments)
        assert re.fullmatch(rf"{media}/({format}|trials)/.+\.\w+", named_file(outcome.refusal)), format


@pytest.mark.slow
def test_a_decision_and_a_model_name_their_files(media, run):
    assert run("decide", media, "film", FILMS[0], "accept").status == 0
    with largest_file(10):
        outcome = run("decide", media, "film", FILMS[0], "reject")
    assert named_file(outcome.refusal).startswith(f"{media}/decisions/")

    arguments = ["lm", "train", media / "logs/june.txt", "--model", media / "june.snm"]
    assert run(*arguments).status == 0
    with largest_file(1000):
        outcome = run(*arguments)
    assert named_file(outcome.refusal).startswith(f"{media}/")


@pytest.mark.slow
def test_the_tagger_and_the_sample_name_their_files(media, run, tmp_path):
    sentences = [f"play [{film}](film) for me" for film in FILMS[:40]]
    write_files(media, {"labelled/train.txt": sentences[:30], "labelled/test.txt": sentences[30:]})
    assert run("evaluate", media).status == 0
    with largest_file(2000):
        outcome = run("evaluate", media)
    assert named_file(outcome.refusal).endswith("model")

    with pytest.raises(LexcurateError) as raised, system_errors_explained(), largest_file(100):
        copy_sample(tmp_path / "sample")
    assert named_file(str(raised.value)).startswith(f"{tmp_path}/sample/gazetteers/")
