"""Live search from the command line and the app, and its results in the ranking."""

import asyncio
import base64
import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from workspaces import snapshot, write_files

from lexcurate import Workspace
from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.screens.app import LexcurateApp
from lexcurate.search.failures import Failures
from lexcurate.search.refresh import doubtful_first
from lexcurate.search.results import read_as_clicks, read_last_searches, read_results
from lexcurate.text.tokens import entry_keys
from lexcurate.workspace.session import Session

FILES = {
    "gazetteers/city.txt": ["Port Velin", "Dunmor", "Askel", "Logged", "Typed", "Clicked"],
    "gazetteers/film.txt": ["PORT VELIN", "Red Tide", "Long Night", "Cold Sun"],
    "logs/log.txt": ["go to logged"],
    "kg/types.tsv": ["Typed\ttype\tcity"],
    "clicks/clicks.tsv": ["clicked\thttps://maps.example/\t2"],
}
FIXTURES = Path(__file__).parents[1] / "fixtures"
UNSEEN = ["askel", "cold sun", "dunmor", "long night", "port velin", "red tide"]


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("search"), FILES)
    Session(locate(root), Settings()).select()
    return root


@pytest.fixture
def root(ranked, tmp_path):
    return shutil.copytree(ranked, tmp_path / "workspace")


@pytest.fixture
def enrich(run, root, instance, waits):
    def run_enrich(*flags, url=instance.url):
        return run("enrich", root, "--search-url", url, "--json", *flags)

    return run_enrich


def stored(root):
    return dict(read_results(root / "searches.jsonl"))


def sites(root, entry):
    evidence = Session(locate(root), Settings()).evidence()
    return evidence.sites.describe(int(entry_keys(pl.Series([entry]))[0]))


@pytest.mark.slow
def test_runs_resume_and_results_reach_the_ranking_as_clicks(enrich, instance, root):
    instance.script = [(500,), (200, {"results": []})]
    first = enrich("--max-requests", 3).json
    assert list(first) == [
        *["stored", "empty", "urls", "failed", "last_failure", "budget_spent", "requests", "summary"],
        *["refreshed", "degraded", "unresponsive", "refreshable"],
    ]
    assert [first[name] for name in ("requests", "stored", "empty", "budget_spent")] == [3, 2, 1, True]
    assert sum(text in FILES["gazetteers/city.txt"] for text in stored(root)) == 1
    with (root / "searches.jsonl").open("ab") as file:
        file.write(b'{"version": 1, "text": "Dunm\xc3')
    assert not enrich().json["budget_spent"]
    assert sorted(query.lower() for query in instance.queries[1:]) == UNSEEN
    assert enrich("--all").json["stored"] == 3
    assert sites(root, "Clicked") == [("found.example", 2), ("maps.example", 2)]
    assert "searches.jsonl" in Session(locate(root), Settings()).evidence_pipeline().reader.files.fingerprints()


def test_the_python_api_searches_as_the_command_does(enrich, instance, root, ranked, tmp_path):
    workspace = Workspace(shutil.copytree(ranked, tmp_path / "another"))
    report = workspace.enrich(instance.url, list="city", max_requests=2)
    assert (report["stored"], report["budget_spent"]) == (2, True)
    assert report == enrich("--list", "city", "--max-requests", 2).json


def test_more_results_make_an_export_stale(enrich, run, root):
    enrich("--max-requests", 1)
    run("export", root, "--out", root / "lexicon")
    enrich("--max-requests", 1)
    checked = run("check", root, root / "lexicon")
    assert checked.status == 1
    assert "searches.jsonl" in checked.out + checked.err


def test_all_starts_with_the_entries_that_have_no_evidence(enrich, instance):
    assert enrich("--all", "--list", "city").json["stored"] == 6
    assert sorted(instance.queries[3:]) == ["Clicked", "Logged", "Typed"]


