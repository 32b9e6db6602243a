"""The decision log: what is written, and what is made of files that git, editors and kills have touched."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workspaces import stored_records, write_files

from lexcurate import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, History, Recorder


@pytest.fixture
def root(make):
    return make({"gazetteers/city.txt": ["Paris", "Oslo"]})


def open_recorder(root):
    return Recorder(locate(root))


def verdicts(recorder):
    """Return the entry and action of each live acceptance and rejection."""
    live = recorder.log.live().select("entry", "action").iter_rows()
    return sorted((entry, action) for entry, action in live if action in ("accept", "reject"))


def line(id, entry="Paris", action="accept", **more):
    return json.dumps({"version": 1, "id": id, "list": "city", "entry": entry, "action": action} | more)


def test_a_record_holds_all_that_it_will_need(root, sign_in):
    sign_in("Zoë O'Neil/QA")
    open_recorder(root).record([Change("city", "PARIS", "accept"), Change("city", "Oslo", "reject")], "unsure")
    open_recorder(root).record([Change("city", "paris", "reject")], "command")
    first, second, third = stored_records(root)
    assert set(first) == {*third, "batch_size"}
    assert set(third) == {"version", "id", "author", "time", "list", "entry", "action", "supersedes", "batch", "origin"}
    assert first.items() >= {"version": 1, "author": "Zoë O'Neil/QA", "entry": "PARIS", "origin": "unsure"}.items()
    assert first["batch"] == second["batch"] != third["batch"]
    assert third["supersedes"] == [first["id"]]
    assert {path.name for path in (root / "decisions").iterdir()} == {".gitattributes", "zoë-o-neil-qa.jsonl"}


@given(st.lists(st.text(min_size=1), min_size=1, max_size=8))
def test_any_entry_is_read_back_as_typed(tmp_path_factory, entries):
    root = write_files(tmp_path_factory.mktemp("log"), {"gazetteers/city.txt": ""})
    open_recorder(root).record([Change(f"list{n}", entry, "accept") for n, entry in enumerate(entries)], "api")
    assert open_recorder(root).log.live()["entry"].to_list() == entries


def test_undo_and_redo_append(root):
    recorder = open_recorder(root)
    history = History(recorder)
    history.record([Change("city", "Paris", "accept")], "app")
    history.record([Change("city", "Paris", "reject"), Change("city", "Oslo", "reject")], "app")
    before = stored_records(root)

    states = []
    for step in [history.undo] * 3 + [history.redo] * 3:
        step()
        assert verdicts(recorder) == verdicts(open_recorder(root))
        states.append(verdicts(recorder))

    first = [("Paris", "accept")]
    both = [("Oslo", "reject"), ("Paris", "reject")]
    assert states == [first, [], [], first, both, both]
    assert stored_records(root)[: len(before)] == before


def test_undo_brings_back_a_conflict(root):
    write_files(root, {"decisions/ann.jsonl": [line("a")], "decisions/bo.jsonl": [line("b", action="reject")]})
    history = History(open_recorder(root))
    history.record([Change("city", "Paris", "accept")], "app")
    assert verdicts(open_recorder(root)) == [("Paris", "accept")]
    history.undo()
    assert verdicts(open_recorder(root)) == [("Paris", "accept"), ("Paris", "reject")]


def test_order_repeats_and_unknown_fields_do_not_matter(root):
    later = line("b", action="reject", supersedes=["a"], note={"why": [1]})
    text = "\ufeff" + "\r\n".join([later, "", line("a"), later])
    write_files(root, {"decisions/ann.jsonl": text, "decisions/bo.jsonl": [later, line("a")]})
    assert verdicts(open_recorder(root)) == [("Paris", "reject")]


@pytest.mark.parametrize("length", [1, 12, 40, 62, 63, -1])
def test_a_line_torn_by_a_kill_costs_only_itself(root, sign_in, length):
    sign_in("ann")
    write_files(root, {"decisions/ann.jsonl": f"{line('a')}\n{line('b', 'Rome}')[:length]}"})
    recorder = open_recorder(root)
    recorder.record([Change("city", "Oslo", "reject")], "app")
    assert verdicts(recorder) == verdicts(open_recorder(root)) == [("Oslo", "reject"), ("Paris", "accept")]


@pytest.mark.parametrize(
    "damage",
    ["<<<<<<< HEAD", "[1]", "null", "{}", line("b", action="maybe"), line("b", supersedes={"a": 1}), line(None)],
)
def test_a_damaged_line_is_named(root, damage):
    write_files(root, {"decisions/ann.jsonl": [line("a"), damage, line("c", "Oslo")]})
    with pytest.raises(LexcurateError, match=r"ann\.jsonl, line 2: is not a decision record"):
        open_recorder(root).log.live()


@pytest.mark.parametrize("newer", [line("a", version=4), line("a", version=4, supersedes={"ids": []})])
def test_a_newer_record_asks_for_an_upgrade(root, newer):
    write_files(root, {"decisions/ann.jsonl": [newer]})
    with pytest.raises(LexcurateError, match="Upgrade"):
        open_recorder(root).log.live()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_log_saved_in_another_encoding_is_not_misread(root, encoding):
    write_files(root, {"decisions/ann.jsonl": (line("a").replace("Paris", "Orléans") + "\n").encode(encoding)})
    with pytest.raises(LexcurateError, match=r"ann\.jsonl, line 1: .*UTF-8"):
        open_recorder(root).log.live()


def test_a_line_torn_inside_a_character_costs_only_itself(root):
    torn = line("b").encode().partition(b"Paris")[0] + "é".encode()[:1]
    write_files(root, {"decisions/ann.jsonl": torn + f"\n{line('a')}\n".encode()})
    assert verdicts(open_recorder(root)) == [("Paris", "accept")]


def test_an_open_log_follows_files_that_are_replaced_or_removed(root):
    recorder = open_recorder(write_files(root, {"decisions/ann.jsonl": [line("a")]}))
    assert verdicts(recorder) == [("Paris", "accept")]
    write_files(root, {"decisions/ann.jsonl": [line("b", "Oslo"), line("c", "Rome")]})
    assert verdicts(recorder) == [("Oslo", "accept"), ("Rome", "accept")]
    (root / "decisions/ann.jsonl").unlink()
    assert verdicts(recorder) == []


def test_writers_at_the_same_time_leave_one_live_record(root):
    def decide(number):
        open_recorder(root).record([Change("city", "Paris", ["accept", "reject"][number % 2])], "api")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(decide, range(8)))
    assert len(stored_records(root)) == 8
    assert len(verdicts(open_recorder(root))) == 1


def test_a_full_disk_leaves_the_log_as_it_was(root, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    open_recorder(root).record([Change("city", "Paris", "accept")], "app")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="not saved"):
        open_recorder(root).record([Change("city", "Paris", "reject")], "app")
    assert verdicts(open_recorder(root)) == [("Paris", "accept")]


def test_git_merges_two_branches_of_one_file(root, sign_in):
    def git(*arguments):
        options = ["-c", "user.email=ann@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *options, *arguments], cwd=root, check=True, capture_output=True).stdout

    def commit(entry):
        open_recorder(root).record([Change("city", entry, "accept")], "app")
        git("add", ".")
        git("commit", "-m", entry)

    sign_in("ann")
    git("init", "-b", "one")
    commit("Paris")
    git("branch", "other")
    commit("Oslo")
    git("switch", "other")
    commit("Rome")
    git("merge", "--no-edit", "one")
    assert [entry for entry, _ in verdicts(open_recorder(root))] == ["Oslo", "Paris", "Rome"]
    assert b".lexcurate" not in git("ls-files")


def test_a_long_log_is_cached_but_a_change_anywhere_in_it_is_seen(tmp_path):
    layout = locate(tmp_path, state=tmp_path)
    Recorder(layout).record([Change("film", f"f{n}", "accept") for n in range(3000)], "test")

    def live():
        return Recorder(layout).log.live()

    parsed = live()
    assert (tmp_path / ".lexcurate/decisions.arrow").exists()
    assert live().equals(parsed)
    (path,) = (tmp_path / "decisions").glob("*.jsonl")
    path.write_text(path.read_text().replace("accept", "reject", 1))
    assert live().filter(action="reject")["entry"].to_list() == ["f0"]


def test_earlier_batches_are_taken_back_without_the_later_ones(root):
    recorder = open_recorder(root)
    history = History(recorder)
    first = history.record([Change("city", "Paris", "accept"), Change("city", "Oslo", "accept")], "table")
    second = history.record([Change("city", "Paris", "reject")], "table")
    history.record([Change("city", "Oslo", "reject"), Change("city", "Rome", "accept")], "table")

    assert len(history.take_back({first.id, second.id})) == 2
    assert verdicts(recorder) == [("Oslo", "reject"), ("Rome", "accept")]
    assert history.take_back({first.id, second.id}) == []
    history.redo()
    assert verdicts(recorder) == [("Oslo", "reject"), ("Paris", "accept"), ("Rome", "accept")]
