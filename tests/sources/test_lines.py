"""From bytes to numbered lines."""

import codecs
import gzip
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.sources import lines as text

MARKS = [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("utf-16-le", codecs.BOM_LE), ("utf-16-be", codecs.BOM_BE)]


def numbered(path, encoding="utf-8"):
    return [row for batch in text.read_lines(path, encoding) for row in batch.select("line", "text").iter_rows()]


@given(
    lines=st.lists(st.text('a7 ",\té京🎬\u2028\x0c\x85', max_size=6), max_size=6),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    ended=st.booleans(),
    mark=st.sampled_from(MARKS),
    zipped=st.booleans(),
    batch=st.integers(1, 12),
)
def test_lines_survive_any_ending_mark_and_batch_size(tmp_path_factory, lines, ending, ended, mark, zipped, batch):
    lines = [*lines, "last"]
    data = mark[1] + (ending.join(lines) + ending * ended).encode(mark[0])
    path = tmp_path_factory.getbasetemp() / ("lines.txt.gz" if zipped else "lines.txt")
    path.write_bytes(gzip.compress(data) if zipped else data)
    with mock.patch.object(text, "BATCH_BYTES", batch):
        assert numbered(path) == list(enumerate(lines, 1))


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_LE])
def test_an_empty_file_has_no_lines(make, data):
    assert numbered(make({"a.txt": data}) / "a.txt") == []


def test_the_named_encoding_applies_unless_there_is_a_mark(make):
    root = make({"old.txt": "Café".encode("cp1252"), "marked.txt": "Café".encode("utf-8-sig")})
    assert numbered(root / "old.txt", "windows-1252") == numbered(root / "marked.txt", "windows-1252") == [(1, "Café")]


@pytest.mark.parametrize("batch", [1, 2, 3, 4, 5, 6, 1000])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_undecodable_bytes_are_placed_on_their_line(make, monkeypatch, batch, ending):
    monkeypatch.setattr(text, "BATCH_BYTES", batch)
    with pytest.raises(LexcurateError, match=r"a\.txt, line 3: is not UTF-8"):
        numbered(make({"a.txt": ending.join([b"one", b"two", b"\xffthree", b"four"])}) / "a.txt")


def test_utf16_without_a_mark_is_not_misread(make):
    with pytest.raises(LexcurateError, match="--encoding utf-16"):
        numbered(make({"a.txt": "Paris\n".encode("utf-16-le")}) / "a.txt")


def test_a_file_with_no_line_breaks_is_refused(make):
    with pytest.raises(LexcurateError, match="line 2: is longer"):
        numbered(make({"a.txt": "a\n" + "b" * (text.LONGEST_LINE + 1)}) / "a.txt")