def test_repeated_failures_stop_the_run_and_are_not_stored(enrich, instance, root):
    instance.script = ["found"]
    instance.usual = (500,)
    assert "5 entries in a row" in enrich("--all").refusal
    assert len(stored(root)) == 1
    assert len(instance.asked) == 16


@pytest.mark.slow
def test_entries_that_always_fail_do_not_hold_up_the_rest(enrich, instance, root):
    instance.usual = (400,)
    assert "5 entries in a row" in enrich("--all").refusal
    failing = instance.queries

    instance.script = ["found"] * 4
    second = enrich("--all").json
    assert (second["stored"], second["failed"]) == (4, 5)
    assert instance.queries[9:] == failing
    assert "No search succeeded" in enrich("--all").refusal
    instance.usual = "found"
    assert enrich("--all").json["stored"] == 5
    assert set(failing) < stored(root).keys()


def test_earlier_failures_take_turns_among_new_entries(tmp_path):
    path = tmp_path / "failed.json"
    path.write_text('["torn')
    for entry in ("a", "b", "c", "a"):
        Failures(path).add(entry)
    new = [str(number) for number in range(25)]
    order = list(Failures(path).spread_among(["a", "b", "c", *new]))
    assert order == [*new[:10], "b", *new[10:20], "c", *new[20:], "a"]


def test_403_names_the_setting_and_no_credential_leaks(enrich, instance, root):
    instance.script = ["found"]
    instance.usual = (403,)
    message = enrich(url=instance.url.replace("//", "//ada:hunter%2F2@") + "?token=hunter3").refusal
    assert "search.formats" in message
    assert instance.asked[0]["login"] == f"Basic {base64.b64encode(b'ada:hunter/2').decode()}"
    assert "hunter" not in message
    assert not any(b"hunter" in content for content in snapshot(root).values())


@pytest.mark.parametrize("flags", [("--rate", 0), ("--timeout", "nan"), ("--max-requests", 0), ("--list", "cty")])
def test_bad_flags_send_nothing(enrich, instance, flags):
    assert enrich(*flags).refusal
    assert not instance.asked


def test_there_is_no_default_url(run, root):
    assert "--search-url" in run("enrich", root).refusal


def test_an_outage_of_the_web_engine_stores_nothing(enrich, instance, root):
    instance.engines = {"google": "Suspended: CAPTCHA", "wikipedia": ["https://wiki.example/a"]}
    assert "google (Suspended: CAPTCHA)" in enrich().refusal
    assert not stored(root)


@pytest.mark.slow
def test_empty_results_are_stored_while_a_minor_engine_is_blocked(enrich, instance):
    instance.engines = {"google": [], "wikidata": "Suspended: access denied"}
    report = enrich().json
    assert [report[name] for name in ("empty", "failed", "degraded", "unresponsive")] == [6, 0, 0, ["wikidata"]]

    instance.engines["wikidata"] = ["https://wiki.example/a"]
    assert enrich().json["requests"] == 0
    report = enrich("--refresh").json
    assert [report[name] for name in ("refreshed", "urls", "refreshable")] == [6, 6, 0]


@pytest.mark.slow
def test_degraded_results_are_searched_for_again_once_the_engine_is_back(enrich, instance, root):
    instance.engines = {"google": "CAPTCHA", "brave": ["https://thin.example/"]}
    assert enrich("--max-requests", 5).json["degraded"] == 5

    # The new entry goes first. Three pages show that the engine is still down, and the rest is left for later.
    report = enrich().json
    assert [report[name] for name in ("requests", "refreshed", "refreshable")] == [3, 2, 6]
    assert instance.queries[6:] == instance.queries[:2]

    instance.engines = {"google": ["https://full.example/"], "brave": []}
    assert enrich().json["refreshed"] == 6
    assert sites(root, "Dunmor") == [("full.example", 1)]
    assert enrich().json["summary"] == "Nothing is left to search for."


