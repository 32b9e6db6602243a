"""Memos last across decisions, stay bounded, and are freed with the store or the ranking that owns them."""

import json
import weakref
from dataclasses import dataclass, field

import pytest
from workspaces import SEEN_FILMS

from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.ranking.selection import Selection
from lexcurate.review.explain.nearest import nearest_rows
from lexcurate.review.list_stats import all_list_stats
from lexcurate.review.memo import memoise
from lexcurate.review.table.view import ViewSpec, build_view
from lexcurate.workspace.session import Session


@dataclass(frozen=True)
class Owner:
    """All of these are equal, as two stores of one folder are."""

    memos: dict = field(default_factory=dict, compare=False)


@pytest.fixture
def session(media):
    return Session.open(locate(media), {})


def receive(selection, previous=None):
    """Return the selection as the app and the worker get it, from another process."""
    return Selection.from_json(json.loads(json.dumps(selection.to_json())), previous)


def use_every_memo(selection):
    for queue in ("duplicates", "junk", "overlap"):
        build_view(selection, ViewSpec("film", queue=queue, search="zor"))
    nearest_rows(selection, "film", int(selection.lists["film"].store.head_rows[0]), 3)
    all_list_stats(selection)


def test_the_limit_holds_over_all_owners_and_the_least_recently_used_goes():
    calls = []

    @memoise(limit=2)
    def compute(owner, argument):
        calls.append(argument)

    owners = {name: Owner() for name in "abc"}
    for name in "abacab":
        compute(owners[name], name)
    assert calls == ["a", "b", "c", "b"]
    assert [len(owner.memos) for owner in owners.values()] == [1, 1, 0]


def test_a_decision_recomputes_nothing_that_belongs_to_a_store(session):
    before = receive(session.select())
    use_every_memo(before)
    memos = dict(before.lists["film"].store.memos)
    assert len(memos) == 6

    session.decisions.record([Change("film", SEEN_FILMS[0], "reject")], "table")
    after = receive(session.select(), previous=before)
    use_every_memo(after)
    assert after.lists["film"] != before.lists["film"]
    assert after.lists["film"].store.memos.keys() == memos.keys()
    assert all(result is memos[call] for call, result in after.lists["film"].store.memos.items())


def test_stores_rankings_and_their_memos_are_freed(session):
    selection = receive(session.select())
    use_every_memo(selection)
    film = selection.lists["film"]
    city_store = weakref.ref(selection.lists["city"].store)
    del selection
    assert city_store() is None  # The film store remembers what the two share, and is still alive.

    references = [weakref.ref(kept) for kept in (film, film.store, *film.memos.values())]
    assert len(references) == 3
    del film
    assert [reference() for reference in references] == [None] * 3


def test_a_session_keeps_its_stores_while_the_inputs_are_the_same(session):
    assert session.select().lists["film"].store is session.select().lists["film"].store
