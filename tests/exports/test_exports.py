"""What an export holds, and what replacing one may touch."""

import hashlib
import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from workspaces import lines_of, media_files, snapshot, write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.exports import registry as formats
from lexcurate.exports import replace_folder as replacing


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out [2020]"


@pytest.fixture(params=["swapped", "moved"])
def old_export(request, ranked_media, out, monkeypatch):
    """A binned export with someone else's file in it, on a system that can swap folders or on one that cannot."""
    if request.param == "moved":
        monkeypatch.setattr(replacing, "_exchange", lambda one, other: False)
    Workspace(ranked_media).export(out, bins=[5])
    return write_files(out, {"notes.txt": "mine"})


def kept_entries(workspace, name):
    return workspace.ranking(name).filter("kept")["entry"].to_list()


def test_txt_holds_the_kept_entries_best_first(ranked_media, out):
    workspace = Workspace(ranked_media, size=70)
    workspace.export(out)
    assert set(snapshot(out)) == {"city.txt", "film.txt", "manifest.json"}
    assert lines_of(out / "film.txt") == kept_entries(workspace, "film")


def test_entries_are_spelled_as_in_the_source(make, out):
    entries = [
        "007",
        '"Heroes',
        "NA",
        "null",
        "a,b",
        "AC[/DC]",
        "# 1",
        "?",
        "!",
        "Cafe\u0301",
        "x\u2028y",
        "ab " * 99 + "c",
    ]
    Workspace(make({"gazetteers/odd.txt": entries})).export(out)
    assert sorted(lines_of(out / "odd.txt")) == sorted(entries)


def test_padding_and_the_marks_of_joined_files_are_not_exported(make, out):
    Workspace(make({"gazetteers/city.txt": "\ufeff Oslo\t\r\n\r\n\ufeffRome\r\n"})).export(out)
    assert sorted(lines_of(out / "city.txt")) == ["Oslo", "Rome"]


@pytest.mark.parametrize(
    ("bins", "sizes"), [([5, 20], [5, 15, 40]), ("5,1000", [5, 55]), ([60], [60]), (range(20, 60, 20), [20, 20, 20])]
)
def test_bins_are_cut_at_ranks_and_the_last_holds_the_rest(ranked_media, out, bins, sizes):
    workspace = Workspace(ranked_media, per_list=60)
    workspace.export(out, bins=bins)
    found = [lines_of(path) for path in sorted(out.glob("film.*"))]
    assert list(map(len, found)) == sizes
    assert [entry for each in found for entry in each] == kept_entries(workspace, "film")


def test_automatic_bins_are_few_and_filled(ranked_media, out):
    Workspace(ranked_media).export(out, bins="auto")
    found = [lines_of(path) for path in sorted(out.glob("film.bin?.txt"))]
    assert 2 <= len(found) <= 5
    assert all(found)
    assert [entry for each in found for entry in each] == kept_entries(Workspace(ranked_media), "film")


def test_parquet_holds_every_entry(ranked_media, out):
    workspace = Workspace(ranked_media, size=10)
    workspace.export(out, format="parquet")
    table = pl.read_parquet((out / "ranking.parquet").read_bytes())
    assert set(snapshot(out)) == {"ranking.parquet", "manifest.json"}
    assert table.columns[:8] == ["list", "entry", "rank", "kept", "fit", "leverage", "count", "decision"]
    assert (len(table), table["kept"].sum()) == (305, 10)
    assert_frame_equal(table, workspace.ranking())


def test_the_manifest_records_inputs_settings_and_counts(ranked_media, out):
    def sha256(path):
        return hashlib.sha256(path.read_bytes()).hexdigest()

    manifest = Workspace(ranked_media, per_list=30, seed=0).export(out, bins=[10])
    assert manifest == json.loads((out / "manifest.json").read_text())
    assert manifest["inputs"] == {name: sha256(ranked_media / name) for name in media_files()}
    assert manifest["files"] == {path.name: sha256(path) for path in out.glob("*.txt")}
    assert manifest["settings"].items() >= {"per_list": 30, "bins": [10], "method": "curated", "seed": 0}.items()
    assert (manifest["total"], manifest["kept"], manifest["lists"]["city"]["bin_ends"]) == (305, 60, [10, 30])


def test_the_same_inputs_elsewhere_give_the_same_bytes(ranked_media, make, tmp_path):
    Workspace(ranked_media, size=99).export(tmp_path / "one")
    Workspace(make(media_files()), size=99).export(tmp_path / "other")
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "other")


def test_replacing_removes_its_own_files_and_no_others(ranked_media, old_export):
    Workspace(ranked_media).export(old_export)
    assert set(snapshot(old_export)) == {"city.txt", "film.txt", "manifest.json", "notes.txt"}
    assert (old_export / "notes.txt").read_text() == "mine"
    assert list(old_export.parent.iterdir()) == [old_export]


def test_a_failure_while_writing_leaves_the_old_export(ranked_media, old_export, monkeypatch):
    def fail(selection, folder):
        (folder / "city.txt").write_text("half")
        raise OSError(28, "No space left on device")

    before = snapshot(old_export.parent)
    monkeypatch.setitem(formats.WRITERS, "txt", fail)
    with pytest.raises(LexcurateError, match="No space left"):
        Workspace(ranked_media).export(old_export)
    assert snapshot(old_export.parent) == before


@pytest.mark.parametrize("failing", ["city.bin1.txt", "film.bin1.txt", "film.bin3.txt"])
def test_a_failure_while_moving_files_in_leaves_the_old_export(ranked_media, out, monkeypatch, failing):
    Workspace(ranked_media).export(write_files(out, {".git/HEAD": "main"}), bins=[5])
    before, replace = snapshot(out), Path.replace

    def fail_once(path, target):
        if target == out / failing:
            monkeypatch.undo()
            raise PermissionError(13, "In use by another program", str(target))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", fail_once)
    with pytest.raises(LexcurateError, match="In use"):
        Workspace(ranked_media).export(out, bins=[2, 9])
    assert snapshot(out) == before


@pytest.mark.parametrize("files", [{"film.txt": "mine"}, {"manifest.json": '{"name": "app"}'}, {"film.txt/a": "mine"}])
def test_a_file_that_it_did_not_write_is_never_replaced(ranked_media, out, files):
    before = snapshot(write_files(out, files))
    with pytest.raises(LexcurateError, match="choose another folder"):
        Workspace(ranked_media).export(out)
    assert snapshot(out) == before


def test_the_working_directory_and_a_link_stay_themselves(ranked_media, out, tmp_path, monkeypatch):
    out.mkdir()
    (tmp_path / "link").symlink_to(out)
    monkeypatch.chdir(out)
    for place in (".", tmp_path / "link"):
        Workspace(ranked_media).export(place)
    assert Path("film.txt").exists()
    assert (tmp_path / "link").is_symlink()


@pytest.mark.parametrize("place", ["gazetteers", "logs/new", "decisions", ".lexcurate", "gazetteers/film.txt"])
def test_the_workspaces_own_folders_are_refused(ranked_media, place):
    with pytest.raises(LexcurateError, match="another folder"):
        Workspace(ranked_media).export(ranked_media / place)
