"""Files in the formats of the first release must open, whole, in every later one. Never regenerate the fixtures."""

import json
import shutil
from pathlib import Path

from workspaces import decisions_of, snapshot, stored_records

from lexcurate import Matcher, Workspace
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.decisions.recorder import Recorder
from lexcurate.exports.manifest import decisions_digest, read_manifest
from lexcurate.workspace.session import Session


def test_settings(stored_v1):
    expected = Settings("80%", 4, "frequency", 7, (1, 3), "lexicon", "windows-1252", "none")
    assert load_settings(locate(stored_v1)) == expected


def test_decision_log(stored_v1):
    workspace = Workspace(stored_v1)
    assert decisions_of(workspace, "city") == {"São Paulo": "accept", "The": "reject", "Oslo": "accept"}
    assert any("disagree on 1 entry" in warning for warning in workspace.warnings())
    stored = {record["id"]: record for record in stored_records(stored_v1)}
    live = Recorder(locate(stored_v1)).log.live().to_dicts()
    assert len(live) == 7
    assert all(record.items() >= stored[record["id"]].items() for record in live)


def test_manifest(stored_v1):
    folder = stored_v1 / "lexicon"
    manifest = read_manifest(folder)
    assert manifest == json.loads((folder / "manifest.json").read_bytes())
    assert Settings().updated(manifest["settings"]).bins == (1, 3)
    Workspace(stored_v1).export(folder, bins="none")
    assert set(snapshot(folder)) == {"city.txt", "manifest.json"}


def test_an_export_from_before_there_were_uses_keeps_its_cut(stored_v1):
    """It is judged as it was made, whatever use the workspace has since been given."""
    report = Workspace(stored_v1).check(stored_v1 / "lexicon")
    assert Workspace(stored_v1, use="match", min_fit=1).check(stored_v1 / "lexicon") == report
    assert "manifest" not in [problem["kind"] for problem in report["problems"]]


def test_settings_and_a_manifest_with_uses(tmp_path):
    root = shutil.copytree(Path(__file__).parents[1] / "fixtures/uses-version1", tmp_path / "workspace")
    of_film = {"use": "feature", "size": "100%", "min_fit": 0}
    expected = Settings(use="match", lean="precision", min_fit=0.2, lists={"film": of_film})
    assert load_settings(locate(root)) == expected
    assert Settings().updated(read_manifest(root / "lexicon")["settings"]) == expected
    assert Workspace(root).check(root / "lexicon")["ok"]
    assert [match.entry for match in Matcher(root / "lexicon")("the vertigo")] == ["Vertigo"]


def test_edits_that_name_what_they_build_on(make):
    """The second reviewer's clock was behind, and only the field `after` says so."""
    root = make({"gazetteers/city.txt": ["Peking", "Beijng", "Oslo"]})
    shutil.copytree(Path(__file__).parents[1] / "fixtures/edits-version1", root, dirs_exist_ok=True)
    assert set(Workspace(root, language="none").ranking()["entry"]) == {"Beijing", "Oslo"}


def test_synonyms_that_were_removed(make):
    """The removal of one from the file is in version 2. That of an added one is in version 1, and spares the file's."""
    root = make({"gazetteers/city.csv": ["name,synonyms", "New York,NYC|Gotham|Big Apple"]})
    shutil.copytree(Path(__file__).parents[1] / "fixtures/decisions-version2", root, dirs_exist_ok=True)
    session = Session.open(locate(root), {})
    assert session.entries("city").part(0)["synonyms"].to_list() == ["NYC\nBig Apple"]
    digest = "8ddc98b9b4f61b4bee9998a702fce6dfa987cf14ff230ec6a7c1f9527b8430c2"
    assert decisions_digest(session.decisions.log.live()) == digest


def test_settings_that_say_where_the_inputs_are_and_how_each_is_read(tmp_path):
    root = shutil.copytree(Path(__file__).parents[1] / "fixtures/settings-version2", tmp_path / "tree") / "curation"
    settings = load_settings(locate(root))
    assert (settings.format, settings.use) == ("spacy", "match")
    workspace = Workspace(root, language="none")
    rows = workspace.ranking().select("list", "entry", "count", "ids").sort("entry").rows()
    assert rows == [("songs", "Café Song", 2, []), ("towns", "Oslo", 0, ["c1"]), ("songs", "Waterloo", 10, [])]
    assert not [warning for warning in workspace.warnings() if "unused" in warning]
