"""What an entry has from its file, and from reviewers, goes with it through every edit."""

import json
import shutil

import pytest
from workspaces import stored_records, write_files

from lexcurate import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, History
from lexcurate.exports.manifest import decisions_digest
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import checked_edit

CITIES = ["id,name,weight,aliases", "c1,New York,80,NYC|Gotham", "c2,Nu York,90,NY", "c3,Oslo,5,", "c4,Bath,1,Spa"]
FILMS = ["title,year,film_id,aliases", "Up,2009,f1,", "Paris,2008,f2,Lutetia|Oslo"]


class Editor:
    def __init__(self, root, **settings):
        self.root = root
        self.session = Session.open(locate(root), settings)
        self.history = History(self.session.decisions)

    def edit(self, name, entry, action, value=None):
        self.history.record(checked_edit(self.session, name, entry, action, value), "table")

    def decide(self, name, text, verdict):
        self.history.record([Change(name, text, verdict)], "table")

    def mine_again(self, name, lines):
        write_files(self.root, {f"gazetteers/{name}.csv": lines})

    def entries(self, name):
        return {row["entry"]: row for part in self.session.entries(name).parts() for row in part.to_dicts()}

    def row(self, name, entry):
        """Return the entry's ids, weight and synonyms."""
        row = self.entries(name)[entry]
        return (row["ids"] or "").splitlines(), row["weight"], self.synonyms(name, entry)

    def synonyms(self, name, entry):
        return (self.entries(name)[entry]["synonyms"] or "").splitlines()

    def verdicts(self):
        live = self.session.decisions.log.live().select("list", "entry", "action")
        return {(name, entry): action for name, entry, action in live.rows() if action in ("accept", "reject")}

    def digest(self):
        return decisions_digest(self.session.decisions.log.live())


@pytest.fixture
def editor(make):
    return Editor(make({"gazetteers/city.csv": CITIES, "gazetteers/film.csv": FILMS, "gazetteers/song.txt": "Help"}))


def test_a_row_follows_a_chain_of_moves_and_respellings_and_comes_back_with_undo(editor):
    before = editor.entries("city")
    editor.edit("city", "New York", "synonym", "Big Apple")
    editor.edit("city", "New York", "move", "film")
    editor.edit("film", "New York", "respell", "New York City")
    editor.edit("film", "New York City", "move", "song")

    assert editor.row("song", "New York City") == (["c1"], 80, ["NYC", "Gotham", "Big Apple"])
    cells = json.loads(editor.entries("song")["New York City"]["cells"])
    assert cells == [{"id": "c1", "name": "New York", "weight": "80", "aliases": "NYC|Gotham"}]
    assert editor.session.entries("song").column_names == list(cells[0])
    assert set(editor.entries("film")) == {"Up", "Paris"}
    assert "weight" not in editor.session.entries("film").column_names

    while editor.history.undo():
        pass
    assert editor.entries("city") == before
    assert list(editor.entries("song")) == ["Help"]


def test_a_moved_entry_has_its_row_as_the_file_has_it_now(editor):
    editor.edit("city", "Bath", "move", "film")
    folder = editor.session.entries("film").folder
    editor.mine_again("city", [*CITIES, "c5,Rome,2,"])
    assert editor.session.entries("film").folder == folder
    editor.mine_again("city", [CITIES[0], "c9,BATH,7,Aquae Sulis"])
    assert editor.row("film", "Bath") == (["c9"], 7, ["Aquae Sulis"])
    (editor.root / "gazetteers/city.csv").unlink()
    assert editor.row("film", "Bath") == ([], None, [])


def test_a_move_to_a_list_that_minds_case(editor):
    editor = Editor(editor.root, case_sensitive="film")
    editor.edit("city", "Bath", "move", "film")
    editor.edit("film", "Bath", "respell", "BATH")
    assert editor.row("film", "BATH") == (["c4"], 1, ["Spa"])
    assert "Bath" not in editor.entries("film")


def test_merges_bring_rows_and_names_along_a_chain(editor):
    editor.edit("city", "Nu York", "merge", "New York")
    assert editor.row("city", "New York") == (["c1", "c2"], 90, ["NY", "NYC", "Gotham", "Nu York"])
    editor.edit("city", "New York", "merge", "Oslo")
    editor.edit("city", "Oslo", "move", "film")
    assert editor.row("film", "Oslo") == (["c1", "c2", "c3"], 90, ["NY", "NYC", "Gotham", "Nu York", "New York"])
    assert [row["id"] for row in json.loads(editor.entries("film")["Oslo"]["cells"])] == ["c1", "c2", "c3"]
    assert list(editor.entries("city")) == ["Bath"]


def test_a_merge_follows_an_entry_that_another_reviewer_had_respelled(editor, tmp_path, sign_in):
    other_root = shutil.copytree(editor.root, tmp_path / "other")
    sign_in("ann")
    editor.edit("city", "Oslo", "respell", "Osloe")
    sign_in("bo")
    Editor(other_root).edit("city", "Bath", "merge", "Oslo")
    shutil.copy(other_root / "decisions/bo.jsonl", editor.root / "decisions")
    assert editor.row("city", "Osloe") == (["c3", "c4"], 5, ["Spa", "Bath"])


@pytest.mark.parametrize(
    ("edit", "other", "ids_here", "ids_there"),
    [
        (("respell", "Bathe"), ("city", "Bathe"), [], ["c4"]),
        (("move", "film"), ("film", "Bath"), ["c4"], ["c4"]),
        (("merge", "Oslo"), ("city", "Oslo"), ["c4"], ["c3"]),
    ],
)
def test_an_entry_that_is_added_again_and_respelled_leaves_the_first_edit_standing(
    editor, edit, other, ids_here, ids_there
):
    editor.edit("city", "Bath", *edit)
    editor.edit("city", "Bath", "add")
    editor.edit("city", "Bath", "respell", "Bath Spa")
    assert (editor.row("city", "Bath Spa")[0], editor.row(*other)[0]) == (ids_here, ids_there)


