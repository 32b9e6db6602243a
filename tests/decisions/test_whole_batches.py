"""A batch counts whole or not at all, and whatever does not count is reported."""

import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from fuzzing import check_parser
from workspaces import write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, History, Recorder

FIXTURES = Path(__file__).parents[1] / "fixtures"
REJECTIONS = [Change("city", "Orléans}", "reject"), Change("city", "Paris", "reject")]


@pytest.fixture
def root(make, sign_in):
    sign_in("ann")
    return make({"gazetteers/city.txt": ["Paris", "Oslo", "Rome", "Orléans}"]})


@pytest.fixture
def path(root):
    return root / "decisions/ann.jsonl"


def open_recorder(root):
    return Recorder(locate(root))


def live(recorder):
    return set(recorder.log.live().select("entry", "action").iter_rows())


@pytest.mark.parametrize("step", [149, pytest.param(7, marks=pytest.mark.slow)])
def test_a_batch_cut_at_any_byte_is_none_also_after_later_appends(root, path, step):
    open_recorder(root).record([Change("city", "Paris", "accept")], "app")
    before = path.read_bytes()
    open_recorder(root).record(REJECTIONS, "sheet")
    after = path.read_bytes()

    first_line_end = after.index(b"\n", len(before))
    for size in [*range(len(before) + 1, len(after) - 1, step), first_line_end, first_line_end + 1]:
        path.write_bytes(after[:size])
        recorder = open_recorder(root)
        assert live(recorder) == {("Paris", "accept")}
        recorder.record([Change("city", "Rome", "accept")], "app")
        for reader in (recorder, open_recorder(root)):
            assert live(reader) == {("Paris", "accept"), ("Rome", "accept")}
            assert reader.log.warnings()[0].startswith("decisions/ann.jsonl, line 2: ")


def test_a_reader_that_sees_a_batch_grow_takes_it_at_its_last_brace(root, path):
    open_recorder(root).record(REJECTIONS, "sheet")
    data = path.read_bytes()
    reader = open_recorder(root)
    for size in [5, data.index("é".encode()) + 1, data.index(b"}") + 1, data.index(b"\n"), len(data) - 2]:
        path.write_bytes(data[:size])
        assert not live(reader)
    path.write_bytes(data[:-1])
    assert len(live(reader)) == 2
    assert reader.log.warnings() == []


def test_half_an_undo_or_half_an_edit_changes_nothing(root, path):
    history = History(open_recorder(root))
    history.record(REJECTIONS, "app")
    decided = path.read_bytes()
    for step in (history.undo, lambda: Workspace(root).edit("city", "Paris", "respell", "Paree")):
        step()
        path.write_bytes(path.read_bytes()[:-20])
        recorder = open_recorder(root)
        assert live(recorder) == {("Orléans}", "reject"), ("Paris", "reject")}
        assert recorder.log.edit_history().is_empty()
        assert len(recorder.log.read_all()) == 2
        path.write_bytes(decided)


def test_a_merge_by_union_keeps_half_a_batch_out_and_whole_ones_in(root, path, tmp_path):
    def branch(changes, lost_bytes):
        path.write_bytes(base)
        open_recorder(root).record(changes, "sheet")
        return path.read_bytes()[:-lost_bytes]

    open_recorder(root).record([Change("city", "Paris", "accept")], "app")
    base = path.read_bytes()
    whole = [Change("city", "Oslo", "accept"), Change("city", "Rome", "accept")]
    write_files(tmp_path, {"base": base, "killed": branch(REJECTIONS, 40), "whole": branch(whole, 1)})
    for one, other in (("killed", "whole"), ("whole", "killed")):
        merge = ["git", "merge-file", "--union", "--stdout", one, "base", other]
        path.write_bytes(subprocess.run(merge, cwd=tmp_path, check=True, capture_output=True).stdout)
        assert live(open_recorder(root)) == {("Paris", "accept"), ("Oslo", "accept"), ("Rome", "accept")}


def test_a_repeated_record_neither_completes_a_batch_nor_spoils_a_whole_one(root, path):
    open_recorder(root).record(REJECTIONS, "sheet")
    first, second = path.read_text().splitlines()
    write_files(root, {"decisions/ann.jsonl": [first, first]})
    assert not live(open_recorder(root))
    write_files(root, {"decisions/ann.jsonl": [second, first], "decisions/bo.jsonl": [first]})
    assert len(live(open_recorder(root))) == 2
    assert open_recorder(root).log.warnings() == []


