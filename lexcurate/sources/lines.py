"""From a file, gzipped or not, to batches of numbered lines. Every text format is read through here."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import webencodings

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.batch_sizes import MOST_ROWS
from lexcurate.sources.file_names import is_gzipped
from lexcurate.sources.limits import refuse_bomb

BATCH_BYTES = 1 << 20
"""How much of a file is decoded at a time, which sets the size of a batch. Very short lines make several."""
LONGEST_LINE = 1_000_000
"""In bytes."""
BYTE_ORDER_MARK = "\ufeff"

_START_BYTES = 1 << 15
_MOST_BYTES_IN_A_CHARACTER = 4
_CONFLICT_START = re.compile(r"<<<<<<< (?<![^\n]<<<<<<< )")
"""At the start of a line. With the marks first, the search can skip ahead to them."""
_NOT_TEXT = "holds a zero byte, so it is not text. If it is UTF-16, pass --encoding utf-16."
_UNDECODABLE = "is not {} text. Save it as UTF-8, or name its encoding, as in --encoding windows-1252."


class UndecodableText(LexcurateError):
    """A file that is not text in the encoding that it is read in."""


def read_lines(path: Path, encoding: str, *, is_input: bool = False) -> Iterator[pl.DataFrame]:
    """Yield batches of `line` (from 1) and `text`, blank lines included. Lines end at LF, CRLF or CR.

    `is_input` refuses a merge conflict, and drops the byte order marks of files that were joined end to end.
    """
    first_line = 1
    unfinished = ""
    for chunk in filter(None, read_text(path, encoding)):
        text = unfinished + chunk
        if is_input:  # In the whole text, these take a fraction of the time that they would in each line.
            text = text.removeprefix(BYTE_ORDER_MARK).replace("\n" + BYTE_ORDER_MARK, "\n")
            _refuse_conflict(path, text, first_line)
        texts = pl.Series("text", [text]).str.split("\n").explode()
        if len(text) * _MOST_BYTES_IN_A_CHARACTER > LONGEST_LINE:
            _refuse_long_lines(path, texts, first_line)

        unfinished = texts[-1]
        finished = len(texts) - 1
        for start in range(0, finished, MOST_ROWS):
            yield _with_line_numbers(texts[start : min(start + MOST_ROWS, finished)], first_line + start)
        first_line += finished

    if unfinished:
        yield _with_line_numbers(pl.Series("text", [unfinished]), first_line)


def iter_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield each line's number and text, for the formats that are parsed a line at a time."""
    for batch in read_lines(path, encoding):
        yield from batch.iter_rows()


def read_start(path: Path, encoding: str) -> list[str]:
    """Return the file's first lines, in which it declares its format. Only a first line that is very long is cut."""
    text = ""
    for chunk in read_text(path, encoding, _START_BYTES):
        text += chunk
        if len(text) >= _START_BYTES:
            lines = text.split("\n")
            return lines[:-1] or lines
    return text.split("\n")


def read_text(path: Path, encoding: str, chunk_bytes: int | None = None) -> Iterator[str]:
    """Yield the file's text in chunks, with every line ending as LF. A byte order mark overrides `encoding`."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    try:
        chunks, _ = webencodings.iter_decode(read_bytes(path, chunk_bytes or BATCH_BYTES), encoding, errors="strict")
        for chunk in map(newlines.decode, chunks):
            if (zero_offset := chunk.find("\0")) >= 0:
                raise UndecodableText(*error_at(path, line + chunk.count("\n", 0, zero_offset), _NOT_TEXT).args)
            line += chunk.count("\n")
            yield chunk
        yield newlines.decode("", final=True)
    except UnicodeDecodeError as error:
        text_before = error.object[: error.start].decode(error.encoding, "replace")
        line += newlines.decode(text_before, final=True).count("\n")
        raise UndecodableText(*error_at(path, line, _UNDECODABLE.format(error.encoding.upper())).args) from None


def read_bytes(path: Path, chunk_bytes: int) -> Iterator[bytes]:
    """Yield the file's bytes in chunks, unpacked if it is gzipped."""
    with path.open("rb") as file:
        if is_gzipped(path):
            yield from _unzip(path, file, chunk_bytes)
        else:
            while chunk := file.read(chunk_bytes):
                yield chunk


def _unzip(path: Path, packed: io.BufferedReader, chunk_bytes: int) -> Iterator[bytes]:
    """Unpack with ISA-L, because with the standard library's gzip, unpacking takes most of the reading time."""
    from isal import igzip, isal_zlib  # Imported here, so that other files start sooner.

    try:
        with igzip.IGzipFile(fileobj=packed) as file:  # type: ignore[no-untyped-call]
            unpacked_bytes = 0
            while chunk := file.read(chunk_bytes):
                unpacked_bytes += len(chunk)
                refuse_bomb(path, packed.tell(), unpacked_bytes)
                yield chunk
    except (igzip.BadGzipFile, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
        raise error_at(path, None, f"is a broken gzip file ({error}). Copy or compress it again.") from None


def _refuse_conflict(path: Path, text: str, first_line: int) -> None:
    marker = _CONFLICT_START.search(text) if "<" in text else None
    if marker:
        problem = "has the conflict markers of an unfinished merge (<<<<<<<, ======= and >>>>>>>). Resolve it first."
        raise error_at(path, first_line + text.count("\n", 0, marker.start()), problem)


def _refuse_long_lines(path: Path, texts: pl.Series, first_line: int) -> None:
    too_long = (texts.str.len_bytes() > LONGEST_LINE).arg_true()
    if len(too_long):
        problem = f"is longer than the limit of {LONGEST_LINE:,} bytes. Put one item on each line."
        raise error_at(path, first_line + too_long[0], problem)


def _with_line_numbers(texts: pl.Series, first_line: int) -> pl.DataFrame:
    return pl.DataFrame([pl.Series("line", np.arange(first_line, first_line + len(texts), dtype=np.int64)), texts])
