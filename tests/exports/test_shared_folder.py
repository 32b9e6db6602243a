"""Several workspaces, and one folder to export to."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from workspaces import lines_of, snapshot, write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.exports.folder_lock import folder_lock

CITIES = {"gazetteers/city.txt": ["Paris", "Oslo", "Rome"]}
BANDS = {"gazetteers/band.txt": ["Red Owls"]}


def export(path, out):
    return Workspace(path, size="100%").export(out)


@pytest.mark.parametrize(
    "files", [BANDS, pytest.param({"gazetteers/city.txt": ["Lima", "Quito", "Rome"]}, marks=pytest.mark.slow)]
)
def test_another_workspaces_export_is_not_replaced(make, out, files):
    export(make(CITIES, "one"), out)
    before = snapshot(out)
    with pytest.raises(LexcurateError, match=r"other lists \(city\).*another workspace's"):
        export(make(files, "other"), out)
    assert snapshot(out) == before


@pytest.mark.slow
def test_nor_is_that_of_a_folder_of_lists_beside_this_one(tmp_path, out):
    write_files(tmp_path, {"one/city.txt": ["Paris"], "other/band.txt": ["Red Owls"]})
    export(tmp_path / "one", out)
    with pytest.raises(LexcurateError, match="another workspace's"):
        export(tmp_path / "other", out)


@pytest.mark.slow
def test_a_clone_with_changed_lists_and_a_moved_workspace_with_new_ones_replace_their_export(make, out, tmp_path):
    export(make(CITIES, "first"), out)
    clone = make({"gazetteers/city.txt": ["Paris", "Oslo", "Bern"], **BANDS}, "clone")
    export(clone, out)
    assert "Bern" in lines_of(out / "city.txt")

    moved = clone.rename(tmp_path / "moved")
    shutil.rmtree(moved / "gazetteers")
    export(write_files(moved, {"gazetteers/film.txt": ["Vertigo"]}), out)
    assert set(snapshot(out)) == {"film.txt", "manifest.json"}


@pytest.mark.slow
def test_an_export_inside_a_workspace_is_its_own(make):
    root = make(BANDS)
    export(make(CITIES, "earlier"), root / "lexicon")
    assert list(export(root, root / "lexicon")["files"]) == ["band.txt"]


@pytest.mark.slow
def test_an_export_of_the_first_release_is_replaced_outside_its_workspace_too(stored_v1, out):
    (stored_v1 / "lexicon").rename(out)
    Workspace(stored_v1).export(out, bins="none")
    assert set(snapshot(out)) == {"city.txt", "manifest.json"}


@pytest.mark.slow
def test_of_two_workspaces_at_once_one_writes_whole_and_the_other_is_refused(make, out):
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(export, make(files, name), out) for name, files in (("a", CITIES), ("b", BANDS))]
    (written,) = [run.result() for run in runs if not run.exception()]
    (refusal,) = [run.exception() for run in runs if run.exception()]
    assert "another workspace's" in str(refusal)
    assert set(snapshot(out)) == {*written["files"], "manifest.json"}


def test_the_lock_has_one_holder_at_a_time_and_leaves_no_file(out):
    holders = []

    def hold(number):
        with folder_lock(out):
            holders.append(number)
            threading.Event().wait(0.001)
            seen = list(holders)
            holders.remove(number)
        return seen

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hold, range(40))) == [[number] for number in range(40)]
    assert not list(out.parent.iterdir())
