"""The cache changes nothing in a result, notices every change to an input, and does not grow for ever."""

import os
import shutil
import time

import pytest
from polars.testing import assert_frame_equal
from workspaces import snapshot

from lexcurate import Workspace
from lexcurate.storage.cache import Cache, digest


def cached_files(root):
    return {name for name in snapshot(root / ".lexcurate") if not name.startswith("fingerprints")}


def test_another_budget_reuses_everything_even_after_a_move(media):
    before = cached_files(media)
    assert Workspace(media, size=7).select()["kept"].sum() == 7
    assert cached_files(media) == before


def test_a_decision_reorders_only_its_list(media):
    before = cached_files(media)
    Workspace(media).decide("film", "the", "reject")
    Workspace(media).select()
    added = {os.path.split(name)[0] for name in cached_files(media) - before} - {""}
    assert [folder.split("/")[0] for folder in added] == ["order"]


def test_the_cache_can_be_deleted_under_an_open_workspace(media):
    workspace = Workspace(media)
    workspace.decide("film", "the", "accept")
    before = workspace.ranking()
    shutil.rmtree(media / ".lexcurate")
    assert_frame_equal(workspace.ranking(), before)
    assert (media / ".lexcurate/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize("name", ["gazetteers/film.txt", "logs/june.txt", "kg/types.tsv", "clicks/clicks.tsv"])
@pytest.mark.slow
def test_an_edit_that_keeps_the_size_and_time_is_noticed(media, name):
    path = media / name
    os.utime(path, (1e9, 1e9))
    before = Workspace(media).ranking()
    path.write_bytes(path.read_bytes().replace(b"ith", b"oth", 3))
    os.utime(path, (1e9, 1e9))
    assert not Workspace(media).ranking().equals(before)


def age(cache, hours):
    """Make every result look as if it was last used so many hours ago."""
    then = time.time() - 3600 * hours
    for folder in [*cache.glob("*/*"), *cache.glob("*/*/*")]:
        os.utime(folder, (then, then))


def test_only_the_last_few_versions_of_a_result_are_kept(tmp_path):
    cache = Cache(tmp_path)
    for version in range(6):
        age(tmp_path, 1)
        newest = cache.result("stage", "subject", version, lambda folder: None)
    assert newest.is_dir()
    assert len(list(newest.parent.iterdir())) == 3


@pytest.mark.parametrize(("hours", "kept"), [(1, True), (25, False)])
def test_the_results_of_removed_files_go_after_a_day(media, hours, kept):
    (media / "gazetteers/city.txt").unlink()
    (media / "logs/june.txt").unlink()
    cache = media / ".lexcurate"
    age(cache, hours)
    Workspace(media).select()
    gone = {"lists": "city", "scored": "city", "order": "city", "logs": "june.txt", "matches": "june.txt/0"}
    assert {(cache / stage / digest(subject)).exists() for stage, subject in gone.items()} == {kept}
    assert (cache / "lists" / digest("film")).exists()
