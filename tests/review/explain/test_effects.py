"""What decisions move in and out, against a comparison of every row."""

import numpy as np
import polars as pl
import pytest
from workspaces import CITIES, EVERYDAY, FILMS, SEEN_CITIES, SEEN_FILMS, media_files, write_files

from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.ranking.store import writer
from lexcurate.review.explain import effects as module
from lexcurate.review.explain.effects import effects
from lexcurate.review.explain.log_lines import log_lines
from lexcurate.review.row_status import row_status
from lexcurate.workspace.session import Session

BY_SYNONYM = CITIES[50]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """The films and cities, with a synonym, and with heads that leave most of the unseen entries out."""
    files = media_files()
    del files["gazetteers/city.txt"]
    files["gazetteers/city.csv"] = ["name,synonyms", *(f"{city},{'PVH' * (city == BY_SYNONYM)}" for city in CITIES)]
    files["logs/june.txt"] += ["hotels in pvh for two", "what is the weather in pvh"] * 6 + ["fly pvh to pvh"]
    session = Session.open(locate(write_files(tmp_path_factory.mktemp("effects"), files)), {})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, "BEST_UNSEEN", 20)
        session.select()
    return session


@pytest.fixture
def decide(session):
    """A function that returns the selections before and after some changes, which it then takes back."""

    def around(changes, **budget):
        before = session.select(reread=False).with_budget(**budget)
        batch = session.decisions.record([Change(*change) for change in changes], "test")
        after = session.select(reread=False).with_budget(**budget)
        session.decisions.undo(batch)
        return before, after

    return around


def crossed_entries(before, after):
    """Return the list, text, direction and count of each undecided entry that crossed, by looking at them all."""
    crossed = set()
    for name, ranked in after.lists.items():
        rows = np.arange(ranked.total)
        old, new = (row_status(selection, selection.lists[name], rows).to_dicts() for selection in (before, after))
        for text, was, now in zip(ranked.store.texts(rows), old, new, strict=True):
            if was["kept"] != now["kept"] and not (was["decision"] or now["decision"]):
                crossed.add((name, text, now["kept"], (now if now["kept"] else was)["count"]))
    return crossed


def tally(crossed, direction):
    counts = [count for _, _, entered, count in crossed if entered == direction]
    return len(counts), sum(counts)


@pytest.mark.parametrize(
    ("changes", "budget"),
    [
        ([("film", film, "reject") for film in SEEN_FILMS[:12]], {"per_list": 15}),
        ([("film", film, "reject") for film in SEEN_FILMS[:12]], {"size": 240}),
        ([("film", film, "accept") for film in [*EVERYDAY, *FILMS[-9:]]], {"per_list": 150}),
    ],
)
def test_they_are_those_that_a_full_comparison_finds(decide, monkeypatch, changes, budget):
    before, after = decide(changes, **budget)
    assert len(after.lists["film"].store.head_rows) < 150
    expected = crossed_entries(before, after)
    moved = effects(before, after)
    listed = [(crossing.list, crossing.entry, crossing.entered, crossing.count) for crossing in moved.crossings]
    assert len(expected) > 3
    assert sorted(listed) == sorted(expected)
    assert [count for *_, count in listed] == sorted((count for *_, count in expected), reverse=True)

    monkeypatch.setattr(module, "MOST_LISTED", 2)
    moved = effects(before, after)
    assert (moved.entered, moved.left, len(moved.crossings)) == (tally(expected, True), tally(expected, False), 2)


def test_a_synonym_is_told_of_unless_it_goes_with_an_undecided_entry(decide):
    moved = effects(*decide([("city", BY_SYNONYM, "reject")], size="100%"))
    assert [(one.entry, one.synonym_of, one.entered) for one in moved.crossings] == [("PVH", BY_SYNONYM, False)]
    assert moved.summary() == "1 out (14 matches)"

    moved = effects(*decide([("city", city, "accept") for city in SEEN_CITIES + CITIES[-5:]], per_list=25))
    assert [(one.entry, one.count) for one in moved.crossings if one.count] == [(BY_SYNONYM, 14)]


def test_letting_in_everyday_words_is_harmful_and_letting_in_names_is_not(decide):
    junk = effects(*decide([("film", film, "reject") for film in FILMS[-5:]], per_list=len(FILMS)))
    assert {crossing.entry for crossing in junk.crossings} >= {"the", "to", "in"}
    assert junk.is_harmful
    assert junk.likely_false > 0.8 * junk.entered.matches

    names = effects(*decide([("film", film, "reject") for film in SEEN_FILMS[:1]], per_list=len(SEEN_FILMS) - 1))
    assert not names.is_harmful


def test_a_selection_has_no_effects_on_itself(session):
    selection = session.select(reread=False)
    moved = effects(selection, selection)
    assert (moved.summary(), moved.crossings, moved.is_notable) == ("nothing in or out", [], False)


def test_an_entrys_log_lines_take_in_its_synonyms_and_their_verdicts(session):
    selection = session.select(reread=False)
    row = int(selection.lists["city"].store.scan().filter(pl.col("entry") == BY_SYNONYM).collect()["row"][0])
    batch = session.decisions.record([Change("city", "PVH", "wrong", "fly pvh to pvh")], "test")
    lines = log_lines(selection, "city", row, session.decisions.log.live())
    session.decisions.undo(batch)
    assert [(line.text, line.example.match, line.count, line.is_right) for line in lines] == [
        ("PVH", "pvh", 6, None),
        ("PVH", "pvh", 6, None),
        ("PVH", "pvh", 1, False),
    ]
