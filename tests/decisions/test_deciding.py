"""Decisions, from the API to the ranking, as the lists change under them."""

import polars as pl
import pytest
from workspaces import decisions_of, sheet, stored_records, write_files

from lexcurate import LexcurateError, Workspace


@pytest.fixture
def root(make):
    return make({"gazetteers/film.txt": ["Spider-Man", "Amélie", "Amelie", "Heat"]})


def test_the_latest_decision_stands_however_it_was_typed(root):
    workspace = Workspace(root)
    for entry, decision, expected in [
        ("heat", "accept", {"Heat": "accept"}),
        (" HEAT ", "Reject", {"Heat": "reject"}),
        ("Heat", "clear", {}),
        ("Spider-Man", "accept", {"Spider-Man": "accept"}),
        ("spider man", "reject", {"Spider-Man": "reject"}),
        ("Spider, Man", "clear", {}),
    ]:
        workspace.decide("film", entry, decision)
        assert decisions_of(workspace, "film") == expected


def test_entries_with_one_key_are_decided_apart(root):
    Workspace(root).decide_many(sheet("film", ["Amélie", "Amelie"], ["accept", "reject"]))
    assert decisions_of(Workspace(root), "film") == {"Amélie": "accept", "Amelie": "reject"}


def test_a_loose_spelling_accepts_the_best_and_rejects_them_all(root):
    workspace = Workspace(root)
    workspace.decide("film", "amelie!", "accept")
    assert decisions_of(workspace, "film") == {"Amelie": "accept"}
    workspace.decide("film", "amelie?", "reject")
    assert decisions_of(workspace, "film") == {"Amélie": "reject", "Amelie": "reject"}


def test_decisions_hold_when_the_list_is_mined_again(root):
    workspace = Workspace(root)
    workspace.decide_many(sheet("film", ["Heat", "Spider-Man", "Amelie"], ["accept", "reject", "accept"]))
    write_files(root, {"gazetteers/film.txt": ["Up", "Spider Man", "HEAT"]})
    assert decisions_of(workspace, "film") == {"HEAT": "accept", "Spider Man": "reject"}
    assert any("1 decision" in warning for warning in workspace.warnings())
    workspace.decide_many(sheet("film", ["Amelie", "Spider-Man"], "clear"))
    assert decisions_of(workspace, "film") == {"HEAT": "accept"}
    assert not any("decision" in warning for warning in workspace.warnings())


def test_reviewers_who_disagree_leave_a_conflict_that_a_new_decision_settles(root, tmp_path, sign_in):
    for author, decision, state in [("ann", "accept", root), ("bo", "reject", tmp_path / "clone")]:
        sign_in(author)
        Workspace(root, state=state).decide("film", "Heat", decision)
    (tmp_path / "clone/decisions/bo.jsonl").rename(root / "decisions/bo.jsonl")
    workspace = Workspace(root)
    assert decisions_of(workspace, "film") == {}
    assert any("disagree on 1 entry" in warning for warning in workspace.warnings())
    workspace.decide("film", "Heat", "reject")
    assert decisions_of(workspace, "film") == {"Heat": "reject"}


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (("flim", "Heat", "accept"), "Did you mean 'film'"),
        (("film", "Hate", "accept"), "no entry 'Hate'"),
        (("film", "Hate", "clear"), None),
        (("film", None, "accept"), "no entry"),
        (("film", "Heat", "keep"), "accept, reject, clear"),
    ],
)
def test_many_decisions_are_recorded_all_or_not_at_all(root, row, problem):
    table = pl.DataFrame([("film", "Amelie", "accept"), row], ["list", "entry", "decision"], orient="row")
    if problem is None:
        Workspace(root).decide_many(table)
    else:
        with pytest.raises(LexcurateError, match=problem):
            Workspace(root).decide_many(table)
    assert bool(stored_records(root)) == (problem is None)


def test_a_ranking_with_nothing_filled_in_records_nothing(root):
    workspace = Workspace(root)
    workspace.decide_many(workspace.ranking())
    assert stored_records(root) == []


def test_one_decision_cannot_be_missing(root):
    with pytest.raises(LexcurateError, match="decision must be a string"):
        Workspace(root).decide("film", "Heat", None)


def test_a_list_with_every_entry_rejected_exports_nothing(root, tmp_path):
    workspace = Workspace(root)
    workspace.decide_many(workspace.ranking().with_columns(decision=pl.lit("reject")))
    assert workspace.export(tmp_path / "out", bins="auto")["kept"] == 0
    assert workspace.queue().is_empty()
