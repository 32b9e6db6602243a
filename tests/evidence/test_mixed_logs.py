"""With `mixed_logs`, lines of other domains give no contexts, and their matches still count as harm."""

import json
import random

import polars as pl
import pytest
from mixed_logs import (
    IN_DOMAIN,
    MOSTLY_IN_NOTES,
    NOTES,
    ONLY_IN_NOTES,
    SELDOM_IN_NOTES,
    files_with,
    notes,
    with_all_evidence,
)
from polars.testing import assert_frame_equal
from workspaces import FILMS, media_files, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.pipeline import EvidencePipeline
from lexcurate.storage.cache import Cache

NOTES_IN_RUSSIAN = ["пациент принимал {} дважды в день", "большая доза {} вызвала тошноту", "крысам вводили {}"]


def evidence_of(root, **settings):
    layout = locate(root)
    return EvidencePipeline(layout, Settings(**settings), Cache(layout.cache)).evidence(silent)


def lines_in(evidence):
    return {line for shard in evidence.shards for line in shard.lines()["text"]}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("mixed"), files_with(films=IN_DOMAIN, notes=notes(NOTES)))


def test_the_record_says_what_was_set_aside(mixed):
    evidence = evidence_of(mixed, mixed_logs=True)
    record = evidence.set_aside

    assert record["files"] == [
        {"file": "logs/films.txt", "lines": 505, "set_aside": 0, "share": 0},
        {"file": "logs/notes.txt", "lines": 681, "set_aside": 681, "share": 1},
    ]
    assert (record["lines"], record["set_aside"], record["share"]) == (1186, 681, 0.5742)
    assert set(record["words_set_aside"]) <= set(" ".join(NOTES).split())
    assert {"rent", "trailer"} <= set(record["words_kept"])
    assert len(set(record["lines_set_aside"]) & set(notes(NOTES))) == 5

    copied = Evidence.from_json(json.loads(json.dumps(evidence.to_json())))
    assert copied.set_aside == record
    assert lines_in(copied.in_domain) == set(IN_DOMAIN)


def test_lines_are_judged_by_their_words_whatever_their_files_and_shards(make, monkeypatch):
    monkeypatch.setattr("lexcurate.evidence.domain.sample._SAMPLE_LINES", 800)
    lines = IN_DOMAIN + notes(NOTES)
    apart = evidence_of(make(files_with(films=IN_DOMAIN, notes=notes(NOTES)), "apart"), mixed_logs=True)

    random.Random(0).shuffle(lines)
    monkeypatch.setattr("lexcurate.sources.lines.BATCH_BYTES", 8000)
    monkeypatch.setattr("lexcurate.evidence.logs._SHARD_BYTES", 8000)
    shuffled = evidence_of(make(files_with(all=lines), "shuffled"), mixed_logs=True)

    assert len(shuffled.shards) > 3
    assert lines_in(shuffled.in_domain) == set(IN_DOMAIN)
    assert shuffled.set_aside | {"files": []} == apart.set_aside | {"files": []}


@pytest.mark.slow
def test_the_language_is_that_of_the_lines_in_the_domain(make):
    root = make(files_with(films=IN_DOMAIN, notes=notes(NOTES_IN_RUSSIAN) * 5))
    assert evidence_of(root).language == "ru"

    evidence = evidence_of(root, mixed_logs=True)
    assert evidence.language == "en"
    assert lines_in(evidence.in_domain) == set(IN_DOMAIN)


@pytest.mark.parametrize("lines", [IN_DOMAIN, IN_DOMAIN[:3], notes(NOTES), ["?"], []], ids=len)
def test_logs_of_one_domain_are_kept_whole(make, lines):
    evidence = evidence_of(make(files_with(june=lines)), mixed_logs=True)
    assert evidence.in_domain is evidence
    assert (evidence.set_aside["set_aside"], evidence.set_aside["lines_set_aside"]) == (0, [])


def test_without_the_setting_there_is_no_record(mixed):
    evidence = evidence_of(mixed)
    assert evidence.in_domain is evidence
    assert evidence.set_aside is None


