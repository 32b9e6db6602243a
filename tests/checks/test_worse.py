"""What `export` says of the changes since the shipped export."""

import json

import pytest
from workspaces import EVERYDAY, FILMS, SEEN_FILMS, snapshot, write_files

from lexcurate import Workspace
from lexcurate.ranking.order.ranked_list import RankedList

LEFT_OUT = set(EVERYDAY) - {"me"}
"""The junk that the shipped export lacks."""


@pytest.fixture
def shipped(media):
    write_files(media, {"lexcurate.toml": 'out = "lexicon"\nper_list = 50\n'})
    Workspace(media).export(media / "lexicon")
    return media


def test_a_dry_run_calls_out_junk_that_enters_and_writes_nothing(shipped, run):
    before = snapshot(shipped / "lexicon")
    since = run("export", shipped, "--size", "100%", "--dry-run", "--json").json["since_shipped"]
    assert {text["entry"] for text in since["worst_entered"]} == LEFT_OUT
    matches = sum(text["count"] for text in since["worst_entered"])
    assert since["worse"][0].startswith(f"Likely false and undecided, 4 entries entered with {matches} matches, led by")
    assert since["worse"][1].startswith("Expected precision fell from ")
    assert since["entered"] == {
        "entries": 205,
        "matches": matches,
        "undecided_entries": 205,
        "undecided_matches": matches,
    }
    assert since["left"]["entries"] == 0

    printed = run("export", shipped, "--size", "100%", "--dry-run")
    assert printed.out.startswith("Would keep 305 of 305 entries. Wrote nothing")
    assert "Undecided entries that enter, and are likely false:" in printed.out
    assert f"warning: Worse than the shipped export: {since['worse'][0]}" in printed.err
    assert snapshot(shipped / "lexicon") == before


def test_junk_is_called_out_even_if_the_ranking_has_come_to_believe_in_it(shipped, run, monkeypatch):
    monkeypatch.setattr(RankedList, "fit_at", lambda self, rows, head_indices, ranks: 0.9 + 0 * ranks)
    since = run("export", shipped, "--size", "100%", "--dry-run", "--json").json["since_shipped"]
    assert {text["entry"] for text in since["worst_entered"]} == LEFT_OUT
    assert since["worse"][0].startswith("Likely false")


def test_good_entries_that_leave_are_called_out_and_the_manifest_does_not_store_that(shipped, run):
    told = run("export", shipped, "--per-list", 20, "--json").json
    since = told.pop("since_shipped")
    assert told == json.loads((shipped / "lexicon/manifest.json").read_text())
    assert len(since["best_left"]) == 5
    assert {text["entry"] for text in since["best_left"]} <= set(SEEN_FILMS)
    assert since["worse"][0].startswith("Likely true and undecided, 20 entries left")
    assert since["worse"][1].startswith("Expected coverage fell")

    again = run("export", shipped, "--per-list", 20)
    assert "No entry has entered or left since the shipped export." in again.out
    assert "Worse" not in again.err


@pytest.mark.slow
def test_a_trial_is_compared_with_the_shipped_export_and_names_what_the_lists_lost(shipped, run):
    write_files(shipped, {"gazetteers/film.txt": FILMS[3:] + EVERYDAY})
    since = run("export", shipped, "--out", shipped / "trial", "--format", "gate", "--json").json["since_shipped"]
    assert since["folder"] == str(shipped / "lexicon")
    assert since["notes"] == ["The shipped export is in another format, txt."]
    (warning,) = [warning for warning in since["worse"] if warning.startswith("No longer in the lists, 3 entries left")]
    assert all(film in warning for film in FILMS[:3])


@pytest.mark.slow
def test_rejecting_junk_is_not_worse(shipped, run):
    run("export", shipped, "--size", "100%")
    for word in EVERYDAY:
        Workspace(shipped).decide("film", word, "reject")
    since = run("export", shipped, "--size", "100%", "--json").json["since_shipped"]
    assert (since["worse"], since["left"]["entries"], since["left"]["undecided_entries"]) == ([], 5, 0)
    assert since["expected_precision"]["before"] < since["expected_precision"]["after"]


def test_a_figure_is_not_worse_just_because_the_estimate_has_moved(shipped, run):
    path = shipped / "lexicon/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"expected_precision": 1}))
    since = run("export", shipped, "--per-list", 51, "--dry-run", "--json").json["since_shipped"]
    assert (since["entered"]["entries"], since["worse"]) == (2, [])
    assert since["expected_precision"]["before"] < 0.99


def test_an_export_that_cannot_be_read_is_replaced_with_a_note(shipped, run):
    (shipped / "lexicon/film.txt").unlink()
    since = run("export", shipped, "--json").json["since_shipped"]
    assert since["entered"] is None
    assert "film.txt: is missing from the export" in since["notes"][0]
    assert (shipped / "lexicon/film.txt").exists()