@pytest.mark.parametrize("between", ["", "\r", "\ufeff", '{"version": 1, "id": "a'])
@pytest.mark.parametrize("end", ["", "\n", '{"ver'])
def test_records_that_have_run_together_hold(root, path, between, end):
    open_recorder(root).record(REJECTIONS, "sheet")
    path.write_text(between.join(path.read_text().splitlines()) + end)
    recorder = open_recorder(root)
    assert len(live(recorder)) == 2
    assert bool(recorder.log.warnings()) == ("{" in between + end)


def test_a_last_line_that_never_was_a_record_is_named(root, path):
    write_files(root, {"decisions/ann.jsonl": "\nreject Paris"})
    with pytest.raises(LexcurateError, match=r"ann\.jsonl, line 2: is not a decision record"):
        open_recorder(root).log.live()


def test_the_cache_of_a_long_log_keeps_what_is_wrong_and_survives_damage(root, path):
    open_recorder(root).record([Change("city", f"c{n}", "accept") for n in range(2500)], "sheet")
    path.write_bytes(path.read_bytes()[:-40])
    open_recorder(root).record([Change("city", "Rome", "accept")], "app")
    warnings = open_recorder(root).log.warnings()
    assert "lines 1 to 2499: " in warnings[0] and "line 2500: " in warnings[1]

    cache = root / ".lexcurate/decisions.arrow"
    for content in (cache.read_bytes(), cache.read_bytes().replace(b"c24", b"x24"), cache.read_bytes()[:999]):
        cache.write_bytes(content)
        recorder = open_recorder(root)
        assert (live(recorder), recorder.log.warnings()) == ({("Rome", "accept")}, warnings)


@pytest.mark.slow
def test_commands_and_the_ranking_tell_of_what_does_not_count(root, path, run):
    open_recorder(root).record(REJECTIONS, "sheet")
    path.write_bytes(path.read_bytes()[:-40])
    told = Workspace(root).warnings()  # These are what the app shows.
    assert "is incomplete" in told[0]
    assert any("decisions/ann.jsonl, line 2: a record is cut short" in warning for warning in told)
    for command in (
        ["select", root],
        ["export", root, "--out", root / "lexicon"],
        ["check", root, root / "lexicon"],
        ["queue", root, "--kind", "conflicts"],
        ["decide", root, "city", "Rome", "reject"],
        ["edit", root, "city", "Bern", "add"],
    ):
        assert run(*command).err.count("warning: decisions/ann.jsonl, line ") == 2, command


def test_a_batch_that_is_being_written_is_not_reported(root, path):
    writer = open_recorder(root)
    writer.record(REJECTIONS, "sheet")
    data = path.read_bytes()
    told = []
    reader = threading.Thread(target=lambda: told.append(open_recorder(root).log.warnings()))
    with writer.log.exclusively():
        path.write_bytes(data[:-40])
        reader.start()
        reader.join(0.1)
        path.write_bytes(data)
    reader.join()
    assert told == [[]]


def test_a_writer_that_waits_has_the_next_turn(root):
    from filelock import FileLock, Timeout

    busy = open_recorder(root)
    waiting = threading.Thread(target=open_recorder(root).record, args=([Change("city", "Oslo", "accept")], "app"))
    with busy.log.exclusively():
        waiting.start()
        with pytest.raises(Timeout):  # Once the other is at the gate.
            while waiting.is_alive():
                with FileLock(root / ".lexcurate/decisions.gate", timeout=0):
                    pass
                waiting.join(0.01)
    with busy.log.exclusively():
        assert live(busy) == {("Oslo", "accept")}
    waiting.join()


@pytest.mark.parametrize("fixture", ["version1", "edits-version1", "decisions-version2", "decisions-version3"])
def test_every_record_of_an_earlier_release_counts(root, fixture):
    folder = shutil.copytree(FIXTURES / fixture / "decisions", root / "decisions")
    log = open_recorder(root).log
    assert len(log.read_all()) == sum(len(path.read_bytes().splitlines()) for path in folder.glob("*.jsonl"))
    assert log.warnings() == []


def test_a_stored_log_with_a_whole_batch_and_a_killed_one(root):
    shutil.copytree(FIXTURES / "batches-version1/decisions", root / "decisions")
    assert live(open_recorder(root)) == {("Paris", "accept"), ("Oslo", "accept"), ("Rome", "reject")}


def test_any_bytes_in_a_log(root, path):
    def parse(data):
        write_files(root, {"decisions/ann.jsonl": data})
        recorder = open_recorder(root)
        recorder.log.warnings()
        recorder.log.read_all()
        Workspace(root)._session.evidence_pipeline()
        recorder.record([Change("city", "Paris", "reject")], "app")

    for fixture in ("batches-version1", "edits-version1", "decisions-version3"):
        logs = sorted((FIXTURES / fixture / "decisions").glob("*.jsonl"))
        check_parser(parse, b"".join(log.read_bytes() for log in logs), rounds=4)
