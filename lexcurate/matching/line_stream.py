"""The lines of a file or a pipe, as soon as they arrive.

`sources.lines` waits until it has a whole batch, which a program that talks to us through a pipe would never send.
"""

import codecs
import io
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import webencodings

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.sources.file_names import is_gzipped
from lexcurate.sources.lines import BATCH_BYTES, LONGEST_LINE, read_text

_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
_STDIN = Path("stdin")
_NOT_TEXT = "holds a zero byte, so it is not text. If it is UTF-16, pass --encoding utf-16."
_TOO_LONG = f"is longer than the limit of {LONGEST_LINE:,} characters. Put a sentence or a paragraph on each line."
_UNDECODABLE = "is not {} text. Save it as UTF-8, or name its encoding, as in --encoding windows-1252."


def stream_lines(path: Path | None, encoding: str) -> Iterator[list[str]]:
    """Yield batches of the lines of a file, or of stdin, without their ends. A byte order mark overrides `encoding`.

    Lines end at LF, CRLF or CR. A batch is whatever one read brings, so it is large unless the writer is slow.
    """
    if path is None:
        if sys.stdin is None:
            raise LexcurateError("There is no stdin to read. Name a file.")
        yield from _lines_of(_decode(sys.stdin.buffer, encoding), _STDIN)  # type: ignore[arg-type]
    elif is_gzipped(path):
        yield from _lines_of(read_text(path, encoding), path)
    else:
        with path.open("rb") as file:
            yield from _lines_of(_decode(file, encoding), path)


def _lines_of(chunks: Iterable[str], path: Path) -> Iterator[list[str]]:
    """Yield the lines up to the first that is not text or is too long, and then raise an error that names it."""
    lines_read = 0
    try:
        for lines in _split_lines(chunks):
            yield lines
            lines_read += len(lines)
    except _BadLineError as error:
        raise error_at(path, lines_read + 1, str(error)) from None


class _BadLineError(Exception):
    """Raised where the line's number is not known. The message says what is wrong with the line."""


def _decode(file: io.BufferedIOBase, encoding: str) -> Iterator[str]:
    chunks = iter(partial(file.read1, BATCH_BYTES), b"")
    first_chunk, encoding = _read_byte_order_mark(chunks, encoding)
    decoder = webencodings.lookup(encoding).codec_info.incrementaldecoder()
    chunk: bytes | None = first_chunk
    while True:
        problem = None
        state = decoder.getstate()
        try:
            text = decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeDecodeError as error:
            problem = _UNDECODABLE.format(encoding.upper())
            decoder.setstate((b"", state[1]))  # The error's bytes begin with those that the decoder was holding.
            text = decoder.decode(error.object[: error.start])

        text, zero, _ = text.partition("\0")
        yield text
        if zero or problem:
            raise _BadLineError(_NOT_TEXT if zero else problem)
        if chunk is None:
            return
        chunk = next(chunks, None)


def _read_byte_order_mark(chunks: Iterator[bytes], encoding: str) -> tuple[bytes, str]:
    """Return the first bytes after any mark, and their encoding.

    `webencodings.iter_decode` waits for three bytes, and so would not answer a first line that is shorter.
    """
    start = b""
    for chunk in chunks:
        start += chunk
        for mark, marked_encoding in _BYTE_ORDER_MARKS.items():
            if start.startswith(mark):
                return start.removeprefix(mark), marked_encoding
        if not any(mark.startswith(start) for mark in _BYTE_ORDER_MARKS):
            break
    return start, encoding


def _split_lines(chunks: Iterable[str]) -> Iterator[list[str]]:
    """Yield the lines that each chunk finishes. A CR ends its line at once, without waiting to see if an LF follows."""
    unfinished = ""
    follows_return = False
    for chunk in filter(None, chunks):
        text = chunk.removeprefix("\n") if follows_return else chunk
        follows_return = chunk.endswith("\r")
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        lines[0] = unfinished + lines[0]
        if len(lines[0]) > LONGEST_LINE:  # The others lie within one chunk, so they cannot fill the memory.
            raise _BadLineError(_TOO_LONG)
        unfinished = lines.pop()
        if lines:
            yield lines

    if unfinished:
        yield [unfinished]
