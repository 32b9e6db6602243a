"""Exports for spaCy, Rasa, hassil and GATE, loaded in their consumers."""

import json
import re

import polars as pl
import pytest
import yaml

from lexcurate.core.errors import LexcurateError
from lexcurate.exports.targets import gate, hassil, rasa, spacy

AWKWARD = [
    *["C", "C++", "007", "null", "true", '12" Single', "a|b", "[x]", "{y}", "<z>", "@home", "a;b", "back\\u", "# x"],
    *[
        "a: b",
        "- x",
        "青川",
        "Port",
        "Port Velin",
        "Mr. Zor (Live)",
        "q;r (s)",
        "k\\(",
        "(Untitled)!",
        "E=mc2",
        "🎵 Go",
    ],
    "Vek : Mal [II]",
]
SYNONYMS = {"Port Velin": ["The (Old) Harbour", "port"], "E=mc2": ["mass energy"], "007": ["Bond"]}
MEANINGS = {entry: entry for entry in AWKWARD} | {"The (Old) Harbour": "Port Velin", "Bond": "007"}
MODULES = [spacy, rasa, hassil, gate]
SCHEMA = {"entry": pl.String, "bin": pl.Int64, "synonyms": pl.List(pl.String)}


def table(entries, bins=None):
    synonyms = [SYNONYMS.get(entry, []) for entry in entries]
    return pl.DataFrame({"entry": entries, "bin": bins or [None] * len(entries), "synonyms": synonyms}, SCHEMA)


def refused(module, texts):
    reasons = pl.DataFrame({"text": texts}).select(module.TARGET.refusal(pl.col("text"))).to_series()
    return [text for text, reason in zip(texts, reasons, strict=True) if reason]


def export(module, folder):
    taken = [entry for entry in AWKWARD if entry not in refused(module, AWKWARD)]
    lists = {"007": table(taken), "a b:c": table(["Zorith", "Vekith"], [1, 2]), "../empty": table([])}
    module.TARGET.write(lists, folder)
    return lists


@pytest.mark.parametrize("module", MODULES)
def test_an_export_reads_back_and_stays_in_its_folder(module, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    lists = export(module, folder)
    names = module.TARGET.list_names(lists)
    written = []
    for name, entries in lists.items():
        written += [(names[name], entry, bin) for entry, bin in entries.select("entry", "bin").iter_rows()]
    assert set(module.TARGET.read(folder).select("list", "entry", "bin").rows()) == set(written)
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("module", MODULES)
@pytest.mark.parametrize("damage", [b"\xff", b"{", b"7"])
def test_a_damaged_file_is_named(module, damage, tmp_path):
    export(module, tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(damage)
    with pytest.raises(LexcurateError, match="Export it again"):
        module.TARGET.read(tmp_path)


@pytest.mark.parametrize(
    ("module", "refused_by_it_alone"), [(spacy, ["a||b", "|a"]), (rasa, ["back\\u"]), (hassil, ["!!!"]), (gate, [])]
)
def test_refusals(module, refused_by_it_alone):
    breaks = ["a\tb", "a\x85b", "a\u2028b", "a\x00b"]
    assert refused(module, [*AWKWARD, "a||b", "|a", "!!!", *breaks]) == refused_by_it_alone + breaks


def test_spacy_matches_before_and_after_saving(tmp_path):
    from spacy import blank

    export(spacy, tmp_path)
    nlp = blank("en")
    ruler = nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"})
    for path in tmp_path.glob("*.jsonl"):
        ruler.add_patterns([json.loads(line) for line in path.read_bytes().splitlines()])
    for _ in range(2):
        for text, entry in MEANINGS.items():
            assert [(span.label_, span.ent_id_) for span in nlp(f"play {text} now").ents] == [("007", entry)]
        assert [span.label_ for span in nlp("ZORITH or vekith").ents] == ["a_b_c.bin1", "a_b_c.bin2"]
        ruler.to_disk(tmp_path / "saved.jsonl")
        ruler.from_disk(tmp_path / "saved.jsonl")


def test_rasa_tables_match_the_longest_entry(tmp_path):
    lists = export(rasa, tmp_path)
    lookup, *synonyms = yaml.safe_load((tmp_path / "007.yml").read_bytes())["nlu"]
    examples = [line[1:].strip() for line in lookup["examples"].splitlines()]
    assert lookup["lookup"] == "007"
    for text in [*lists["007"]["entry"], "Bond"]:
        assert re.search("|".join(map(re.escape, examples)), f"play {text} now")[0] == text
    assert {block["synonym"]: block["examples"] for block in synonyms} == {
        "007": "- Bond\n",
        "Port Velin": "- The (Old) Harbour\n",
        "E=mc2": "- mass energy\n",
    }


def test_hassil_matches_entries_as_text(tmp_path):
    from hassil import Intents, recognize

    export(hassil, tmp_path)
    sentences = {"Play": {"data": [{"sentences": ["play {007} now", "visit {a_b_c.bin2:place}"]}]}}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"language": "en", "intents": sentences}))
    intents = Intents.from_files(tmp_path.glob("*.yaml"))

    def hear(text):
        result = recognize(text, intents)
        return result and result.entities_list[0].value

    assert {text: hear(f"play {text} now") for text in MEANINGS} == MEANINGS
    assert hear("visit vekith") == "Vekith"
    assert not any(hear(f"play {text} now") for text in ["a", "b", "x", "", "Mr Zor Live", "r s q"])


def test_gate_matches(tmp_path):
    from gatenlp import Document
    from gatenlp.processing.gazetteer import StringGazetteer

    export(gate, tmp_path)
    gazetteer = StringGazetteer(source=str(tmp_path / "lists.def"), longest_only=True, skip_longest=True)

    def annotate(text):
        document = gazetteer(Document(f"play {text} now"))
        return [(document[span], span.features.to_dict()) for span in document.annset()]

    for entry in AWKWARD:
        assert annotate(entry) == [(entry, {"majorType": "007"})]
    assert annotate("Vekith") == [("Vekith", {"majorType": "a_b_c", "minorType": "bin2"})]
    assert annotate("Bond") == [("Bond", {"majorType": "007", "entry": "007"})]
    assert annotate("mass energy")[0][1]["entry"] == "E%3Dmc2"
