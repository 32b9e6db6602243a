import pytest

from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.review.audit import estimate, wilson
from lexcurate.review.queues.registry import queue
from lexcurate.workspace.session import Curation


def drawn(curation, name, count):
    return queue(curation.select(), "audit", [name], count)["entry"].to_list()


def answer(curation, name, actions, origin="audit"):
    entries = drawn(curation, name, len(actions))
    curation.decisions.record([Change(name, *pair) for pair in zip(entries, actions, strict=True)], origin)


@pytest.fixture
def curation(media):
    return Curation.open(locate(media), {"size": "100%"})


def test_wilson_agrees_with_known_values():
    assert wilson(0.8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_the_sample_keeps_its_order_and_only_its_answers_count(curation):
    before = drawn(curation, "film", 30)
    answer(curation, "film", ["reject"] * 5, origin="harm")
    assert estimate(curation.select()) is None
    answer(curation, "film", ["accept"] * 8 + ["reject"] * 2)
    assert drawn(curation, "film", 15) == before[15:]
    found = estimate(curation.select(), "film")
    assert (found.precision, found.low, found.high) == pytest.approx((0.8, *wilson(0.8, 10)))


def test_lists_weigh_as_their_size_however_they_were_sampled(curation, media, run):
    assert "No answers yet" in run("audit", media).out
    answer(curation, "film", ["accept"] * 4)
    answer(curation, "city", ["reject"] * 40)
    found = run("audit", media, "--size", "100%", "--json").json
    assert found["precision"] == pytest.approx(205 / 305)
    assert found["low"] < wilson(205 / 305, 44)[0]
    assert "95%" in run("audit", media).out
    assert "Did you mean" in run("audit", media, "--list", "flim").refusal
