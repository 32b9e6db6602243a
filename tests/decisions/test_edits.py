"""Edits, from the command and the API to the ranking."""

import shutil

import polars as pl
import pytest
from workspaces import CITIES, FILMS, column, decisions_of, lines_of, snapshot, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import History
from lexcurate.workspace.jobs.queue import missing_phrases
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import checked_edit


def row(workspace, name, entry):
    """Return the entry's columns in the ranking, or None if the list does not have it."""
    rows = workspace.ranking(name).filter(entry=entry).to_dicts()
    return rows[0] if rows else None


def test_an_added_entry_is_matched_and_kept_and_no_source_changes(run, media):
    sources = snapshot(media / "gazetteers")
    assert run("edit", media, "film", "The Trailer", "add").status == 0
    Workspace(media, per_list=1).export(media / "out")
    assert lines_of(media / "out/film.txt") == ["The Trailer"]
    assert row(Workspace(media), "film", "The Trailer")["count"] >= 40
    assert snapshot(media / "gazetteers") == sources


@pytest.mark.slow
def test_what_is_known_of_an_entry_follows_its_new_spelling_and_list(media):
    workspace = Workspace(media)
    workspace.decide("film", FILMS[0], "reject")
    for action, value in [("note", "seen on a poster"), ("synonym", "Zed"), ("respell", "Nova Two")]:
        workspace.edit("film", FILMS[0], action, value)
    assert row(workspace, "film", FILMS[0]) is None
    assert decisions_of(workspace, "film") == {"Nova Two": "reject"}
    workspace.edit("film", "nova two", "move", "city")
    moved = row(workspace, "city", "Nova Two")
    assert (moved["decision"], moved["note"], moved["synonyms"]) == ("accept", "seen on a poster", ["Zed"])
    assert row(workspace, "film", "Nova Two") is None
    assert workspace.warnings() == []


def test_a_change_of_case_and_a_respelling_turned_back(media):
    workspace = Workspace(media)
    workspace.edit("city", CITIES[0], "respell", CITIES[0].upper())
    workspace.edit("city", CITIES[1], "respell", "Elsewhere")
    workspace.edit("city", "Elsewhere", "respell", CITIES[1])
    assert set(workspace.ranking("city")["entry"]) == {CITIES[0].upper(), *CITIES[1:]}


def test_a_merged_entry_becomes_a_synonym_and_synonyms_can_be_removed(media):
    workspace = Workspace(media)
    workspace.edit("city", CITIES[1], "merge", CITIES[0])
    workspace.edit("city", CITIES[2], "synonym", "Old Town")
    workspace.edit("city", CITIES[2], "synonym", "")
    assert row(workspace, "city", CITIES[1]) is None
    assert column(workspace.ranking("city").drop_nulls("synonyms"), "synonyms") == {CITIES[0]: [CITIES[1]]}


def test_one_undo_takes_a_whole_edit_back(media):
    session = Session.open(locate(media), {})
    Workspace(media).decide("film", FILMS[0], "reject")
    before = Workspace(media).ranking()
    history = History(session.decisions)
    history.record(checked_edit(session, "film", FILMS[0], "move", "city"), "table")
    assert row(Workspace(media), "city", FILMS[0])
    history.undo()
    assert Workspace(media).ranking().equals(before)


def test_edits_that_clash_are_a_conflict_until_someone_decides(media, tmp_path, sign_in):
    other = shutil.copytree(media, tmp_path / "other")
    for root, author in ((media, "one"), (other, "two")):
        sign_in(author)
        Workspace(root).edit("city", CITIES[0], "respell", f"Town {author}")
    shutil.copy(other / "decisions/two.jsonl", media / "decisions")
    assert set(Workspace(media).ranking("city")["entry"]) == set(CITIES)
    assert "disagree" in Workspace(media).warnings()[0]
    Workspace(media).decide("city", CITIES[0], "accept")
    assert Workspace(media).warnings() == []
    assert decisions_of(Workspace(media), "city") == {CITIES[0]: "accept"}


@pytest.mark.slow
def test_a_renamed_list_keeps_its_decisions_and_what_was_moved_into_it(run, media):
    Workspace(media).decide("city", CITIES[0], "reject")
    Workspace(media).edit("film", FILMS[0], "move", "city")
    assert "still a list" in run("rename", media, "city", "film").refusal
    (media / "gazetteers/city.txt").rename(media / "gazetteers/town.txt")
    assert "lexcurate rename" in Workspace(media).warnings()[0]
    assert run("rename", media, "city", "town").status == 0
    assert decisions_of(Workspace(media), "town") == {CITIES[0]: "reject", FILMS[0]: "accept"}
    assert Workspace(media).warnings() == []


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["Nowhere", "note", "x"], "no entry"),
        ([CITIES[0], "move", "song"], "no list"),
        ([CITIES[0], "move", "city"], "as it is"),
        ([CITIES[0], "respell"], "new spelling"),
        ([CITIES[0], "delete"], "must be one of"),
    ],
)
def test_a_bad_edit_is_refused_and_records_nothing(run, media, arguments, problem):
    assert problem in run("edit", media, "city", *arguments).refusal
    assert not (media / "decisions").exists()


def test_a_phrase_used_like_a_member_is_missing_until_it_is_dismissed(media):
    write_files(media, {"logs/july.txt": ["book me a flight to Quarzel Bay tomorrow", "hotels in quarzel bay for two"]})
    session = Session.open(locate(media), {})

    def missing():
        phrases = missing_phrases(session, session.select(), ["city", "film"])
        return phrases.select("list", pl.col("entry").str.to_lowercase(), "count").rows()

    assert missing() == [("city", "quarzel bay", 2)]
    session.decisions.log.append([{"list": "city", "entry": "Quarzel Bay", "action": "reject"}], "missing")
    assert missing() == []
    assert Workspace(media).warnings() == []


def test_an_edit_that_changes_nothing_does_not_claim_to_be_recorded(run, media):
    assert run("edit", media, "city", CITIES[0], "synonym", "").out.startswith("Nothing was recorded")
    run("edit", media, "city", CITIES[0], "synonym", "The Old Town")
    assert run("edit", media, "city", CITIES[0], "synonym", "").out == "Recorded the edit.\n"