def test_fit_comes_from_the_domain_and_harm_from_all_lines(mixed, make):
    workspace = Workspace(mixed, mixed_logs=True)
    ranking = workspace.ranking("film")
    alone = Workspace(make(files_with(films=IN_DOMAIN))).ranking("film")

    is_only_in_domain = pl.col("entry").is_in(FILMS[2:120])
    fits = [table.filter(is_only_in_domain).select("entry", "fit").sort("entry") for table in (ranking, alone)]
    assert_frame_equal(*fits)

    rows = {row["entry"]: row for row in ranking.iter_rows(named=True)}
    assert [rows[film]["count"] for film in (ONLY_IN_NOTES, MOSTLY_IN_NOTES, SELDOM_IN_NOTES)] == [30, 204, 5]
    assert rows[ONLY_IN_NOTES]["fit"] < 0.01
    assert rows[MOSTLY_IN_NOTES]["fit"] < 0.15
    assert rows[SELDOM_IN_NOTES]["fit"] > 0.8 * alone.filter(entry=SELDOM_IN_NOTES)["fit"].item()
    assert ranking.sort("rank")["entry"].tail(2).to_list() == [MOSTLY_IN_NOTES, ONLY_IN_NOTES]

    harm = Workspace(mixed, mixed_logs=True, size="100%").queue("harm")
    assert harm["entry"].head(2).to_list() == [MOSTLY_IN_NOTES, ONLY_IN_NOTES]


def test_a_synonym_that_only_other_domains_use_is_held_back(make):
    files = files_with(films=IN_DOMAIN, notes=notes(NOTES))
    del files["gazetteers/film.txt"]
    files["gazetteers/film.csv"] = ["name,synonyms", f"{FILMS[5]},nausea", *(f"{film}," for film in FILMS[6:])]
    workspace = Workspace(make(files), mixed_logs=True, size="100%")

    assert workspace.synonyms("film").filter(synonym="nausea")["kept"].to_list() == [False]
    assert workspace.ranking("film").filter(entry=FILMS[5])["count"].item() == 4


def test_the_summary_and_the_manifest_say_what_was_set_aside(make, run):
    root = make(files_with(films=IN_DOMAIN, notes=notes([f"[b]\x1b[31m {template}" for template in NOTES])))
    printed = run("select", root, "--mixed-logs").out
    report = run("select", root, "--mixed-logs", "--json").json
    record = report["set_aside"]

    assert "Set aside 681 of 1,186 log lines (57.4%)" in printed
    assert "logs/notes.txt 681 681 100.00" in " ".join(printed.split())
    assert [line[:8] for line in record["lines_set_aside"] if line in printed] == ["[b]␛[31m"] * 5
    assert (report["examples"], report["scores"]) == (None, None)

    workspace = Workspace(root, mixed_logs=True)
    assert workspace.summary() == report
    no_quotations = {"words_kept": [], "words_set_aside": [], "lines_set_aside": []}
    assert workspace.export(root / "lexicon")["set_aside"] == record | no_quotations


def test_logs_of_one_domain_rank_as_without_the_setting(media, make, run):
    more = {"logs/july.txt": [f"i want to watch {film} tonight" for film in FILMS]}
    assert Workspace(media, mixed_logs=True).ranking().equals(Workspace(media).ranking())
    assert "No other domain was found" in run("select", make({**media_files(), **more}), "--mixed-logs").out


def test_logs_that_are_too_short_to_tell_are_said_to_be(media, make, run):
    assert "too few lines to look for other domains, which needs 300" in run("select", media, "--mixed-logs").out

    nameless = make({"gazetteers/film.txt": FILMS, "logs/log.txt": [f"wait {number} days" for number in range(400)]})
    assert "know a distinctive name" in run("select", nameless, "--mixed-logs", "--json").json["set_aside"]["too_few"]


def test_a_flag_turns_the_setting_off(media, run):
    write_files(media, {"lexcurate.toml": "mixed_logs = true"})
    assert run("select", media, "--json").json["set_aside"]["set_aside"] == 0
    assert run("select", media, "--json", "--no-mixed-logs").json["set_aside"] is None


def test_examples_are_never_set_aside(make):
    root = make(with_all_evidence())
    evidence = evidence_of(root, mixed_logs=True, examples=str(root / "examples.txt"))
    labelled = set(evidence.examples.sentences()["text"])

    assert f"the patient took {FILMS[2]} twice daily" in labelled
    assert lines_in(evidence.in_domain) == set(IN_DOMAIN) | labelled
    assert evidence.set_aside["lines"] == 1186
