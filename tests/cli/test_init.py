"""`init`: what it stores, what it refuses, and what it leaves alone."""

import tomllib
from pathlib import Path

import pytest
from workspaces import snapshot

from lexcurate.core.layout import locate
from lexcurate.core.settings_file import load_settings
from lexcurate.sources.folders import input_files
from lexcurate.workspace.draft import Opening
from lexcurate.workspace.jobs.init import stored_path

LOG = ["time,query", "1,play waterloo"]
FILES = {
    "data/catalogue.csv": ["sku,title,popularity", "A1,Alien,12"],
    "data/song.csv": ["name,song", "Abba,Waterloo"],
    "data/logs/may.csv": LOG,
    "data/logs/june.csv": LOG,
}


@pytest.fixture
def tree(make, monkeypatch):
    root = make(FILES)
    monkeypatch.chdir(root)
    return root


def stored(folder="ws"):
    return tomllib.loads(Path(folder, "lexcurate.toml").read_text())


def examples(outcome):
    return {file["file"]: file["examples"] for file in outcome.json["files"]}


def test_files_stay_where_they_are_and_later_runs_need_no_flag(tree, run, tmp_path):
    lists = ["data/catalogue.csv", "data/song.csv"]
    outcome = run("init", "ws", "--lists", *lists, "--logs", "data/logs", "--entry-column", "song", "--format", "spacy")
    assert "entry: title; weight: popularity" in outcome.out and "Alien (weight 12)" in outcome.out
    assert "unused column: 'sku'" in outcome.err
    assert set(snapshot(tree)) == {*FILES, "ws/lexcurate.toml"}
    assert stored()["inputs"] == {"lists": [f"../{name}" for name in lists], "logs": ["../data/logs"]}
    assert list(stored()["files"]["logs"]) == ["*.csv"]
    assert "ignore" not in Path("ws/lexcurate.toml").read_text()

    moved = tree.rename(tmp_path / "moved")
    (moved / "data/logs/july.csv").write_text("text,query\nno,play alien")
    manifest = run("export", moved / "ws", "--out", moved / "out", "--language", "none", "--json").json
    assert (manifest["format"], list(manifest["lists"])) == ("spacy", ["catalogue", "song"])
    assert "logs/july.csv" in manifest["inputs"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], ["'name' ('Abba') or 'song' ('Waterloo')", "--entry-column"]),
        (["--entry-column", "song", "--id-column", "code"], ["--id-column 'code' fits none", "'sku'"]),
        (["--entry-column", "song", "--format", "word"], ["format must be one of"]),
        (["--entry-column", "song", "--scheduler", "none"], ["cannot name a scheduler"]),
    ],
)
def test_a_refusal_writes_nothing(tree, run, flags, words):
    refusal = run("init", "ws", "--lists", "data/*.csv", *flags).refusal
    assert all(word in refusal for word in words)
    assert not Path("ws").exists()


def test_a_flag_goes_to_the_files_that_it_fits(make, run):
    lists = {
        "codes.tsv": ["XV\tOslo", "XV\tRome"],
        "named.csv": ["name,weight", "Zürich,2"],
        "old.txt": "Tromsø".encode("cp1252"),
    }
    root = make(lists)
    flags = ["--entry-column", "2", "--no-header", "lists", "--encoding", "latin1", "--json"]
    expected = {"codes.tsv": ["Oslo", "Rome"], "named.csv": ["Zürich (weight 2)"], "old.txt": ["Tromsø"]}
    assert examples(run("init", root, *flags)) == expected
    first = snapshot(root)
    assert examples(run("init", root, *flags)) == examples(run("init", root, "--json")) == expected
    assert snapshot(root) == first


def test_running_it_again_keeps_what_the_user_wrote(tree, run):
    Path("ws").mkdir()
    text = (
        '# Ours\nversion = 1\nsize = 5 # for now\n\n[lists.song]\nuse = "bias"\n\n'
        '[files.lists."song.csv"]\n# Not the artist\nentry_column = "song" # this one\nignore = ["name"]\n'
    )
    Path("ws/lexcurate.toml").write_text(text)
    assert run("init", "ws", "--lists", "data/song.csv", "--logs", "data/logs/*.csv").status == 0
    assert run("decide", "ws", "song", "Waterloo", "accept").status == 0
    decisions = snapshot(tree / "ws/decisions")

    Path("data/song.csv").rename("song.csv")
    assert run("init", "ws", "--lists", "song.csv", "data/catalogue.csv", "--use", "match").status == 0
    lines = Path("ws/lexcurate.toml").read_text().splitlines()
    assert set(text.splitlines()) - set(lines) == {"version = 1"}
    assert stored()["inputs"] == {"lists": ["../song.csv", "../data/catalogue.csv"], "logs": ["../data/logs/*.csv"]}
    assert (stored()["version"], stored()["use"]) == (2, "match")
    assert snapshot(tree / "ws/decisions") == decisions


