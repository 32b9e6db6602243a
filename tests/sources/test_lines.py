"""From bytes to numbered lines."""

import codecs
import gzip
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.sources.lines import LONGEST_LINE, read_lines

ENCODINGS = [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("utf-16-le", codecs.BOM_LE), ("utf-16-be", codecs.BOM_BE)]
"""Each with the byte order mark to write."""


def numbered_lines(path, encoding="utf-8"):
    return [row for batch in read_lines(path, encoding) for row in batch.select("line", "text").iter_rows()]


@given(
    lines=st.lists(st.text('a7 ",\té京🎬\u2028\x0c\x85', max_size=6), max_size=6),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    ended=st.booleans(),
    encoding=st.sampled_from(ENCODINGS),
    zipped=st.booleans(),
    batch=st.integers(1, 12),
)
def test_lines_survive_any_ending_encoding_and_batch_size(
    tmp_path_factory, lines, ending, ended, encoding, zipped, batch
):
    lines = [*lines, "last"]
    codec, byte_order_mark = encoding
    text = ending.join(lines) + (ending if ended else "")
    data = byte_order_mark + text.encode(codec)
    path = tmp_path_factory.getbasetemp() / ("lines.txt.gz" if zipped else "lines.txt")
    path.write_bytes(gzip.compress(data) if zipped else data)
    with mock.patch("lexcurate.sources.lines.BATCH_BYTES", batch):
        assert numbered_lines(path) == list(enumerate(lines, 1))


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_LE])
def test_an_empty_file_has_no_lines(make, data):
    assert numbered_lines(make({"a.txt": data}) / "a.txt") == []


def test_the_named_encoding_applies_unless_there_is_a_mark(make):
    root = make({"old.txt": "Café".encode("cp1252"), "marked.txt": "Café".encode("utf-8-sig")})
    assert (
        numbered_lines(root / "old.txt", "windows-1252")
        == numbered_lines(root / "marked.txt", "windows-1252")
        == [(1, "Café")]
    )


@pytest.mark.parametrize("batch", [1, 2, 3, 4, 5, 6, 1000])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_undecodable_bytes_are_reported_on_their_line(make, monkeypatch, batch, ending):
    monkeypatch.setattr("lexcurate.sources.lines.BATCH_BYTES", batch)
    with pytest.raises(LexcurateError, match=r"a\.txt, line 3: is not UTF-8"):
        numbered_lines(make({"a.txt": ending.join([b"one", b"two", b"\xffthree", b"four"])}) / "a.txt")


def test_utf16_without_a_mark_is_not_misread(make):
    with pytest.raises(LexcurateError, match="--encoding utf-16"):
        numbered_lines(make({"a.txt": "Paris\n".encode("utf-16-le")}) / "a.txt")


def test_a_file_with_no_line_breaks_is_refused(make):
    with pytest.raises(LexcurateError, match="line 2: is longer"):
        numbered_lines(make({"a.txt": "a\n" + "b" * (LONGEST_LINE + 1)}) / "a.txt")
