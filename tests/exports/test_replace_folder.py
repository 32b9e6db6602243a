"""What replacing an export may touch, and what a failure leaves behind."""

from dataclasses import replace
from pathlib import Path

import pytest
from workspaces import snapshot, write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.exports import replace_folder
from lexcurate.exports.formats import txt


@pytest.fixture(params=["swapped", "moved"])
def old_export(request, ranked_media, out, monkeypatch):
    """A binned export with someone else's file in it, on a system that can swap folders or on one that cannot."""
    if request.param == "moved":
        monkeypatch.setattr(replace_folder, "_exchange", lambda one, other: False)
    Workspace(ranked_media).export(out, bins=[5])
    return write_files(out, {"notes.txt": "mine"})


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
    monkeypatch.setattr(txt, "FORMAT", replace(txt.FORMAT, write=fail))
    with pytest.raises(LexcurateError, match="No space left"):
        Workspace(ranked_media).export(old_export)
    assert snapshot(old_export.parent) == before


@pytest.mark.parametrize("failing", ["city.bin1.txt", "film.bin1.txt", "film.bin3.txt"])
def test_a_failure_while_moving_files_in_leaves_the_old_export(ranked_media, out, monkeypatch, failing):
    Workspace(ranked_media).export(write_files(out, {".git/HEAD": "main"}), bins=[5])
    before = snapshot(out)
    move = Path.replace

    def fail_once(path, target):
        if target == out / failing:
            monkeypatch.undo()
            raise PermissionError(13, "In use by another program", str(target))
        return move(path, target)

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
    for path in (".", tmp_path / "link"):
        Workspace(ranked_media).export(path)
    assert Path("film.txt").exists()
    assert (tmp_path / "link").is_symlink()


@pytest.mark.parametrize("path", ["gazetteers", "logs/new", "decisions", ".lexcurate", "gazetteers/film.txt"])
def test_the_workspaces_own_folders_are_refused(ranked_media, path):
    with pytest.raises(LexcurateError, match="another folder"):
        Workspace(ranked_media).export(ranked_media / path)
