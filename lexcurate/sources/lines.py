"""From a file, gzipped or not, to batches of numbered lines."""

import io
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import webencodings

from lexcurate.core.errors import error_at
from lexcurate.sources.limits import refuse_bomb

BATCH_BYTES = 1 << 20
LONGEST_LINE = 1_000_000


def read_lines(path: Path, encoding: str) -> Iterator[pl.DataFrame]:
    """Batches of `line` (from 1) and `text`, blank lines included. Lines end at LF, CRLF or CR."""
    first, unfinished = 1, ""
    for piece in read_text(path, encoding):
        lines = pl.Series("text", [unfinished + piece]).str.split("\n").explode()
        _refuse_overlong(path, lines, first)
        unfinished = lines[-1]
        if len(lines) > 1:
            yield _numbered(lines[:-1], first)
            first += len(lines) - 1
    if unfinished:
        yield _numbered(pl.Series("text", [unfinished]), first)


def read_text(path: Path, encoding: str) -> Iterator[str]:
    """The text in pieces, with every line ending as LF. A byte order mark overrides `encoding`."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    try:
        pieces, _ = webencodings.iter_decode(_read_bytes(path), encoding, errors="strict")
        for piece in map(newlines.decode, pieces):
            if (nul := piece.find("\0")) >= 0:
                raise error_at(path, line + piece.count("\n", 0, nul), _NOT_TEXT)
            line += piece.count("\n")
            yield piece
        yield newlines.decode("", final=True)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line += newlines.decode(before, final=True).count("\n")
        raise error_at(path, line, _UNDECODABLE.format(error.encoding.upper())) from None


_NOT_TEXT = "holds a zero byte, so it is not text. If it is UTF-16, pass --encoding utf-16."
_UNDECODABLE = "is not {} text. Save it as UTF-8, or name its encoding, as in --encoding windows-1252."


def _read_bytes(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from _unzipped(path, file) if path.suffix.lower() == ".gz" else iter(lambda: file.read(BATCH_BYTES), b"")


def _unzipped(path: Path, packed: io.BufferedReader) -> Iterator[bytes]:
    from isal import igzip, isal_zlib  # With the standard library's gzip, unpacking takes most of the time.

    try:
        with igzip.IGzipFile(fileobj=packed) as file:  # type: ignore[no-untyped-call]
            unpacked = 0
            while chunk := file.read(BATCH_BYTES):
                refuse_bomb(path, packed.tell(), unpacked := unpacked + len(chunk))
                yield chunk
    except (igzip.BadGzipFile, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
        raise error_at(path, None, f"is a broken gzip file ({error}). Copy or compress it again.") from None


def _refuse_overlong(path: Path, lines: pl.Series, first: int) -> None:
    overlong = (lines.str.len_bytes() > LONGEST_LINE).arg_true()
    if len(overlong):
        problem = f"is longer than the limit of {LONGEST_LINE:,} bytes. Put one item on each line."
        raise error_at(path, first + overlong[0], problem)


def _numbered(lines: pl.Series, first: int) -> pl.DataFrame:
    return pl.DataFrame([pl.int_range(first, first + len(lines), eager=True).alias("line"), lines])
