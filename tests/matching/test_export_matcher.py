"""`lexcurate.Matcher`: what it finds, in an export of any format, and what it refuses."""

import itertools
import pickle
import random
import shutil
import subprocess
import sys

import pytest

from lexcurate import LexcurateError, Matcher, Workspace
from lexcurate.core.catalogue import FORMATS


def found(matcher, text):
    return [(text[match.start : match.end], match.list, match.entry, list(match.ids)) for match in matcher(text)]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.slow
def test_every_format_gives_the_same_entries_offsets_and_ids(small_workspace, tmp_path, format):
    Workspace(small_workspace).export(tmp_path, format=format, bins=[2])
    matcher = Matcher(tmp_path)
    assert [match[:5] for match in matcher.match("🙂 ZURICH or Springfield, OR")] == [
        (2, 8, "city", "Zürich", ("c5",)),
        (12, 23, "city", "Springfield", ("c3", "c4")),
        (12, 23, "rock band", "Springfield", ()),
        (25, 27, "state", "OR", ()),
    ]
    assert found(matcher, "to the big apple") == [("big apple", "city", "New York City", ["c1"])]


def test_a_match_gives_way_only_to_one_that_contains_it(lexicon):
    assert [match[0] for match in found(Matcher(lexicon), "new york city lights")] == [
        "new york city",
        "york city lights",
    ]


def test_a_shared_synonym_matches_each_of_its_entries(lexicon):
    assert sorted(match.entry for match in Matcher(lexicon)("at the harbour")) == ["Port Quill", "Port Velin"]


@pytest.mark.parametrize(
    ("text", "entry"), [("METALLICA", "Metallica"), ("meta\u0300llica", "Metàllica"), ("metállica", "Metàllica")]
)
def test_of_several_spellings_the_one_written_matches_or_else_the_best(lexicon, text, entry):
    assert found(Matcher(lexicon), text) == [(text, "rock band", entry, [])]


def test_a_match_has_its_bin(small_workspace, lexicon, tmp_path):
    Workspace(small_workspace).export(tmp_path / "binned", bins=[1])
    assert [match.bin for match in Matcher(tmp_path / "binned")("Metàllica, Metallica")] == [1, 2]
    assert Matcher(lexicon)("Metallica")[0].bin is None
    Workspace(small_workspace).export(tmp_path / "table", format="parquet")
    assert Matcher(tmp_path / "table")("Metallica")[0].bin is None


def test_many_texts_give_what_each_gives_alone(lexicon):
    words = ["nyc", "New York", "city", "lights", "the harbour", "Metallica", "metállica", "OR", "or", "Springfield's"]
    words += ["", ".", "\n", "\ud83d", "é🙂"]
    rng = random.Random(0)
    texts = [" ".join(rng.choices(words, k=rng.randrange(6))) for _ in range(300)]
    matcher = Matcher(lexicon)
    one_by_one = [matcher.match(text) for text in texts]
    assert sum(map(len, one_by_one)) > 300
    assert list(matcher.match_many(iter(texts))) == one_by_one
    assert list(matcher.match_many(["nothing here"] * 99)) == [[]] * 99
    assert list(pickle.loads(pickle.dumps(matcher)).match_many(texts)) == one_by_one


def test_an_endless_stream_is_read_only_as_far_as_needed(lexicon):
    results = Matcher(lexicon).match_many(itertools.cycle(["nyc", "rome"]))
    assert [len(matches) for matches in itertools.islice(results, 3)] == [1, 0, 1]


def test_what_is_not_text_is_refused(lexicon):
    matcher = Matcher(lexicon)
    with pytest.raises(LexcurateError, match="not bytes"):
        matcher.match(b"nyc")
    with pytest.raises(LexcurateError, match="For one, use match"):
        matcher.match_many("nyc")
    with pytest.raises(LexcurateError, match="index 1 is NoneType"):
        list(matcher.match_many(["nyc", None]))
    with pytest.raises(LexcurateError, match="must be a string or a path"):
        Matcher(None)


