"""Verdicts on single log lines, as the decision log stores them."""

import shutil
from pathlib import Path

import pytest
from workspaces import stored_records

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.conflicts import opinions
from lexcurate.decisions.line_verdicts import LONGEST_LINE, line_verdicts, stored_line
from lexcurate.decisions.recorder import Change, History, Recorder
from lexcurate.exports.manifest import decisions_digest
from lexcurate.text.offsets import Example

FLIGHT = "fly to Paris"
HEIRESS = "who is Paris Hilton"


@pytest.fixture
def root(make):
    cities = ["name,synonyms", "Paris,City of Light", "Oslo,"]
    return make({"gazetteers/city.csv": cities, "gazetteers/film.txt": ["Up"], "lexcurate.toml": 'language = "none"'})


@pytest.fixture
def recorder(root):
    return Recorder(locate(root))


def judge(recorder, action, line, entry="Paris", name="city"):
    recorder.record([Change(name, entry, action, line)], "test")


def judged(recorder):
    return line_verdicts(recorder.log.live()).select("list", "entry", "line", "is_right").rows()


def test_version_3_of_the_format(root, recorder):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/decisions-version3", root, dirs_exist_ok=True)
    assert judged(recorder) == [("city", "Paris", FLIGHT, True), ("city", "Paris", HEIRESS, False)]
    assert decisions_digest(recorder.log.live()) == "fbee83b53e356fa357daa685f9cef203f00d5cc96f8946c6895aa75183c397d3"


def test_a_line_verdict_supersedes_only_one_on_the_same_entry_and_line(root, recorder):
    judge(recorder, "right", FLIGHT)
    judge(recorder, "right", HEIRESS)
    judge(recorder, "right", HEIRESS, name="film")
    recorder.record([Change("city", "Paris", "accept")], "test")
    judge(recorder, "wrong", HEIRESS, entry="PARIS!")

    assert judged(recorder) == [
        ("city", "Paris", FLIGHT, True),
        ("city", "PARIS!", HEIRESS, False),
        ("film", "Paris", HEIRESS, True),
    ]
    assert opinions(recorder.log.live()).select("list", "decision").rows() == [("city", "accept")]
    assert [record["version"] for record in stored_records(root)] == [3, 3, 3, 1, 3]


def test_a_list_that_minds_case_judges_each_spelling_apart(root):
    recorder = Recorder(locate(root), case_sensitive=["city"])
    judge(recorder, "right", "tell us of the US", entry="US")
    judge(recorder, "wrong", "tell us of the US", entry="us")
    assert [is_right for *_, is_right in judged(recorder)] == [True, False]


def test_undo_and_redo_restore_the_verdicts_and_the_digest(recorder):
    history = History(recorder)

    def state():
        return judged(recorder), decisions_digest(recorder.log.live())

    states = [state()]
    for action in ("right", "wrong", "unjudge"):
        history.record([Change("city", "Paris", action, FLIGHT)], "test")
        states.append(state())
    assert states[3] == states[0]
    assert len({digest for _, digest in states}) == 3

    for earlier, restored in zip(states[2::-1], ["wrong", "right", "unjudge"], strict=True):
        assert history.undo().earlier_actions() == [restored]
        assert state() == earlier
    assert recorder.log.live().is_empty()
    for later in states[1:]:
        history.redo()
        assert state() == later


def test_reviewers_who_disagree_cancel_out_without_a_conflict(root, tmp_path, sign_in):
    for author, action, state in [("ann", "right", root), ("bo", "wrong", tmp_path / "clone")]:
        sign_in(author)
        recorder = Recorder(locate(root, state=state))
        judge(recorder, action, HEIRESS)
        judge(recorder, "right", FLIGHT)
    (tmp_path / "clone/decisions/bo.jsonl").rename(root / "decisions/bo.jsonl")

    recorder = Recorder(locate(root))
    assert judged(recorder) == [("city", "Paris", FLIGHT, True)]
    assert opinions(recorder.log.live()).is_empty()
    judge(recorder, "wrong", HEIRESS)
    assert judged(recorder) == [("city", "Paris", FLIGHT, True), ("city", "Paris", HEIRESS, False)]


def test_a_rename_carries_them(root, recorder):
    judge(recorder, "wrong", HEIRESS)
    judge(recorder, "right", FLIGHT)
    judge(recorder, "unjudge", FLIGHT)
    (root / "gazetteers/city.csv").rename(root / "gazetteers/town.csv")
    assert Workspace(root).rename("city", "town") == 1
    assert judged(recorder) == [("town", "Paris", HEIRESS, False)]


def test_a_move_takes_the_right_lines_along(root, recorder):
    judge(recorder, "right", FLIGHT)
    judge(recorder, "wrong", HEIRESS)
    judge(recorder, "right", "the city of light", entry="City of Light")
    Workspace(root).edit("city", "Paris", "move", "film")
    assert judged(recorder) == [
        ("city", "Paris", HEIRESS, False),
        ("film", "City of Light", "the city of light", True),
        ("film", "Paris", FLIGHT, True),
    ]


@pytest.mark.parametrize(("action", "value"), [("merge", "Oslo"), ("respell", "Paris!"), ("respell", "Parys")])
def test_other_edits_leave_them_on_the_words_that_matched(root, recorder, action, value):
    judge(recorder, "wrong", HEIRESS)
    Workspace(root).edit("city", "Paris", action, value)
    assert judged(recorder) == [("city", "Paris", HEIRESS, False)]


def test_an_export_goes_stale_and_nothing_counts_as_decided(root, recorder):
    workspace = Workspace(root)
    workspace.export(root / "lexicon")
    warnings = workspace.warnings()
    judge(recorder, "wrong", HEIRESS)
    judge(recorder, "right", "an entry that has left", entry="Left")

    assert [problem["kind"] for problem in workspace.check(root / "lexicon")["problems"]] == ["stale"]
    assert workspace.ranking()["decision"].is_null().all()
    assert workspace.warnings() == warnings


@pytest.mark.parametrize("word", ["lorem ", "語"])
def test_a_long_line_is_cut_around_its_match(word):
    line = stored_line(Example(word * 1000, "Paris", " " + word * 1000))
    before, _ = line.split("Paris")
    assert LONGEST_LINE - 20 < len(line) <= LONGEST_LINE
    assert abs(len(before) - LONGEST_LINE / 2) < 10
    assert not line.replace(word.strip(), "").replace("Paris", "").strip()


def test_spacing_and_unicode_form_do_not_make_another_line():
    assert stored_line(Example(" fly\t to ", "Orle\u0301ans", " ")) == "fly to Orléans"
