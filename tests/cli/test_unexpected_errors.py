"""An error that is not the user's leaves its traceback in a log file, and the message names that file."""

import os
import tempfile
from pathlib import Path

import polars as pl
import pytest

from lexcurate import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.workspace.session import Session
from lexcurate.workspace.worker.client import WorkerClient


@pytest.fixture(autouse=True)
def log_folder(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def logged(message):
    return Path(message.strip().rpartition("The traceback is in ")[2]).read_text(encoding="utf-8")


def fail_to_select(monkeypatch, error):
    def broken_select(*arguments):
        raise error

    monkeypatch.setattr(Session, "select", broken_select)


@pytest.mark.parametrize("error", [KeyError("rank"), pl.exceptions.PanicException("two\nlines \udcff")])
def test_a_command_gives_one_line_and_a_log(ranked_media, run, monkeypatch, error):
    fail_to_select(monkeypatch, error)
    outcome = run("select", ranked_media)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert outcome.err.startswith(f"lexcurate: Unexpected {type(error).__name__}")
    assert "in broken_select" in logged(outcome.err)


def test_bad_input_leaves_no_log(ranked_media, run, log_folder):
    assert "size must be" in run("select", ranked_media, "--size", "many").refusal
    assert not list(log_folder.iterdir())


def test_the_error_is_still_told_if_no_log_can_be_written(ranked_media, run, monkeypatch, log_folder):
    fail_to_select(monkeypatch, KeyError("rank"))
    log_folder.rmdir()
    assert "Unexpected KeyError: 'rank'. Its traceback could not be saved" in run("select", ranked_media).err


@pytest.mark.slow
async def test_a_failure_in_the_worker_names_its_log(ranked_media):
    client = WorkerClient(locate(ranked_media))
    try:
        with pytest.raises(LexcurateError, match="Unexpected TypeError") as caught:
            await client.run("rank", Settings(), no_such_argument=1)
    finally:
        await client.close()
    assert "in _run_job" in logged(str(caught.value))


@pytest.mark.parametrize("code", ["raise ImportError('half installed')", "import os; os.abort()"])
async def test_a_worker_that_dies_leaves_a_log_too(ranked_media, make, monkeypatch, code):
    monkeypatch.setenv("PYTHONPATH", str(make({"webencodings.py": code}, "broken")), prepend=os.pathsep)
    client = WorkerClient(locate(ranked_media))
    with pytest.raises(LexcurateError, match="The worker stopped") as caught:
        await client.run("rank", Settings(), reread=True)
    assert "webencodings.py" in logged(str(caught.value))
