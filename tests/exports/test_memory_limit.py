"""An export is the same in batches of any size, and a limit with no room for it is refused."""

import pytest

from lexcurate.core import git_merges
from lexcurate.exports import memory_plan
from lexcurate.runtime.memory_limit import MIB


@pytest.fixture
def towns(make):
    rows = [f"Town {number},Old {number}|The|New {number},Q{number},{'x' * number}" for number in range(12)]
    return make({"gazetteers/town.csv": ["name,synonyms,id,about", *rows], "logs/a.txt": ["to the town 3", "old 4"]})


@pytest.mark.parametrize("format", ["csv", pytest.param("spacy", marks=pytest.mark.slow)])
def test_the_size_of_the_batches_changes_no_file(towns, run, tmp_path, monkeypatch, format):
    monkeypatch.setattr("lexcurate.sources.lines.BATCH_BYTES", 200)
    monkeypatch.setattr("lexcurate.evidence.entries._BATCH_BYTES", 200)
    monkeypatch.setattr("lexcurate.storage.external_sort.PART_BYTES", 1000)

    def exported(out):
        assert run("export", towns, "--out", out, "--format", format, "--size", "100%").status == 0
        return {path.name: path.read_bytes() for path in out.iterdir()}

    whole = exported(tmp_path / "whole")
    monkeypatch.setattr(memory_plan, "_BATCH_BYTES", 20_000)
    monkeypatch.setattr(memory_plan, "_TEXT_BYTES_READ", 200)
    assert exported(tmp_path / "in-batches") == whole


def test_a_target_with_no_room_is_refused_with_a_size_that_does(towns, run, tmp_path, monkeypatch):
    monkeypatch.setattr(memory_plan, "_IN_A_TARGET", memory_plan._IN_A_TARGET._replace(per_entry=50 * MIB))
    export = ["export", towns, "--out", tmp_path / "out", "--format", "spacy", "--size", "100%", "--memory"]
    assert "smaller --size would need less. Give --memory 1000M" in run(*export, "500M").refusal
    assert not (tmp_path / "out").exists()
    assert run(*export, "1000M").status == 0


@pytest.mark.slow
def test_an_entry_with_no_room_is_named(make, run, tmp_path, monkeypatch):
    monkeypatch.setattr(memory_plan, "_IN_A_BATCH", memory_plan._IN_A_BATCH._replace(per_synonym=100 * MIB))
    root = make({"gazetteers/town.csv": ["name,synonyms", "Oslo,", "Rome,Roma|Rom|Rzym"]})
    refusal = run("export", root, "--out", tmp_path / "out", "--memory", "500M").refusal
    assert "'Rome' in town has very many synonyms, ids or rows. Give --memory 600M" in refusal


@pytest.mark.slow
def test_a_comparison_with_no_room_leaves_a_note(towns, run, tmp_path, monkeypatch):
    monkeypatch.setattr(memory_plan, "_COMPARED_PER_ENTRY", 100 * MIB)
    export = ["export", towns, "--out", tmp_path / "out", "--memory", "500M", "--json"]
    assert run(*export).status == 0
    [note] = run(*export).json["since_shipped"]["notes"]
    assert note.startswith("No entries were compared")
    assert "Give --memory" in note


@pytest.mark.slow
def test_nor_is_an_export_with_no_room_read_to_tell_whose_it_is(towns, make, run, tmp_path, monkeypatch):
    assert run("export", towns, "--out", tmp_path / "out").status == 0
    monkeypatch.setattr(memory_plan, "_COMPARED_PER_ENTRY", 100 * MIB)
    monkeypatch.setattr("lexcurate.checks.shipped.export.read_phrases", lambda *_: pytest.fail("It was read."))
    clone = make({"gazetteers/town.txt": [f"Town {number}" for number in range(13)]}, "clone")
    assert run("export", clone, "--out", tmp_path / "out", "--memory", "500M").status == 0


@pytest.mark.parametrize("lines_before", [0, 2, 100])
def test_a_conflict_is_found_wherever_the_blocks_end(tmp_path, monkeypatch, lines_before):
    monkeypatch.setattr(git_merges, "_BLOCK_BYTES", 14)
    path = tmp_path / "town.txt"
    path.write_text("Oslo\n" * lines_before + "<<<<<<< ours\nRome\n=======\nBern\n>>>>>>> theirs\n")
    assert git_merges.has_conflict(path)
    path.write_text("Oslo\n" * lines_before + "<<<<<<< ours\nRome >>>>>>> \n")
    assert not git_merges.has_conflict(path)
