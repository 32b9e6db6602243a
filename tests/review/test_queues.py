import itertools
import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from workspaces import EVERYDAY, FILMS, column, write_files

from lexcurate import Workspace
from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.review.queues.near_spellings import similar_pairs
from lexcurate.review.queues.registry import QUEUES, SCHEMA, queue_rows


@pytest.mark.parametrize("kind", QUEUES)
def test_a_queue_gives_undecided_rows_once_with_reasons(reviewed, kind):
    table = queue_rows(reviewed, kind, "film")
    assert table.schema == SCHEMA
    assert kind in QUEUE_KINDS
    assert table["row"].is_unique().all()
    assert not table["reason"].has_nulls()
    assert table.is_empty() == (kind in ("new", "conflicts"))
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
    assert sorted(map(sorted, zip(entries[::2], entries[1::2], strict=True))) == sorted(map(sorted, groups))
    assert "qualifier “(film)”" in column(workspace.queue("junk"), "reason")["Up (film)"]
    assert column(workspace.queue("overlap"), "reason")["Paris"].startswith("Also in city (kept)")


def one_edit_apart(a, b):
    dropped = [{text[:at] + text[at + 1 :] for at in range(len(text))} for text in (a, b)]
    swapped = {a[:at] + a[at + 1] + a[at] + a[at + 2 :] for at in range(len(a) - 1)}
    changed = len(a) == len(b) and sum(map(str.__ne__, a, b)) == 1
    return changed or b in dropped[0] | swapped or a in dropped[1]


@given(st.lists(st.text("bж", min_size=6, max_size=8), unique=True, max_size=25))
def test_hashing_finds_the_pairs_that_comparing_them_all_does(texts):
    pairs = similar_pairs(pl.Series(texts, dtype=pl.String))
    found = {frozenset((texts[one], texts[other])) for one, other, _ in pairs.iter_rows()}
    assert found == {frozenset(pair) for pair in itertools.combinations(texts, 2) if one_edit_apart(*pair)}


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
