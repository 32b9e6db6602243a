"""Short logs share shards, and nothing that the user sees depends on that."""

import shutil

import pytest
from mixed_logs import with_all_evidence
from polars.testing import assert_frame_equal
from workspaces import media_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.evidence import input_files
from lexcurate.storage.cache import Cache


def in_short_files(files, count):
    """Return a workspace's files, with each log and click file cut into several, which also repeat some lines."""
    result = {}
    for name, lines in files.items():
        stem, _, ending = name.rpartition(".")
        if name.startswith(("logs/", "clicks/")):
            result |= {f"{stem}{part}.{ending}": lines[part::count] + lines[:2] * part for part in range(count)}
        else:
            result[name] = lines
    return result


@pytest.mark.slow
@pytest.mark.parametrize(("files", "settings"), [(media_files, {}), (with_all_evidence, {"mixed_logs": True})])
def test_the_ranking_and_each_file_s_report_are_those_of_separate_shards(make, monkeypatch, files, settings):
    root = make(in_short_files(files(), 3))
    together = Workspace(root, **settings)
    ranking = together.ranking()
    summary = together.summary()
    assert len(list(root.glob(".lexcurate/logs/*"))) < len(list(root.glob("logs/*")))
    assert sum(row["merged"] > 0 for row in summary["files"] if row["file"].startswith("logs/")) > 1

    shutil.rmtree(root / ".lexcurate")
    monkeypatch.setattr(input_files, "_LONGEST_SHORT_LOG", 0)
    apart = Workspace(root, **settings)
    assert_frame_equal(ranking, apart.ranking())
    assert summary == apart.summary()


def test_a_new_log_changes_only_the_group_that_it_falls_in(make, monkeypatch):
    monkeypatch.setattr(input_files, "_GROUP_BYTES", 40_000)
    root = make({"gazetteers/film.txt": ["Up"], **{f"logs/{day:03}.txt": ["play up"] for day in range(100)}})

    def groups():
        files = input_files.InputFiles(locate(root), Settings(), Cache(root / ".lexcurate"))
        return [tuple(group) for group in files.log_groups.values()]

    before = groups()
    assert 3 < len(before) < 30
    make({"logs/010b.txt": ["rent up"], "logs/070b.txt": ["rent up"] * 40_000})
    after = groups()
    assert ("070b.txt",) in after
    assert len(set(before) - set(after)) <= 2
    assert [name for group in after for name in group] == sorted(path.name for path in (root / "logs").iterdir())


def test_every_wrong_file_of_a_group_is_counted(make, run):
    logs = {f"logs/{day}.txt": b"play up\n\xff\n" if day else b"play up\n" for day in range(6)}
    message = run("select", make({"gazetteers/film.txt": ["Up"], **logs})).refusal
    assert "1.txt, line 2: is not UTF-8" in message
    assert "Other files with errors: 2." in message
