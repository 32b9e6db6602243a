"""Which of an entry's texts a target gets, given what the ranking has judged."""

from dataclasses import replace

import polars as pl
import pytest
from workspaces import write_files

from lexcurate import Workspace
from lexcurate.exports.registry import load_format
from lexcurate.exports.targets import alexa
from lexcurate.exports.targets.base import Caps
from lexcurate.ranking.selection import Selection

ROWS = ["name,weight,synonyms", "Velin,900,Harbour|the", "Dunmor,90,", "!!!,9,", "Askel,1,"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("cities"), {"gazetteers/city.csv": ROWS})


@pytest.fixture
def export(root, tmp_path, monkeypatch):
    """Exports as if the ranking had given entries these aliases. Gives each entry's phrases, and the manifest."""

    def export_with(format, settings=None, **aliases):
        def with_aliases(self, name, entries):
            columns = {
                column: [aliases.get(column, {}).get(entry, []) for entry in entries["entry"]]
                for column in ("synonyms", "spellings", "unseen_spellings", "held_back")
            }
            return entries.with_columns(pl.DataFrame(columns, dict.fromkeys(columns, pl.List(pl.String))))

        monkeypatch.setattr(Selection, "with_aliases", with_aliases)
        manifest = Workspace(root, size="100%", **settings or {}).export(tmp_path / "out", format=format)
        phrases = load_format(format).read(tmp_path / "out")
        return dict(phrases.group_by("entry").agg(pl.col("text").sort()).rows()), manifest

    return export_with


@pytest.mark.parametrize("format", ["spacy", "rasa", "hassil", "gate", "lex", "alexa", "dialogflow"])
def test_what_was_judged_ships_and_what_is_held_back_is_reported(export, format):
    phrases, manifest = export(
        format,
        synonyms={"Velin": ["Harbour"]},
        spellings={"Velin": ["vélin", "HARBOUR"], "!!!": ["chk"]},
        unseen_spellings={"Velin": ["veline"]},
        held_back={"Velin": ["the", "vel in"]},
    )
    unseen = [] if format == "lex" else ["veline"]
    assert phrases["Velin"] == ["Harbour", "Velin", *unseen, "vélin"]
    assert [row for row in manifest["left_out"] if row["entry"] == "Velin"] == [
        {"list": "city", "entry": "Velin", "synonym": "the", "reason": "is harmful or rejected"},
        {"list": "city", "entry": "Velin", "spelling": "vel in", "reason": "is harmful or rejected"},
    ]
    counts = {row["kind"]: row["count"] for row in manifest["left_out_counts"] if "harmful" in row["reason"]}
    assert counts == {"synonym": 1, "spelling": 1}


@pytest.mark.parametrize("caps", [Caps(texts=7), Caps(texts_per_list=7)])
def test_unseen_spellings_take_only_the_room_that_is_left_the_best_entry_s_first(export, monkeypatch, caps):
    monkeypatch.setattr(alexa, "TARGET", replace(alexa.TARGET, caps=caps))
    phrases, manifest = export(
        "alexa",
        spellings={"Askel": ["äskel"]},
        unseen_spellings={"Velin": ["ve lin"], "Dunmor": ["dun mor", "dunmore"], "Askel": ["as kel"]},
    )
    assert phrases == {
        "Velin": ["Velin", "ve lin"],
        "Dunmor": ["Dunmor", "dun mor"],
        "!!!": ["!!!"],
        "Askel": ["Askel", "äskel"],
    }
    assert manifest["left_out"] == []


@pytest.mark.parametrize("format", ["lex", "alexa"])
def test_entries_share_a_phrase_where_the_target_allows_it_but_not_an_unseen_one(export, format):
    synonyms = {"Velin": ["Harbour"], "Dunmor": ["Harbour"]}
    phrases, _ = export(format, synonyms=synonyms, unseen_spellings={"Velin": ["askel"], "Askel": ["harbour"]})
    assert [phrases[entry] for entry in ("Velin", "Dunmor", "Askel")] == [
        ["Harbour", "Velin"],
        ["Dunmor", "Harbour"],
        ["Askel"],
    ]


@pytest.mark.parametrize("format", ["spacy", "rasa", "gate", "dialogflow"])
def test_a_shared_phrase_goes_to_the_better_entry_unless_the_logs_never_had_its_spelling(export, format):
    phrases, manifest = export(
        format,
        synonyms={"Velin": ["Harbour"], "Dunmor": ["harbour"]},
        spellings={"Velin": ["dune", "askel"], "Dunmor": ["Dune", "mor"]},
        unseen_spellings={"Velin": ["Mor"]},
    )
    assert [phrases[entry] for entry in ("Velin", "Dunmor")] == [["Harbour", "Velin", "dune"], ["Dunmor", "mor"]]
    lost = [(row["entry"], row.get("synonym") or row["spelling"]) for row in manifest["left_out"]]
    assert lost == [("Velin", "askel"), ("Dunmor", "harbour"), ("Dunmor", "Dune")]


def test_case_tells_phrases_apart_in_a_list_that_minds_it(export):
    synonyms = {"Velin": ["VP", "vp"], "Dunmor": ["Vp"]}
    phrases, manifest = export("gate", {"case_sensitive": ["city"]}, synonyms=synonyms)
    assert [phrases["Velin"], phrases["Dunmor"], manifest["left_out"]] == [["VP", "Velin", "vp"], ["Dunmor", "Vp"], []]


def test_a_refused_spelling_is_reported_only_if_the_logs_had_it(export):
    phrases, manifest = export("hassil", spellings={"Velin": ["??"]}, unseen_spellings={"Velin": ["!?"]})
    assert phrases["Velin"] == ["Velin"]
    assert "!!!" not in phrases
    assert [(row["entry"], row.get("spelling")) for row in manifest["left_out"]] == [("!!!", None), ("Velin", "??")]


def test_an_entry_whose_name_is_refused_ships_under_its_synonym(export):
    phrases, manifest = export("hassil", synonyms={"!!!": ["chk chk chk"]})
    assert phrases["!!!"] == ["chk chk chk"]
    assert manifest["lists"]["city"]["kept"] == 4
    assert [(row["entry"], row["name"]) for row in manifest["left_out"]] == [("!!!", "!!!")]


def test_a_repair_that_would_make_another_name_is_not_used(export):
    phrases, manifest = export("dialogflow", synonyms={"Velin": ["Velin (town)", "@velins", "@@ @x", "()"]})
    assert phrases["Velin"] == ["Velin", "Velin town", "velins"]
    assert [row["synonym"] for row in manifest["left_out"]] == ["@@ @x", "()"]