def test_refresh_replaces_what_version_1_stored_and_resumes(enrich, instance, root):
    old = {"port velin": ["https://old.example/"], "Askel": [], "Red Tide": [], "No Longer Listed": []}
    lines = [json.dumps({"version": 1, "text": text, "urls": urls}) for text, urls in old.items()]
    write_files(root, {"searches.jsonl": lines})
    report = enrich("--list", "city").json
    assert instance.queries == ["Dunmor"]
    assert "2 results may be incomplete" in report["summary"]

    assert enrich("--refresh", "--list", "city", "--max-requests", 1).json["budget_spent"]
    report = Workspace(root).enrich(instance.url, list="city", refresh=True)
    assert (report["refreshed"], report["refreshable"]) == (1, 0)
    assert instance.queries[1:] == ["Askel", "port velin"]
    assert sites(root, "Port Velin") == [("found.example", 2)]


@pytest.mark.slow
def test_a_refresh_that_fails_or_finds_less_in_an_outage_keeps_the_old_urls(enrich, instance, root):
    shutil.copy(FIXTURES / "searches-version1" / "searches.jsonl", root)
    before = stored(root)
    instance.engines = {"google": "CAPTCHA"}
    assert "No search succeeded" in enrich("--refresh", "--max-requests", 1).refusal

    instance.engines["brave"] = []
    assert enrich("--refresh").json["refreshed"] == 1
    assert stored(root)["Port Velin"] == before["Port Velin"]


def test_format_version_2_opens():
    path = FIXTURES / "searches-version2" / "searches.jsonl"
    assert dict(read_results(path)) == {
        "Port Velin": ["https://maps.example/velin", "https://ferries.example/"],
        "Dunmor": ["https://maps.example/dunmor"],
        "Askel": [],
        "青川": ["https://maps.example/qingchuan"],
    }
    assert [search.text for search in doubtful_first(read_last_searches(path).values())] == ["Dunmor", "青川"]


def test_format_version_1_opens(root):
    shutil.copy(FIXTURES / "searches-version1" / "searches.jsonl", root)
    assert stored(root)["青川"] == []
    assert sites(root, "Port Velin") == [("maps.example", 2), ("ferries.example", 1)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"version": 3}', "Upgrade"),
        ('{"version": 1}', "not a search"),
        ('{"version": 2, "text": "a", "urls": [], "unresponsive": 1}', "list of names"),
    ],
)
def test_other_records_are_refused(make, line, words):
    with pytest.raises(LexcurateError, match=f"line 1: .*{words}"):
        list(read_as_clicks(make({"searches.jsonl": [line]}) / "searches.jsonl"))


@pytest.mark.slow
async def test_the_app_searches_can_cancel_and_ranks_again(root, instance):
    async def until(condition):
        async with asyncio.timeout(90):
            while not condition():
                await asyncio.sleep(0.02)

    def shown():
        return " ".join(text for line in app.screen.query_one("#preview").lines for text, _ in line)

    instance.script = ["found", "hang"]
    app = LexcurateApp(locate(root), Settings())
    async with app.run_test(size=(80, 24)) as pilot:
        await until(lambda: app.state.review and not app.state.busy)
        await pilot.press("I", "enter")
        assert "will be sent" in shown()
        assert "must look like" in shown()
        app.screen.query("Input").first().value = instance.url
        await pilot.press("enter")
        await until(lambda: len(instance.asked) == 2 and "1 stored" in shown())
        await pilot.press("escape")
        await until(lambda: not app.state.busy)
        assert "searches.jsonl" in app.state.review.selection.evidence.inputs
        assert len(stored(root)) == 1
        await pilot.press("I")
        url, max_requests = app.screen.query("Input")
        url.value = instance.url
        max_requests.value = "1"
        await pilot.press("enter")
        await until(lambda: "Stored 1 search" in app.state.messages.remark and len(app.screen.query("EntryTable")))
        assert len(stored(root)) == 2
