"""An entry's name is the source spelling that the logs use most, or else the plainest."""

import pytest
from workspaces import write_files

from lexcurate import Workspace

PLAINEST = {
    "Metallica": ["Metàllica", "METALLICA", "metallica"],
    "Berlin": ["Bèrlîn"],
    "München": ["MüNCHEN"],
    "New York": ["New_York", "New  York", "New-York"],
    "Los Angeles": ["Los Ángeles"],
    "Lord of the Zorks": ["Lord Of The Zorks", "Lord of the zorks"],
    "McZor II": ["Mczor II", "McZor Ii"],
    "Port Velin": ["Port VELIN"],
    "Heat & Zor": ["Heat &amp; Zor"],
}


def kept_names(root, size):
    return set(Workspace(root, size=size, language="en").ranking().filter("kept")["entry"])


@pytest.mark.parametrize("copies", [1, 3])
def test_without_evidence_it_is_the_plainest_however_often_the_others_were_mined(make, copies):
    others = [spelling for spellings in PLAINEST.values() for spelling in spellings]
    root = make({"gazetteers/x.txt": [*others * copies, *PLAINEST]})
    assert kept_names(root, len(PLAINEST)) == set(PLAINEST)


def test_the_logs_overrule_the_plainest_but_not_by_typing_in_small_letters(make):
    entries = ["Zurich", "Zürich", "Vek Man", "Vek-Man", "Ikeva", "IKEVA", "Velin", "velin", "VELIN"]
    logs = ["to zürich", "in Zürich", "to zurich", "play vek-man", "at IKEVA", "to IKEVA", "in Ikeva"]
    logs += ["to velin", "in velin", "TO VELIN"]
    root = make({"gazetteers/x.txt": entries, "logs/a.txt": logs})
    assert kept_names(root, 4) == {"Zürich", "Vek-Man", "IKEVA", "Velin"}


@pytest.mark.parametrize("logs", [[], ["play metallika"]])
def test_a_rejection_holds_when_a_plainer_spelling_is_mined(make, logs):
    root = make({"gazetteers/x.txt": ["Metàllika", "Zorvek", "Quorn Vek"], "logs/a.txt": logs})
    Workspace(root).decide("x", "Metàllika", "reject")
    write_files(root, {"gazetteers/x.txt": ["Metàllika", "Metallika", "Zorvek", "Quorn Vek"]})
    assert kept_names(root, 2) == {"Zorvek", "Quorn Vek"}


def test_a_spelling_whose_synonym_is_used_is_no_spare(make):
    rows = ["name,synonyms", "Cordova,", "Córdova,La Doctav", "Zorvek,"]
    root = make({"gazetteers/x.csv": rows, "logs/a.txt": ["fly to cordova", "fly to la doctav"]})
    assert kept_names(root, 2) == {"Cordova", "Córdova"}


def test_a_rejected_spelling_does_not_ship_with_another_unless_that_is_accepted(make, tmp_path):
    workspace = Workspace(make({"gazetteers/x.txt": ["Metàllika", "Metallika"], "logs/a.txt": ["play metallika"]}))
    workspace.decide("x", "Metallika", "reject")
    assert workspace.ranking().filter("kept").select("entry", "spellings").rows() == [("Metàllika", [])]
    workspace.decide("x", "Metàllika", "accept")
    assert workspace.ranking().filter("kept").select("entry", "spellings").rows() == [("Metàllika", ["metallika"])]
    workspace.export(tmp_path / "out")
    assert workspace.check(tmp_path / "out")["problems"] == []
