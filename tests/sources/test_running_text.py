"""Labelled sentences get their spaces back, and their slots keep their words."""

import polars as pl
import pytest
from workspaces import write_files

from lexcurate.sources.labelled import Sentence, read_labelled
from lexcurate.sources.running_text import as_running_text, sentence_keys


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("5 - HT ( n ) rose , by 2 . 5 % .", "5-HT (n) rose, by 2.5%."),
        ("well-known - or is n't it ?", "well-known - or isn't it?"),
        ("東 京 の New York タ ワ ー 。", "東京のNew Yorkタワー。"),
    ],
)
def test_the_spaces_of_a_conll_file_are_guessed(words, text):
    words = tuple(words.split())
    (running,) = as_running_text([Sentence(words, ("O",) * len(words))])
    assert running.text == text
    assert len(set(sentence_keys(pl.Series([text.upper(), " ".join(words)])))) == 1


def test_an_inline_file_keeps_its_own_spaces(tmp_path):
    lines = ["[서울](city)에 가요", 'to "[St. Louis](city)" , not [city : Rome]']
    sentences = as_running_text(read_labelled(write_files(tmp_path, {"x.txt": lines}) / "x.txt", "utf-8"))
    assert [sentence.text for sentence in sentences] == ["서울에 가요", 'to "St. Louis" , not Rome']
    assert [text[start:end] for text, slots in sentences for start, end, _ in slots] == ["서울", "St. Louis", "Rome"]
