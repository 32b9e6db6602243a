"""Fit tells a list's members from its impostors, and each kind of evidence does its part.

Every threshold lies well between what the ranking gives and what it gives with that part taken out.
"""

from random import Random

import numpy as np
import polars as pl
import pytest
from workspaces import column, invented, write_files

from benchmarks.domains import average_precision
from lexcurate import Workspace
from lexcurate.algorithms.arrays import sigmoid
from lexcurate.core.layout import locate
from lexcurate.sample_data import copy_sample
from lexcurate.sample_data.generator.entities import make_worlds
from lexcurate.workspace.session import Session

FILM_REQUESTS = ["play the movie {} for me", "show the trailer for {} again", "i want to watch {} tonight"]
CITY_REQUESTS = ["what is the weather in {} today", "book a flight to {} tomorrow", "find hotels near {} please"]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """The sample's ranking, with `member`: whether the generator made the entry as one of its list's kind."""
    world, _ = make_worlds(Random("1:world"))
    members = {(kind, name.lower()) for kind, population in world.items() for name in population.names}
    ranking = Workspace(copy_sample(tmp_path_factory.mktemp("sample") / "workspace")).ranking()
    is_member = [(kind, entry.lower()) in members for kind, entry in ranking.select("list", "entry").iter_rows()]
    assert sum(is_member) > 0.8 * len(is_member), "This is not the world that the sample was generated from."
    return ranking.with_columns(member=pl.Series(is_member))


def mean_precision(ranking, score, wanted):
    """Return the mean over the lists of the average precision with which a high score finds the wanted entries."""
    lists = ranking.select("list", score=score, wanted=wanted).partition_by("list")
    precisions = [average_precision(table["score"].to_numpy(), table["wanted"].to_numpy()) for table in lists]
    return sum(precisions) / len(precisions)


def matched(ranking):
    """Return the entries that the logs match, in an order that owes nothing to the ranking."""
    return ranking.filter(pl.col("count") > 0).sort("list", "entry")


def test_on_the_sample_members_have_the_best_fit(sample):
    precision = mean_precision(matched(sample), pl.col("fit"), pl.col("member"))
    assert precision > 0.975


def test_on_the_sample_impostors_have_the_worst_fit(sample):
    precision = mean_precision(matched(sample), -pl.col("fit"), ~pl.col("member"))
    assert precision > 0.7


def test_on_the_sample_members_have_the_best_ranks(sample):
    precision = mean_precision(matched(sample), -pl.col("rank"), pl.col("member"))
    assert precision > 0.975


# All the names are of one kind, so spelling tells no group from another.
NAMES = invented(250, "ith")
MEMBERS = NAMES[:60]
IMPOSTORS = NAMES[60:75]
SEEN_WITH = {"type": NAMES[75:85], "site": NAMES[85:95]}
UNSEEN_WITH = {"type": NAMES[95:115], "site": NAMES[115:135]}
UNSEEN_WITHOUT_LABELS = NAMES[135:]
CITIES = invented(100, "burg")


def requests(templates, names):
    return [template.format(name.lower()) for name in names for template in templates]


def films_with_scores(root):
    """Return the ranking of the films, with the sigmoid of each one's unseen `score`."""
    ranked = Session.open(locate(root), {}).select().lists["film"]
    rows = ranked.order.row_at(np.arange(ranked.total))
    return Workspace(root).ranking("film").with_columns(score=sigmoid(ranked.store.scores(rows)))


def rank_films(folder, labelled_as):
    """Rank films of which some have the type, or the clicked site, of a "film" or a "city".

    Every entry that is seen is matched three times. The impostors are in no other list, and have neither types nor
    clicks: they are only used as cities are.
    """
    with_type = {"film": MEMBERS[:20], "city": list(CITIES)}
    with_site = {"film": MEMBERS[20:40], "city": list(CITIES)}
    with_type[labelled_as] += SEEN_WITH["type"] + UNSEEN_WITH["type"]
    with_site[labelled_as] += SEEN_WITH["site"] + UNSEEN_WITH["site"]
    seen_films = MEMBERS + SEEN_WITH["type"] + SEEN_WITH["site"]
    files = {
        "gazetteers/film.txt": NAMES,
        "gazetteers/city.txt": CITIES,
        "logs/june.txt": requests(FILM_REQUESTS, seen_films) + requests(CITY_REQUESTS, CITIES + IMPOSTORS),
        "kg/types.tsv": [f"{name}\ttype\t{kind}" for kind, names in with_type.items() for name in names],
        "clicks/a.tsv": [f"{name}\thttps://{kind}.example\t5" for kind, names in with_site.items() for name in names],
    }
    return films_with_scores(write_files(folder, files))


