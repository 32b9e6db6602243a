"""The `junk` queue flags the entries that have a word from the user's own list."""

import json

import pytest
from workspaces import column, write_files

from lexcurate import LexcurateError, Workspace

WORDS = ["darn", "gosh golly", "crêpe", "バカ", "笨蛋", "الكلب"]
FLAGGED = {
    "DARN It": "darn",
    "Darn's Diner": "darn",
    "Gosh-Golly Road": "gosh golly",
    "Holy Crepe": "crêpe",
    "大バカ者": "バカ",
    "小笨蛋": "笨蛋",
    "هدية للكلب": "الكلب",
}
HARMLESS = ["Darnley", "Kildarn", "Gosh", "Golly Gosh", "バカンス", "蛋糕"]
SETTINGS = "offensive_words = 'words.txt'\nlanguage = 'none'\n"


@pytest.fixture
def root(make):
    return make({"gazetteers/film.txt": [*FLAGGED, *HARMLESS], "words.txt": WORDS, "lexcurate.toml": SETTINGS})


def reasons(workspace):
    return column(workspace.queue("junk", limit=100), "reason")


def test_whole_words_are_flagged_in_any_case_and_script_and_the_reason_names_them(root):
    expected = {entry: f"Has the offensive word “{word}”; kept, not in the logs" for entry, word in FLAGGED.items()}
    assert reasons(Workspace(root)) == expected


@pytest.mark.slow
def test_a_list_that_minds_accents_minds_them_here_but_case_never_counts(root):
    flagged = reasons(Workspace(root, accent_sensitive=["film"], case_sensitive=["film"]))
    assert set(flagged) == set(FLAGGED) - {"Holy Crepe"}


def test_kept_entries_come_first_and_offensive_ones_before_debris(root):
    files = {
        "gazetteers/film.txt": ["Darn Cat", "Darn Dog", "Up (film)"],
        "logs/a.txt": ["see darn cat", "see up film"],
    }
    write_files(root, {**files, "logs/b.txt": ["see up film"]})
    table = Workspace(root, method="frequency", per_list=2).queue("junk")
    assert table.select("entry", "kept").rows() == [("Darn Cat", True), ("Up (film)", True), ("Darn Dog", False)]


def test_a_synonym_is_flagged_until_it_is_decided(make):
    rows = ["name,synonyms", "Velinor,Darn Town|Vel", "Quarzel,Darn Bay"]
    files = {"gazetteers/city.csv": rows, "logs/a.txt": ["sail to darn bay"], "words.txt": WORDS}
    workspace = Workspace(make({**files, "lexcurate.toml": SETTINGS}))
    assert reasons(workspace) == {
        "Darn Bay": "Synonym of “Quarzel”. Has the offensive word “darn”; kept, 1 match",
        "Velinor": "Has the offensive word “darn” in its synonym “Darn Town”; kept, not in the logs",
    }
    workspace.decide("city", "Darn Town", "reject")
    workspace.decide("city", "Darn Bay", "reject")
    assert reasons(workspace) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("en", "\ufeff# Ours\r\n\r\n darn \r\ncrêpe".encode("utf-16-le")),
        ("words.txt", "darn, crêpe,\n"),
        ("words.csv", "Word;Severity\ndarn;1\ncrêpe;2\n"),
        ("words.json", '["darn", "crêpe"]'),
    ],
)
def test_the_file_is_read_as_people_save_it(root, name, content):
    write_files(root, {name: content})
    workspace = Workspace(root, offensive_words=root / name)
    assert set(reasons(workspace)) == {"DARN It", "Darn's Diner", "Holy Crepe"}


def test_a_file_that_cannot_be_used_is_named(root, run):
    assert "--offensive-words: " in run("select", root, "--offensive-words", root / "absent.txt").refusal
    write_files(root, {"words.txt": "\n", "table.csv": "first,second\ndarn,heck\n"})
    with pytest.raises(LexcurateError, match=r"words\.txt: has no offensive words"):
        reasons(Workspace(root))
    with pytest.raises(LexcurateError, match=r"table\.csv: does not show which of its cells"):
        reasons(Workspace(root, offensive_words=root / "table.csv"))
    (root / "words.txt").unlink()
    assert "words.txt, does not exist" in run("queue", root, "--kind", "junk").refusal


def test_the_words_are_no_part_of_an_export(root):
    workspace = Workspace(root)
    assert len(reasons(workspace)) == len(FLAGGED)
    manifest = json.dumps(workspace.export(root / "lexicon"))
    assert "words.txt" not in manifest
    assert "offensive" not in manifest

    write_files(root, {"words.txt": ["darnley"]})
    assert set(reasons(workspace)) == {"Darnley"}
    (root / "words.txt").unlink()
    assert Workspace(root).check(root / "lexicon")["problems"] == []


def test_init_stores_the_path_relative_to_the_workspace(root, run):
    (root / "lexcurate.toml").unlink()
    assert run("init", root, "--offensive-words", root / "words.txt").status == 0
    assert 'offensive_words = "words.txt"' in (root / "lexcurate.toml").read_text()
