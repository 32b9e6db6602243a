"""Fitting a selection to a target's caps and refusals."""

import json
from dataclasses import replace

import pytest

from lexcurate import Workspace
from lexcurate.exports.caps import left_out
from lexcurate.exports.targets import alexa
from lexcurate.exports.targets.base import Caps, safe_names


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Exports under the given limits. Gives the manifest, and the entries written for each list."""

    def under(root, limits, **settings):
        monkeypatch.setattr(alexa, "TARGET", replace(alexa.TARGET, limits=limits))
        Workspace(root, **settings).export(tmp_path / "out", format="alexa")
        manifest = json.loads((tmp_path / "out/manifest.json").read_bytes())
        table = alexa.TARGET.read(tmp_path / "out")
        written = {name: table.filter(list=name)["entry"].to_list() for name in manifest["lists"]}
        assert {name: each["kept"] for name, each in manifest["lists"].items()} == {
            name: len(entries) for name, entries in written.items()
        }
        assert manifest["kept"] == len(table)
        return manifest, written

    return under


def test_with_no_limits_the_kept_entries_are_shipped(ranked_media, export):
    manifest, written = export(ranked_media, Caps(), size=70)
    assert written["film"] == Workspace(ranked_media, size=70).ranking("film").filter("kept")["entry"].to_list()
    assert manifest["left_out"] == []


def test_the_next_best_takes_the_place_of_a_refused_entry(ranked_media, export):
    ranking = Workspace(ranked_media).ranking("film")["entry"].to_list()
    longest = max(map(len, ranking[:10])) - 1
    manifest, written = export(ranked_media, Caps(characters_per_entry=longest), per_list=10)
    assert written["film"] == [entry for entry in ranking if len(entry) <= longest][:10]
    passed = [entry for entry in ranking[: ranking.index(written["film"][-1])] if len(entry) > longest]
    assert [row["entry"] for row in manifest["left_out"] if row["list"] == "film"] == passed


def test_a_cap_cuts_the_budget_and_the_report_is_bounded(ranked_media, export, monkeypatch):
    monkeypatch.setattr(left_out, "LISTED", 3)
    manifest, _ = export(ranked_media, Caps(entries_per_list=5), per_list=20)
    assert (manifest["kept"], len(manifest["left_out"])) == (10, 3)
    assert [row["count"] for row in manifest["left_out_counts"]] == [15, 15]


def test_with_no_budget_the_cap_is_filled_but_not_with_harm(ranked_media, export):
    assert export(ranked_media, Caps(entries=33))[0]["kept"] == 33
    manifest, _ = export(ranked_media, Caps(entries=10_000))
    assert all(0 < each["kept"] <= each["total"] - each["harmful"] for each in manifest["lists"].values())


def test_bytes_are_counted(ranked_media, export, tmp_path):
    export(ranked_media, Caps(bytes_per_file=1000))
    assert 940 < (tmp_path / "out/types.json").stat().st_size <= 1000


@pytest.mark.parametrize("limits", [Caps(texts=7), Caps(texts_per_list=7)])
def test_synonyms_count_towards_a_cap(make, export, limits):
    root = make({"gazetteers/city.txt": [f"Town {number}" for number in range(5)]})
    for number in range(5):
        Workspace(root).edit("city", f"Town {number}", "synonym", f"Burg {number}")
    assert export(root, limits)[0]["kept"] == 3


def test_accepted_entries_past_a_cap_are_reported_first(media, export, run):
    for entry in Workspace(media).ranking("film")["entry"][:3]:
        run("decide", media, "film", entry, "accept")
    manifest, _ = export(media, Caps(entries=2))
    assert manifest["kept"] == 2
    assert manifest["left_out"][0]["accepted"]
    assert "1 ACCEPTED entry is left out" in manifest["warnings"][0]


def test_names_are_distinct_and_stay_in_the_folder():
    names = safe_names(["../up", "a b", "a_b", "A_B", "manifest", "..", "c\\d"])
    assert len({name.casefold() for name in names.values()} - {"manifest"}) == 7
    assert not set("./\\") & set("".join(names.values()))


@pytest.mark.parametrize("format", ["spacy", "rasa", "hassil", "gate"])
def test_synonyms_that_clash_with_what_is_kept_are_reported(make, tmp_path, format):
    rows = ["name,weight,synonyms", "Velin,900,Harbour|DUNMOR|Askel", "Dunmor,90,harbour", "Askel,1,"]
    workspace = Workspace(make({"gazetteers/city.csv": rows}), size=2)
    manifest = workspace.export(tmp_path / "out", format=format)
    assert workspace.ranking("city")["entry"].to_list() == ["Velin", "Dunmor", "Askel"]
    assert [(row["entry"], row["synonym"]) for row in manifest["left_out"]] == [
        ("Velin", "DUNMOR"),
        ("Dunmor", "harbour"),
    ]
    assert [(row["kind"], row["count"]) for row in manifest["left_out_counts"]] == [("synonym", 2)]
    written = "".join(path.read_text() for path in (tmp_path / "out").glob("city.*"))
    assert [text in written for text in ("Harbour", "Askel", "DUNMOR", "harbour")] == [True, True, False, False]
