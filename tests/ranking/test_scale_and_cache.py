"""Splitting the work up, and remembering it, change nothing in the result."""

import os
import shutil
from unittest import mock

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from workspaces import BARE_FILMS, FILMS, SMALL_SIZES, media_files, sheet, snapshot

from lexcurate import Workspace
from lexcurate.storage.external_sort import sorted_parts


@settings(max_examples=40)
@given(st.lists(st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1), max_size=10), max_size=6), st.integers(3, 9))
def test_external_sort_keeps_every_row_and_equal_values_together(tmp_path_factory, batches, rows):
    tables = [pl.DataFrame({"key": np.array(batch, np.uint64)}) for batch in batches]
    with mock.patch("lexcurate.storage.external_sort.PART_BYTES", 8 * rows):
        parts = list(sorted_parts(tables, "key", tmp_path_factory.getbasetemp(), lambda part: part["key"].to_list()))
    assert [key for part in parts for key in part] == sorted(key for batch in batches for key in batch)
    assert sum(len(set(part)) for part in parts) == len({key for part in parts for key in part})


def test_external_sort_keeps_its_parts_small_when_the_first_rows_mislead(tmp_path, monkeypatch):
    monkeypatch.setattr("lexcurate.storage.external_sort.PART_BYTES", 8 * 1000)
    rising = (pl.DataFrame({"key": np.arange(start, start + 500)}) for start in range(0, 8000, 500))
    parts = list(sorted_parts(rising, "key", tmp_path, lambda part: part["key"]))
    assert pl.concat(parts).to_list() == list(range(8000))
    assert max(map(len, parts)) <= 1500


def test_many_parts_and_shards_rank_as_one_does(make, monkeypatch):
    files = media_files()
    files["gazetteers/film.txt"] += [film.upper() for film in FILMS[::9]] + [f"{film}!" for film in FILMS[::11]]
    monkeypatch.setattr("lexcurate.ranking.store.writer.BEST_UNSEEN", 10)
    monkeypatch.setattr("lexcurate.ranking.cca_vectors.SAMPLED_BLOCKS", 1000)

    def ranking(name):
        workspace = Workspace(make(files, name), size=150)
        workspace.decide_many(sheet("film", BARE_FILMS[:4], ["accept", "reject"] * 2))
        return workspace.ranking()

    whole = ranking("whole")
    for name, size in SMALL_SIZES.items():
        monkeypatch.setattr(f"lexcurate.{name}", size)
    split, whole = (table.sort("list", "entry") for table in (ranking("split"), whole))
    assert_frame_equal(split.drop("rank"), whole.drop("rank"), abs_tol=1e-3)
    assert (split["rank"] == whole["rank"]).mean() > 0.95  # Rounding decides between entries with equal vectors.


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
