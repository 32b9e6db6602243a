"""Matching in many scripts, and the faults that users of other tools have met, from the files to the ranking."""

import unicodedata

import polars as pl
import pytest
from workspaces import CITIES, column, decisions_of, lines_of, media_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.review.explain.dossier import dossier
from lexcurate.review.table.view import find_row
from lexcurate.text.tokens import entry_keys
from lexcurate.workspace.session import Session

# An entry, a log line, and what the line should highlight, if it matches.
CASES = [
    ("Port Velin", "ferry to port velin", "port velin"),
    ("Port", "ferry to port velin", None),
    ("青川", "我想去青川玩", "青川"),
    ("Mar", "la marée monte", None),
    ("Velin", "İz to Velin", "Velin"),
    ("Zürich", unicodedata.normalize("NFD", "nach Zürich!"), unicodedata.normalize("NFD", "Zürich")),
    ("São Tomé", "voo para SAO TOME hoje", "SAO TOME"),
    ("Diyarbakır", "DİYARBAKIR uçuşu", "DİYARBAKIR"),
    ("ISPARTA", "ısparta otelleri", "ısparta"),
    ("Gießen", "Zug nach GIESSEN", "GIESSEN"),
    ("Йошкар-Ола", "билет в йошкар ола", "йошкар ола"),
    ("Май", "маи", None),
    ("Οδός", "η ΟΔΟΣ εδώ", "ΟΔΟΣ"),
    ("أسوان", "رحلة إلى اَسْوان غدا", "اَسْوان"),
    ("दिल्ली", "मुझे दिल्ली जाना है", "दिल्ली"),
    ("कम", "कमी और काम", None),
    ("ガンダム", "今日ｶﾞﾝﾀﾞﾑを見た", "ｶﾞﾝﾀﾞﾑ"),
    ("パリ", "バリに行く", None),
    ("เชียงใหม่", "อยากไปเชียงใหม่พรุ่งนี้", "เชียงใหม่"),
    ("ปา", "ไปป่า", None),
    ("C++", "learn c++ today", "c++"),
    ("C#", "learn C#.", "C#"),
    ("C", "learn c++ today", None),
    ("!!!", "play !!! now", "!!!"),
]


@pytest.fixture(scope="module")
def selection(tmp_path_factory):
    root = tmp_path_factory.mktemp("scripts")
    for name, field in (("gazetteers", 0), ("logs", 1)):
        (root / name).mkdir()
        (root / name / "all.txt").write_text("\n".join({case[field] for case in CASES}), encoding="utf-8")
    return Session.open(locate(root), {"language": "en"}).select()


@pytest.mark.parametrize(("entry", "line", "match"), CASES)
def test_an_entry_matches_what_it_should_and_is_highlighted_there(selection, entry, line, match):
    row = find_row(selection.lists["all"].store, int(entry_keys(pl.Series([entry]))[0]), entry)
    examples = dossier(selection, "all", row).examples
    highlighted = [(example.before + example.match + example.after, example.match) for example in examples]
    assert highlighted == ([(line, match)] if match else [])


def test_variants_are_one_entry_in_its_best_spelling_and_are_shown(make):
    selection = Session.open(locate(make({"gazetteers/city.txt": ["velin ", "VELIN", "Velin"]})), {}).select()
    assert selection.lists["city"].store.scan().collect()["entry"].to_list() == ["Velin"]
    assert dossier(selection, "city", 0).variants == ["velin", "VELIN"]


@pytest.mark.parametrize("name", ["x.txt", "x.tsv"])
def test_entries_that_look_like_values_or_quoting_stay_as_typed(make, name):
    entries = ["NA", "null", "None", "007", "1e3", "true", '12" Single', '"Heroes', "C", "C++", "C#", "!!!"]
    root = make({f"gazetteers/{name}": entries if name == "x.txt" else ["entry", *entries]})
    Workspace(root, size=len(entries)).export(root / "out")
    assert sorted(lines_of(root / "out/x.txt")) == sorted(entries)


def test_a_common_word_among_cities_is_harmful_and_heads_the_harm_queue(make):
    files = media_files()
    files["gazetteers/city.txt"] = [*CITIES, "So"]
    files["logs/chat.txt"] = [
        f"{start} so {end}" for start in ("ok", "that is", "and", "") for end in ("good", "what now", "")
    ] * 20
    workspace = Workspace(make(files), size="100%")
    assert workspace.ranking("city")["entry"][-1] == "So"
    assert workspace.queue("harm", list="city")["entry"][0] == "So"


def test_a_film_rejected_is_still_a_city(make):
    root = make({"gazetteers/film.txt": ["Paris"], "gazetteers/city.txt": ["Paris"], "logs/a.txt": ["fly to paris"]})
    Workspace(root).decide("film", "Paris", "reject")
    assert Workspace(root).ranking().select("list", "kept").rows() == [("city", True), ("film", False)]


@pytest.fixture
def sensitive(make):
    lists = {"gazetteers/country.txt": ["US", "us"], "gazetteers/film.txt": ["Us"], "gazetteers/word.txt": ["sí", "si"]}
    root = make(lists | {"logs/a.txt": ["fly to the US", "the US open", "tell us", "SÍ claro"]})
    return Workspace(root, case_sensitive="country", accent_sensitive=["word"], language="en")


def test_a_list_can_mind_case_or_accents_while_the_others_do_not(sensitive):
    assert column(sensitive.ranking(), "count") == {"US": 2, "us": 1, "Us": 3, "sí": 1, "si": 0}


@pytest.mark.slow
def test_entries_that_differ_in_case_are_decided_and_edited_apart_in_such_a_list(sensitive):
    sensitive.decide("country", "US", "accept")
    sensitive.decide("country", "us", "reject")
    assert decisions_of(sensitive, "country") == {"US": "accept", "us": "reject"}
    sensitive.edit("country", "us", "respell", "UK")
    assert decisions_of(sensitive, "country") == {"US": "accept", "UK": "reject"}
