"""Expected precision and coverage, and the worst entries. The right values are worked out from each entry's own fit."""

import shutil

import polars as pl
import pytest
from workspaces import CITIES, SEEN_CITIES, SEEN_FILMS, column, media_files, sheet, write_files

from lexcurate import Workspace
from lexcurate.ranking import key_sample

TRUE = pl.col("fit") * pl.col("count")
LONG = f"Port {CITIES[0]} Harbour"
SEEN_ONCE = CITIES[20:40]
SYNONYM = "Zorville"


def requests(city, times):
    return [f"book {number} rooms in {city} tonight" for number in range(times)]


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    """Three lists of cities: the plain case; one with a synonym that two entries share; and one with rare entries."""
    plain = [*SEEN_CITIES[:10], LONG, "tonight"]
    logs = [line for index, city in enumerate(SEEN_CITIES) for line in requests(city, 2 + index)]
    logs += requests(LONG, 30) + requests(SYNONYM, 400) + [requests(city, 1)[0] for city in SEEN_ONCE]
    files = {
        "gazetteers/plain.txt": plain,
        "gazetteers/aliased.csv": ["name,synonyms", f"{CITIES[10]},{SYNONYM}", f"{CITIES[11]},{SYNONYM}"],
        "gazetteers/rare.txt": CITIES[12:],
        "gazetteers/unused.txt": ["Qwixbar Plonk"],
        "logs/log.txt": logs,
    }
    root = write_files(tmp_path_factory.mktemp("cities"), files)
    Workspace(root).select()
    return root


@pytest.fixture
def open_cities(ranked, tmp_path):
    root = shutil.copytree(ranked, tmp_path / "cities")
    return lambda **settings: Workspace(root, **settings)


def summary_of(workspace, name):
    return next(summary for summary in workspace.summary()["lists"] if summary["list"] == name)


def test_the_figures_follow_from_fit_and_count(open_cities):
    workspace = open_cities(size="100%")
    entries = workspace.ranking("plain")
    summary = summary_of(workspace, "plain")
    assert summary["expected_precision"] == pytest.approx(entries.select(TRUE.sum() / pl.sum("count")).item(), abs=1e-3)
    assert summary["expected_coverage"] == 1

    worst = entries.sort(pl.col("count") - TRUE, descending=True).row(0, named=True)
    assert worst["entry"] == "tonight"
    assert summary["worst"][0] == {
        "list": "plain",
        "entry": "tonight",
        "synonym_of": None,
        "fit": pytest.approx(worst["fit"], abs=1e-3),
        "count": worst["count"],
        "expected_false": pytest.approx(worst["count"] * (1 - worst["fit"]), abs=0.1),
    }

    unused = summary_of(workspace, "unused")
    assert (unused["expected_precision"], unused["expected_coverage"], unused["worst"]) == (None, None, [])


def test_an_accepted_entry_is_not_taken_to_be_always_right(open_cities):
    workspace = open_cities(size="100%")
    before = summary_of(workspace, "plain")["expected_precision"]
    workspace.decide("plain", "tonight", "accept")
    entries = workspace.ranking("plain")
    summary = summary_of(workspace, "plain")
    assert before < summary["expected_precision"] < entries.select(TRUE.sum() / pl.sum("count")).item() - 0.03
    assert "tonight" not in [text["entry"] for text in summary["worst"]]


def test_dropping_a_long_entry_hands_its_matches_to_the_one_inside_it(open_cities):
    workspace = open_cities(size="100%")
    workspace.decide("plain", LONG, "reject")
    kept = workspace.ranking("plain").filter("kept")
    exposed = 30
    true = kept.select(TRUE.sum()).item() + exposed * column(kept, "fit")[CITIES[0]]
    expected = true / (kept["count"].sum() + exposed)
    assert summary_of(workspace, "plain")["expected_precision"] == pytest.approx(expected, abs=1e-3)


def test_the_entries_seen_once_stand_for_the_unseen_ones(open_cities):
    workspace = open_cities(size="100%")
    assert summary_of(workspace, "rare")["expected_coverage"] == 1

    workspace.decide_many(sheet("rare", CITIES[40:], "reject"))
    seen = workspace.ranking("rare").filter(pl.col("count") > 0)
    assert seen["kept"].all()
    lost = seen.filter(count=1).select(TRUE.sum()).item() / seen.select(TRUE.sum()).item()
    assert summary_of(workspace, "rare")["expected_coverage"] == pytest.approx(1 - lost, rel=0.03)
    assert lost > 0.05


def test_a_synonym_is_counted_once_and_only_where_it_ships(open_cities, tmp_path):
    workspace = open_cities(size="100%", use="feature")
    synonym = workspace.synonyms("aliased").filter(synonym=SYNONYM).row(0, named=True)
    assert synonym["kept"]
    named = [text for text in summary_of(workspace, "aliased")["worst"] if text["entry"] == SYNONYM]
    assert [(text["count"], text["synonym_of"] in CITIES[10:12]) for text in named] == [(400, True)]

    for_speech = workspace.export(tmp_path / "speech", format="hotwords")["lists"]["aliased"]
    assert [text["count"] for text in for_speech["worst"] if text["entry"] == SYNONYM] == [400]
    assert for_speech["expected_coverage"] == 1


