"""What each queue holds, in what order, and with what reasons."""

import json

import polars as pl
import pytest
from workspaces import EVERYDAY, FILMS, column, write_files

from lexcurate import Workspace
from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.review.queues.reasons import with_commas
from lexcurate.review.queues.registry import QUEUES, SCHEMA, queue_rows


def test_every_queue_in_the_catalogue_has_its_code_and_no_other_does():
    assert set(QUEUES) == set(QUEUE_KINDS) - {"missing"}


@pytest.mark.parametrize("kind", QUEUES)
def test_a_queue_gives_undecided_rows_once_with_reasons(reviewed, kind):
    table = queue_rows(reviewed, kind, "film")
    assert table.schema == SCHEMA
    assert table["row"].is_unique().all()
    assert not table["reason"].has_nulls()
    assert table.is_empty() == (kind in ("new", "changed", "conflicts"))
    assert reviewed.describe("film", table["row"].to_numpy())["decision"].is_null().all()


def test_every_queue_copes_with_empty_and_tiny_lists(make):
    workspace = Workspace(make({"gazetteers/a.txt": "", "gazetteers/b.txt": ["x"]}))
    assert [kind for kind in QUEUES if len(workspace.queue(kind))] == ["unsure", "audit"]


def test_harm_leads_with_everyday_words(ranked_media):
    assert set(Workspace(ranked_media, size="100%").queue("harm", limit=5)["entry"]) == set(EVERYDAY)


def test_cut_works_outwards_from_the_line(ranked_media):
    table = Workspace(ranked_media, per_list=50).queue("cut", list="film", limit=4)
    assert table["rank"].to_list() == [50, 51, 49, 52]


def test_spelling_queues_say_what_they_found(make):
    groups = [{"Casablanca", "Casablanka"}, {"The Matrix", "Matrix"}, {"Tom Hanks", "Hanks, Tom"}, {"Café", "Cafe"}]
    others = ["Rocky II", "Rocky III", "Shrek 2", "Shrek 3", "Up (film)", "Paris"]
    files = {"gazetteers/film.txt": sorted(set(others).union(*groups)), "gazetteers/city.txt": ["paris"]}
    workspace = Workspace(make(files))
    entries = workspace.queue("duplicates")["entry"].to_list()
    pairs = zip(entries[::2], entries[1::2], strict=True)
    assert sorted(map(sorted, pairs)) == sorted(map(sorted, groups))
    assert "qualifier “(film)”" in column(workspace.queue("junk"), "reason")["Up (film)"]
    assert column(workspace.queue("overlap"), "reason")["Paris"].startswith("Also in city (kept)")


def test_new_holds_what_arrived_since_the_last_export(media, tmp_path):
    workspace = Workspace(media)
    workspace.export(tmp_path / "out")
    write_files(media, {"gazetteers/film.txt": ["Brand New", *map(str.upper, reversed(FILMS))]})
    assert workspace.queue("new")["entry"].to_list() == ["Brand New"]
    workspace.export(tmp_path / "out")
    assert workspace.queue("new").is_empty()


def test_a_conflict_names_who_said_what(media):
    for author, action in (("Ann", "accept"), ("Bo", "reject")):
        record = {"version": 1, "id": author, "author": author, "list": "film", "entry": FILMS[0], "action": action}
        write_files(media, {f"decisions/{author}.jsonl": [json.dumps(record)]})
    assert column(Workspace(media).queue("conflicts"), "reason") == {FILMS[0]: "Ann accepted it; Bo rejected it"}


@pytest.mark.parametrize("kind", ["duplicates", "junk", "overlap"])
def test_a_reason_does_not_depend_on_how_much_of_the_queue_is_read(reviewed, kind):
    assert queue_rows(reviewed, kind, "film", limit=1).rows() == queue_rows(reviewed, kind, "film").rows()[:1] != []


def test_numbers_in_reasons_have_separators():
    numbers = [0, 999, 1000, 123_456, 62_000_000]
    texts = pl.select(with_commas(pl.lit(pl.Series(numbers)))).to_series()
    assert texts.to_list() == [f"{number:,}" for number in numbers]


def test_with_no_logs_next_does_not_say_that_the_review_is_done(make, run):
    assert run("queue", make({"gazetteers/a.txt": ["x"]}), "--kind", "next").out.endswith("what to review.\n")
