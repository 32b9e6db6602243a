"""Inputs where they lie: single files, subfolders, patterns and lexcurate.toml, and what is said of the unused."""

import pytest

from lexcurate import LexcurateError, Workspace
from lexcurate.core.layout import Layout, locate
from lexcurate.core.settings import Settings
from lexcurate.sources.folders import input_files

LOGS = ["logs [2020]/a.txt", "logs [2020]/may/b.csv", "logs [2020]/may/old/c.txt", "more/a.txt"]


@pytest.fixture
def loose(make, monkeypatch):
    """A working directory with a list and some logs, that is no workspace."""
    clutter = {"logs [2020]/may/README.md": "", "logs [2020]/.git/HEAD": "", "logs [2020]/clean.py": ""}
    root = make({"city.csv": ["name", "Oslo"], **dict.fromkeys(LOGS, "text\nto oslo\n"), **clutter})
    monkeypatch.chdir(root)
    return root


@pytest.mark.parametrize(
    ("logs", "names"),
    [
        ("logs [2020]", ["a.txt", "may/b.csv", "may/old/c.txt"]),
        ("logs [2020]/**/*.txt", ["a.txt", "may/old/c.txt"]),
        ("logs [2020]/**", ["a.txt", "may/b.csv", "may/old/c.txt"]),
        ("logs [2020]/*/*.csv", ["may/b.csv"]),
        (["more", "more/a.txt", "m*/*"], ["a.txt"]),
        (["more/a.txt", "logs [2020]/a.txt"], ["more/a.txt", "logs [2020]/a.txt"]),
        (".", LOGS),
    ],
)
def test_logs_are_files_folders_and_patterns(loose, logs, names):
    layout = locate("city.csv", logs=logs)
    assert list(input_files(layout, "logs").files) == names
    assert Layout.from_json(layout.as_json()) == layout


def test_markdown_is_documentation_unless_it_declares_training_data(loose):
    (loose / "more/notes.md").write_text("## Sources")
    (loose / "more/nlu.md").write_text("## intent:greet\r- hi", "utf-16")
    assert list(input_files(locate("city.csv", logs="more"), "logs").files) == ["a.txt", "nlu.md"]


def test_a_link_back_to_a_folder_above_is_followed_once(loose):
    (loose / "more/again").symlink_to(loose / "more")
    assert list(input_files(locate("city.csv", logs="more"), "logs").files) == ["a.txt"]


def test_a_location_that_names_nothing_is_refused(loose):
    with pytest.raises(LexcurateError, match=r"--logs: \*\.log matches no file"):
        locate("city.csv", logs=["more", "*.log"])
    (loose / "lexcurate.toml").write_text('[inputs]\nlists = ["town.csv"]')
    with pytest.raises(LexcurateError, match=r"lexcurate.toml: lists in \[inputs\] names .*town.csv, which does not"):
        locate(".")


@pytest.mark.slow
def test_a_flag_takes_several_logs_but_never_the_commands_own_words(loose, run):
    report = run("select", "city.csv", "--logs", *LOGS[:2], "--json").json
    assert [file["file"] for file in report["files"]] == ["gazetteers/city.csv", "logs/a.txt", "logs/b.csv"]
    assert run("decide", "--logs", "more", "city.csv", "city", "Oslo", "accept").status == 0
    assert run("decide", "city.csv", "--logs", "more", "city", "Oslo", "reject").status == 0
    assert "nowhere does not exist" in run("select", "city.csv", "--logs", "more", "nowhere").refusal


def test_a_workspace_refers_to_files_elsewhere_and_can_be_moved_with_them(make, run, tmp_path):
    settings = """
        version = 2
        format = "spacy"
        [inputs]
        lists = ["../data/songs.csv"]
        logs = "../data/*.log"
        [files.lists."songs.csv"]
        entry_column = "song"
        ignore = ["name"]
        [files.logs."*.log"]
        read_as = "counted"
    """
    data = {"data/songs.csv": ["name,song", "Abba,Waterloo"], "data/may.log": ["play waterloo,7"]}
    root = make({**data, "curation/lexcurate.toml": settings}) / "curation"
    manifest = Workspace(root, size="100%").export(root / "lexicon")
    assert (manifest["format"], list(manifest["inputs"])) == ("spacy", ["gazetteers/songs.csv", "logs/may.log"])
    assert not [warning for warning in manifest["warnings"] if "unused" in warning]
    assert Workspace(root).ranking().select("entry", "count").rows() == [("Waterloo", 7)]

    moved = root.parent.rename(tmp_path / "moved") / "curation"
    assert run("check", moved, moved / "lexicon").status == 0
    (moved / "../data/june.log").write_text("hi,1")
    assert "logs/june.log is new" in run("check", moved, moved / "lexicon").out
    assert "lists' own files" in run("export", moved, "--out", moved / "../data").refusal


