"""Whatever happens to a file of the cache, the result is that of a clean run."""

import itertools
import os
import shutil

import numpy as np
import pytest
from polars.testing import assert_frame_equal
from workspaces import snapshot

from lexcurate import Workspace
from lexcurate.core.files import sha256
from lexcurate.storage import seal
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import write_arrays, write_json


def change_one_byte(path):
    """Leave the file's size and the time of its last write as they were."""
    status = path.stat()
    content = bytearray(path.read_bytes() or b" ")
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


DAMAGES = {
    "cut": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: os.truncate(path, 0),
    "deleted": lambda path: path.unlink(),
    "overwritten": lambda path: path.write_bytes(b"{}"),
    "one byte": change_one_byte,
}


def build(folder):
    write_json(folder / "summary.json", {"total": 12345})
    (folder / "inner").mkdir()
    write_arrays(folder / "inner", large=np.arange(50_000))


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def data_of(folder):
    return {name: content for name, content in snapshot(folder).items() if name != ".seal"}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_result_is_built_again_whichever_file_is_damaged(tmp_path, damage):
    cache = Cache(tmp_path)
    folder = cache.result("stage", "subject", [], build)
    clean = data_of(folder)
    for path in files_in(folder):
        DAMAGES[damage](path)
        assert not seal.is_intact(folder)
        assert data_of(cache.result("stage", "subject", [], build)) == clean
        assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize("depth", range(3))
def test_a_file_in_the_place_of_a_folder_gives_way(tmp_path, depth):
    cache = Cache(tmp_path)
    folder = cache.result("stage", "subject", [], build)
    replaced = [folder, *folder.parents][depth]
    shutil.rmtree(replaced)
    replaced.write_text("not a folder")
    assert seal.is_intact(cache.result("stage", "subject", [], build))


def test_a_file_that_a_crash_zeroed_is_noticed_though_its_times_are_unchanged(tmp_path, monkeypatch):
    monkeypatch.setattr(seal, "_stamp_of", lambda status: [status.st_size])
    folder = Cache(tmp_path).result("stage", "subject", [], build)
    path = folder / "inner/large.npy"
    path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    assert not seal.is_intact(folder)


def test_a_large_file_is_read_whole_only_once_after_it_is_copied(tmp_path, monkeypatch):
    Cache(tmp_path / "first").result("stage", "subject", [], build)
    shutil.copytree(tmp_path / "first", tmp_path / "copy")
    checksum = seal._checksum
    read = []
    monkeypatch.setattr(seal, "_checksum", lambda file: read.append(file.name) or checksum(file))
    for name in ("first", "copy", "copy"):
        Cache(tmp_path / name).result("stage", "subject", [], lambda folder: pytest.fail("It was built again."))
    assert len(read) == 1


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_fingerprint_is_taken_again(tmp_path, damage):
    log = tmp_path / "log.txt"
    log.write_text("play up\n" * 10_000)
    os.utime(log, (1e9, 1e9))
    cache = Cache(tmp_path / "cache")
    cache.fingerprint(log)
    [note] = (cache.folder / "fingerprints").iterdir()
    DAMAGES[damage](note)
    assert cache.fingerprint(log) == sha256(log)


def test_no_file_is_written_into_a_result_after_it_is_sealed(media):
    workspace = Workspace(media)
    workspace.export(media / "lexicon")
    workspace.queue("next")
    results = [path.parent for path in media.glob(".lexcurate/*/*/*/.seal")]
    assert len(results) > 15
    for folder in results:
        _, sealed = seal.read_checked(folder / ".seal")
        assert sealed.keys() == data_of(folder).keys()


@pytest.mark.slow
def test_an_open_workspace_exports_the_same_after_each_stage_is_damaged(media):
    workspace = Workspace(media)
    workspace.decide("film", "the", "reject")
    workspace.export(media / "clean")
    ranking = workspace.ranking()

    stages = sorted((media / ".lexcurate").iterdir())
    for stage, damage in zip(stages, itertools.cycle(DAMAGES.values())):
        files = files_in(stage) if stage.is_dir() else [stage]
        damage(max(files, key=lambda path: path.stat().st_size))
        workspace.export(media / "again")
        assert snapshot(media / "again") == snapshot(media / "clean"), stage.name
    assert_frame_equal(workspace.ranking(), ranking)


@pytest.mark.slow
def test_a_damaged_record_of_the_shipped_keys_does_not_change_what_is_new(media):
    workspace = Workspace(media)
    workspace.export(media / "lexicon")
    with (media / "gazetteers/city.txt").open("a") as file:
        file.write("Newtown\n")
    for record in files_in(media / ".lexcurate/exported"):
        DAMAGES["cut"](record)
    assert workspace.queue("new")["entry"].to_list() == ["Newtown"]
