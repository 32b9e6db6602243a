"""Under the use "bias", the budget and the boosts go to the names that a recogniser would get wrong."""

import shutil

import numpy as np
import polars as pl
import pytest
from workspaces import invented, write_files

from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.evidence.word_frequencies import WordFrequencies, build_word_frequencies
from lexcurate.ranking.expectations import expectations
from lexcurate.ranking.hearing import Names
from lexcurate.ranking.speech_weights import speech_weights
from lexcurate.review.explain.lookup import look_up
from lexcurate.workspace.session import Session

COMMON, SHORT = "Morning", "Zuq"
OFTEN, ONCE, *OTHERS = RARE = invented(40, "ith")
COUNTS = {COMMON: 30, SHORT: 8, OFTEN: 12, ONCE: 1} | dict.fromkeys(OTHERS[:10], 3) | dict.fromkeys(OTHERS[10:20], 1)
UNSEEN = OTHERS[20:]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    requests = ["play the song {} for me", "put {} on my playlist", "who sings the song {}"]
    logs = [requests[time % 3].format(name) for name, count in COUNTS.items() for time in range(count)]
    files = {"gazetteers/song.txt": [COMMON, SHORT, *RARE], "logs/a.txt": logs}
    return write_files(tmp_path_factory.mktemp("hearing"), files)


def session(root, **settings):
    return Session.open(locate(root), {"use": "bias", "language": "en"} | settings)


def weighted(selection):
    """Return each entry's rank, fit and speech weights, by its name."""
    (entries,) = selection.lists["song"].between(0, selection.lists["song"].total)
    table = entries.select("entry", "rank", "fit").hstack(speech_weights(selection, "song", entries))
    return table.rows_by_key("entry", named=True, unique=True)


def test_rare_names_go_before_a_common_word_and_a_short_name_that_are_said_more_often(root):
    selection = session(root, size=5).select()
    entries = weighted(selection)
    assert entries[COMMON]["fit"] > 0.15 and entries[SHORT]["fit"] > 0.15
    assert entries[OFTEN]["rank"] == 1
    for easy in (COMMON, SHORT):
        assert entries[easy]["mentions"] > entries[ONCE]["mentions"]
        assert entries[easy]["rank"] > max(entries[name]["rank"] for name in [ONCE, *UNSEEN[:5]])

    assert "too common or too short" in look_up(selection, COMMON)[0].reason
    assert "too common" not in look_up(selection, OFTEN)[0].reason
    missed = {text["entry"] for text in expectations(selection).overall["missed"]}
    assert missed and missed <= set(RARE)


def test_an_accepted_word_goes_first_and_still_gets_a_weaker_boost_than_a_rare_name(root, tmp_path):
    opened = session(shutil.copytree(root, tmp_path / "workspace"))
    opened.decisions.record([Change("song", COMMON, "accept")], "table")
    entries = weighted(opened.select())
    assert (entries[COMMON]["rank"], entries[COMMON]["gain"]) == (1, np.inf)
    assert 0 < entries[COMMON]["strength"] < entries[OFTEN]["strength"] <= 1


def names(folder, language, *texts):
    build_word_frequencies(folder, language)
    return Names(pl.Series(texts), WordFrequencies(folder))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "common", "rare"),
    [("en", "Yesterday", "Szymanowski"), ("de", "Deutschland", "Oberwiesenthal"), ("ja", "アメリカ", "ヌルハチ城")],
)
def test_a_name_is_easy_by_how_common_it_is_in_the_workspaces_language(tmp_path, language, common, rare):
    benefits = names(tmp_path, language, common, rare, f"{common} (Qxzv wugzor)", "").benefits()
    assert 0 < benefits[0] < 0.2 < 0.8 < benefits[1] <= 1
    assert benefits[2] == benefits[0]
    assert 0 < benefits[3] < 0.01


@pytest.mark.slow
def test_an_everyday_phrase_needs_a_thousand_mentions_to_gain_as_much_as_a_rare_name_does_from_one(tmp_path):
    everyday, rare = names(tmp_path, "en", "Thank You Very Much", "Szymanowski").benefits()
    assert 1000 * everyday < rare


@pytest.mark.slow
def test_a_boost_grows_with_how_much_more_often_a_name_is_said_than_the_language_would_have_it(tmp_path):
    thrice = names(tmp_path, "en", *["Yesterday"] * 3)
    as_in_the_language, more, much_more = thrice.strengths(np.array([5e-5, 1e-3, 1e-2]))
    assert as_in_the_language == pytest.approx(0.1)
    assert much_more - more == pytest.approx(np.log(10) / len("Yesterday") / 1.33)
