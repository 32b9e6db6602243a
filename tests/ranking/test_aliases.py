"""A synonym or a derived spelling counts for its entry, and is judged and decided apart from it."""

import shutil

import polars as pl
import pytest
from workspaces import CITIES, SEEN_CITIES, column, media_files, write_files

from lexcurate import LexcurateError, Matcher, Workspace
from lexcurate.algorithms.arrays import sigmoid
from lexcurate.core.layout import locate
from lexcurate.ranking.store.aliases import add_up_evidence
from lexcurate.review.explain.dossier import dossier
from lexcurate.review.explain.lookup import look_up
from lexcurate.review.explain.sentence import try_sentence
from lexcurate.review.table.view import ViewSpec, build_view
from lexcurate.workspace.session import Session

BY_SYNONYM = CITIES[50]
"""Never said by its name. It has one much used synonym, and one that is a function word."""
WITH_A_BAD_SYNONYM = SEEN_CITIES[0]
BAD_TITLE = "Me (2009)"
SYNONYMS = {BY_SYNONYM: "PVH|the|Zor & Vek", WITH_A_BAD_SYNONYM: "to|his", "Vek-Mal": "Vek Mal"}
REQUESTS = ["what is the weather in {}", "book me a flight to {} tomorrow", "hotels in {} for two"]


@pytest.fixture(scope="module")
def ranked_root(tmp_path_factory):
    files = media_files()
    del files["gazetteers/city.txt"]
    rows = [f"c{number},{city},{SYNONYMS.get(city, '')},Zorland" for number, city in enumerate([*CITIES, "Vek-Mal"])]
    files["gazetteers/city.csv"] = ["id,name,synonyms,country", *rows]
    files["gazetteers/film.txt"] = [*files["gazetteers/film.txt"][:200], BAD_TITLE]
    files["logs/june.txt"] += [request.format("pvh") for request in REQUESTS] * 10 + [REQUESTS[0].format("zor and vek")]
    root = write_files(tmp_path_factory.mktemp("aliases"), files)
    Workspace(root).select()
    return root


@pytest.fixture
def root(ranked_root, tmp_path):
    return shutil.copytree(ranked_root, tmp_path / "workspace")


def row_of(workspace, name, entry):
    return workspace.ranking(name).row(by_predicate=pl.col("entry") == entry, named=True)


def selection_of(root):
    return Session.open(locate(root), {"size": "100%"}).select()


def test_a_synonym_counts_for_its_entry_and_lifts_it_over_the_cut(root):
    entry = row_of(Workspace(root, per_list=5), "city", BY_SYNONYM)
    assert (entry["count"], entry["kept"]) == (31, True)
    assert entry["fit"] > 0.5
    assert entry["leverage"] is not None


def test_each_synonym_has_its_own_evidence(root):
    synonyms = Workspace(root, size="100%").synonyms("city")
    by_text = {row["synonym"]: row for row in synonyms.to_dicts()}
    assert {text for text, row in by_text.items() if row["kept"]} == {"PVH", "Zor & Vek", "Zor and Vek", "Vek Mal"}
    assert by_text["PVH"]["count"] == 30
    assert by_text["the"]["fit"] < 0.15 < 0.5 < by_text["PVH"]["fit"]
    assert (by_text["his"]["count"], by_text["his"]["fit"]) == (0, None)
    assert synonyms.filter("derived")["synonym"].to_list() == ["Zor and Vek"]


@pytest.mark.parametrize("format", ["txt", "spacy"])
def test_a_harmful_alias_neither_ships_nor_sinks_its_entry(root, tmp_path, format):
    workspace = Workspace(root, size="100%")
    city = row_of(workspace, "city", WITH_A_BAD_SYNONYM)
    assert city["count"] == row_of(workspace, "city", SEEN_CITIES[7])["count"]
    assert city["fit"] > 0.5
    assert row_of(workspace, "film", BAD_TITLE)["count"] == 0

    manifest = workspace.export(tmp_path / "out", format=format)
    assert any(warning.startswith("city: left out 3 synonyms") for warning in manifest["warnings"])
    assert {row.get("synonym") or row["spelling"] for row in manifest["left_out"]} == {"the", "to", "his", "Me"}
    matches = Matcher(tmp_path / "out")("take me to the pvh")
    assert [(match.entry, match.ids) for match in matches] == [(BY_SYNONYM, ("c50",))]


def test_aliases_are_in_the_queues_under_their_own_text(root):
    workspace = Workspace(root)
    harm = workspace.queue("harm", list="city", limit=99).drop_nulls("synonym_of")
    assert set(harm.filter(~pl.col("kept")).select("entry", "synonym_of").rows()) >= {
        ("the", BY_SYNONYM),
        ("to", WITH_A_BAD_SYNONYM),
    }
    assert harm.filter(entry="the")["reason"][0].startswith(f"Synonym of “{BY_SYNONYM}”.")
    assert "PVH" in workspace.queue("unsure", list="city", limit=999)["entry"]

    workspace.decide("city", "the", "reject")
    assert "the" not in workspace.queue("harm", list="city", limit=99)["entry"]
    assert workspace.queue("synonyms", list="city").select("entry", "decision").row(-1) == ("the", "reject")


