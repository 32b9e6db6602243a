"""The layouts of CoNLL files, the styles of inline slots, and how their sentences are cut into words."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.checks.tagging.corpus import read_corpus, unused_in
from lexcurate.sources.labelled import Sentence, read_labelled
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.running_text import as_running_text

FLIGHT = Sentence(("to", "New", "York", "now"), ("O", "B-city", "I-city", "O"))
RASA_JSON = {"text": "to New York now", "entities": [{"start": 3, "end": 11, "entity": "city"}]}


def read(make, name, content, report=None):
    return read_labelled(make({name: content}) / name, "utf-8", report)


def conllu(*rows):
    return [f"{index}\t{word}" + "\t_" * 7 + f"\t{last}" for index, word, last in map(str.split, rows)]


@pytest.mark.parametrize(
    "lines",
    [
        ["to O", "New I-city", "York I-city", "now O"],
        ["to O", "New I-city", "York E-city", "now O"],
        ["to TO I-PP O", "New NNP I-NP I-city", "York NNP I-NP I-city", "now RB I-ADVP O"],
        ["1 to O", "2 New B-city", "3 York I-city", "4 now O"],
        ["7 0 to TO O", "7 1 New NNP B-city", "7 2 York NNP I-city", "7 3 now RB O"],
        ["#\tsource\t[2020]", "1\tto\tO\tO", "2\tNew\tB-city\tO", "3\tYork\tI-city\tB-town", "4\tnow\tO\tO"],
        ["to\tO\tO", "New\tB-city\tO", "York\tI-city\tO", "now\tO\tO"],
        ["# text = Plan O", "1\tto\tO\t-\t-", "2\tNew\tB-city\t-\tann", "3\tYork\tI-city\t-\tann", "4\tnow\tO\t-\t-"],
        ["en:to\tO", "en:New\tB-city", "en:York\tI-city", "en:now\tO"],
        conllu("1-2 toNew _", "1 to _", "2 New name=B-city", "3 York A=b|name=I-city|C=d", "3.1 is _", "4 now name=O"),
    ],
)
def test_conll_layouts(make, lines):
    assert read(make, "train.tsv", [*lines, "", *lines]) == [FLIGHT, FLIGHT]


def test_iob1_has_b_only_between_two_spans_of_one_slot(make):
    [sentence] = read(make, "train.conll", ["Oslo I-city", "Rome B-city", "Up I-film"])
    assert sentence.tags == ("B-city", "B-city", "B-film")


def test_numbers_that_start_again_end_a_sentence(make):
    sentences = read(make, "train.conll", ["1 to O", "2 Oslo B-city", "1 stop O"])
    assert [sentence.text for sentence in sentences] == ["to Oslo", "stop"]


def test_a_nested_column_is_said_to_be_unused(make):
    report = ReadReport()
    read(make, "train.conll", ["1 FC B-club O", "2 Orsa I-club B-city"], report)
    assert report.warnings == ["has unused tags in column 4. Only those in column 3 are read."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yml", "nlu:\n- intent: a\n  examples:\n  - text: |\n      to [New York](city) now\n    metadata: {a: b}\n"),
        ("a.yml", 'nlu:\n- examples:\n  - text: "to [New York](city:NYC) now"\n  intent: a\n'),
        ("a.txt", "nlu:\n- intent: a\n  examples: |\n    - to [New York](city) now\nrules:\n- rule: b\n"),
        ("a.txt", 'to [New York][{"entity": "city", "role": "to"}, {"entity": "state"}] now'),
        ("a.txt", "## intent:a\n* to [New York](city) now <!-- b -->\n## lookup:city\n- Oslo\n"),
        ("a.json", json.dumps({"rasa_nlu_data": {"common_examples": [RASA_JSON]}})),
        ("a.txt", "- to {Oslo|city}\nto [{New {York|town}|city|destination} now|city]\ta remark\n"),
    ],
)
def test_inline_styles(make, name, content):
    assert read(make, name, content) == [FLIGHT]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - to [Oslo](city\n"),
        ("a.txt", "to {Oslo|city}\n\n\nto {Rome|city\n"),
    ],
)
def test_broken_markup_is_reported_at_its_line(make, name, content):
    with pytest.raises(LexcurateError, match="line 4: has a broken slot"):
        read(make, name, content)


@pytest.mark.parametrize(
    ("line", "words", "tags"),
    [
        ("मुझे [दिल्ली](city) का", "मुझे दिल्ली का", "OBO"),
        ("to [Zu\u0308rich](city)", "to Zu\u0308rich", "OB"),
        ("我想去[青川](city)玩", "我 想 去 青 川 玩", "OOOBIO"),
        ("ไป[น่าน](city)", "ไ ป น่ า น", "OOBII"),
        ("[서울](city)에 가요", "서울에 가요", "BO"),
    ],
)
def test_words(make, line, words, tags):
    [sentence] = read(make, "train.txt", line)
    assert sentence.text == words
    assert "".join(tag[0] for tag in sentence.tags) == tags


@given(st.lists(st.tuples(st.text("ab1 -'.青川カ서\u0301", min_size=1, max_size=4), st.booleans()), max_size=6))
def test_slots_do_not_change_the_words(tmp_path_factory, spans):
    path = tmp_path_factory.mktemp("words") / "train.jsonl"
    plain = "x" + "".join(text for text, _ in spans)
    marked = "x" + "".join(f"[{text}](slot)" if is_slot else text for text, is_slot in spans)
    path.write_text("\n".join(json.dumps({"text": text}) for text in (plain, marked)))
    unlabelled, labelled = read_labelled(path, "utf-8")
    assert labelled.words == unlabelled.words

    [(text, slots)] = as_running_text([labelled])
    assert text == " ".join(plain.split())
    names = [" ".join(name.split()) for name, is_slot in spans if is_slot and name.strip()]
    assert [text[start:end] for start, end, _ in slots] == names


PIECES = ["O", "B-a", "I-a", "1", "2", "1-2", "\t", " ", "\n", "#", "[a]", "(a)", "{", "}", "|a", "[", "nlu:", "_", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from([".txt", ".conll", ".yml", ".json", ".md"]))
def test_any_text_gives_sentences_or_an_error(tmp_path_factory, pieces, ending):
    path = tmp_path_factory.mktemp("any") / f"train{ending}"
    path.write_bytes("".join(pieces).encode())
    try:
        outcome = all(len(sentence.words) == len(sentence.tags) > 0 for sentence in read_labelled(path, "utf-8"))
    except LexcurateError as error:
        outcome = str(error).startswith(str(path))
    assert outcome


def test_what_evaluate_does_not_use_is_said(make):
    line = ["to [Oslo](city)"]
    mostly_a_table = "nlu:\n- intent: a\n  examples: '- to [Oslo](city)'\n- lookup: b\n  examples: [c, d, e]\n"
    others = {"dev.txt": line, "old/train.txt": line, "mine.txt": line, "text.txt": ["to Oslo"], "README.md": "Hi"}
    folder = make({"train.yml": mostly_a_table, "test.txt": line, **others}, "labelled")
    reports = {}
    read_corpus(folder, "utf-8", reports)
    warnings = unused_in(folder, "utf-8", reports, [folder / "mine.txt"])
    assert [warning.split()[0] for warning in warnings] == ["labelled/train.yml", "labelled/dev.txt", "labelled/old"]