def test_synonyms_and_merged_rows_pass_to_another_spelling_but_bring_no_entry_back(editor):
    editor.edit("city", "New York", "synonym", "Big Apple")
    editor.edit("city", "New York", "unsynonym", "Gotham")
    editor.edit("city", "Bath", "merge", "New York")
    editor.mine_again("city", [CITIES[0], CITIES[4]])
    assert editor.entries("city") == {}

    editor.mine_again("city", [CITIES[0], CITIES[4], "c1,New-York,80,Gotham"])
    assert editor.row("city", "New-York") == (["c1", "c4"], 80, ["Spa", "Bath", "Big Apple"])
    editor.edit("city", "New-York", "unsynonym", "Big Apple")
    assert editor.synonyms("city", "New-York") == ["Spa", "Bath"]
    editor.history.undo()
    editor.edit("city", "New-York", "move", "film")
    assert editor.row("film", "New-York") == (["c1", "c4"], 80, ["Spa", "Bath", "Big Apple"])


def test_a_synonym_from_the_file_is_removed_restored_and_removed_again(editor):
    digests = [editor.digest()]
    for action, synonyms in [("unsynonym", ["Gotham"]), ("synonym", ["Gotham", "nyc"]), ("unsynonym", ["Gotham"])]:
        editor.edit("city", "New York", action, "nyc")
        assert editor.synonyms("city", "New York") == synonyms
        assert editor.digest() not in (digests[0], digests[-1])
        digests.append(editor.digest())

    with pytest.raises(LexcurateError, match="'New York' has no synonym 'NYC'"):
        editor.edit("city", "New York", "unsynonym", "NYC")
    editor.history.undo()
    editor.history.undo()
    assert (editor.synonyms("city", "New York"), editor.digest()) == (["Gotham"], digests[1])


def test_only_a_record_that_an_earlier_release_would_misread_has_the_new_version(editor):
    editor.edit("city", "Bath", "synonym", "Aquae")
    editor.edit("city", "Bath", "unsynonym", "Aquae")
    editor.edit("city", "Bath", "unsynonym", "Spa")
    assert [record["version"] for record in stored_records(editor.root)] == [1, 1, 2]


def test_taking_back_an_added_synonym_leaves_no_trace(editor):
    before = editor.digest()
    editor.edit("city", "Oslo", "synonym", "Christiania")
    editor.edit("city", "Oslo", "unsynonym", "christiania")
    assert (editor.synonyms("city", "Oslo"), editor.digest()) == ([], before)


def test_an_empty_unsynonym_removes_those_of_every_kind_wherever_the_entry_goes(editor):
    editor.edit("city", "Bath", "merge", "New York")
    editor.edit("city", "New York", "synonym", "NYC")
    editor.edit("city", "New York", "synonym", "Big Apple")
    editor.edit("city", "New York", "synonym", "")
    assert editor.synonyms("city", "New York") == ["NYC", "Gotham", "Spa", "Bath"]
    editor.history.undo()
    editor.edit("city", "New York", "unsynonym")
    assert editor.synonyms("city", "New York") == []
    editor.edit("city", "New York", "move", "film")
    assert editor.row("film", "New York") == (["c1", "c4"], 80, [])


def test_a_removal_on_a_merged_entry_spares_the_other_entrys_own_synonym(editor):
    editor.mine_again("city", [CITIES[0], "1,A,1,Both|B", "2,B,1,Both|Own"])
    editor.edit("city", "A", "unsynonym", "B")
    editor.edit("city", "B", "unsynonym")
    editor.edit("city", "B", "merge", "A")
    assert editor.synonyms("city", "A") == ["Both", "B"]


def test_a_respelling_that_is_turned_back_does_not_bring_back_old_synonyms(editor):
    editor.edit("city", "Bath", "synonym", "Aquae")
    editor.edit("city", "Bath", "unsynonym", "Spa")
    editor.edit("city", "Bath", "respell", "Bathe")
    editor.edit("city", "Bathe", "unsynonym", "Aquae")
    editor.edit("city", "Bathe", "synonym", "Spa")
    editor.edit("city", "Bathe", "respell", "Bath")
    assert editor.synonyms("city", "Bath") == ["Spa"]


def test_verdicts_on_synonyms_follow_a_move_but_never_land_on_an_entry(editor):
    editor.edit("film", "Paris", "synonym", "Shared")
    editor.edit("film", "Up", "synonym", "Shared")
    for synonym in ("Lutetia", "Oslo", "Shared"):
        editor.decide("film", synonym, "reject")
    editor.edit("film", "Paris", "move", "city")
    assert editor.verdicts() == {
        ("city", "Paris"): "accept",
        ("city", "Lutetia"): "reject",
        ("city", "Shared"): "reject",
        ("film", "Shared"): "reject",
    }


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_a_verdict_on_a_merged_entry_is_not_one_on_the_new_synonym(editor, verdict):
    editor.decide("city", "Nu York", verdict)
    editor.edit("city", "Nu York", "merge", "New York")
    assert editor.verdicts() == {}


def test_removing_a_synonym_makes_an_export_stale(editor, run):
    out = editor.root / "out"
    assert run("export", editor.root, "--out", out, "--language", "none").status == 0
    assert run("check", editor.root, out).status == 0
    assert run("edit", editor.root, "city", "Bath", "unsynonym", "spa").status == 0
    assert "stale" in run("check", editor.root, out, "--json").out