@pytest.fixture(scope="module")
def labelled_as_films(tmp_path_factory):
    return rank_films(tmp_path_factory.mktemp("films"), labelled_as="film")


@pytest.fixture(scope="module")
def labelled_as_cities(tmp_path_factory):
    return rank_films(tmp_path_factory.mktemp("films"), labelled_as="city")


def among(ranking, names):
    return ranking.filter(pl.col("entry").is_in(names))


def mean_score(ranking, names):
    return among(ranking, names)["score"].mean()


def mean_fit(ranking, names):
    return among(ranking, names)["fit"].mean()


def mean_log_odds(ranking, names):
    fit = among(ranking, names)["fit"]
    return (fit / (1 - fit)).log().mean()


def test_context_alone_tells_members_from_impostors(labelled_as_films):
    members = among(labelled_as_films, MEMBERS[40:])
    impostors = among(labelled_as_films, IMPOSTORS)
    assert set(members["count"]) == set(impostors["count"]) == {3}

    gap = members["fit"].min() - impostors["fit"].max()
    assert gap > 0.5
    assert members["rank"].max() < impostors["rank"].min()


def test_words_alone_tell_members_from_function_words(make):
    """Both are matched in the same contexts, so only the signals of an entry by itself can tell them apart."""
    names = [name.replace(" ", "") for name in MEMBERS]
    function_words = ["it", "that", "this", "you", "and"]
    entries = names + function_words
    ranking = Workspace(
        make({"gazetteers/film.txt": entries, "logs/a.txt": requests(FILM_REQUESTS, entries)})
    ).ranking()
    gap = mean_fit(ranking, names) - mean_fit(ranking, function_words)
    assert gap > 0.2


@pytest.mark.parametrize("label", ["type", "site"])
def test_the_label_of_other_members_raises_the_fit_of_a_seen_entry(labelled_as_films, labelled_as_cities, label):
    names = SEEN_WITH[label]
    gain = mean_log_odds(labelled_as_films, names) - mean_log_odds(labelled_as_cities, names)
    assert gain > 0.1


@pytest.mark.parametrize("label", ["type", "site"])
def test_the_label_of_other_members_lifts_an_unseen_entry(labelled_as_films, labelled_as_cities, label):
    score = mean_score(labelled_as_films, UNSEEN_WITH[label])
    over_no_label = score - mean_score(labelled_as_films, UNSEEN_WITHOUT_LABELS)
    over_another_label = score - mean_score(labelled_as_cities, UNSEEN_WITH[label])
    assert over_no_label > 0.16
    assert over_another_label > 0.11


def test_unseen_entries_rise_that_are_spelled_like_the_seen_ones(make):
    """No rule of thumb prefers either kind of name, so the preference can only have been learned."""
    pairs = invented(200, "ith")
    triples = [f"{name} {name.split()[0]}" for name in invented(200, "oth")]

    def gain(asked_for, other):
        files = {"gazetteers/film.txt": pairs + triples, "logs/a.txt": requests(FILM_REQUESTS, asked_for[:50])}
        ranking = films_with_scores(make(files))
        return mean_score(ranking, asked_for[50:]) - mean_score(ranking, other)

    least_gain = min(gain(pairs, triples), gain(triples, pairs))
    assert least_gain > 0.13


def test_a_keys_fits_add_up_to_at_most_one(sample):
    totals = matched(sample).unique(["list", "entry"]).group_by("entry").agg(pl.sum("fit"), lists=pl.len())
    shared = totals.filter(pl.col("lists") > 1)
    assert len(shared) > 20
    assert 0.9 < shared["fit"].max() < 1.001


def test_fit_gets_surer_with_more_contexts_but_not_with_repeated_lines(make):
    def varied(template, name, count):
        return [f"{number} {template.format(name)}" for number in range(count)]

    # Such short names are in doubt to begin with.
    short_names = few, many, repeated, false_few, false_many = ["Qx", "Qz", "Zq", "Xq", "Qj"]
    lines = requests(FILM_REQUESTS, MEMBERS) + requests(CITY_REQUESTS, CITIES)
    for templates, rare, frequent in ((FILM_REQUESTS, few, many), (CITY_REQUESTS, false_few, false_many)):
        lines += [line for template in templates for line in varied(template, rare, 1) + varied(template, frequent, 9)]
    lines += [line for template in FILM_REQUESTS for line in varied(template, repeated, 1) * 9]

    root = make({"gazetteers/film.txt": NAMES + short_names, "gazetteers/city.txt": CITIES, "logs/a.txt": lines})
    fit = column(Workspace(root).ranking("film"), "fit")
    assert fit[false_many] < fit[false_few] < fit[few] < fit[many]
    assert fit[repeated] == pytest.approx(fit[few], abs=(fit[many] - fit[few]) / 2)


