"""Files in the formats of the first release must open, whole, in every later one. Never regenerate the fixtures."""

import json
import shutil
from pathlib import Path

from workspaces import decisions_of, snapshot, stored_records

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.decisions.recorder import Recorder
from lexcurate.exports.manifest import read_manifest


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


def test_edits_that_name_what_they_build_on(make):
    """The second reviewer's clock was behind, and only the field `after` says so."""
    root = make({"gazetteers/city.txt": ["Peking", "Beijng", "Oslo"]})
    shutil.copytree(Path(__file__).parents[1] / "fixtures/edits-version1", root, dirs_exist_ok=True)
    assert set(Workspace(root, language="none").ranking()["entry"]) == {"Beijing", "Oslo"}
