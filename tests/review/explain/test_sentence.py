"""What the lexicon matches in one sentence."""

import pytest

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.decisions.recorder import Change
from lexcurate.review.explain.lookup import look_up
from lexcurate.review.explain.sentence import try_sentence
from lexcurate.workspace.session import Session


@pytest.fixture(scope="module")
def cities(tmp_path_factory):
    root = tmp_path_factory.mktemp("cities")
    (root / "gazetteers").mkdir()
    (root / "gazetteers/city.txt").write_text("New York\nNew-York\nYork\nNew York City\n東京\n", encoding="utf-8")
    session = Session(locate(root), Settings())
    changes = [Change("city", entry, "accept") for entry in ("New York", "York", "東京")]
    session.decisions.record([*changes, Change("city", "New York City", "reject")], "table")
    return session.select()


def test_the_longest_kept_entry_matches(cities):
    text = "Große 東京へ, NEW  york city"
    assert [(text[hit.start : hit.end], hit.outcome) for hit in try_sentence(cities, text)] == [
        ("東京", "match"),
        ("NEW  york city", "out"),
        ("NEW  york", "match"),
        ("york", "nested"),
    ]


def test_a_spelling_names_its_rival(cities):
    reasons = {finding.entry: finding.reason for finding in look_up(cities, "new york")}
    assert "Another spelling, “New York”" in reasons["New-York"]


@pytest.mark.parametrize("text", ["", "?", "nothing here " * 70])
def test_nothing_matches(cities, text):
    assert try_sentence(cities, text) == []