def test_a_decision_on_a_synonym_is_on_it_alone(root):
    workspace = Workspace(root, size="100%")
    workspace.decide("city", "pvh", "reject")
    workspace.decide("city", "Zor & Vek", "reject")
    workspace.decide("city", "his", "accept")
    entry = row_of(workspace, "city", BY_SYNONYM)
    assert (entry["count"], entry["decision"], entry["kept"], entry["synonyms"]) == (0, None, True, None)
    assert set(entry["held_back"]) == {"PVH", "the", "Zor & Vek", "Zor and Vek"}
    assert row_of(workspace, "city", WITH_A_BAD_SYNONYM)["synonyms"] == ["his"]
    assert not any("decision" in warning for warning in workspace.warnings())

    workspace.decide("city", "PVH", "clear")
    assert row_of(workspace, "city", BY_SYNONYM)["count"] == 30


def test_reviewers_who_disagree_on_a_synonym_meet_in_the_conflicts_queue(root, sign_in, tmp_path):
    other_copy = shutil.copytree(root, tmp_path / "copy")
    for author, folder, decision in [("ann", root, "accept"), ("bo", other_copy, "reject")]:
        sign_in(author)
        Workspace(folder).decide("city", "PVH", decision)
    shutil.copytree(other_copy / "decisions", root / "decisions", dirs_exist_ok=True)
    assert Workspace(root).queue("conflicts").select("entry", "count").rows() == [("PVH", 30)]


def test_what_cannot_be_done_to_a_synonym_is_refused(root):
    with pytest.raises(LexcurateError, match="same words as its entry"):
        Workspace(root).decide("city", "Vek Mal", "reject")
    with pytest.raises(LexcurateError, match="own name"):
        Workspace(root).edit("city", "PVH", "note", "x")


@pytest.mark.slow
def test_a_merge_keeps_the_evidence_of_both_entries(root):
    workspace = Workspace(root)
    counts = column(workspace.ranking("city"), "count")
    workspace.edit("city", BY_SYNONYM, "merge", SEEN_CITIES[1])
    workspace.edit("city", SEEN_CITIES[2], "merge", SEEN_CITIES[1])
    merged = row_of(workspace, "city", SEEN_CITIES[1])
    assert merged["count"] == sum(counts[city] for city in (BY_SYNONYM, SEEN_CITIES[1], SEEN_CITIES[2]))
    assert sorted(merged["ids"]) == ["c1", "c2", "c50"]


def test_a_sentence_and_a_look_up_show_what_ships(root):
    selection = selection_of(root)
    hits = try_sentence(selection, "the pvh")
    assert [(hit.start, hit.outcome, hit.finding.entry) for hit in hits] == [
        (0, "out", BY_SYNONYM),
        (4, "match", BY_SYNONYM),
    ]
    [finding] = look_up(selection, "The")
    assert not finding.kept
    assert "held back" in finding.reason


def test_the_evidence_for_an_entry_has_its_aliases_and_its_columns(root):
    selection = selection_of(root)
    [finding] = look_up(selection, BY_SYNONYM)
    evidence = dossier(selection, "city", finding.row)
    assert {example.match for example in evidence.examples} == {"pvh", "zor and vek"}
    assert {alias.text for alias in evidence.aliases if alias.is_held_back} == {"the"}
    assert ("country", "Zorland") in evidence.columns


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"sort": "entry"}, ["PVH", "the", "to", "Zor and Vek"]),
        ({"sort": "count", "search": "count<40"}, ["PVH", "Zor and Vek"]),
        ({"search": "pv"}, ["PVH"]),
    ],
)
def test_a_queue_of_aliases_can_be_sorted_and_searched(root, spec, expected):
    selection = selection_of(root)
    view = build_view(selection, ViewSpec("city", "synonyms", **spec))
    assert selection.describe("city", view.rows_between(0, 99))["entry"].to_list() == expected


def test_a_doubtful_synonym_does_not_lower_the_fit_of_a_good_name():
    aliases = pl.DataFrame({"entry_row": [0, 1], "count": 10, "fit": 0.2, "sharers": 1, "name_count": 10})
    totals = add_up_evidence(aliases.with_columns(name_odds=pl.Series([2.0, -4.0])), pl.lit(False))
    assert sigmoid(totals["odds"].to_numpy()) == pytest.approx([0.881, 0.109], abs=0.001)


def test_without_logs_no_everyday_word_ships_as_a_spelling(make):
    root = make({"gazetteers/x.txt": ["Thé", "Heat (1995)", "Zürvek", "Zorvek (1995)"]})
    ranking = Workspace(root, size=9).ranking()
    assert column(ranking, "spellings") == {
        "Thé": [],
        "Heat (1995)": [],
        "Zürvek": ["Zurvek"],
        "Zorvek (1995)": ["Zorvek"],
    }


def test_a_function_word_that_is_written_as_a_name_ships(make):
    cities = SEEN_CITIES[:5]
    logs = [request.format(place) for place in [*cities, "US"] for request in REQUESTS] * 2
    rows = ["name,synonyms", "United States,US", *(f"{city}," for city in cities)]
    workspace = Workspace(make({"gazetteers/x.csv": rows, "logs/a.txt": logs}))
    assert workspace.synonyms().select("synonym", "count", "kept").rows() == [("US", 6, True)]