def test_an_export_that_keeps_nothing_matches_nothing(make, tmp_path):
    workspace = Workspace(make({"gazetteers/city.txt": ["Oslo"]}), language="none")
    workspace.decide("city", "Oslo", "reject")
    for format in ("txt", "parquet", "csv", "xlsx", "spacy"):
        workspace.export(tmp_path / format, format=format)
        matcher = Matcher(tmp_path / format)
        assert list(matcher.match_many(["Oslo"] * 99)) == [matcher("Oslo")] * 99 == [[]] * 99


def test_an_export_of_the_first_release_is_matched(stored_v1):
    best = (stored_v1 / "lexicon/city.bin1.txt").read_text(encoding="utf-8").strip()
    assert Matcher(stored_v1 / "lexicon")(f"to {best}") == [(3, 3 + len(best), "city", best, (), 1)]


def test_an_edited_export_is_matched_as_it_is_with_a_warning(lexicon, tmp_path, run):
    (lexicon / "city.txt").write_text("Zürich\nOslo\n", encoding="utf-8")
    with pytest.warns(UserWarning, match="city.txt has changed") as caught:
        matcher = Matcher(lexicon)
    assert caught[0].filename == __file__
    assert found(matcher, "nyc, zurich, oslo") == [("zurich", "city", "Zürich", ["c5"]), ("oslo", "city", "Oslo", [])]

    (tmp_path / "in.txt").write_text("oslo")
    outcome = run("match", lexicon, tmp_path / "in.txt")
    assert (outcome.status, outcome.err.count("warning: "), "city: Oslo" in outcome.out) == (0, 1, True)


@pytest.mark.filterwarnings("error")
def test_line_ends_that_git_converted_do_no_harm(lexicon):
    for path in lexicon.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert found(Matcher(lexicon), "nyc") == [("nyc", "city", "New York City", ["c1"])]


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("manifest.json", None, "is not an export"),
        ("manifest.json", lambda old: b'{"name": "an app"}', "not a manifest that lexcurate wrote"),
        ("manifest.json", lambda old: b'{"incomplete": true,' + old[1:], "interrupted"),
        ("manifest.json", lambda old: old.replace(b'"settings"', b'"x"'), "has lost"),
        ("manifest.json", lambda old: old.replace(b'"txt"', b"7"), "has lost"),
        ("manifest.json", lambda old: old.replace(b'"lists"', b'"x"'), "Export it again"),
        ("city.txt", None, "city.txt: is missing"),
        ("city.txt", lambda old: old + b"\xff", "city.txt, line 7"),
        ("ids.tsv", lambda old: b"\xff", "ids.tsv: is not as lexcurate wrote it"),
    ],
)
def test_a_damaged_export_is_refused(lexicon, name, change, words):
    path = lexicon / name
    if change is None:
        path.unlink()
    else:
        path.write_bytes(change(path.read_bytes()))
    with pytest.raises(LexcurateError, match=words):
        Matcher(lexicon)


@pytest.mark.parametrize(
    ("path", "words"), [(".", "is a workspace"), ("lexicon/city.txt", "is a file"), ("nowhere", "does not exist")]
)
def test_another_path_is_refused(small_workspace, path, words):
    with pytest.raises(LexcurateError, match=words):
        Matcher(small_workspace / path)


def test_matching_needs_no_workspace_and_does_not_import_the_ranking(small_workspace, tmp_path):
    folder = shutil.copytree(small_workspace / "lexicon", tmp_path / "alone")
    program = "import sys, lexcurate; print(lexcurate.Matcher(sys.argv[1])('nyc')[0].entry); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", program, folder], capture_output=True, text=True, check=True).stdout
    entry, modules = printed.splitlines()
    assert entry == "New York City"
    assert not {"lexcurate.ranking", "lexcurate.evidence", "scipy", "textual"} & set(modules.split())
