"""What an export holds."""

import hashlib
import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from workspaces import lines_of, media_files, snapshot

from lexcurate import Workspace
from lexcurate.core.catalogue import FORMATS
from lexcurate.exports.reader import read_phrases

FORMATS_WITHOUT_BINS = ("lex", "alexa", "dialogflow")


def kept_entries(workspace, name):
    return workspace.ranking(name).filter("kept")["entry"].to_list()


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_in_the_catalogue_writes_and_reads_back(ranked_media, out, format):
    workspace = Workspace(ranked_media, per_list=12)
    manifest = workspace.export(out, format=format, bins=[5])
    entries = read_phrases(out, manifest).unique(["list", "entry"])

    columns = ["list", "entry"] if format in FORMATS_WITHOUT_BINS else ["list", "entry", "bin"]
    ranking = Workspace(ranked_media, per_list=12, use=FORMATS[format].use).ranking()
    kept = ranking.filter("kept").with_columns(bin=pl.when(pl.col("rank") <= 5).then(1).otherwise(2))
    assert sorted(entries.select(columns).rows()) == sorted(kept.select(columns).rows())


@pytest.mark.parametrize("format", [None, "tsv", ["txt"]])
def test_a_manifest_that_names_no_known_format_gives_no_entries(out, format):
    assert read_phrases(out, {"format": format}) is None


def test_txt_holds_the_kept_entries_best_first(ranked_media, out):
    workspace = Workspace(ranked_media, size=70)
    workspace.export(out)
    assert set(snapshot(out)) == {"city.txt", "film.txt", "manifest.json"}
    assert lines_of(out / "film.txt") == kept_entries(workspace, "film")


def test_entries_are_spelled_as_in_the_source(make, out):
    entries = [
        "007",
        '"Heroes',
        "NA",
        "null",
        "a,b",
        "AC[/DC]",
        "# 1",
        "?",
        "!",
        "Cafe\u0301",
        "x\u2028y",
        "ab " * 99 + "c",
    ]
    Workspace(make({"gazetteers/odd.txt": entries})).export(out)
    assert sorted(lines_of(out / "odd.txt")) == sorted(entries)


def test_padding_and_the_marks_of_joined_files_are_not_exported(make, out):
    Workspace(make({"gazetteers/city.txt": "\ufeff Oslo\t\r\n\r\n\ufeffRome\r\n"})).export(out)
    assert sorted(lines_of(out / "city.txt")) == ["Oslo", "Rome"]


@pytest.mark.parametrize(
    ("bins", "sizes"), [([5, 20], [5, 15, 40]), ("5,1000", [5, 55]), ([60], [60]), (range(20, 60, 20), [20, 20, 20])]
)
def test_bins_are_cut_at_ranks_and_the_last_holds_the_rest(ranked_media, out, bins, sizes):
    workspace = Workspace(ranked_media, per_list=60)
    workspace.export(out, bins=bins)
    bin_files = [lines_of(path) for path in sorted(out.glob("film.*"))]
    assert list(map(len, bin_files)) == sizes
    assert [entry for lines in bin_files for entry in lines] == kept_entries(workspace, "film")


def test_automatic_bins_are_few_and_filled(ranked_media, out):
    Workspace(ranked_media).export(out, bins="auto")
    bin_files = [lines_of(path) for path in sorted(out.glob("film.bin?.txt"))]
    assert 2 <= len(bin_files) <= 5
    assert all(bin_files)
    assert [entry for lines in bin_files for entry in lines] == kept_entries(Workspace(ranked_media), "film")


def test_parquet_holds_every_entry(ranked_media, out):
    workspace = Workspace(ranked_media, size=10)
    workspace.export(out, format="parquet")
    table = pl.read_parquet((out / "ranking.parquet").read_bytes())
    assert set(snapshot(out)) == {"ranking.parquet", "manifest.json"}
    assert table.columns[:8] == ["list", "entry", "rank", "kept", "fit", "leverage", "count", "decision"]
    assert (len(table), table["kept"].sum()) == (305, 10)
    assert_frame_equal(table, workspace.ranking())


def test_the_manifest_records_inputs_settings_and_counts(ranked_media, out):
    def sha256(path):
        return hashlib.sha256(path.read_bytes()).hexdigest()

    manifest = Workspace(ranked_media, per_list=30, seed=0).export(out, bins=[10])
    assert manifest == json.loads((out / "manifest.json").read_text())
    assert manifest["inputs"] == {name: sha256(ranked_media / name) for name in media_files()}
    assert manifest["files"] == {path.name: sha256(path) for path in out.glob("*.txt")}
    assert manifest["settings"].items() >= {"per_list": 30, "bins": [10], "method": "curated", "seed": 0}.items()
    assert (manifest["total"], manifest["kept"], manifest["lists"]["city"]["bin_ends"]) == (305, 60, [10, 30])


def test_the_same_inputs_elsewhere_give_the_same_bytes(ranked_media, make, tmp_path):
    Workspace(ranked_media, size=99).export(tmp_path / "one")
    Workspace(make(media_files()), size=99).export(tmp_path / "other")
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "other")
