"""Labelled sentences, in CoNLL and with their slots inline."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.sources.labelled import Sentence, read_labelled

SPANS = st.tuples(
    st.sampled_from([None, "city", "film.title"]),
    st.lists(st.sampled_from(["a", "#", "é", "007", '"']), min_size=1, max_size=3),
)


def sentence_of(spans):
    words = []
    tags = []
    for slot, span_words in spans:
        words += span_words
        if slot:
            tags += [f"B-{slot}"] + [f"I-{slot}"] * (len(span_words) - 1)
        else:
            tags += ["O"] * len(span_words)
    return Sentence(tuple(words), tuple(tags))


@given(
    st.lists(st.lists(SPANS, min_size=1, max_size=4).map(sentence_of), max_size=4),
    st.sampled_from(["{0}\t{1}", "{0} {1}", "{1}\t{0}", "{0} NN {1} "]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_sentences_come_back_as_written(tmp_path_factory, sentences, row_format, newline):
    path = tmp_path_factory.mktemp("conll") / "train.conll"
    blocks = (newline.join(map(row_format.format, sentence.words, sentence.tags)) for sentence in sentences)
    path.write_bytes((newline * 3).join(blocks).encode("utf-8-sig"))
    assert read_labelled(path, "utf-8") == sentences


@pytest.mark.parametrize(
    ("line", "problem"), [("paris\tI-city", "continues nothing"), ("paris\tcity", "not a tag"), ("paris", "its tag")]
)
def test_a_broken_tag_is_reported_with_its_file_and_line(tmp_path, line, problem):
    (tmp_path / "test.conll").write_text(f"-DOCSTART- O\n\nto\tB-film\n{line}\n")
    with pytest.raises(LexcurateError, match=rf"test\.conll, line 4: .*{problem}"):
        read_labelled(tmp_path / "test.conll", "utf-8")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("train.txt", "fly to [new york](city) now\nstop\n"),
        ("train.txt", "fly to [city : new york] now\r\n\r\nstop"),
        ("train.jsonl", '{"utt": "x", "annot_utt": "fly to [city : new york] now"}\n{"annot_utt": "stop"}\n'),
        (
            "train.jsonl",
            '{"text": "fly to [city\xa0:\xa0new york] now"}\n{"text": ""}\n{"text": null}\n{"text": "stop"}',
        ),
        (
            "train.yml",
            'nlu:\n- intent: fly\n  examples: |\n    - fly to [new york]{"entity": "city"} now\n    - stop\n'
            "- lookup: city\n  examples: |\n    - paris\n",
        ),
    ],
)
def test_slots_marked_in_the_line(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    flight = Sentence(("fly", "to", "new", "york", "now"), ("O", "O", "B-city", "I-city", "O"))
    assert read_labelled(tmp_path / name, "utf-8") == [flight, Sentence(("stop",), ("O",))]


def test_an_unclosed_slot_is_reported(tmp_path):
    (tmp_path / "train.txt").write_text("to [paris](city)\nto [city : rome\n")
    with pytest.raises(LexcurateError, match="line 2: has a broken slot"):
        read_labelled(tmp_path / "train.txt", "utf-8")


@pytest.mark.parametrize(
    ("text", "problem"),
    [(r"to [paris](city) \ud800", "has an escape"), (r"to [paris]{\"entity\": null}", "has a slot with no name")],
)
def test_json_that_spells_no_text_or_no_slot_is_reported(tmp_path, text, problem):
    (tmp_path / "train.jsonl").write_text(f'{{"text": "stop"}}\n{{"text": "{text}"}}\n')
    with pytest.raises(LexcurateError, match=f"line 2: {problem}"):
        read_labelled(tmp_path / "train.jsonl", "utf-8")