def test_a_few_odd_lines_do_not_condemn_a_name_with_the_members_type_but_many_do(make):
    once, often, untyped = NAMES[60:63]
    odd_lines = requests(CITY_REQUESTS[:1], [once, untyped])
    odd_lines += [f"{number} {line}" for number in range(30) for line in requests(CITY_REQUESTS, [often])]
    types = [f"{name}\ttype\tfilm" for name in [*MEMBERS, once, often]] + [f"{name}\ttype\tcity" for name in CITIES]
    files = {
        "gazetteers/film.txt": NAMES,
        "gazetteers/city.txt": CITIES,
        "logs/a.txt": requests(FILM_REQUESTS, MEMBERS) + requests(CITY_REQUESTS, CITIES) + odd_lines,
        "kg/types.tsv": types,
    }
    fit = column(Workspace(make(files)).ranking("film"), "fit")
    assert max(fit[often], fit[untyped]) < 0.15
    assert fit[once] > 0.5


def test_a_type_that_says_nothing_in_these_logs_gets_no_weight(make):
    """Half of the members have the type, and so do half of the impostors."""
    typed, untyped = MEMBERS[::2], MEMBERS[1::2]
    lines = requests(FILM_REQUESTS, MEMBERS) + requests(CITY_REQUESTS, CITIES)
    types = [
        f"{name}\ttype\t{kind}" for kind, half in (("odd", 0), ("even", 1)) for name in (MEMBERS + CITIES)[half::2]
    ]
    files = {"gazetteers/film.txt": MEMBERS + CITIES, "logs/a.txt": lines, "kg/types.tsv": types}
    ranking = Workspace(make(files)).ranking()
    without = Workspace(make(files | {"kg/types.tsv": []})).ranking()
    for names in (typed, untyped):
        assert mean_fit(ranking, names) == pytest.approx(mean_fit(without, names), abs=0.01)


@pytest.mark.parametrize("lines", [[], requests(FILM_REQUESTS, MEMBERS)])
def test_an_unseen_entry_that_would_match_everywhere_is_no_use_to_a_dictionary(make, lines):
    """Without their symbols, the last two are "a" and "of"."""
    harmful = ["But", "He", "<b>Zorvek</b>", "A+", "Of ★"]
    root = make({"gazetteers/film.txt": NAMES + harmful, "logs/a.txt": lines})
    ranking = Workspace(root, use="match").ranking()
    assert set(ranking.filter(~pl.col("kept"))["entry"]) == set(harmful)


def test_unseen_entries_are_expected_to_fit_as_the_rarely_seen_ones_do(make):
    def unseen_fit(templates):
        lines = requests(FILM_REQUESTS, MEMBERS) + requests(CITY_REQUESTS, CITIES) + requests(templates, NAMES[60:90])
        root = make({"gazetteers/film.txt": NAMES, "gazetteers/city.txt": CITIES, "logs/a.txt": lines})
        return mean_fit(Workspace(root).ranking(), NAMES[90:])

    assert unseen_fit(FILM_REQUESTS[:1]) > unseen_fit(CITY_REQUESTS[:1]) + 0.15


def test_a_list_of_numbers_is_not_junk(make):
    codes = [str(code) for code in range(10_001, 90_000, 997)]
    root = make({"gazetteers/postcode.txt": codes, "gazetteers/film.txt": [*NAMES, "90210"]})
    assert Workspace(root, use="match").ranking().filter(~pl.col("kept"))["entry"].to_list() == ["90210"]


def test_a_short_clean_list_keeps_its_everyday_words(make):
    colours = ["red", "blue", "green", "white", "black", "pink", "brown", "gold", "orange", "yellow", "purple"]
    lines = requests(["change the lamp to {}", "i want {} light in here"], colours[:8])
    ranking = Workspace(make({"gazetteers/colour.txt": colours, "logs/a.txt": lines}), use="match").ranking()
    assert ranking["fit"].min() > 0.5


def test_one_or_two_doubtful_matches_do_not_rank_an_entry_below_the_unseen(sample):
    doubtful = sample.filter(pl.col("fit").is_between(0.031, 0.149), pl.col("count") > 0, list="film")
    first_unseen = sample.filter(list="film", count=0)["rank"].min()
    rare, frequent = doubtful.filter(pl.col("count") <= 2), doubtful.filter(pl.col("count") > 2)
    assert rare["rank"].median() < first_unseen < frequent["rank"].min()
