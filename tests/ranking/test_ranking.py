"""What the ranking promises, whatever the weights of fit are."""

import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from workspaces import (
    BARE_FILMS,
    CLICKED_FILMS,
    EVERYDAY,
    FILMS,
    SEEN_FILMS,
    TYPED_FILMS,
    UNSEEN_FILMS,
    column,
    invented,
    media_files,
    sheet,
)

from lexcurate import Workspace
from lexcurate.core.setting_values import METHODS


@pytest.fixture(scope="module")
def films(ranked_media):
    return Workspace(ranked_media).ranking("film")


def ranks(ranking, entries):
    return ranking.filter(pl.col("entry").is_in(entries))["rank"]


def test_members_come_first_then_the_unseen_then_the_harmful(films):
    assert ranks(films, SEEN_FILMS).max() < ranks(films, UNSEEN_FILMS).min()
    assert ranks(films, UNSEEN_FILMS).max() < ranks(films, ["the", "to"]).min()


@pytest.mark.parametrize("linked", [TYPED_FILMS, CLICKED_FILMS], ids=["types", "clicks"])
def test_types_and_clicks_lift_unseen_entries(films, linked):
    assert ranks(films, linked).median() < ranks(films, BARE_FILMS).quantile(0.1)


def test_only_entries_with_features_have_leverage(films):
    assert set(films.filter(pl.col("leverage").is_null())["entry"]) == set(BARE_FILMS)
    assert films["leverage"].drop_nulls().is_between(0, 1.001).all()


def test_with_lists_alone_junk_spellings_come_last(make):
    junk = ["<b>Zorvek</b>", "Q12345", "CafÃ© Zorvek", "the"]
    ranking = Workspace(make({"gazetteers/film.txt": junk + FILMS[:20]})).ranking()
    assert set(ranking["entry"][-len(junk) :]) == set(junk)


def test_counts_leave_out_matches_inside_longer_ones_of_any_list(make):
    files = {
        "gazetteers/city.txt": ["York", "New York", "São Paulo", "東京", "Paris Rome"],
        "gazetteers/film.txt": ["Gangs of New York", "Ocean's Eleven", "C++", "C"],
        "logs/a.txt": ["gangs of new york", "NEW YORK to york", "NEW YORK to york", "to paris", "rome is yorkish"],
        "logs/b.txt": ["oceans eleven in sao-paulo?", "明日の東京の天気", "learn c++"],
    }
    seen = column(Workspace(make(files)).ranking().filter(pl.col("count") > 0), "count")
    once = ["São Paulo", "東京", "Gangs of New York", "Ocean's Eleven", "C++"]
    assert seen == {"York": 2, "New York": 2} | dict.fromkeys(once, 1)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_ranks_every_entry_and_obeys_decisions(media, method):
    workspace = Workspace(media, method=method, size=30)
    workspace.decide_many(sheet("film", ["the", BARE_FILMS[0]], "accept"))
    workspace.decide_many(sheet("film", [SEEN_FILMS[0], BARE_FILMS[1]], "reject"))
    ranking = workspace.ranking("film")
    assert sorted(ranking["entry"]) == sorted(FILMS + EVERYDAY)
    assert ranking["rank"].to_list() == list(range(1, len(ranking) + 1))
    assert ranking["fit"].is_between(0, 1).all()
    assert ranking["decision"].to_list() == ["accept"] * 2 + [None] * (len(ranking) - 4) + ["reject"] * 2
    assert workspace.select()["kept"].sum() == 30
    everything = Workspace(media, method=method, size="100%").ranking()
    assert set(everything.filter(~pl.col("kept"))["entry"]) == {SEEN_FILMS[0], BARE_FILMS[1]}


@pytest.mark.parametrize(("method", "score"), [("frequency", "count"), ("leverage", "leverage")])
def test_baselines_are_in_the_order_of_their_score(media, method, score):
    assert Workspace(media, method=method).ranking("film")[score].fill_null(-1).is_sorted(descending=True)


def test_rrqr_puts_every_entry_with_features_first(media):
    assert Workspace(media, method="rrqr").ranking("film")["leverage"].is_null().is_sorted()


def test_the_seed_decides_the_random_order(media):
    first = Workspace(media, method="random", seed=1).ranking("film")
    other = Workspace(media, method="random", seed=2).ranking("film")
    assert len(set(first["entry"][:20]) & set(other["entry"][:20])) < 10
    assert ranks(first, SEEN_FILMS).median() > 50


@pytest.mark.parametrize("method", ["curated", "rrqr", "random"])
@pytest.mark.slow
def test_the_order_of_the_input_does_not_matter(media, make, method):
    shuffled = {name: random.Random(0).sample(lines, len(lines)) for name, lines in media_files().items()}
    expected = Workspace(media, method=method, size=50).ranking()
    assert_frame_equal(Workspace(make(shuffled), method=method, size=50).ranking(), expected)


def test_a_small_change_stays_small(media):
    before = Workspace(media, per_list=100).ranking("film").filter("kept")["entry"]
    with (media / "gazetteers/film.txt").open("a") as file:
        file.write("Yarnim Salwug\n")
    after = Workspace(media, per_list=100).ranking("film").filter("kept")["entry"]
    assert len(set(before) - set(after)) <= 5


def test_fit_learns_from_decisions(make):
    dishes = invented(20, "oli")
    files = media_files()
    files["gazetteers/film.txt"] += dishes
    files["logs/food.txt"] = [text.format(dish) for dish in dishes for text in ["cook {} slowly", "order {} with rice"]]
    workspace = Workspace(make(files))

    def fit(entries):
        return workspace.ranking("film").filter(pl.col("entry").is_in(entries))["fit"].mean()

    before = fit(dishes[10:])
    cities = workspace.ranking("city")
    workspace.decide_many(pl.concat([sheet("film", dishes[:10], "reject"), sheet("film", SEEN_FILMS[:10], "accept")]))
    assert fit(dishes[10:]) < min(before, 0.5) <= 0.5 < fit(SEEN_FILMS[10:])
    assert_frame_equal(workspace.ranking("city"), cities)


def test_one_spelling_of_a_key_competes(make):
    spellings = ["spider-man", "Spider-Man", "SPIDER-MAN ", "Spider Man", "Spider-Man!"]
    root = make({"gazetteers/film.txt": [*spellings, "Zorvek"], "logs/a.txt": ["play spider man"]})
    ranking = Workspace(root, size=2).ranking()
    assert column(ranking, "count") == {"Spider-Man": 1, "Spider Man": 1, "Spider-Man!": 1, "Zorvek": 0}
    assert set(ranking.filter("kept")["entry"]) == {"Spider Man", "Zorvek"}
    Workspace(root).decide("film", "Spider-Man", "accept")
    assert Workspace(root, size=2).ranking().filter("kept")["entry"].to_list() == ["Spider-Man", "Zorvek"]
