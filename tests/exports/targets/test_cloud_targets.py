"""The speech and cloud formats, in their vendors' own types where those install."""

import json
import re

import pytest
from workspaces import lines_of, write_files

from lexcurate import Workspace
from lexcurate.exports.reader import read_phrases

FORMATS = ["hotwords", "lex", "alexa", "dialogflow", "google-speech"]
LONG = "x" * 141
AWKWARD = ["C++", "007", "null", '12" Single', "a :2.0", "青川", "$MONTH", "Up (film)", LONG]
ENTRIES = {*AWKWARD, "Velin", "VELIN"}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {
        "gazetteers/1 odd  é.txt": sorted(ENTRIES),
        "gazetteers/manifest.txt": ["Oslo"],
        "lexcurate.toml": 'case_sensitive = ["1 odd  é"]',
    }
    folder = write_files(tmp_path_factory.mktemp("awkward"), files)
    for synonym in ("Port Velin", "Velin (town)"):
        Workspace(folder).edit("1 odd  é", "青川", "synonym", synonym)
    return folder


@pytest.fixture
def export(root, tmp_path):
    """Exports in the given format, and gives the manifest."""

    def export_as(format):
        Workspace(root, size="100%").export(tmp_path / format, format=format, bins=[3])
        return load(tmp_path / format / "manifest.json")

    return export_as


def load(path):
    return json.loads(path.read_bytes())


def refused(manifest):
    return {row.get("synonym", row["entry"]) for row in manifest["left_out"] if "spelling" not in row}


def test_botocore_takes_the_slot_types(export, tmp_path):
    from botocore.session import Session
    from botocore.validate import validate_parameters

    manifest = export("lex")
    shape = Session().get_service_model("lexv2-models").operation_model("CreateSlotType").input_shape
    values = set()
    for name in manifest["files"]:
        request = load(tmp_path / "lex" / name)
        validate_parameters(request | {"botId": "A" * 10, "botVersion": "DRAFT", "localeId": "en_US"}, shape)
        assert re.fullmatch(shape.members["slotTypeName"].metadata["pattern"], request["slotTypeName"])
        values |= {value["sampleValue"]["value"] for value in request["slotTypeValues"]}
    assert values == {*ENTRIES, "Oslo"} - refused(manifest)
    assert refused(manifest) in ({LONG, "Velin"}, {LONG, "VELIN"})


def test_google_takes_the_phrase_sets(export, tmp_path):
    from google.cloud.speech_v2.types import PhraseSet

    manifest = export("google-speech")
    phrases = PhraseSet.from_json((tmp_path / "google-speech/1_odd__é.json").read_text("utf-8")).phrases
    values = ["C++", "007", "null", '12" Single', "a :2.0", "青川", "Port Velin", "Up", "Velin"]
    assert sorted(phrase.value.lower() for phrase in phrases) == sorted(map(str.lower, values))
    assert all(0 < phrase.boost <= 20 for phrase in phrases)
    assert refused(manifest) > {LONG, "$MONTH"}


def test_a_dialogflow_value_is_its_own_synonym_but_without_parentheses(export, tmp_path):
    from google.cloud.dialogflow_v2.types import EntityType

    assert refused(export("dialogflow")) == set()
    entity_type = EntityType.from_json((tmp_path / "dialogflow/list_1_odd.json").read_text("utf-8"))
    assert entity_type.kind == EntityType.Kind.KIND_MAP
    synonyms = {entity.value: list(entity.synonyms) for entity in entity_type.entities}
    assert synonyms["青川"][:3] == ["青川", "Port Velin", "Velin town"]
    assert synonyms["Up (film)"] == ["Up film"]


def export_cities(make, out, format, rows):
    """Export rows of `name,id,weight`. Return the manifest, and the ids that are read back for each entry."""
    root = make({"gazetteers/city.csv": ["name,id,weight", *rows]})
    manifest = Workspace(root, size="100%").export(out, format=format)
    return manifest, dict(read_phrases(out, manifest).select("entry", "ids").rows())


def alexa_ids(folder):
    values = load(folder / "types.json")["types"][0]["values"]
    return {value["name"]["value"]: value["id"] for value in values if "id" in value}


def test_alexa_needs_no_side_file_for_plain_ids(make, tmp_path):
    manifest, ids = export_cities(make, tmp_path / "out", "alexa", ["Velin,Q1,9", "Orsa,Q2,1", "Orsa,Q3,1", "Zor,,1"])
    assert alexa_ids(tmp_path / "out") == {"Velin": "Q1", "Orsa": "Q2|Q3"}
    assert ids == {"Velin": ["Q1"], "Orsa": ["Q2", "Q3"], "Zor": []}
    assert list(manifest["files"]) == ["types.json"]


@pytest.mark.parametrize("id", ["Q1", "Q 2", "Q2|Q3", "é", "Q" * 101])
def test_an_id_that_alexa_might_refuse_is_only_in_the_side_file(id, make, tmp_path):
    _, ids = export_cities(make, tmp_path / "out", "alexa", ["Velin,Q1,90", f"Orsa,{id},1"])
    assert alexa_ids(tmp_path / "out") == {"Velin": "Q1"}
    assert ids == {"Velin": ["Q1"], "Orsa": [id]}


@pytest.mark.parametrize("format", ["lex", "dialogflow", "rasa", "hotwords", "google-speech"])
def test_a_target_with_no_place_for_ids_says_where_they_are(format, make, tmp_path):
    manifest, ids = export_cities(make, tmp_path / "out", format, ["Velin,Q1,9", "Velin,Q2,9", "Zor,,1"])
    assert ids == {"Velin": ["Q1", "Q2"], "Zor": []}
    assert any("ids.tsv" in warning for warning in manifest["warnings"])


def test_an_entry_never_becomes_a_boost(export, tmp_path):
    export("hotwords")
    lines = lines_of(tmp_path / "hotwords/hotwords.txt")
    assert all(line.count(":") == 1 for line in lines)
    assert "a two point oh" in [line.split(" :")[0] for line in lines]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.slow
def test_check_and_diff_read_it_back(format, root, export, tmp_path, run):
    from lexcurate.checks.lexicon import as_table, read_export

    manifest = export(format)
    out = tmp_path / format
    table = as_table(read_export(out, "utf-8"))
    assert set(table.filter(list="1 odd  é")["entry"]) == ENTRIES - refused(manifest)
    assert table.filter(list="manifest")["entry"].to_list() == ["Oslo"]
    assert run("check", root, out).status == 0
    assert run("diff", out, out).status == 0
    (out / next(iter(manifest["files"]))).write_text("[]")
    assert run("check", root, out).status == 1
    assert "Export it again" in run("diff", out, out).refusal
