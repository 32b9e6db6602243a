"""How many entries each list keeps."""

import pytest
from workspaces import BARE_FILMS, SEEN_CITIES, SEEN_FILMS, invented, sheet

from lexcurate import Workspace


def kept(root, **settings):
    return dict(Workspace(root, **settings).select().select("list", "kept").iter_rows())


@pytest.mark.parametrize(
    ("limits", "total"),
    [
        ({}, 305),
        ({"size": 1}, 1),
        ({"size": "10%"}, 30),
        ({"size": 10**9}, 305),
        ({"per_list": 150}, 250),
        ({"per_list": 10, "size": 15}, 15),
        ({"per_list": 10, "size": 100}, 20),
    ],
)
def test_each_limit_holds_and_is_used(ranked_media, limits, total):
    kept_by_list = kept(ranked_media, **limits)
    assert sum(kept_by_list.values()) == total
    assert max(kept_by_list.values()) <= limits.get("per_list", total)


def test_members_of_every_list_come_before_the_unseen_of_any(ranked_media):
    assert set(Workspace(ranked_media, size=70).ranking().filter("kept")["entry"]) >= {*SEEN_FILMS, *SEEN_CITIES}


def test_a_short_list_is_not_starved_by_a_long_one(make):
    cities = [
        f"{name} {side}" for name in invented(20_000, "burg") for side in ["North", "South", "East", "West", "Bay"]
    ]
    logs = [f"weather in {city} today" for city in cities[:1500]]
    root = make({"gazetteers/city.txt": cities, "gazetteers/state.txt": invented(50, "ia"), "logs/a.txt": logs})
    assert kept(root, size=1000) == {"city": 950, "state": 50}
    assert kept(root) == {"city": 4952, "state": 50}


@pytest.mark.parametrize("limit", ["size", "per_list"])
def test_accepted_entries_are_kept_past_the_budget_with_a_warning(media, limit):
    workspace = Workspace(media, **{limit: 2})
    workspace.decide_many(sheet("film", BARE_FILMS[:5], "accept"))
    assert set(workspace.ranking("film").filter("kept")["entry"]) == set(BARE_FILMS[:5])
    assert ["over the budget" in warning for warning in workspace.warnings()] == [True]
