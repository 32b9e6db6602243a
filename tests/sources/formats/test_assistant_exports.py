"""What lexcurate exports for an assistant reads back as the same lists."""

import json

import polars as pl
import pytest
from workspaces import write_files

from lexcurate import Workspace

pytestmark = pytest.mark.slow

NAMES = ["007", "1e3", "null", "No", "C++", "AC/DC", '12" Single', "Halo (Live)", "[REC]", "a|b", "@home", "x {y}"]
NAMES += ["Who...?", "Mr. Robot (2015): Pilot", "back\\slash <3", "İzmir", "青川", "# 1", "- x: y", "zone.home", "$5"]
FILMS = [{"name": name, "synonyms": [], "id": [f"F{number}"]} for number, name in enumerate(NAMES)]
CITIES = [{"name": "Rome", "synonyms": ["Roma, Lazio", "7 hills"], "id": ["R", "Q220"]}]


def ranked_entries(folder, out):
    """Return the ids and the synonyms of each entry of each list."""
    Workspace(folder, size="100%").export(out, format="parquet")
    rows = pl.read_parquet(out / "ranking.parquet").select("list", "entry", "ids", "synonyms").rows()
    return {(name, entry): (sorted(ids or []), sorted(synonyms or [])) for name, entry, ids, synonyms in rows}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {"gazetteers/film.json": json.dumps(FILMS), "gazetteers/city.json": json.dumps(CITIES)}
    return write_files(tmp_path_factory.mktemp("assistants"), files | {"logs/log.txt": "fly to Rome\nplay 007\n"})


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("format", ["dialogflow", "alexa", "hassil", "lex", "google-speech"])
def test_an_export_reads_back_as_its_lists(workspace, tmp_path, format, has_manifest):
    expected = ranked_entries(workspace, tmp_path / "before")
    if format == "google-speech":  # That is said like "- x: y".
        del expected["film", "x {y}"]

    lists = tmp_path / "again/gazetteers"
    Workspace(workspace, size="100%").export(lists, format=format, bins=[2] if format == "hassil" else None)
    if not has_manifest:
        (lists / "manifest.json").unlink()
    found = ranked_entries(lists.parent, tmp_path / "after")
    assert {key: ids for key, (ids, _) in found.items()} == {key: ids for key, (ids, _) in expected.items()}
    # An export also has spoken forms, such as "seven hills", and its format cannot tell them from synonyms.
    assert all(set(synonyms) <= set(found[key][1]) for key, (_, synonyms) in expected.items())
    assert all(not found["film", name][1] for name in ("null", "No", "青川"))
