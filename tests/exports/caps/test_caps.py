"""Fitting a selection to a target's caps and refusals."""

import json
from dataclasses import replace

import polars as pl
import pytest
from workspaces import snapshot

from lexcurate import Workspace
from lexcurate.core.catalogue import FORMATS
from lexcurate.exports.caps import eligible, left_out
from lexcurate.exports.targets import alexa
from lexcurate.exports.targets.base import Caps


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Exports under the given caps. Gives the manifest, and the entries written for each list."""

    def export_under(root, caps, **settings):
        monkeypatch.setattr(alexa, "TARGET", replace(alexa.TARGET, caps=caps))
        Workspace(root, **settings).export(tmp_path / "out", format="alexa")
        manifest = json.loads((tmp_path / "out/manifest.json").read_bytes())
        table = alexa.TARGET.read(tmp_path / "out").unique(["list", "entry"], maintain_order=True)
        written = {name: table.filter(list=name)["entry"].to_list() for name in manifest["lists"]}
        for name, entries in written.items():
            assert manifest["lists"][name]["kept"] == len(entries)
        assert manifest["kept"] == len(table)
        return manifest, written

    return export_under


def test_with_no_caps_the_kept_entries_are_exported(ranked_media, export):
    manifest, written = export(ranked_media, Caps(), size=70)
    assert (
        written["film"]
        == Workspace(ranked_media, size=70, use="match").ranking("film").filter("kept")["entry"].to_list()
    )
    assert manifest["left_out"] == []


def test_the_next_best_replaces_a_refused_entry(ranked_media, export):
    ranking = Workspace(ranked_media, use="match").ranking("film")["entry"].to_list()
    longest = max(map(len, ranking[:10])) - 1
    manifest, written = export(ranked_media, Caps(characters_per_entry=longest), per_list=10)
    assert written["film"] == [entry for entry in ranking if len(entry) <= longest][:10]
    passed = [entry for entry in ranking[: ranking.index(written["film"][-1])] if len(entry) > longest]
    assert [row["entry"] for row in manifest["left_out"] if row["list"] == "film"] == passed


def test_a_cap_cuts_the_budget_and_the_report_is_bounded(ranked_media, export, monkeypatch):
    monkeypatch.setattr(left_out, "MAX_LISTED", 3)
    manifest, _ = export(ranked_media, Caps(entries_per_list=5), per_list=20)
    assert (manifest["kept"], len(manifest["left_out"])) == (10, 3)
    assert [row["count"] for row in manifest["left_out_counts"]] == [15, 15]


def test_with_no_budget_the_cap_is_filled_but_not_with_harm(ranked_media, export):
    assert export(ranked_media, Caps(entries=33))[0]["kept"] == 33
    manifest, _ = export(ranked_media, Caps(entries=10_000))
    assert all(0 < counts["kept"] <= counts["total"] - counts["harmful"] for counts in manifest["lists"].values())


def test_bytes_are_counted(ranked_media, export, tmp_path):
    export(ranked_media, Caps(bytes_per_file=1000))
    assert 940 < (tmp_path / "out/types.json").stat().st_size <= 1000


@pytest.mark.parametrize("caps", [Caps(texts=7), Caps(texts_per_list=7)])
def test_synonyms_count_towards_a_cap(make, export, caps):
    root = make({"gazetteers/city.txt": [f"Town {number}" for number in range(5)]})
    for number in range(5):
        Workspace(root).edit("city", f"Town {number}", "synonym", f"Burg {number}")
    assert export(root, caps)[0]["kept"] == 3


def test_accepted_entries_past_a_cap_are_reported_first(media, export, run):
    for entry in Workspace(media).ranking("film")["entry"][:3]:
        run("decide", media, "film", entry, "accept")
    manifest, _ = export(media, Caps(entries=2))
    assert manifest["kept"] == 2
    assert manifest["left_out"][0]["accepted"]
    assert "1 ACCEPTED entry is left out" in manifest["warnings"][0]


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


@pytest.mark.slow
def test_a_further_shipped_column_reaches_the_target_untouched(make, tmp_path, monkeypatch):
    tables = {}
    monkeypatch.setattr(eligible, "_SHIPPED", pl.Schema({"variants": pl.String(), **eligible._SHIPPED}))
    monkeypatch.setattr(alexa, "TARGET", replace(alexa.TARGET, write=lambda lists, folder: tables.update(lists)))
    rows = ["name,synonyms", "Velin,Harbour", "Velin,", "VELIN,", "Askel,"]
    Workspace(make({"gazetteers/city.csv": rows}), size="100%").export(tmp_path / "out", format="alexa")
    assert sorted(tables["city"].select("entry", "synonyms", "variants").rows()) == [
        ("Askel", [], None),
        ("Velin", ["Harbour"], "VELIN"),
    ]


@pytest.mark.parametrize("format", [name for name, format in FORMATS.items() if format.is_target])
@pytest.mark.slow
def test_a_further_shipped_column_changes_no_target_s_files(make, tmp_path, monkeypatch, format):
    workspace = Workspace(make({"gazetteers/city.csv": ["name,synonyms", "Velin,Harbour", "Askel,"]}), size="100%")
    workspace.export(tmp_path / "without", format=format)
    monkeypatch.setattr(eligible, "_SHIPPED", pl.Schema({"key": pl.UInt64(), **eligible._SHIPPED}))
    workspace.export(tmp_path / "with", format=format)
    assert snapshot(tmp_path / "with") == snapshot(tmp_path / "without")


def test_under_match_a_cap_keeps_the_best_and_the_figures_are_of_those(ranked_media, export):
    manifest, written = export(ranked_media, Caps(entries=33))
    under_a_budget = Workspace(ranked_media, use="match", size=33)
    for summary in under_a_budget.select().iter_rows(named=True):
        name = summary["list"]
        assert written[name] == under_a_budget.ranking(name).filter("kept")["entry"].to_list()
        assert manifest["lists"][name]["expected_coverage"] == summary["expected_coverage"]
    assert manifest["expected_coverage"] < export(ranked_media, Caps())[0]["expected_coverage"]
