"""Every check matches a list that minds case or accents as the ranking does, and so do the app's tools."""

import json
import shutil

import pytest
from workspaces import column, invented, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.review.explain.sentence import try_sentence
from lexcurate.workspace.jobs.perplexity import check_for_the_app
from lexcurate.workspace.session import Session

CITIES = invented(60, "bürg")
REQUESTS = ["book me a flight to {} tomorrow", "what is the weather in {}", "hotels in {} for two"]
FRESH_REQUESTS = ["drive me to {} please", "how far is {} from here"]
BLURS = {"case_sensitive": str.lower, "accent_sensitive": lambda text: text.replace("ü", "u")}
"""For each setting, a change of spelling that only a list with that setting notices."""


def requests_for(cities, templates=REQUESTS):
    return [template.format(city) for city in cities for template in templates]


@pytest.fixture(scope="module", params=BLURS)
def setting(request):
    return request.param


@pytest.fixture(scope="module")
def strict(setting, tmp_path_factory):
    """A workspace whose cities mind case or accents, with all of them exported to lexicon/. Tests must not change it.

    Only the first half of the cities are ever spelled right, in the logs or in the labelled text.
    """
    mentions = CITIES[:30] + [BLURS[setting](city) for city in CITIES[30:]]
    labelled = []
    for text in requests_for(mentions, FRESH_REQUESTS):
        labelled += [*(f"{word} O" for word in text.split()), ""]
    files = {
        "lexcurate.toml": f'{setting} = ["city"]\nlanguage = "en"\nsize = "100%"',
        "gazetteers/city.txt": CITIES,
        "logs/june.txt": requests_for(mentions),
        "labelled/fresh.conll": labelled,
    }
    root = write_files(tmp_path_factory.mktemp(setting), files)
    Workspace(root).export(root / "lexicon")
    return root


@pytest.fixture
def copy(strict, tmp_path):
    return shutil.copytree(strict, tmp_path / "copy")


@pytest.mark.slow
def test_the_command_and_the_app_judge_perplexity_alike(copy):
    session = Session.open(locate(copy), {})
    by_command = Workspace(copy).perplexity(copy / "lexicon")
    covered_words = 2 * len(requests_for(CITIES[:30], FRESH_REQUESTS))
    assert by_command["coverage"] == covered_words / (by_command["tokens"] - by_command["lines"])
    assert by_command["random_ratio"] == pytest.approx(by_command["ratio"])
    assert by_command["grade"] != "useless"

    for out in (None, str(copy / "lexicon")):
        by_app = check_for_the_app(session, silent, out)
        assert (by_app["ratio"], by_app["random_ratio"]) == (by_command["ratio"], by_command["random_ratio"])

    # The manifest's settings hold, for the baseline too, whatever the workspace's have become.
    write_files(copy, {"lexcurate.toml": 'language = "en"'})
    later = Workspace(copy).perplexity(copy / "lexicon")
    assert (later["ratio"], later["random_ratio"]) == (by_command["ratio"], by_command["random_ratio"])


@pytest.mark.parametrize("source", ["manifest", "workspace"])
def test_diff_counts_the_matches_that_the_ranking_counts(copy, run, source):
    counted = sum(column(Workspace(copy).ranking(), "count").values())
    (copy / ("lexcurate.toml" if source == "manifest" else "lexicon/manifest.json")).unlink()
    matches = run("diff", copy / "lexicon", copy / "lexicon", "--json").json["matches"]
    assert matches["before"] == counted == 30 * len(REQUESTS)


def test_diff_shows_what_a_change_of_folding_gains(copy, run):
    (copy / "lexcurate.toml").unlink()
    Workspace(copy, size="100%", language="en").export(copy / "loose", format="parquet")
    matches = run("diff", copy / "lexicon", copy / "loose", "--json").json["matches"]
    assert matches == {"before": 90, "after": 180, "gained": 90, "lost": 0}


@pytest.mark.slow
def test_the_tagger_is_given_only_the_matches_that_the_list_has(copy, setting):
    shutil.rmtree(copy / "labelled")
    blurred = ["see O", *(f"{word} B-city" for word in BLURS[setting](CITIES[0]).split()), ""]
    write_files(copy, {"labelled/train.conll": blurred, "labelled/test.conll": blurred})
    nothing_matches = "No entry of any list occurs in the labelled text."
    assert nothing_matches in Workspace(copy).evaluate(sweep=False)["warnings"]

    write_files(copy, {"labelled/test.conll": [*blurred, *(f"{word} B-city" for word in CITIES[0].split())]})
    assert nothing_matches not in Workspace(copy).evaluate(sweep=False)["warnings"]


def test_the_sentence_page_tells_the_spellings_apart(strict, setting):
    selection = Session.open(locate(strict), {}).select()
    sentence = f"{BLURS[setting](CITIES[0])} or {CITIES[0]}"
    assert [sentence[hit.start : hit.end] for hit in try_sentence(selection, sentence)] == [CITIES[0]]


def test_a_spelling_that_the_list_lacks_is_missing_until_it_is_dismissed(copy, setting):
    blurred = BLURS[setting](CITIES[0])
    write_files(copy, {"logs/june.txt": requests_for([*CITIES, blurred])})
    workspace = Workspace(copy)
    assert workspace.queue("missing").select("entry", "count").rows() == [(blurred, len(REQUESTS))]

    dismissal = {"list": "city", "entry": blurred, "action": "reject"}
    Session.open(locate(copy), {}).decisions.log.append([dismissal], "missing")
    assert workspace.queue("missing").is_empty()


def test_check_tells_a_rejected_entry_from_one_in_another_case(make, run):
    root = make({"gazetteers/country.txt": ["US", "us", "UK"], "lexcurate.toml": 'language = "none"'})
    workspace = Workspace(root, case_sensitive=["country"])
    workspace.decide("country", "us", "reject")
    workspace.export(root / "lexicon")
    assert run("check", root, root / "lexicon").status == 0

    workspace.decide("country", "UK", "reject")
    problems = json.loads(run("check", root, root / "lexicon", "--json").out)["problems"]
    causes = [problem["cause"] for problem in problems if problem["kind"] == "rejected"]
    assert causes == ["country holds 1 rejected entry: 'UK'."]
