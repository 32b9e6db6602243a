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


def opened(root):
    return Recorder(locate(root))


def said(decisions):
    live = decisions.log.live().select("entry", "action").iter_rows()
    return sorted((entry, action) for entry, action in live if action in ("accept", "reject"))


def line(id, entry="Paris", action="accept", **more):
    return json.dumps({"version": 1, "id": id, "list": "city", "entry": entry, "action": action} | more)


def test_a_record_holds_all_that_it_will_need(root, sign_in):
    sign_in("Zoë O'Neil/QA")
    opened(root).record([Change("city", "PARIS", "accept"), Change("city", "Oslo", "reject")], "unsure")
    opened(root).record([Change("city", "paris", "reject")], "command")
    first, second, third = stored_records(root)
    assert set(first) == {"version", "id", "author", "time", "list", "entry", "action", "supersedes", "batch", "origin"}
    assert (first["version"], first["author"], first["entry"], first["origin"]) == (
        1,
        "Zoë O'Neil/QA",
        "PARIS",
        "unsure",
    )
    assert first["batch"] == second["batch"] != third["batch"]
    assert third["supersedes"] == [first["id"]]
    assert {path.name for path in (root / "decisions").iterdir()} == {".gitattributes", "zoë-o-neil-qa.jsonl"}


@given(st.lists(st.text(min_size=1), min_size=1, max_size=8))
def test_any_entry_is_read_back_as_typed(tmp_path_factory, entries):
    root = write_files(tmp_path_factory.mktemp("log"), {"gazetteers/city.txt": ""})
    opened(root).record([Change(f"list{n}", entry, "accept") for n, entry in enumerate(entries)], "api")
    assert opened(root).log.live()["entry"].to_list() == entries


def test_undo_and_redo_append(root):
    decisions = opened(root)
    history = History(decisions)
    history.record([Change("city", "Paris", "accept")], "app")
    history.record([Change("city", "Paris", "reject"), Change("city", "Oslo", "reject")], "app")
    before, states = stored_records(root), []
    for step in [history.undo] * 3 + [history.redo] * 3:
        step()
        assert said(decisions) == said(opened(root))
        states.append(said(decisions))
    first, both = [("Paris", "accept")], [("Oslo", "reject"), ("Paris", "reject")]
    assert states == [first, [], [], first, both, both]
    assert stored_records(root)[: len(before)] == before


def test_undo_brings_back_a_conflict(root):
    write_files(root, {"decisions/ann.jsonl": [line("a")], "decisions/bo.jsonl": [line("b", action="reject")]})
    history = History(opened(root))
    history.record([Change("city", "Paris", "accept")], "app")
    assert said(opened(root)) == [("Paris", "accept")]
    history.undo()
    assert said(opened(root)) == [("Paris", "accept"), ("Paris", "reject")]


def test_order_repeats_and_unknown_fields_do_not_matter(root):
    later = line("b", action="reject", supersedes=["a"], note={"why": [1]})
    text = "\ufeff" + "\r\n".join([later, "", line("a"), later])
    write_files(root, {"decisions/ann.jsonl": text, "decisions/bo.jsonl": [later, line("a")]})
    assert said(opened(root)) == [("Paris", "reject")]


@pytest.mark.parametrize("length", [1, 12, 40, 62, 63, -1])
def test_a_line_torn_by_a_kill_costs_only_itself(root, sign_in, length):
    sign_in("ann")
    write_files(root, {"decisions/ann.jsonl": f"{line('a')}\n{line('b', 'Rome}')[:length]}"})
    decisions = opened(root)
    decisions.record([Change("city", "Oslo", "reject")], "app")
    assert said(decisions) == said(opened(root)) == [("Oslo", "reject"), ("Paris", "accept")]


@pytest.mark.parametrize(
    "damage",
    ["<<<<<<< HEAD", "[1]", "null", "{}", line("b", action="maybe"), line("b", supersedes={"a": 1}), line(None)],
)
def test_a_damaged_line_is_named(root, damage):
    write_files(root, {"decisions/ann.jsonl": [line("a"), damage, line("c", "Oslo")]})
    with pytest.raises(LexcurateError, match=r"ann\.jsonl, line 2: is not a decision record"):
        opened(root).log.live()


@pytest.mark.parametrize("newer", [line("a", version=2), line("a", version=2, supersedes={"ids": []})])
def test_a_newer_record_asks_for_an_upgrade(root, newer):
    write_files(root, {"decisions/ann.jsonl": [newer]})
    with pytest.raises(LexcurateError, match="Upgrade"):
        opened(root).log.live()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_log_saved_in_another_encoding_is_not_misread(root, encoding):
    write_files(root, {"decisions/ann.jsonl": (line("a").replace("Paris", "Orléans") + "\n").encode(encoding)})
    with pytest.raises(LexcurateError, match=r"ann\.jsonl, line 1: .*UTF-8"):
        opened(root).log.live()


def test_a_line_torn_inside_a_character_costs_only_itself(root):
    torn = line("b").encode().partition(b"Paris")[0] + "é".encode()[:1]
    write_files(root, {"decisions/ann.jsonl": torn + f"\n{line('a')}\n".encode()})
    assert said(opened(root)) == [("Paris", "accept")]


def test_an_open_log_follows_files_that_are_replaced_or_removed(root):
    decisions = opened(write_files(root, {"decisions/ann.jsonl": [line("a")]}))
    assert said(decisions) == [("Paris", "accept")]
    write_files(root, {"decisions/ann.jsonl": [line("b", "Oslo"), line("c", "Rome")]})
    assert said(decisions) == [("Oslo", "accept"), ("Rome", "accept")]
    (root / "decisions/ann.jsonl").unlink()
    assert said(decisions) == []


def test_writers_at_the_same_time_leave_one_live_record(root):
    def decide(number):
        opened(root).record([Change("city", "Paris", ["accept", "reject"][number % 2])], "api")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(decide, range(8)))
    assert (len(stored_records(root)), len(said(opened(root)))) == (8, 1)


def test_a_full_disk_leaves_the_log_as_it_was(root, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    opened(root).record([Change("city", "Paris", "accept")], "app")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="not saved"):
        opened(root).record([Change("city", "Paris", "reject")], "app")
    assert said(opened(root)) == [("Paris", "accept")]


def test_git_merges_two_branches_of_one_file(root, sign_in):
    def git(*arguments):
        options = ["-c", "user.email=ann@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *options, *arguments], cwd=root, check=True, capture_output=True).stdout

    def commit(entry):
        opened(root).record([Change("city", entry, "accept")], "app")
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
    assert [entry for entry, _ in said(opened(root))] == ["Oslo", "Paris", "Rome"]
    assert b".lexcurate" not in git("ls-files")


def test_a_long_log_is_cached_but_a_change_anywhere_in_it_is_seen(tmp_path):
    Recorder(locate(tmp_path, state=tmp_path)).record([Change("film", f"f{n}", "accept") for n in range(3000)], "test")

    def live():
        return Recorder(locate(tmp_path, state=tmp_path)).log.live()

    parsed = live()
    assert (tmp_path / ".lexcurate/decisions.arrow").exists()
    assert live().equals(parsed)
    (path,) = (tmp_path / "decisions").glob("*.jsonl")
    path.write_text(path.read_text().replace("accept", "reject", 1))
    assert live().filter(action="reject")["entry"].to_list() == ["f0"]
