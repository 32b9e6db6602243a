"""The queues `changed` and `new`, which compare the workspace with the export in its `out` folder."""

import json
import shutil
from pathlib import Path

import pytest
from workspaces import (
    BARE_FILMS,
    CITIES,
    EVERYDAY,
    FILMS,
    SEEN_CITIES,
    SEEN_FILMS,
    column,
    invented,
    lines_of,
    write_files,
)

from lexcurate import LexcurateError, Workspace
from lexcurate.checks.shipped import listed
from lexcurate.core.catalogue import FORMATS

ARRIVALS = invented(5, "ock")


def reasons(root, kind="changed", **settings):
    return column(Workspace(root, **settings).queue(kind, limit=1000), "reason")


def mine_again(root, films):
    write_files(root, {"gazetteers/film.txt": films})


def forget_the_cache(root):
    shutil.rmtree(root / ".lexcurate")


@pytest.fixture
def shipped(media):
    """The workspace of `media_files`, which has exported 50 entries of each list to its default folder."""
    Workspace(media, per_list=50).export(media / "lexicon")
    return media


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A workspace whose texts the targets refuse, rewrite, or give to one entry only."""
    rows = ["entry\tsynonyms", "Up (film)\t", "AC/DC: Live\tacdc live", "New York\tNYC|the", "new york\t", "?\t"]
    rows += [
        "Café\tcaff",
        "Cafe\tcaff",
        "She'll\t",
        "Marlow & Finch\t",
        "@home\tat (home)",
        f"{'Long ' * 40}One\tlong1",
    ]
    texts = ["up", "acdc live", "nyc", "caff", "marlow and finch", "at home", "long1", "café"]
    files = {"gazetteers/my films.tsv": rows, "gazetteers/US.txt": ["US", "us"], "gazetteers/empty.txt": ""}
    files["logs/a.txt"] = [f"{verb} the {text} now" for text in texts for verb in ("play", "rent")]
    files["lexcurate.toml"] = 'case_sensitive = ["US"]\n'
    root = write_files(tmp_path_factory.mktemp("awkward"), files)
    for text in ("NYC", "caff", "acdc live", "long1"):
        Workspace(root).decide("my films", text, "accept")
    return root


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("flags", [{"size": "100%", "bins": [2]}, {}])
def test_nothing_has_changed_right_after_an_export(awkward, format, flags):
    assert Workspace(awkward, **flags).export(awkward / "lexicon", format=format)["kept"]
    assert reasons(awkward) == reasons(awkward, "new") == {}


@pytest.mark.slow
def test_changed_says_which_way_and_why_with_the_undecided_first(shipped):
    workspace = Workspace(shipped)
    workspace.decide("film", SEEN_FILMS[0], "reject")
    workspace.decide("film", "the", "accept")
    mine_again(shipped, [film for film in FILMS + EVERYDAY if film != SEEN_FILMS[1]])
    workspace.export(shipped.parent / "trial")
    forget_the_cache(shipped)

    table = workspace.queue("changed", list="film", limit=1000)
    found = column(table, "reason")
    assert found[SEEN_FILMS[1]] in ("Left: no longer in the list; 4 matches", "Left: no longer in the list; 5 matches")
    assert table["entry"].to_list()[-2:] == ["the", SEEN_FILMS[0]]
    assert found["the"].startswith("Entered: accepted; ")
    assert found[SEEN_FILMS[0]].startswith("Left: rejected; ")
    assert any(text.startswith("Entered: now within the cut, as the decisions and lists") for text in found.values())


def test_a_budget_that_is_given_is_compared_by_matches(shipped):
    table = Workspace(shipped, per_list=30).queue("changed", list="film", limit=1000)
    assert len(table) == 20
    assert table["count"].to_list() == sorted(table["count"], reverse=True) != sorted(table["count"])
    assert table["reason"].str.starts_with("Left: now below the cut, as the settings changed; ").all()


@pytest.mark.slow
def test_a_target_is_compared_under_its_own_use(media):
    Workspace(media).export(media / "lexicon", format="spacy")
    assert reasons(media) == {}
    Workspace(media).decide("city", SEEN_CITIES[0], "reject")
    assert reasons(media)[SEEN_CITIES[0]].startswith("Left: rejected")


@pytest.mark.slow
def test_a_synonym_changes_apart_from_its_entry(make):
    root = make({"gazetteers/city.tsv": ["entry\tsynonyms", "New York\tNYC"], "logs/a.txt": ["fly to nyc"]})
    workspace = Workspace(root)
    workspace.export(root / "lexicon")
    workspace.decide("city", "NYC", "reject")
    assert reasons(root) == {"NYC": "Synonym of “New York”. Left: rejected; 1 match, fit 0.00"}
    workspace.export(root / "lexicon")
    workspace.decide("city", "NYC", "accept")
    assert reasons(root)["NYC"].startswith("Synonym of “New York”. Entered: accepted")


def test_an_edited_export_is_compared_as_it_is(shipped):
    first, *others = (shipped / "lexicon/film.txt").read_text().splitlines()
    write_files(shipped, {"lexicon/film.txt": others})
    assert list(reasons(shipped)) == [first]
    assert "was the export edited" in reasons(shipped)[first]


@pytest.mark.slow
def test_a_list_that_has_gone_has_left_and_one_that_has_come_is_new(shipped):
    (shipped / "gazetteers/city.txt").rename(shipped / "gazetteers/town.txt")
    table = Workspace(shipped).queue("changed", limit=1000)
    assert table.filter(list="city")["reason"].str.starts_with("Left: no longer in the list").sum() == 50
    assert table.filter(list="town")["reason"].str.starts_with("Entered: new in the list").sum() == 50
    assert set(reasons(shipped, "new")) == set(CITIES)


@pytest.mark.slow
def test_new_needs_no_cache_and_outlasts_a_trial(shipped):
    mine_again(shipped, [*FILMS, *ARRIVALS])
    Workspace(shipped).export(shipped.parent / "trial")
    assert set(reasons(shipped, "new")) == set(ARRIVALS)
    forget_the_cache(shipped)
    assert set(reasons(shipped, "new")) == set(ARRIVALS)


@pytest.mark.slow
def test_a_long_list_has_no_filter_and_new_says_when_it_cannot_know(media, monkeypatch, run):
    monkeypatch.setattr(listed, "_MOST_KEYS_IN_FILTERS", len(CITIES))
    manifest = Workspace(media, per_list=50).export(media / "lexicon")
    assert {name: list(keys) for name, keys in manifest["listed"].items()} == {
        "city": ["digest", "filter"],
        "film": ["digest"],
    }
    mine_again(media, [*FILMS, *ARRIVALS])
    write_files(media, {"logs/july.txt": [f"play the movie {ARRIVALS[0]} for me", f"rent {ARRIVALS[0]} now"]})
    assert set(reasons(media, "new")) == set(ARRIVALS)

    forget_the_cache(media)
    outcome = run("queue", media, "--kind", "new", "--json")
    found = {row["entry"]: row["reason"] for row in outcome.json}
    assert "perhaps new" in found[ARRIVALS[0]]
    assert not found.keys() & set(BARE_FILMS)
    assert "film: nothing here records" in outcome.err


@pytest.mark.slow
@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_a_whole_ranking_tells_what_is_new_in_a_long_list(media, monkeypatch, format):
    monkeypatch.setattr(listed, "_MOST_KEYS_IN_FILTERS", 0)
    Workspace(media, per_list=50).export(media / "lexicon", format=format)
    mine_again(media, [*FILMS, *ARRIVALS])
    forget_the_cache(media)
    assert set(reasons(media, "new")) == set(ARRIVALS)


@pytest.mark.slow
def test_a_stored_filter_still_tells_what_is_new(tmp_path):
    root = shutil.copytree(Path(__file__).parents[1] / "fixtures" / "listed-version1", tmp_path / "workspace")
    write_files(root, {"gazetteers/city.txt": [*lines_of(root / "gazetteers/city.txt"), "Bergen"]})
    assert list(reasons(root, "new")) == ["Bergen"]


@pytest.mark.slow
def test_an_export_of_the_first_release_is_compared(stored_v1):
    workspace = Workspace(stored_v1)
    assert workspace.queue("new").is_empty()
    entry = (stored_v1 / "lexicon/city.bin1.txt").read_text().strip()
    workspace.decide("city", entry, "reject")
    assert column(workspace.queue("changed"), "reason")[entry].startswith("Left: rejected")


def test_without_an_export_the_queue_is_empty_and_says_so(make, run):
    outcome = run("queue", make({"gazetteers/a.txt": ["x"]}), "--kind", "changed", "--json")
    assert outcome.json == []
    assert "There is no export in" in outcome.err


@pytest.mark.parametrize("damage", [{"lists": [1]}, {"format": "gif"}, {"settings": {"use": 3}}, {"incomplete": True}])
def test_a_damaged_manifest_is_refused_with_its_remedy(shipped, damage):
    path = shipped / "lexicon/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(LexcurateError, match="Run `lexcurate export`"):
        Workspace(shipped).queue("changed")
