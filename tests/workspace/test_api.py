"""`lexcurate.Workspace`: the same results as the commands, the CCA vectors, and wrong arguments."""

import inspect
import math

import numpy as np
import polars as pl
import pytest
from workspaces import BARE_FILMS, EVERYDAY, SEEN_CITIES, SEEN_FILMS, decisions_of, snapshot

from lexcurate import LexcurateError, Workspace


def test_diff_gives_what_the_command_gives(media, run):
    Workspace(media, size=20).export(media / "old")
    Workspace(media, size=60).export(media / "new", format="spacy")
    report = Workspace(media).diff(media / "old", str(media / "new"))
    assert (report["entered"], report["left"]) == (40, 0)
    assert report["matches"]["gained"] > 0
    assert report == run("diff", media / "old", media / "new", "--json").json


def test_diff_counts_in_the_logs_that_the_workspace_was_given(media, make):
    folders = make({"old/film.txt": ["Up"], "new/film.txt": ["Up", "Jaws"], "july.txt": ["rent jaws", "jaws again"]})
    report = Workspace(media, logs=folders / "july.txt").diff(folders / "old", folders / "new")
    assert report["matches"]["gained"] == 2


def test_check_gives_what_the_command_gives_and_a_failure_is_no_error(media, run):
    workspace = Workspace(media, size=60)
    workspace.export(media / "lexicon")
    assert workspace.check(media / "lexicon") == run("check", media, media / "lexicon", "--json").json

    workspace.decide("film", SEEN_FILMS[0], "reject")
    report = workspace.check(media / "lexicon")
    assert not report["ok"]
    assert [problem["kind"] for problem in report["problems"]] == ["stale", "rejected"]


def test_rename_carries_decisions_over(media):
    workspace = Workspace(media)
    workspace.decide("film", "the", "reject")
    (media / "gazetteers/film.txt").rename(media / "gazetteers/movie.txt")
    assert workspace.rename("film", "movie") == 1
    assert decisions_of(workspace, "movie") == {"the": "reject"}


def test_vectors_come_by_rank_for_the_entries_with_evidence(ranked_media):
    workspace = Workspace(ranked_media)
    vectors = workspace.vectors()
    with_evidence = workspace.ranking().drop_nulls("leverage")
    assert vectors["list", "entry"].equals(with_evidence["list", "entry"])
    assert set(SEEN_FILMS) <= set(vectors["entry"])
    assert not set(BARE_FILMS) & set(vectors["entry"])
    assert np.linalg.norm(vectors["vector"].to_numpy(), axis=1) == pytest.approx(1, abs=0.01)
    assert workspace.vectors("city").equals(vectors.filter(list="city"))


def test_the_lists_vectors_share_one_space(ranked_media):
    table = Workspace(ranked_media).vectors()
    vectors = dict(zip(table["entry"], table["vector"].to_numpy(), strict=True))
    film = vectors[SEEN_FILMS[1]]
    assert film @ vectors[SEEN_FILMS[3]] > film @ vectors[SEEN_CITIES[1]] + 0.5


def test_neighbours_are_the_closest_vectors(ranked_media):
    workspace = Workspace(ranked_media)
    table = workspace.vectors("film")
    matrix = table["vector"].to_numpy()
    cosines = dict(zip(table["entry"], matrix @ matrix[table["entry"].index_of(SEEN_FILMS[1])], strict=True))
    del cosines[SEEN_FILMS[1]]

    neighbours = workspace.neighbours("film", SEEN_FILMS[1].upper(), limit=15)
    assert neighbours.columns == [*workspace.ranking().columns, "similarity"]
    assert neighbours["similarity"].to_list() == pytest.approx(sorted(cosines.values(), reverse=True)[:15], abs=0.002)
    assert neighbours["similarity"].to_list() == pytest.approx([cosines[e] for e in neighbours["entry"]], abs=0.002)
    assert not set(neighbours["entry"]) & set(EVERYDAY)


def test_without_evidence_there_are_no_vectors_and_no_neighbours(make, ranked_media):
    workspace = Workspace(make({"gazetteers/film.txt": ["Up", "Jaws"], "gazetteers/none.txt": []}), language="none")
    assert workspace.vectors().shape == (0, 3)
    assert workspace.neighbours("film", "Up").is_empty()
    assert Workspace(ranked_media).neighbours("film", BARE_FILMS[0]).is_empty()
    with pytest.raises(LexcurateError, match="has no entry 'Heat'"):
        workspace.neighbours("film", "Heat")


VALID_ARGUMENTS = {
    "path": ".",
    "list": "film",
    "entry": "the",
    "decision": "accept",
    "decisions": pl.DataFrame(schema=["list", "entry", "decision"]),
    "action": "note",
    "search_url": "no address",
    **dict.fromkeys(["out", "lexicon", "old", "new"], "folder"),
}
METHODS = [name for name in vars(Workspace) if name == "__init__" or not name.startswith("_")]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("wrong", [object(), [object()], b"film"], ids=["object", "list", "bytes"])
def test_a_wrong_type_for_any_argument_is_refused_by_name(ranked_media, method, wrong):
    call = getattr(Workspace(ranked_media), method)
    parameters = [p for p in inspect.signature(call).parameters.values() if p.kind != p.VAR_KEYWORD]
    required = {p.name: VALID_ARGUMENTS[p.name] for p in parameters if p.default is p.empty}
    before = snapshot(ranked_media)
    for parameter in parameters:
        with pytest.raises(LexcurateError, match=f"^{parameter.name} must be"):
            call(**required | {parameter.name: wrong})
    assert snapshot(ranked_media) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.queue(limit="5"), "limit must be a number, not str"),
        (lambda w: w.queue(limit=2.5), "limit must be a whole number"),
        (lambda w: w.queue(limit=math.nan), "limit must be a whole number"),
        (lambda w: w.ranking(["film"]), "list must be a string or None, not list of str"),
        (lambda w: w.decide_many({"list": ["film"]}), "decisions must be a polars.DataFrame, not dict"),
        (lambda w: w.decide_many(pl.DataFrame({"list": "film", "entry": [["a"]], "decision": "accept"})), "hold text"),
        (lambda w: w.export(None), "out must be a string or a path, not None"),
        (lambda w: w.neighbours("film", "the", limit=-1), "limit must be at least 0"),
    ],
)
def test_the_message_says_what_was_wanted(ranked_media, call, message):
    with pytest.raises(LexcurateError, match=message):
        call(Workspace(ranked_media))


@pytest.mark.parametrize("settings", [{"size": object()}, {"lists": {"film": {1: 2}}}, {"case_sensitive": 5}])
def test_a_wrong_type_of_setting_is_refused(ranked_media, settings):
    with pytest.raises(LexcurateError, match="must be"):
        Workspace(ranked_media, **settings)


def test_numpy_numbers_and_other_near_types_are_taken(make):
    workspace = Workspace(make({"gazetteers/film.txt": ["1984", "Up", "Jaws"]}), language="none", progress=False)
    workspace.decide("film", 1984, "accept")
    assert decisions_of(workspace, "film") == {"1984": "accept"}
    assert len(workspace.queue(limit=np.int64(1))) == 1
    assert len(workspace.queue(limit=math.inf)) == 2
    for bins in (1, range(1, 2), ["1"], (np.int32(1),)):
        assert workspace.export(make({}, "out"), bins=bins)["lists"]["film"]["bin_ends"] == [1, 3]
