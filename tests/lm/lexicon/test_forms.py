"""Entries are written as the text writes."""

import polars as pl
import pytest

from lexcurate.lm.lexicon.forms import forms_of
from lexcurate.lm.lexicon.text_sample import sample_texts
from lexcurate.lm.texts import TextInMemory

SPOKEN = ["what is the time", "play it"]


def forms(entry, text):
    texts = pl.DataFrame({"entry": [0], "text": [entry], "is_name": [True]})
    sample = sample_texts([TextInMemory(pl.Series(text))], None)
    return set(forms_of(texts, sample.lines, sample.language)["text"])


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("Led  Zeppelin", SPOKEN, {"led zeppelin"}),
        ("Up (film)", SPOKEN, {"up"}),
        ("Matrix, The (1999)", SPOKEN, {"the matrix"}),
        ("Blink-182", SPOKEN, {"blink one eighty two", "blink one hundred eighty two"}),
        ("Blink-182", [*SPOKEN, "at 5"], {"blink one eighty two", "blink one hundred eighty two", "blink 182"}),
        ("1984", SPOKEN, {"nineteen eighty four", "one thousand nine hundred eighty four"}),
        ("Ocean’s 'Eleven'", SPOKEN, {"oceans eleven"}),
        ("Ocean’s 'Eleven'", [*SPOKEN, "what's on"], {"oceans eleven", "ocean's eleven"}),
        ("Beyoncé &amp; Jay-Z", SPOKEN, {"beyonce and jay z"}),
        ("Mr. Holt II", SPOKEN, {"mr holt ii", "mister holt two"}),
        ("R.E.M.", SPOKEN, {"r e m", "rem"}),
        ("Led Zeppelin", ["WHAT IS THE TIME"], {"LED ZEPPELIN"}),
        ("Led Zeppelin", ["What is the time"], {"Led Zeppelin", "led zeppelin"}),
        ("LED ZEPPELIN", ["What is the time"], {"LED ZEPPELIN", "Led Zeppelin", "led zeppelin"}),
        ("Tom & Jerry 2", ["ich will das nicht und sie ist auch da"], {"tom und jerry zwei"}),
        ("Кино", ["что это и где"], {"кино"}),
        ("!!!", SPOKEN, set()),
        ("la " * 50, SPOKEN, set()),
    ],
)
def test_an_entry_takes_the_habits_of_the_text(entry, text, expected):
    assert forms(entry, text) == expected


def test_no_entry_has_many_forms():
    entry = "Éé’s R.E.M. & X-1984, The (film)"
    assert 2 < len(forms(entry, [entry, "it's"])) <= 32