@pytest.mark.parametrize(
    "text",
    [
        '[files.logs."x"]\nread_as = "csv"\n# About songs\n[lists.song]\nuse = "bias"\n[files.lists.y]\nsheet = "a"',
        'files = {lists = {"song.csv" = {entry-column = "name"}}}\ninputs.logs = "../data/logs"\n',
        'files.lists."song.csv".entry_column = "name"\r\nfiles.logs.x.read_as = "csv"\r\n',
        '[files]\nlists."*".read_as = "csv"',
    ],
)
def test_the_settings_file_may_be_in_any_style(tree, run, text):
    Path("ws").mkdir()
    Path("ws/lexcurate.toml").write_text(text, newline="")
    flags = ["--lists", "data/*.csv", "--logs", "data/logs", "--entry-column", "song", "--use", "match", "--json"]
    first = examples(run("init", "ws", *flags))
    assert (first["song.csv"], stored()["use"]) == (["Waterloo"], "match")
    assert examples(run("init", "ws", "--json")) == first
    assert ("songs\n[lists" in text) == ("songs\n[lists" in Path("ws/lexcurate.toml").read_text())


def test_without_lists_the_folders_own_files_are_used(make, run):
    loose = make({"catalogue.csv": ["title", "Up"], "export.csv": LOG, "logo.png": b"\x89PNG\0"}, "loose")
    warnings = run("init", loose).err
    assert stored(loose)["inputs"] == {"lists": ["catalogue.csv"], "logs": ["export.csv"]}
    assert "export.csv does not look like a list" in warnings and "logo.png" in warnings

    usual = make({"gazetteers/city.txt": ["Oslo"], "logs/a.csv": LOG}, "usual")
    assert list(examples(run("init", usual / "gazetteers", "--json"))) == ["city.txt", "a.csv"]
    assert "inputs" not in stored(usual)
    assert "holds no lists" in run("init", make({"README.md": ""}, "empty")).refusal


def test_a_separate_state_leaves_the_files_folder_as_it_is(tree, run):
    assert run("init", "data", "--state", "mine", "--entry-column", "song").status == 0
    assert set(snapshot(tree)) == {*FILES, "mine/lexcurate.toml"}
    assert list(input_files(locate("data", state="mine"), "logs").files) == ["june.csv", "may.csv"]


def test_a_path_far_from_the_workspace_stays_absolute(tmp_path):
    assert stored_path(tmp_path / "x.csv", tmp_path / "a/b/c/d") == (tmp_path / "x.csv").as_posix()
    assert stored_path(tmp_path / "~x.csv", tmp_path) == "./~x.csv"
    (tmp_path / "real/ws").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "real/ws")
    assert stored_path(tmp_path / "x.csv", tmp_path / "link") == (tmp_path / "x.csv").as_posix()


@pytest.mark.parametrize(
    ("others", "path", "needs_setup"),
    [
        ([], "lists", True),
        ([], "lists/city.txt", True),
        (["logs/a.txt"], "lists", False),
        (["decisions/a.jsonl"], "lists", False),
        (["lexcurate.toml"], "lists", False),
        (["gazetteers/film.txt"], ".", False),
        (["gazetteers/film.txt"], "gazetteers", False),
        (["gazetteers/film.txt"], "gazetteers/film.txt", False),
        (["config.yml", "data/nlu.yml"], ".", False),
    ],
)
def test_what_is_a_workspace_already_needs_no_set_up(make, others, path, needs_setup):
    root = make(dict.fromkeys(["lists/city.txt", *others], ""))
    assert Opening(root / path).needs_setup() == needs_setup


def test_a_project_is_exported_in_its_own_format(make):
    root = make({"config.yml": "", "data/nlu.yml": ""})
    assert load_settings(locate(root)).format == "rasa"
