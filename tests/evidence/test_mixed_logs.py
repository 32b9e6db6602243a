"""With `mixed_logs`, lines of other domains give no contexts, and their matches still count as harm."""

import json
import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from workspaces import FILMS, invented, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.pipeline import EvidencePipeline
from lexcurate.storage.cache import Cache

FILM_REQUESTS = ["play the movie {} for me", "show the trailer for {}", "i want to watch {} tonight", "rent {} now"]
SMALL_TALK = ["thanks that is all", "yes please", "no thanks not now", "that sounds good", "ok good night"]
NOTES = ["the patient took {} twice daily", "a high dose of {} caused nausea", "rats were given {} by injection"]
NOTES_IN_RUSSIAN = ["пациент принимал {} дважды в день", "большая доза {} вызвала тошноту", "крысам вводили {}"]
ONLY_IN_NOTES, MOSTLY_IN_NOTES, SELDOM_IN_NOTES = FILMS[-1], FILMS[0], FILMS[1]

IN_DOMAIN = [request.format(film) for film in FILMS[:120] for request in FILM_REQUESTS]
IN_DOMAIN += [f"{first} {second}" for first in SMALL_TALK for second in SMALL_TALK]


def notes(templates):
    drugs = [name.replace(" ", "") for name in invented(450, "ine")]
    lines = [templates[number % len(templates)].format(drug) for number, drug in enumerate(drugs)]
    lines += [templates[0].format(ONLY_IN_NOTES)] * 30 + [templates[1].format(MOSTLY_IN_NOTES)] * 200
    return [*lines, templates[2].format(SELDOM_IN_NOTES)]


def evidence_of(root, **settings):
    layout = locate(root)
    return EvidencePipeline(layout, Settings(**settings), Cache(layout.cache)).evidence(silent)


def lines_in(evidence):
    return {line for shard in evidence.shards for line in shard.lines()["text"]}


def files_with(**logs):
    return {"gazetteers/film.txt": FILMS, **{f"logs/{name}.txt": lines for name, lines in logs.items()}}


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
    assert len(set(record["examples"]) & set(notes(NOTES))) == 5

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
    assert (evidence.set_aside["set_aside"], evidence.set_aside["examples"]) == (0, [])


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
