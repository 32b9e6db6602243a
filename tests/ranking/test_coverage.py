"""CCA vectors say how entries are used, and RRQR picks entries that cover the different uses.

Every threshold lies well between what the ranking gives and what it gives with that part taken out.
"""

import itertools
from random import Random

import numpy as np
import pytest
from workspaces import invented, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.ranking.summary import objective
from lexcurate.workspace.session import Session

USES = {"watch": 10, "rent": 12, "review": 14, "download": 16, "stream": 18, "buy": 20}
"""How often a film of each use is mentioned. As these differ, an order by worth alone keeps each use together."""
FILMS = [name.replace(" ", "") for name in invented(120, "eth")]
USE_OF = dict(zip(FILMS, itertools.cycle(USES)))
TYPED = invented(20, "ith")
CLICKED = invented(20, "oth")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A workspace where each film has one use, and each use has its own words."""
    chance = Random(0)
    logs = []
    for film, use in USE_OF.items():
        for _ in range(USES[use]):
            logs.append(f"{use} {film} {use}{chance.choice(['ed', 'ing', 'er'])}")
    cities = invented(100, "burg")
    files = {
        "gazetteers/film.txt": FILMS,
        "gazetteers/song.txt": TYPED + CLICKED,
        "gazetteers/city.txt": cities,
        "logs/june.txt": logs + [f"weather near {city} today" for city in cities],
        "kg/types.tsv": [f"{song}\ttype\tkind{number % 4}" for number, song in enumerate(TYPED)],
        "clicks/clicks.tsv": [f"{song}\thttps://site{number % 4}.example\t5" for number, song in enumerate(CLICKED)],
    }
    return write_files(tmp_path_factory.mktemp("uses"), files)


def select(root, **settings):
    return Session.open(locate(root), settings).select()


def share_with_a_like_neighbour(selection, name, group_of):
    """Return the share of the entries whose nearest other entry, by their vectors, is in the same group."""
    store = selection.lists[name].store
    entries = store.take(store.head_rows)["entry"]
    wanted = entries.is_in(list(group_of)).to_numpy()
    groups = np.array([group_of[entry] for entry in entries.filter(wanted)])
    vectors = store.vectors[wanted].astype(np.float64)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    return float(np.mean(groups[cosines.argmax(axis=1)] == groups))


def test_entries_that_are_used_alike_have_near_vectors(root):
    share = share_with_a_like_neighbour(select(root), "film", USE_OF)
    assert share > 0.9


@pytest.mark.parametrize("songs", [TYPED, CLICKED], ids=["types", "clicks"])
def test_unseen_entries_with_the_same_label_have_near_vectors(root, songs):
    label_of = {song: number % 4 for number, song in enumerate(songs)}
    share = share_with_a_like_neighbour(select(root), "song", label_of)
    assert share > 0.9


def test_the_first_few_entries_of_the_default_method_cover_the_uses(root):
    first = Workspace(root).ranking("film")["entry"][: 2 * len(USES)]
    covered = len({USE_OF[film] for film in first})
    assert covered >= len(USES) - 1


def test_much_used_entries_lead_a_list_although_rare_ones_are_used_in_newer_ways(make):
    famous, rare = FILMS[:10], FILMS[10:70]
    logs = [f"{use} the film {film} {day}" for film in famous for use in USES for day in ("now", "today", "again")]
    logs += [f"watch the film {film} {word}" for film, word in zip(rare, invented(len(rare), "ly"), strict=True)]
    root = make({"gazetteers/film.txt": famous + rare, "logs/june.txt": logs})

    first = Workspace(root).ranking("film")["entry"][: len(famous)]
    assert set(first) == set(famous)


@pytest.mark.parametrize("baseline", ["leverage", "frequency"])
def test_rrqr_leaves_less_of_the_list_unexplained_than_a_baseline(root, baseline):
    def residual(method):
        return objective(select(root, method=method, per_list=len(USES)), "film")["residual"]

    ratio = residual("rrqr") / residual(baseline)
    assert ratio < 0.7
