"""A rerun does only the work that a change calls for."""

import threading
from collections import Counter

import pytest
from polars.testing import assert_frame_equal
from workspaces import FILMS, media_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.storage.cache import Cache
from lexcurate.workspace.session import Session


@pytest.fixture
def built(monkeypatch):
    """Count the results that each stage builds."""
    build = Cache._build
    stages = Counter()

    def build_and_count(self, folder, work):
        build(self, folder, work)
        stages[folder.parent.parent.name] += 1

    monkeypatch.setattr(Cache, "_build", build_and_count)
    return stages


def reading_and_matching(built):
    return {stage: built[stage] for stage in ("lists", "logs", "clicks", "types", "matches") if built[stage]}


def add_line(path, line):
    with path.open("a") as file:
        print(line, file=file)


def test_progress_comes_from_the_thread_that_asked(make):
    threads = set()
    session = Session(locate(make(media_files())), Settings())
    session.select(lambda stage, done: threads.add(threading.current_thread()))
    assert threads == {threading.current_thread()}


def test_nothing_is_built_when_nothing_changed(media, built):
    Workspace(media, memory="8G").select()
    assert not built


def test_a_new_log_is_the_only_one_read_and_matched(media, built, tmp_path):
    add_line(media / "logs/april.txt", f"rent {FILMS[-1]} now")
    ranking = Workspace(media).ranking()
    assert reading_and_matching(built) == {"logs": 1, "matches": 1}
    assert ranking.filter(entry=FILMS[-1])["count"].item() == 1
    assert_frame_equal(ranking, Workspace(media, state=tmp_path / "afresh").ranking())


@pytest.mark.slow
def test_a_log_that_grew_is_matched_only_at_its_end(make, built, monkeypatch):
    monkeypatch.setattr("lexcurate.sources.lines.BATCH_BYTES", 1500)
    monkeypatch.setattr("lexcurate.evidence.logs._SHARD_BYTES", 2000)
    root = make(media_files())
    Workspace(root).select()
    assert built.pop("matches") > 3
    add_line(root / "logs/june.txt", "rent")
    Workspace(root).select()
    assert built["matches"] == 1


def test_a_changed_list_is_the_only_file_read(media, built):
    add_line(media / "gazetteers/city.txt", "Newtown")
    Workspace(media).select()
    assert reading_and_matching(built) == {"lists": 1, "matches": 1}


def test_an_interrupted_run_resumes_at_its_last_finished_stage(make, built, ranked_media):
    def interrupt(stage, done):
        if stage == "CCA":
            raise KeyboardInterrupt

    root = make(media_files())
    with pytest.raises(KeyboardInterrupt):
        Workspace(root, progress=interrupt).select()
    before = reading_and_matching(built)
    assert before["matches"]
    assert not built["vectors"]
    assert_frame_equal(Workspace(root).ranking(), Workspace(ranked_media).ranking())
    assert reading_and_matching(built) == before
