"""Counting on Dask workers gives the very model that counting here does."""

import numpy as np
import polars as pl
import pytest
from clusters import closed_address, loopback_cluster

from lexcurate import LanguageModel, LexcurateError
from lexcurate.checks.perplexity.base_model import BaseModel
from lexcurate.core.settings import Settings
from lexcurate.lm import tables
from lexcurate.lm.training import block_counter

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster() as started:
        yield started


@pytest.fixture(autouse=True)
def many_tasks(monkeypatch):
    monkeypatch.setattr(tables, "PARTITION_EVENTS", 500)
    monkeypatch.setattr(block_counter, "SCATTER_EVENTS", 2000)
    monkeypatch.setattr(block_counter, "COUNT_EVENTS", 1000)


def count_only_on_workers(monkeypatch):
    monkeypatch.setattr(block_counter, "event_keys_by_partition", None)
    monkeypatch.setattr(block_counter, "count_block", None)


def test_the_command_writes_the_same_model(run, cluster, texts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The workers are in another folder.
    flags = [texts["music"], texts["food"], "--held-out", texts["dev"], "--features", "ngram:2", "--corpus-tags"]
    here = run("lm", "train", *flags, "--model", "here", "--json").json
    count_only_on_workers(monkeypatch)
    assert run("lm", "train", *flags, "--model", "there", "--scheduler", cluster.address, "--json").json == here
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"here", "there"}


def test_a_class_model_is_the_same(cluster, spoken_lines, lexicon, tmp_path):
    options = {"sentences": spoken_lines[:40], "lexicon": lexicon, "features": "ngram:2"}
    LanguageModel.train(path=tmp_path / "here", **options)
    LanguageModel.train(path=tmp_path / "there", scheduler=cluster.address, **options)
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_the_checks_base_model_follows_the_settings(cluster, texts, tmp_path, monkeypatch):
    lines = pl.Series([line.split() for line in texts["music"].read_text().splitlines() if line][:40])
    here = BaseModel(tmp_path, lines, None, Settings()).log_probabilities(lines)
    with pytest.raises(LexcurateError, match="Give --memory"):
        BaseModel(tmp_path, lines, None, Settings(memory=1 << 20))
    count_only_on_workers(monkeypatch)
    there = BaseModel(tmp_path, lines, None, Settings(scheduler=cluster.address)).log_probabilities(lines)
    assert np.array_equal(here, there)


def test_a_killed_worker_changes_nothing(cluster, texts, tmp_path, monkeypatch):
    def kill_midway(stage, done):
        if stage == "Counting" and done > 0.25:
            cluster.workers[0].kill()

    sources = [texts["music"], texts["food"]]
    LanguageModel.train(sources, tmp_path / "here")
    count_only_on_workers(monkeypatch)
    LanguageModel.train(sources, tmp_path / "there", scheduler=cluster.address, progress=kill_midway)
    assert cluster.workers[0].poll() is not None
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_an_unreachable_scheduler_is_refused(run, texts, tmp_path, monkeypatch):
    monkeypatch.setattr("lexcurate.runtime.dask_executor.CONNECT_SECONDS", 0.2)
    with closed_address() as address:
        outcome = run("lm", "train", texts["music"], "--model", tmp_path / "model", "--scheduler", address)
    assert f"No Dask scheduler answers at {address}" in outcome.refusal
    assert not list(tmp_path.iterdir())
