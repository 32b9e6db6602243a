"""Splitting the work up, and remembering it, change nothing in the result."""

import os
import shutil

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from workspaces import BARE_FILMS, FILMS, media_files, sheet, snapshot

from lexcurate import Workspace
from lexcurate.ranking.spill import sorted_parts

SMALL_SIZES = {
    "sources.text.BATCH_BYTES": 1500,
    "ranking.entries.ROWS_PER_PART": 64,
    "ranking.storing.ROWS_PER_PART": 64,
    "ranking.storing.ROWS_PER_GROUP": 16,
    "ranking.store.ROWS_PER_GROUP": 16,
    "ranking.links._ROWS_PER_PART": 32,
    "ranking.logs._SHARD_BYTES": 2000,
    "ranking.prior._ROWS_AT_ONCE": 40,
    "ranking.ranked._ROWS_AT_ONCE": 70,
}


@settings(max_examples=25)
@given(st.lists(st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1), max_size=10), max_size=4), st.integers(3, 9))
def test_external_sort_keeps_every_row_and_equal_values_together(tmp_path_factory, batches, rows):
    tables = [pl.DataFrame({"key": np.array(batch, np.uint64)}) for batch in batches]
    parts = [part["key"].to_list() for part in sorted_parts(tables, "key", rows, tmp_path_factory.getbasetemp())]
    assert [key for part in parts for key in part] == sorted(key for batch in batches for key in batch)
    assert sum(len(set(part)) for part in parts) == len({key for part in parts for key in part})


def test_many_parts_and_shards_rank_as_one_does(make, monkeypatch):
    files = media_files()
    files["gazetteers/film.txt"] += [film.upper() for film in FILMS[::9]] + [f"{film}!" for film in FILMS[::11]]
    monkeypatch.setattr("lexcurate.ranking.storing.BEST_UNSEEN", 10)
    monkeypatch.setattr("lexcurate.ranking.prior._SAMPLE", 30)  # It is drawn from the first part.

    def ranking(name):
        workspace = Workspace(make(files, name), size=150)
        workspace.decide_many(sheet("film", BARE_FILMS[:4], ["accept", "reject"] * 2))
        return workspace.ranking()

    whole = ranking("whole")
    for name, size in SMALL_SIZES.items():
        monkeypatch.setattr(f"lexcurate.{name}", size)
    assert_frame_equal(ranking("split"), whole, abs_tol=1e-4)


def results(root):
    return {name for name in snapshot(root / ".lexcurate") if not name.startswith("fingerprints")}


def test_another_budget_reuses_everything_even_after_a_move(media):
    before = results(media)
    assert Workspace(media, size=7).select()["kept"].sum() == 7
    assert results(media) == before


def test_a_decision_reorders_only_its_list(media):
    before = results(media)
    Workspace(media).decide("film", "the", "reject")
    Workspace(media).select()
    added = {os.path.split(name)[0] for name in results(media) - before} - {""}
    assert [folder.split("/")[0] for folder in added] == ["order"]


def test_the_cache_can_be_deleted_under_an_open_workspace(media):
    workspace = Workspace(media)
    workspace.decide("film", "the", "accept")
    before = workspace.ranking()
    shutil.rmtree(media / ".lexcurate")
    assert_frame_equal(workspace.ranking(), before)
    assert (media / ".lexcurate/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize("name", ["gazetteers/film.txt", "logs/june.txt", "kg/types.tsv", "clicks/clicks.tsv"])
def test_an_edit_that_keeps_the_size_and_time_is_noticed(media, name):
    path = media / name
    os.utime(path, (1e9, 1e9))
    before = Workspace(media).ranking()
    path.write_bytes(path.read_bytes().replace(b"ith", b"oth", 3))
    os.utime(path, (1e9, 1e9))
    assert not Workspace(media).ranking().equals(before)
