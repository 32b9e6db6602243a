"""`lexcurate match`: a line out for every line in, from a file or a pipe."""

import gzip
import json
import subprocess
import sys

import pytest

from lexcurate.matching import line_stream

LINES = ["to nyc ", "", "\tZürich\u2028\x0b\x85 too", "last"]
TEXT = "\n".join(LINES)


def objects(printed):
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize("read_size", [1, 1 << 20])
@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("plain.txt", TEXT.encode(), []),
        ("windows.txt", (TEXT + "\n").replace("\n", "\r\n").encode("utf-8-sig"), []),
        ("returns.txt", TEXT.replace("\n", "\r").encode(), []),
        ("marked.txt", TEXT.encode("utf-16"), ["--encoding", "latin-1"]),
        ("unmarked.txt", TEXT.encode("utf-16-be"), ["--encoding", "utf-16be"]),
        ("packed.txt.gz", gzip.compress(TEXT.encode(), mtime=0), []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_line_gets_an_object(lexicon, tmp_path, run, monkeypatch, read_size, name, content, flags):
    monkeypatch.setattr(line_stream, "BATCH_BYTES", read_size)
    (tmp_path / name).write_bytes(content)
    lines = objects(run("match", lexicon, tmp_path / name, "--json", *flags).out)
    assert [line["text"] for line in lines] == LINES
    assert [[match["start"] for match in line["matches"]] for line in lines] == [[3], [], [1], []]
    assert lines[0]["matches"] == [
        {"start": 3, "end": 6, "list": "city", "entry": "New York City", "ids": ["c1"], "bin": None}
    ]


def test_without_json_each_match_is_under_its_line(lexicon, tmp_path, run):
    (tmp_path / "in.txt").write_text("to nyc\n\x1bno\n")
    assert run("match", lexicon, tmp_path / "in.txt").out == "to nyc\n  3-6 nyc -> city: New York City [c1]\n␛no\n"


@pytest.mark.parametrize("read_size", [1, 1 << 20])
@pytest.mark.parametrize("bad_line", [b"Z\xfcrich\nmore", b"cut \xc3", b"n\0y\0c\0"])
def test_a_line_that_is_not_text_is_named_after_those_before_it(
    lexicon, tmp_path, run, monkeypatch, read_size, bad_line
):
    monkeypatch.setattr(line_stream, "BATCH_BYTES", read_size)
    (tmp_path / "in.txt").write_bytes("nyc\r\né\n".encode() + bad_line)
    outcome = run("match", lexicon, tmp_path / "in.txt", "--json")
    assert (outcome.status, [line["text"] for line in objects(outcome.out)]) == (2, ["nyc", "é"])
    assert "in.txt, line 3:" in outcome.err
    assert "--encoding" in outcome.err


def test_a_line_with_no_end_in_sight_is_refused(lexicon, tmp_path, run):
    (tmp_path / "in.txt").write_text("nyc\n" + "x" * 3_000_000)
    outcome = run("match", lexicon, tmp_path / "in.txt", "--json")
    assert (outcome.status, len(objects(outcome.out))) == (2, 1)
    assert "line 2: is longer than the limit" in outcome.err


def test_wrong_arguments_are_refused(lexicon, tmp_path, run):
    assert "none.txt" in run("match", lexicon, tmp_path / "none.txt").refusal
    assert str(tmp_path) in run("match", lexicon, tmp_path).refusal
    assert "name of an encoding" in run("match", lexicon, "--encoding", "klingon").refusal
    assert "is not an export" in run("match", tmp_path).refusal


@pytest.mark.parametrize("file", [[], ["-"]])
def test_a_pipe_is_answered_line_by_line_until_its_reader_leaves(lexicon, file):
    command = [sys.executable, "-m", "lexcurate", "match", lexicon, *file, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        for line, count in [(b"\n", 0), (b"nyc\r\n", 1)]:
            process.stdin.write(line)
            process.stdin.flush()
            assert len(json.loads(process.stdout.readline())["matches"]) == count

        process.stdout.close()
        process.stdin.write(b"nyc\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
