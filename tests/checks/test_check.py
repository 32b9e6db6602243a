"""`check` passes a sound export, and names what is wrong with any other."""

import json
import shutil

import pytest
from workspaces import CITIES, FILMS, SEEN_FILMS, lines_of, snapshot, write_files

from lexcurate import Workspace
from lexcurate.core.catalogue import FORMATS
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, Recorder
from lexcurate.exports.targets.base import Caps


@pytest.fixture
def exported(media):
    Workspace(media, per_list=60).export(media / "lexicon")
    return media


@pytest.fixture
def problems(run):
    """A function that runs `check`, and returns the text of its problems by kind."""

    def check(root, *flags):
        outcome = run("check", root, root / "lexicon", "--json", *flags)
        assert outcome.status in (0, 1), outcome.err
        reported = json.loads(outcome.out)["problems"]
        assert outcome.status == bool(reported)
        kinds = {problem["kind"] for problem in reported}
        return {kind: str([problem for problem in reported if problem["kind"] == kind]) for kind in kinds}

    return check


def test_a_fresh_clone_passes_without_ranking_and_under_other_settings(exported, tmp_path, problems):
    clone = shutil.copytree(exported, tmp_path / "clone", ignore=shutil.ignore_patterns(".lexcurate"))
    write_files(clone, {"lexcurate.toml": "size = 3", "lexicon/README.md": "Ours."})
    assert problems(clone) == {}
    assert not (clone / ".lexcurate" / "order").exists()


@pytest.mark.parametrize(
    ("name", "change", "kind", "words"),
    [
        ("logs/june.txt", lambda old: old + b"more\n", "stale", "logs/june.txt has changed"),
        ("logs/june.txt", lambda old: old.replace(b"\n", b"\r\n"), "stale", "CRLF"),
        ("logs/july.txt", lambda old: b"more\n", "stale", "is new"),
        ("kg/types.tsv", None, "stale", "has gone"),
        ("lexicon/film.txt", lambda old: old + b"Mine\n", "edited", "film.txt has changed"),
        ("lexicon/film.txt", lambda old: old + b"\xff\n", "edited", "film.txt has changed"),
        ("lexicon/film.txt", lambda old: old.replace(b"\n", b"\r\n"), "edited", "CRLF"),
        ("lexicon/film.txt", None, "edited", "missing"),
        ("lexicon/song.txt", lambda old: b"Mine\n", "edited", "song.txt is not part"),
        ("lexicon/manifest.json", lambda old: b'{"incomplete": true,' + old[1:], "edited", "incomplete"),
        ("lexicon/manifest.json", lambda old: old.replace(b'"inputs"', b'"x"'), "manifest", "inputs"),
        ("lexicon/manifest.json", lambda old: old[:50], "manifest", "not a manifest"),
        ("lexicon/manifest.json", None, "manifest", "has no manifest"),
    ],
)
def test_a_changed_file_fails(exported, problems, name, change, kind, words):
    path = exported / name
    if change is None:
        path.unlink()
    else:
        path.write_bytes(change(path.read_bytes() if path.exists() else b""))
    by_kind = problems(exported)
    assert list(by_kind) == [kind]
    assert words in by_kind[kind]


@pytest.mark.parametrize("format", ["txt", "parquet"])
def test_a_rejection_fails_until_it_is_undone_or_exported(media, problems, format):
    Workspace(media).export(media / "lexicon", format=format)
    decisions = Recorder(locate(media))
    rejection = [Change("film", SEEN_FILMS[0], "reject")]
    step = decisions.record(rejection, "command")
    by_kind = problems(media)
    assert set(by_kind) == {"stale", "rejected"}
    assert SEEN_FILMS[0] in by_kind["rejected"]
    decisions.undo(step)
    assert problems(media) == {}
    decisions.record([Change("film", SEEN_FILMS[1], "note", "Seen it.")], "command")
    assert list(problems(media)) == ([] if format == "txt" else ["stale"])
    decisions.record(rejection, "command")
    Workspace(media).export(media / "lexicon", format=format)
    assert problems(media) == {}


def test_an_edit_makes_it_stale(exported, problems):
    Workspace(exported).edit("film", FILMS[0], "respell", "Another Name")
    assert list(problems(exported)) == ["stale"]


