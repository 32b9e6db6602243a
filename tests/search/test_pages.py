"""Answerers, infoboxes and blocked engines: what reaches the engines, and which replies are fit to store."""

import json

import pytest

from lexcurate.search.pages import Page, parse_page
from lexcurate.search.queries import as_query
from lexcurate.search.replies import Reply, SearchFailed

BLOCKED = "Suspended: CAPTCHA"
ONE = ["https://one.example/"]
FIVE = [f"https://five.example/{number}" for number in range(5)]


def test_an_entry_that_calls_an_answerer_reaches_the_engines(instance, search):
    entries = [f"{keyword} 41" for keyword in ("min", "max", "avg", "sum", "prod", "range")]
    entries += [f"random {kind}" for kind in ("string", "int", "float", "sha256", "uuid", "color")]
    entries += ["max infinity", "sum -1.5 2,000 1e3"]
    assert all(page.urls for page in search(*entries))
    assert instance.queries == [entry.capitalize() for entry in entries]


@pytest.mark.parametrize("entry", ["max payne 3", "sum", "random hearts", "random color day", "the sum 41"])
def test_other_entries_are_sent_as_they_are(entry):
    assert as_query(entry) == entry


@pytest.mark.parametrize("sends_timings", [True, False])
def test_an_unknown_answerer_is_passed_with_quotes(instance, search, sends_timings):
    instance.sends_timings = sends_timings
    instance.added_keywords = {"roll"}
    assert search("roll over")[0].urls
    assert instance.queries == ["roll over", '"roll" over']
    with pytest.raises(SearchFailed, match="none of its engines"):
        search("roll over", max_requests=1)


def test_a_plugins_answer_does_not_hide_an_empty_result(instance, search):
    instance.engines = {"google": []}
    assert search("md5 blues") == [Page([], [], False)]
    assert len(instance.asked) == 1


def test_an_instance_with_no_engines_finds_no_empty_results(instance, search):
    instance.engines = {}
    with pytest.raises(SearchFailed, match="none of its engines"):
        search("Velin")


def test_infobox_links_count_once_each(instance, search):
    instance.engines = {
        "google": ["https://wiki.example/Caf%C3%A9", "https://cafe.example/"],
        "wikipedia": ["https://wiki.example/Café"],
        "wikidata": ["http://cafe.example", "http://data.example/Q1"],
    }
    assert search("Café")[0].urls == [*instance.engines["google"], "http://data.example/Q1"]


@pytest.mark.parametrize(
    ("engines", "page"),
    [
        ({"google": [], "wikipedia": ONE}, Page(ONE, [], False)),
        ({"google": [], "wikidata": BLOCKED}, Page([], ["wikidata"], False)),
        ({"google": ONE, "mymemory translated": BLOCKED}, Page(ONE, ["mymemory translated"], False)),
        ({"google": BLOCKED, "brave": FIVE}, Page(FIVE, ["google"], False)),
        ({"google": BLOCKED, "brave": ONE}, Page(ONE, ["google"], True)),
        ({"google": BLOCKED, "brave": [], "wikidata": FIVE}, Page(FIVE, ["google"], True)),
        ({"google": [], "an unknown engine": BLOCKED}, Page([], ["an unknown engine"], True)),
    ],
)
def test_a_page_says_which_engines_it_lacks(instance, search, engines, page):
    instance.engines = engines
    assert search("Velin") == [page]


@pytest.mark.parametrize(
    ("engines", "sends_timings"),
    [
        ({"google": BLOCKED, "wikipedia": []}, True),
        ({"google": BLOCKED, "wikidata": FIVE}, True),
        ({"google": BLOCKED, "wikibooks": FIVE}, False),
        ({"google": BLOCKED, "brave": []}, False),
        ({"wikipedia": BLOCKED}, True),
    ],
)
def test_a_page_with_no_sign_of_a_web_search_is_a_failure(instance, search, engines, sends_timings):
    instance.engines = engines
    instance.sends_timings = sends_timings
    with pytest.raises(SearchFailed, match=f"unresponsive: .*{BLOCKED}"):
        search("Velin")


def test_odd_fields_are_read_as_far_as_they_go():
    fields = {
        "results": [{"url": url, "engine": 3, "engines": [[]]} for url in FIVE],
        "infoboxes": [None, {"id": "Q1", "urls": [{"url": 3}, "link"]}, {"id": ONE[0], "urls": None}],
        "unresponsive_engines": ["bare", ["alone"], ["\x1b\ud800", None]],
    }
    page = parse_page(Reply(json.dumps(fields).encode(), "cdn;dur=2"))
    assert page == Page(FIVE + ONE, ["alone", "bare", "␛\ufffd"], False)
