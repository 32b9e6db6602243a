"""GATE's gazetteers, spaCy's patterns and sherpa-onnx's hot words, as their users write them."""

import json

import pytest
from read_back import read_back

from lexcurate import LexcurateError
from lexcurate.sources.formats.taggers.spacy_tokens import fixed_phrase


def test_gate_features_follow_a_colon_but_a_name_keeps_its_own(make):
    names = ["Mission: Impossible", "12:30", "Einstein: E=mc2", "#"]
    lines = [*names, "Orsan:country=Orsa:id=7", "Alien: Romulus:url=http://a.example/b", "Tarnic\tnote=a:b=c"]
    lines = [*lines[:-1], *["Kell"] * 20, lines[-1]]
    read = read_back(make({"lists.def": "a.lst:thing\n", "a.lst": lines}))
    assert read.entries == {"thing": [*names, "Orsan", "Alien: Romulus", "Kell", "Tarnic"]}
    assert read.ids == {"Orsan": ["7"]}
    assert json.loads(read.rows[5]["cells"]) == [{"name": "Alien: Romulus", "url": "http://a.example/b"}]
    assert not read.warnings


@pytest.mark.parametrize(
    ("lines", "settings", "entries"),
    [
        (["a:b=c", "Orsa\tid=1"], {}, ["a:b=c", "Orsa"]),
        (["AT&T&kind=firm"], {}, ["AT&T"]),
        (["a#b=c"], {"separator": "#"}, ["a"]),
    ],
)
def test_a_gate_list_has_one_separator(make, lines, settings, entries):
    assert read_back(make({"lists.def": "a.lst:a\n", "a.lst": lines}), **settings).entries == {"a": entries}


def test_a_list_with_no_index_keeps_its_colons_and_comments(make):
    root = make({"a.lst": ["# Adjectives", "Orsan:country=Orsa"]})
    read = read_back(root)
    assert read.entries == {"a": ["Orsan:country=Orsa"]}
    assert "--read-lists-as gate" in read.warnings

    (root / "lists.def").write_text("a.lst:a\n")
    read = read_back(root)
    assert read.entries == {"a": ["# Adjectives", "Orsan"]}
    assert "GATE has no comments" in read.warnings


def test_a_gate_folder_with_all_its_files(make):
    files = {
        "lists.def": "\ufefftowns.lst:place:city:en:Lookup\r\n\r\nsub/hills.txt:place\r\ntowns.lst:word\r\n",
        "mapping.def": "towns.lst:http://a.example/places.owl:City\n",
        "towns.lst": "Orsa:kind=ambig\n",
        "sub/hills.txt": "Tarn:metres=12\n",
    }
    root = make(files)
    read = read_back(root)
    assert read.entries == read_back(root / "lists.def").entries == {"place": ["Orsa", "Tarn"], "word": ["Orsa"]}
    assert "has minor types and languages and annotation types" in read.warnings
    assert "mapping.def is not read" in read.warnings
    assert read_back(root / "towns.lst").entries == {"place": ["Orsa"], "word": ["Orsa"]}

    ignored = {"lists": {"lists.def": {"ignore": ["minor types", "languages", "annotation types"]}}}
    assert not read_back(root / "lists.def", files=ignored).warnings


def test_an_index_may_name_a_table_but_no_missing_file(make):
    root = make({"lists.def": "a.lst:city\n", "a.lst": "name\tweight\nOrsa\t3\n"})
    assert read_back(root).entries == {"city": ["Orsa"]}
    (root / "lists.def").write_text("a.lst:city\n" + "b" * 300)
    with pytest.raises(LexcurateError, match=r"line 2: .* is not a file in this folder"):
        read_back(root)


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("kell 's", "kell's"),
        ("spider - man", "spider-man"),
        ("do n't look up", "don't look up"),
        ("mr . robot", "mr. robot"),
        ("$ 5 menu", "$5 menu"),
        ("5 € menu", "5€ menu"),
        ("ac / dc", "ac/dc"),
        ("青 川 县", "青川县"),
        ("東京 タワー", "東京タワー"),
        ("서울 특별시", "서울 특별시"),
        ("l' été", "l'été"),
        ("rockin' robin", "rockin' robin"),
        ("the kells ' inn", "the kells' inn"),
        ("halo ( live ) , part 2 !", "halo (live), part 2!"),
        ('the " big " one', 'the "big" one'),
        ("rock ' n ' roll", "rock 'n' roll"),
        ('12 " single', '12" single'),
        ("gon na fly", "gonna fly"),
        ("ben & kell", "ben & kell"),
    ],
)
def test_tokens_are_joined_as_the_text_was_written(tokens, text):
    assert fixed_phrase([{"LOWER": token} for token in tokens.split()]) == text


def test_a_pattern_may_say_where_its_spaces_are():
    tokens = [{"ORTH": "a", "SPACY": True}, {"ORTH": "-", "SPACY": True}, {"ORTH": "5", "SPACY": False}, {"TEXT": "km"}]
    assert fixed_phrase(tokens) == "a - 5km"


def test_other_peoples_ids_stay_ids_and_what_is_skipped_is_said(make):
    patterns = [("Orsa", "orsa"), ("Orsa City", "orsa"), ([{"LOWER": "a", "OP": "?"}], "a")]
    lines = [json.dumps({"label": "city", "pattern": pattern, "id": id}) for pattern, id in patterns]
    read = read_back(make({"city.jsonl": lines}))
    assert read.ids == {"Orsa": ["orsa"], "Orsa City": ["orsa"]}
    assert "1 pattern skipped" in read.warnings


@pytest.mark.parametrize(
    ("name", "lines", "entries"),
    [
        ("hotwords.txt", ["PORT VELIN :3.5", "ORSA", "TRACK #1"], ["PORT VELIN", "ORSA", "TRACK #1"]),
        ("a.txt", ["青 川 :2", "语音识别 :3"], ["青川", "语音识别"]),
        ("keywords.txt", ["▁OR SA ▁BAY :2 #0.35", "q īng ch uān @青川", "▁TA RN"], ["ORSA BAY", "青川", "TARN"]),
    ],
)
def test_hot_words_lose_their_marks(make, name, lines, entries):
    assert list(read_back(make({name: lines})).entries.values()) == [entries]


@pytest.mark.parametrize("line", ["Orsa :3", "Orsa :3.5", "Orsa :3.5 #0.2"])
def test_a_few_boosts_in_a_plain_list_are_kept_and_pointed_out(make, line):
    root = make({"a.txt": [line, "Tarn", "Kell"]})
    read = read_back(root)
    assert read.entries == {"a": [line, "Tarn", "Kell"]}
    assert "If it ends in a boost, pass --read-lists-as hotwords" in read.warnings
    assert read_back(root, read_lists_as="hotwords").entries == {"a": ["Orsa", "Tarn", "Kell"]}