@pytest.fixture
def cities(make):
    return make({"gazetteers/city.txt": ["St Louis", "Oslo"], "lexcurate.toml": 'language = "none"'})


def record(root, entry, action, value=None):
    return Recorder(locate(root)).record([Change("city", entry, action, value)], "command")


def test_a_rejection_is_found_under_the_spelling_that_inherits_it(cities, problems):
    Workspace(cities).export(cities / "lexicon")
    record(cities, "St. Louis", "reject")
    assert "St Louis" in problems(cities)["rejected"]


def test_clearing_an_inherited_rejection_makes_it_stale(cities, problems):
    record(cities, "St. Louis", "reject")
    Workspace(cities).export(cities / "lexicon")
    record(cities, "St Louis", "clear")
    assert list(problems(cities)) == ["stale"]
    Workspace(cities).export(cities / "lexicon")
    assert "St Louis" in lines_of(cities / "lexicon/city.txt")
    assert problems(cities) == {}


@pytest.mark.slow
def test_a_note_makes_stale_just_the_formats_that_it_changes(cities):
    workspace = Workspace(cities)
    for format in FORMATS:
        workspace.export(cities / "before" / format, format=format)
    record(cities, "Oslo", "note", "The capital.")
    for format in FORMATS:
        before = cities / "before" / format
        workspace.export(cities / "after" / format, format=format)
        assert workspace.check(before)["ok"] == (snapshot(before) == snapshot(cities / "after" / format)), format


@pytest.mark.parametrize("entry", ["Oslo", "St. Louis"], ids=["its own", "another spelling's"])
@pytest.mark.slow
def test_a_parquet_export_is_current_only_with_the_notes_as_they_are(cities, problems, entry):
    record(cities, entry, "note", "First.")
    Workspace(cities).export(cities / "lexicon", format="parquet")
    shutil.rmtree(cities / ".lexcurate")
    assert problems(cities) == {}
    assert (cities / ".lexcurate/order").exists() == (entry != "Oslo")

    for note in ("Second.", ""):
        record(cities, entry, "note", note)
        assert "Notes have changed" in problems(cities)["stale"]
    record(cities, entry, "note", "First.")
    record(cities, "Atlantis", "note", "In no list, so in no export.")
    assert problems(cities) == {}


def test_a_manifest_without_a_digest_is_checked_by_its_counts(stored_v1, problems):
    by_kind = problems(stored_v1)
    assert list(by_kind) == ["conflict"]
    assert "Paris" in by_kind["conflict"]
    Workspace(stored_v1).decide("city", "Paris", "accept")
    assert list(problems(stored_v1)) == ["stale"]


@pytest.mark.parametrize("cap", ["entries", "entries_per_list", "characters_per_entry", "bytes_per_file"])
def test_a_format_s_limits_apply(exported, problems, monkeypatch, cap):
    paths = list((exported / "lexicon").glob("*.txt"))
    lists = [lines_of(path) for path in paths]
    exact = {
        "entries": sum(map(len, lists)),
        "entries_per_list": max(map(len, lists)),
        "characters_per_entry": max(len(entry) for entries in lists for entry in entries),
        "bytes_per_file": max(path.stat().st_size for path in paths),
    }
    monkeypatch.setattr("lexcurate.checks.problems.caps_of", lambda *_: Caps(**exact))
    assert problems(exported) == {}
    monkeypatch.setattr("lexcurate.checks.problems.caps_of", lambda *_: Caps(**exact | {cap: exact[cap] - 1}))
    assert list(problems(exported)) == ["limit"]


def test_the_perplexity_threshold(exported, problems, run):
    fresh = [f"find {film} please" for film in FILMS] + [f"drive to {city}" for city in CITIES]
    write_files(exported, {"fresh.txt": fresh, "short.txt": fresh[:3], "lexcurate.toml": "max_perplexity = 0.001"})
    assert "above the threshold" in problems(exported, "--text", exported / "fresh.txt")["perplexity"]
    assert problems(exported, "--text", exported / "fresh.txt", "--max-perplexity", "1.5") == {}
    assert "too little text" in problems(exported, "--text", exported / "short.txt")["perplexity"]
    assert "a ratio above 0" in run("check", exported, exported / "lexicon", "--max-perplexity", "nan").refusal
