"""The perplexity check tells a good lexicon from a bad one, and says when it cannot be trusted."""

import json
import random
import shutil
from collections import Counter

import pytest
from workspaces import invented, lines_of, write_files

from lexcurate import Workspace
from lexcurate.checks.lexicon import read_export
from lexcurate.checks.perplexity.baseline import random_lexicon
from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.workspace.jobs.perplexity import check_for_the_app
from lexcurate.workspace.session import Session


def salad(root, count):
    """Return entries that are made of the words of real ones, in random order."""
    words = " ".join(lines_of(root / "lexicon/film.txt")).split()
    rng = random.Random(0)
    return [" ".join(rng.choices(words, k=4)) for _ in range(count)]


def test_a_curated_lexicon_beats_a_random_one(run, sample):
    report = run("perplexity", sample, sample / "lexicon", "--json").json
    assert report["low"] < report["ratio"] < report["high"] < report["random_ratio"] <= 1.001
    assert (report["grade"], report["optimistic"], report["entries"]) == ("good", False, 2000)
    assert sum(of_list["share"] for of_list in report["lists"]) == pytest.approx(1)
    assert max(of_list["coverage"] for of_list in report["lists"]) <= report["coverage"] < 1
    best = report["best_entries"][0]
    assert best["entry"] in lines_of(sample / "lexicon" / f"{best['list']}.txt")
    assert report["verdict"] in run("perplexity", sample, sample / "lexicon").out


def test_word_salad_and_frequent_words_gain_next_to_nothing(sample):
    words = Counter(" ".join(lines_of(sample / "logs/assistant.txt")).lower().split())
    commonest = [word for word, _ in words.most_common(40)]
    write_files(sample, {"salad/film.txt": salad(sample, 2000), "common/x.txt": commonest})
    for folder in ("salad", "common"):
        report = Workspace(sample).perplexity(sample / folder)
        assert (report["grade"], report["ratio"]) == ("useless", pytest.approx(1, abs=0.02))


def test_padding_with_junk_is_worse_and_is_compared_with_the_last_export(sample):
    before = Workspace(sample).perplexity(sample / "lexicon")
    write_files(sample, {"lexicon/film.txt": lines_of(sample / "lexicon/film.txt") + salad(sample, 20_000)})
    after = Workspace(sample).perplexity(sample / "lexicon")
    assert after["ratio"] > before["ratio"]
    assert (before["previous"], after["previous"]) == (None, {"ratio": before["ratio"], "entries": 2000})


@pytest.mark.slow
def test_bins_count_towards_their_list(sample):
    Workspace(sample, size=2000).export(sample / "binned", bins=[30])
    report = Workspace(sample).perplexity(sample / "binned")
    assert [of_list["list"] for of_list in report["lists"]] == ["actor", "city", "film", "genre", "song"]
    assert (report["grade"], report["entries"]) == ("good", 2000)


@pytest.mark.slow
def test_text_that_the_ranking_has_read_is_marked_optimistic(run, sample):
    assert Workspace(sample).perplexity(sample / "lexicon", text=sample / "logs/assistant.txt")["optimistic"]
    shutil.rmtree(sample / "labelled")
    outcome = run("perplexity", sample, sample / "lexicon", "--json")
    assert (outcome.json["optimistic"], outcome.json["text"]) == (True, "a part of the logs")
    assert "optimistic" in outcome.err


@pytest.mark.slow
def test_with_no_logs_the_base_model_learns_from_other_lines_of_the_text(sample):
    whole = Workspace(sample).perplexity(sample / "lexicon")
    shutil.rmtree(sample / "logs")
    report = Workspace(sample).perplexity(sample / "lexicon")
    assert (report["grade"], report["optimistic"]) == ("good", False)
    assert report["lines"] < 0.6 * whole["lines"]


@pytest.mark.parametrize("lines", [[], ["play something", "stop"]])
def test_too_little_text_gives_no_verdict(run, sample, lines):
    write_files(sample, {"few.txt": lines})
    report = run("perplexity", sample, sample / "lexicon", "--text", sample / "few.txt", "--json").json
    assert [report[name] for name in ("grade", "ratio", "low", "high", "random_ratio")] == [None] * 5
    assert "too little text" in report["verdict"]


def test_a_missing_lexicon_or_text_is_refused(run, sample):
    assert "not a folder" in run("perplexity", sample, sample / "nowhere").refusal
    assert "does not exist" in run("perplexity", sample, sample / "lexicon", "--text", sample / "none.txt").refusal


@pytest.mark.slow
def test_the_apps_check_charts_budgets_and_goes_in_the_manifest(sample):
    report = check_for_the_app(Session.open(locate(sample), {"size": 2000}), silent, str(sample / "lexicon"))
    curve = {point["entries"]: point["ratio"] for point in report["curve"]}
    assert min(curve) < 2000 < max(curve)
    assert curve[2000] == pytest.approx(report["ratio"])
    assert json.loads((sample / "lexicon/manifest.json").read_text())["perplexity"]["ratio"] == report["ratio"]


@pytest.mark.slow
def test_text_and_base_are_read_with_the_column_settings(run, sample):
    lines = [line for line in lines_of(sample / "logs/assistant.txt") if "\t" not in line]
    for name, part in {"text": lines[:600], "base": lines[600:1200]}.items():
        table = ["id\tsaid", *(f"{number}\t{line}" for number, line in enumerate(part))]
        write_files(sample, {f"{name}.txt": part, f"{name}.tsv": table})

    def verdict(ending, *flags):
        files = ("--text", sample / f"text.{ending}", "--base", sample / f"base.{ending}")
        report = run("perplexity", sample, sample / "lexicon", *files, *flags, "--json").json
        return report["ratio"], report["lines"]

    assert verdict("tsv", "--text-column", "said", "--count-column", "only in the logs") == verdict("txt")
    assert verdict("txt")[0] < 1


@pytest.mark.parametrize("list_name", ["city", "another name"])
def test_a_whole_list_does_not_beat_chance_however_many_spellings_share_a_key(make, list_name):
    cities = invented(80, "burg")
    spellings = [city.replace(" ", gap) for city in cities for gap in (" ", "-", ". ")]
    files = {
        "gazetteers/city.txt": spellings,
        "logs/june.txt": [f"hotels in {city}" for city in invented(100, "ville")],
        "fresh.txt": [request.format(city) for city in cities for request in ("drive to {}", "is {} far")],
        f"whole/{list_name}.txt": spellings,
    }
    root = make(files)
    report = Workspace(root, language="en").perplexity(root / "whole", text=root / "fresh.txt")
    assert report["random_ratio"] == pytest.approx(report["ratio"])
    assert report["grade"] == "weak"


def test_a_random_lexicon_has_as_many_keys_and_favours_none_for_its_spellings(make):
    often_spelled = [f"port{'-' * dashes}velin" for dashes in range(1, 21)]
    others = [f"town{number}" for number in range(19)]
    root = make({"gazetteers/city.txt": often_spelled + others, "part/city.txt": others[:10]})
    evidence = Session.open(locate(root), {"language": "none"}).evidence()
    lexicon = read_export(root / "part", "utf-8")

    draws = [random_lexicon(lexicon, evidence, seed)[0].keys for seed in range(200)]
    assert {len(keys) for keys in draws} == {10}
    times_drawn = Counter(key for keys in draws for key in keys.tolist())
    assert len(times_drawn) == 20
    assert 70 < min(times_drawn.values()) <= max(times_drawn.values()) < 130