def test_the_much_used_entries_that_are_left_out_are_named_until_they_are_decided(open_cities):
    workspace = open_cities(use="match", min_fit=1)
    entries = workspace.ranking("plain").filter(pl.col("fit") >= 0.05).sort(TRUE, descending=True)
    missed = summary_of(workspace, "plain")["missed"]
    assert [text["entry"] for text in missed] == entries["entry"].head(5).to_list()
    assert missed[0]["expected_true"] == pytest.approx(entries.select(TRUE.max()).item(), abs=0.1)

    workspace.decide("plain", missed[0]["entry"], "accept")
    workspace.decide("plain", missed[1]["entry"], "reject")
    still_missed = {text["entry"] for text in summary_of(workspace, "plain")["missed"]}
    assert still_missed
    assert still_missed.isdisjoint(text["entry"] for text in missed[:2])


def test_hopeless_texts_and_those_that_another_list_ships_are_not_missed(make):
    files = media_files() | {"gazetteers/town.txt": CITIES}
    barred = {"min_fit": 1}
    root = make(files)
    assert summary_of(Workspace(root, size="100%", min_fit=1), "town")["missed"]

    workspace = Workspace(root, size="100%", lists={"town": barred, "film": barred})
    assert summary_of(workspace, "town")["missed"] == []
    workspace.decide_many(sheet("film", SEEN_FILMS, "accept"))
    missed = {text["entry"] for text in summary_of(workspace, "film")["missed"]}
    hopeless = set(workspace.ranking("film").filter(pl.col("fit") < 0.05, pl.col("count") > 0)["entry"])
    assert hopeless
    assert not missed & {*hopeless, *SEEN_FILMS}


def test_select_and_export_print_the_missed_entries(run, media):
    flags = ("--use", "match", "--min-fit", "1")
    first = run("select", media, *flags, "--json").json["missed"][0]
    for command in (["select", media], ["export", media, "--out", media / "out"]):
        _, table = run(*command, *flags).out.split("Accept those whose matches are right:\n")
        assert first["entry"] in table.splitlines()[1]


def test_a_sample_gives_nearly_the_same_figures(media, monkeypatch):
    whole = Workspace(media, per_list=25).select()
    monkeypatch.setattr(key_sample, "_KEYS_IN_A_LIST", (30, 30))
    sampled = Workspace(media, per_list=25).select()
    for name in ("expected_precision", "expected_coverage"):
        assert sampled[name].to_list() == pytest.approx(whole[name].to_list(), abs=0.15)
    assert not sampled.equals(whole)


def test_select_and_export_report_the_same(run, media):
    report = run("select", media, "--size", "100%", "--json").json
    manifest = run("export", media, "--size", "100%", "--out", media / "out", "--json").json
    fields = ("use", "least_fit", "expected_precision", "expected_coverage", "worst", "missed")
    for reported, stored in [
        (report, manifest),
        *((each, manifest["lists"][each["list"]]) for each in report["lists"]),
    ]:
        assert [reported[name] for name in fields] == [stored[name] for name in fields]
    precisions = sorted(each["expected_precision"] for each in report["lists"])
    assert precisions[0] < report["expected_precision"] < precisions[-1]

    worst = report["worst"][0]
    for command in (["select"], ["export", "--out", media / "out"]):
        lines = [line.split() for line in run(command[0], media, "--size", "100%", *command[1:]).out.splitlines()]
        assert ["(all)", "feature", f"{report['expected_precision']:.2f}", "1.00"] in lines
        assert [worst["list"], worst["entry"], f"{worst['fit']:.2f}", str(worst["count"])] in [
            each[:4] for each in lines
        ]


def test_the_least_fit_is_reported_for_each_list_and_for_all_if_they_agree(run, media):
    report = run("select", media, "--min-fit", "0.7", "--json").json
    assert [each["least_fit"] for each in (report, *report["lists"])] == [0.7] * 3

    write_files(media, {"lexcurate.toml": ["[lists.film]", "min_fit = 0.7"]})
    report = run("select", media, "--json").json
    assert [each["least_fit"] for each in (report, *report["lists"])] == [None, None, 0.7]


def test_the_summary_can_be_written_as_csv(media):
    assert Workspace(media).select().write_csv().startswith("list,total,kept,seen,harmful,accepted,rejected,")


def test_without_logs_nothing_is_expected(run, make):
    root = make({"gazetteers/city.txt": CITIES[:3], "gazetteers/empty.txt": []})
    report = run("select", root, "--json").json
    assert (report["expected_precision"], report["expected_coverage"], report["worst"]) == (None, None, [])
    assert Workspace(root).select().schema["expected_precision"] == pl.Float64