def test_a_flag_overrides_what_is_set_for_a_file_and_a_list_overrides_both():
    files = {"lists": {"*": {"sheet": "A", "entry_column": "a"}, "city.csv": {"entry_column": "b", "read_as": "tsv"}}}
    settings = Settings().updated({"entry_column": "z", "files": files, "lists": {"town": {"entry_column": "t"}}})

    def reading(settings, name):
        options = settings.read_options("lists", name, f"{name}.csv")
        return options.columns["entry_column"], options.sheet, options.read_as

    assert [reading(settings, name) for name in ("city", "film")] == [("b", "A", "tsv"), ("a", "A", None)]
    under_flags = settings.overridden({"entry_column": "f", "read_lists_as": "csv"})
    assert [reading(under_flags, name) for name in ("city", "town")] == [("f", "A", "csv"), ("t", "A", "csv")]


@pytest.mark.slow
def test_every_command_that_reads_a_file_says_once_what_goes_unused(make, run):
    lists = {"city.csv": ["name,area", "Oslo,n"], "__init__.py": ["import os"], "old/town.txt": ["Rome"]}
    logs = {f"logs/{name}.csv": ["text,user", "to oslo,ann"] for name in "ab"}
    root = make({**{f"gazetteers/{name}": content for name, content in lists.items()}, **logs})
    of_lists = ["city.csv has an unused column: 'area'", "__init__.py is not read", "gazetteers/old/"]
    of_logs = ["a.csv has an unused column: 'user'", "The same goes for 1 other file: logs/b.csv"]

    commands = [
        (["select", root], of_lists + of_logs),
        (["export", root, "--out", root / "lexicon"], of_lists + of_logs),
        (["queue", root], of_lists + of_logs),
        (["audit", root], of_lists + of_logs),
        (["diff", root / "lexicon", root / "lexicon"], of_logs),
        (["decide", root, "city", "Oslo", "accept"], of_lists),
        (["edit", root, "city", "Oslo", "note", "hi"], of_lists),
    ]
    for command, warnings in commands:
        outcome = run(*command)
        assert outcome.status == 0
        assert [outcome.err.count(warning) for warning in warnings] == [1] * len(warnings), command
    assert Workspace(root).select()["list"].to_list() == ["city"]


def test_one_run_names_every_file_that_is_wrong(make, run):
    root = make({"gazetteers/a.csv": ["x,y", "p,q"], "logs/b.csv": ["x,y", "p,q"]})
    refusal = run("select", root).refusal
    assert "--entry-column" in refusal and "--text-column" in refusal


def test_one_file_of_a_workspace_shares_its_logs_and_decisions(make):
    settings = "[lists.film]\nsize = 1"
    files = {"gazetteers/city.txt": ["Oslo"], "gazetteers/film.txt": ["Up"], "logs/a.txt": ["to oslo"]}
    root = make({**files, "lexcurate.toml": settings})
    Workspace(root).decide("city", "Oslo", "accept")
    ranking = Workspace(root / "gazetteers/city.txt").ranking()
    assert ranking.select("entry", "count", "decision").rows() == [("Oslo", 1, "accept")]


@pytest.mark.parametrize(("location", "root"), [("data", "."), ("data/*.txt", "."), ("data/b.txt", "data")])
def test_a_file_in_a_subfolder_belongs_to_the_workspace_that_names_it(make, location, root):
    folder = make({"data/a.txt": "", "data/b.txt": "", "lexcurate.toml": f'[inputs]\nlists = "{location}"'})
    assert locate(folder / "data/a.txt").root == folder / root


def test_a_query_that_was_counted_zero_times_is_no_mention(make):
    root = make({"gazetteers/city.txt": ["Oslo", "Rome"], "logs/a.csv": ["query,clicks", "to oslo,0", "to rome,5"]})
    assert Workspace(root).ranking().sort("entry")["count"].to_list() == [0, 5]
