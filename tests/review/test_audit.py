"""The audit's sample, and the precision that its answers imply."""

import pytest

from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.review.audit import estimate, wilson_interval
from lexcurate.review.queues.registry import queue
from lexcurate.workspace.session import Session


def draw(session, name, count):
    return queue(session.select(), "audit", [name], count)["entry"].to_list()


def answer(session, name, actions, origin="audit"):
    entries = draw(session, name, len(actions))
    changes = [Change(name, entry, action) for entry, action in zip(entries, actions, strict=True)]
    session.decisions.record(changes, origin)


@pytest.fixture
def session(media):
    return Session.open(locate(media), {"size": "100%"})


def test_wilson_agrees_with_known_values():
    assert wilson_interval(0.8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson_interval(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_the_sample_keeps_its_order_and_only_its_answers_count(session):
    before = draw(session, "film", 30)
    answer(session, "film", ["reject"] * 5, origin="harm")
    assert estimate(session.select()) is None
    answer(session, "film", ["accept"] * 8 + ["reject"] * 2)
    assert draw(session, "film", 15) == before[15:]
    result = estimate(session.select(), "film")
    assert (result.precision, result.low, result.high) == pytest.approx((0.8, *wilson_interval(0.8, 10)))


def test_lists_weigh_as_their_size_however_they_were_sampled(session, media, run):
    assert "No answers yet" in run("audit", media).out
    answer(session, "film", ["accept"] * 4)
    answer(session, "city", ["reject"] * 40)
    report = run("audit", media, "--size", "100%", "--json").json
    assert report["precision"] == pytest.approx(205 / 305)
    assert report["low"] < wilson_interval(205 / 305, 44)[0]
    assert "95%" in run("audit", media).out
    assert "Did you mean" in run("audit", media, "--list", "flim").refusal
