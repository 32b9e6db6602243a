"""Each awkward workspace gives a sensible result, or one line that names the cause."""

import gzip
import sys

import pytest
from workspaces import lines_of

from lexcurate.core.setting_values import METHODS

pytestmark = pytest.mark.slow

CITIES = {"gazetteers/city.txt": ["Oslo", "New York"]}
LOGS = {"logs/a.txt": ["fly to oslo", "the weather in new york"]}
ZIPPED = gzip.compress(b"Oslo\nRome\n" * 50, mtime=0)
WORKABLE = {
    "an empty list": (CITIES | LOGS | {"gazetteers/film.txt": ""}, 2, "film is empty"),
    "all lists empty": (LOGS | {"gazetteers/city.txt": "\n \n"}, 0, "city is empty"),
    "no logs": (CITIES, 2, "no logs"),
    "empty evidence": (CITIES | dict.fromkeys(["logs/a.txt", "clicks/a.tsv", "kg/a.tsv"], "\n"), 2, "no logs"),
    "logs that match nothing": (CITIES | {"logs/a.txt": ["set an alarm"]}, 2, "No entry matches"),
    "logs with no words": (CITIES | {"logs/a.txt": ["?", "..."]}, 2, "No entry matches"),
    "one entry": ({"gazetteers/city.txt": "Oslo", "logs/a.txt": "oslo"}, 1, ""),
    "entries with no words": (LOGS | {"gazetteers/city.txt": ["?", "-", "\u200b"]}, 3, "No entry matches"),
    "a list only inside another": (CITIES | LOGS | {"gazetteers/shire.txt": ["York"]}, 3, "shire matches nothing"),
    "only clicks": (CITIES | {"clicks/a.tsv": ["oslo\tvisit.example"]}, 2, "no logs"),
    "clicks that match nothing": (CITIES | LOGS | {"clicks/a.tsv": ["rome\tvisit.example"]}, 2, ""),
    "a graph with no types": (CITIES | LOGS | {"kg/a.tsv": ["Oslo\tcapital of\tNorway"]}, 2, "a.tsv gives no types"),
    "another language": (CITIES | {"logs/a.txt": ["wie ist das wetter heute in oslo bitte"]}, 2, ""),
}


@pytest.mark.parametrize(("files", "total", "warning"), WORKABLE.values(), ids=WORKABLE)
def test_it_works(run, make, tmp_path, files, total, warning):
    root = make(files)
    selected = run("select", root, "--size", 1)
    assert (selected.status, warning in selected.err) == (0, True), selected.err
    assert len(run("queue", root, "--json").json) == total
    assert run("export", root, "--out", tmp_path / "out", "--format", "parquet", "--json").json["total"] == total
    for method in METHODS:
        flags = ["--method", method, "--size", 99, "--bins", "auto", "--json"]
        assert run("export", root, "--out", tmp_path / "out", *flags).json["kept"] == total
    assert sum(len(lines_of(path)) for path in (tmp_path / "out").glob("*.txt")) == total


@pytest.mark.parametrize("command", ["open", "select", "queue"])
def test_a_missing_folder(run, tmp_path, command):
    assert "nowhere does not exist" in run(command, tmp_path / "nowhere").refusal


def test_a_file_instead_of_a_folder(run, make):
    report = run("select", make(CITIES) / "gazetteers/city.txt", "--json").json
    assert [summary["list"] for summary in report["lists"]] == ["city"]


def test_a_folder_with_no_lists(run, make):
    assert "holds no lists" in run("select", make({"gazetteers/README.md": "Soon."})).refusal


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gazetteers/b.txt", b"Oslo\nMalm\xf6\n", "line 2: is not UTF-8"),
        ("logs/b.txt", b"to malm\xf6", "line 1: is not UTF-8"),
        ("clicks/b.tsv", b"malm\xf6\ta.example\n", "line 1: is not UTF-8"),
        ("kg/b.tsv", b"Malm\xf6\ttype\tcity\n", "line 1: is not UTF-8"),
        ("gazetteers/b.txt.gz", ZIPPED[:-12], "broken gzip"),
        ("gazetteers/b.txt.gz", ZIPPED[:10] + b"\xff" * 20, "broken gzip"),
        ("logs/b.txt.gz", b"not zipped", "broken gzip"),
        ("gazetteers/b.csv", b"place,size\nOslo,1\n", "--entry-column"),
        ("logs/b.jsonl", b'{"said": "hi", "by": "me"}\n', "--text-column"),
        ("logs/b.ndjson", b'{"text": "hi"\n', "not a JSON object"),
        ("gazetteers/b.txt.bz2", b"BZh91AY&SY\xff", "is an archive"),
        ("decisions/b.jsonl", b"=======\n", "line 1: is not a decision record"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named(run, make, name, content, cause):
    message = run("select", make(CITIES | {name: content})).refusal
    assert name in message
    assert cause in message


def test_the_encoding_flag_reads_what_was_refused(run, make):
    root = make({"gazetteers/city.txt": b"Malm\xf6\n"})
    assert [each["entry"] for each in run("queue", root, "--encoding", "latin-1", "--json").json] == ["Malmö"]


def test_a_link_to_nothing_is_named(run, make):
    (make(CITIES) / "gazetteers/film.txt").symlink_to("moved.txt")
    assert "film.txt" in run("select", make(CITIES)).refusal


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have no such names.")
@pytest.mark.parametrize(("folder", "name"), [("a", "gazetteers/caf\udce9.txt"), ("a", "logs/\udce9"), ("\udce9", "a")])
def test_a_name_that_is_not_unicode_is_refused(run, make, folder, name):
    assert "Rename it" in run("select", make(CITIES | {name: "Oslo"}, folder)).refusal


@pytest.mark.parametrize("folder", ["lists [2020]", "a*b {c} 100%20 year=1 é #?"])
def test_odd_characters_in_names_are_not_patterns(run, make, folder):
    root = make(LOGS | {f"gazetteers/{folder}.txt": ["Oslo"]}, folder)
    assert run("export", root, "--out", root / folder, "--format", "parquet").status == 0
    assert [(each["list"], each["count"]) for each in run("queue", root, "--json").json] == [(folder, 1)]


def test_files_of_one_name_are_one_list_and_clutter_is_none(run, make):
    clutter = dict.fromkeys(["gazetteers/.DS_Store", "gazetteers/README.md", "gazetteers/city.txt~"], b"\xff\0")
    root = make(CITIES | clutter | {"gazetteers/city.txt.gz": ZIPPED, "gazetteers/us.state.TXT": "Ohio"})
    lists = run("select", root, "--json").json["lists"]
    assert [(each["list"], each["total"]) for each in lists] == [("city", 3), ("us.state", 1)]
