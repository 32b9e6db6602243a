"""Fitting a selection to a target for speech: each phrase once, best first, and back to its entry."""

import csv

import pytest
from workspaces import invented, write_files

from lexcurate import LexcurateError, Matcher, Workspace

FILES = {
    "gazetteers/band.csv": [
        "name,id,synonyms,weight",
        "Velin-182,b1,,9",
        "Orsa,b2,,8",
        "Marlow & Finch,b3,the finches|M and F,7",
        "Dunmor 365,b4,,6",
        "!!!,b5,,5",
        "Askel (band),b6,,4",
    ],
    "gazetteers/song.txt": ["Orsa", "Tarnby", "Askel (1999)", "Askel (2004)", "Kellow", "Brisk Lune"],
    "logs/log.txt": [
        *["play velin 182"] * 9,
        *["play marlow and finch"] * 8,
        *["play the finches"] * 4,
        *["play dunmor three hundred sixty five"] * 6,
        *["play orsa"] * 5,
        *["play tarnby"] * 3,
        "play askel 1999",
    ],
}
ALL_PHRASES = {
    *("Velin one eighty two", "Orsa", "Marlow and Finch", "the finches", "M and F"),
    *("Dunmor three hundred sixty five", "Askel", "Tarnby", "Kellow", "Brisk Lune"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("speech"), FILES)


def phrases_in(out):
    return [line.rpartition(" :")[0] for line in (out / "hotwords.txt").read_text("utf-8").splitlines()]


def side_file(out):
    with (out / "phrases.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_each_phrase_is_said_once_and_maps_back(root, out):
    manifest = Workspace(root, size="100%").export(out, format="hotwords")
    assert sorted(phrases_in(out)) == sorted(ALL_PHRASES)
    assert [row["phrase"] for row in side_file(out)] == phrases_in(out)
    assert manifest["kept"] == 8
    lost = sorted((row["entry"].split()[0], row["reason"]) for row in manifest["left_out"])
    assert lost == [
        ("!!!", "has no spoken form in this language"),
        *((entry, "is said like a better entry") for entry in ("Askel", "Askel", "Orsa")),
    ]

    matcher = Matcher(out)
    for text in ("PLAY VELIN ONE EIGHTY TWO", "play velin 182"):
        assert [(match.list, match.entry, match.ids) for match in matcher(text)] == [("band", "Velin-182", ("b1",))]
    assert [match.entry for match in matcher("THE FINCHES")] == ["Marlow & Finch"]
    assert [(match.list, match.ids) for match in matcher("ORSA")] == [("band", ("b2",)), ("song", ())]


@pytest.mark.parametrize("size", [4, *(pytest.param(size, marks=pytest.mark.slow) for size in (1, 3, 9))])
def test_a_size_counts_phrases_and_is_filled(root, out, size):
    Workspace(root, size=size).export(out, format="hotwords")
    phrases = phrases_in(out)
    assert len(set(phrases)) == len(phrases) == size
    assert set(phrases) <= ALL_PHRASES - {"M and F"}  # A synonym that nobody has said waits for all the entries.


@pytest.mark.slow
def test_a_budget_for_each_list_counts_phrases_too(root, out):
    Workspace(root, per_list=3).export(out, format="hotwords")
    assert sorted(row["list"] for row in side_file(out)) == ["band"] * 3 + ["song"] * 3
    assert len(set(phrases_in(out))) == 6


@pytest.mark.slow
def test_a_cap_on_bytes_is_filled_best_first_and_checked(root, out, run):
    Workspace(root, size="100%").export(out, format="hotwords")
    lines = (out / "hotwords.txt").read_bytes().splitlines(keepends=True)
    Workspace(root, max_bytes=len(b"".join(lines[:2]))).export(out, format="hotwords")
    assert (out / "hotwords.txt").read_bytes() == b"".join(lines[:2])
    assert run("check", root, out).status == 0

    Workspace(root, max_phrases=3).export(out, format="hotwords")
    manifest = out / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"max_phrases": 3', '"max_phrases": 2'))
    assert "has 3 phrases, and the format allows 2" in run("check", root, out).out


@pytest.mark.slow
def test_a_shared_phrase_goes_to_the_accepted_entry_and_a_rejected_title_is_never_said(make, out):
    workspace = Workspace(make(FILES), size="100%")
    for name in ("song", "band"):
        workspace.decide(name, "Orsa", "accept")
        workspace.export(out, format="hotwords")
        assert [row["list"] for row in side_file(out) if row["phrase"] == "Orsa"] == [name]
        workspace.decide(name, "Orsa", "clear")

    workspace.decide("song", "Askel (1999)", "reject")
    workspace.decide("song", "Askel (2004)", "reject")
    workspace.decide("band", "Askel", "reject")
    workspace.export(out, format="hotwords")
    assert "Askel" not in phrases_in(out)


@pytest.mark.slow
def test_accepted_entries_pass_the_budget_but_not_a_cap(make, out):
    root = make(FILES)
    for entry in ("Marlow & Finch", "Orsa"):
        Workspace(root).decide("band", entry, "accept")
    Workspace(root, size=1).export(out, format="hotwords")
    assert sorted(phrases_in(out)) == ["Marlow and Finch", "Orsa", "the finches"]
    manifest = Workspace(root, max_phrases=1).export(out, format="hotwords")
    assert len(phrases_in(out)) == 1
    assert any("1 ACCEPTED entry is left out" in warning for warning in manifest["warnings"])


@pytest.mark.slow
def test_a_recogniser_that_writes_digits_gets_names_as_written(root, out):
    Workspace(root, size="100%").export(out, format="google-speech")
    phrases = [row["phrase"] for row in side_file(out)]
    assert {"Velin-182", "Marlow & Finch", "Askel", "the finches"} <= set(phrases)
    assert "!!!" not in phrases
    assert "marlow and finch" not in [phrase.lower() for phrase in phrases]
    assert [match.entry for match in Matcher(out)("play marlow and finch")] == ["Marlow & Finch"]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_edited_file_is_matched_as_it_is_now(root, out, encoding):
    Workspace(root, size="100%").export(out, format="hotwords")
    (out / "hotwords.txt").write_bytes("Tarnby :3\r\n\r\nNew Name\r\n".encode(encoding))
    with pytest.warns(UserWarning, match="has changed"):
        matches = Matcher(out)("orsa tarnby new name")
    assert [(match.list, match.entry) for match in matches] == [("song", "Tarnby"), ("hotwords", "New Name")]

    (out / "hotwords.txt").write_text("Some other file\n")
    with pytest.raises(LexcurateError, match="Export it again"):
        Matcher(out)


@pytest.mark.slow
def test_an_export_has_not_changed_since_itself(make, run):
    root = make(FILES)
    for _ in range(2):
        assert run("export", root, "--format", "hotwords", "--size", "6", "--out", root / "lexicon").status == 0
    assert Workspace(root).queue("changed").is_empty()


@pytest.mark.parametrize(
    ("format", "cap"),
    [
        ("transcribe", {"max_bytes": 10}),
        pytest.param("transcribe", {"max_bytes": 40}, marks=pytest.mark.slow),
        pytest.param("keyterms", {"max_tokens": 1}, marks=pytest.mark.slow),
        pytest.param("hotwords", {"max_bytes": 5}, marks=pytest.mark.slow),
    ],
)
def test_a_cap_with_no_room_for_a_phrase_is_refused(root, out, format, cap):
    with pytest.raises(LexcurateError, match=r"--max-\w+ \d+ leaves no room for even the best phrase"):
        Workspace(root, **cap).export(out, format=format)
    assert not (out / "manifest.json").exists()


@pytest.mark.slow
def test_a_list_gets_no_room_for_the_gains_of_its_refused_entries(make, out):
    unspellable = [f"{name} Ёж" for name in invented(4, "ow")]
    rare = invented(4, "ith")
    common = invented(4, "burg")
    log = [f"play {name}" for name in unspellable * 30 + common * 10 + rare * 2]
    root = make({"gazetteers/band.txt": unspellable + rare, "gazetteers/song.txt": common, "logs/log.txt": log})
    Workspace(root, size=4, language="en").export(out, format="transcribe")
    assert sorted(row["entry"] for row in side_file(out)) == sorted(common)


@pytest.mark.slow
def test_a_short_list_with_no_budget_ships_its_inner_hot_words_with_a_warning(make, out):
    root = make({"gazetteers/film.txt": ["Orsa", "Orsa Velindunmor"]})
    manifest = Workspace(root).export(out, format="hotwords")
    assert sorted(phrases_in(out)) == ["Orsa", "Orsa Velindunmor"]
    assert any("1 hot word cuts short the boost of longer ones: 'Orsa'" in line for line in manifest["warnings"])

    Workspace(root, size=2).export(out, format="hotwords")
    assert phrases_in(out) == ["Orsa Velindunmor"]


@pytest.mark.slow
def test_a_short_list_says_an_everyday_title_unless_the_logs_show_harm(make, out):
    log = [*(f"turn the {thing} up a bit" for thing in invented(30, "ith")), *["watch tarnby kellow"] * 5]
    films = ["Tarnby Kellow", "Up (Orsa Velin film)", "Yesterday (Orsa Velin film)"]
    Workspace(make({"gazetteers/film.txt": films, "logs/log.txt": log})).export(out, format="hotwords")
    assert sorted(phrases_in(out)) == ["Tarnby Kellow", "Yesterday"]


@pytest.mark.slow
def test_a_synonym_tells_a_persons_suffix_from_a_sequel(make, out):
    root = make({"gazetteers/band.csv": ["name,synonyms", "Orsa Velin III,Orsa Velin the third"]})
    Workspace(root).export(out, format="hotwords")
    assert phrases_in(out) == ["Orsa Velin the third"]
