r"""The ARPA format. Its numbers are logarithms in base 10, and an n-gram that is no history has no back-off weight.

    \data\
    ngram 1=3
    ngram 2=1

    \1-grams:
    -99.000000  <s>       -0.301030
    ...
    \2-grams:
    -0.176091   <s> play

    \end\
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from isal import igzip

from lexcurate.algorithms.arrays import Array, slices
from lexcurate.core.files import scratch_name, sync, writing
from lexcurate.lm.arpa.ngrams import Levels, words_of
from lexcurate.lm.corpus import BOUNDARY
from lexcurate.lm.marks import START
from lexcurate.sources.file_names import is_gzipped

_DECIMALS = 6
_NEVER = -99.0
"""By custom, the log probability of the start, which is never predicted."""
_BATCH_LINES = 1 << 17


def write_arpa(path: Path, levels: Levels, spellings: list[str]) -> None:
    """Write the file whole or not at all, and gzipped if its name says so."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(scratch_name())
    try:
        with writing(path), scratch.open("wb") as file:
            if is_gzipped(path):
                # With no name and no time in its header, the same model gives the same bytes.
                with igzip.IGzipFile("", "wb", fileobj=file, mtime=0) as packed:  # type: ignore[no-untyped-call]
                    packed.writelines(_chunks(levels, spellings))
            else:
                file.writelines(_chunks(levels, spellings))
        sync(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def size_of(levels: Levels, spellings: list[str]) -> int:
    """Return the bytes of the file, before any compression."""
    return sum(map(len, _chunks(levels, spellings)))


def ngram_counts(levels: Levels) -> list[int]:
    """Return the number of lines of each order. KenLM takes no model without bigrams, so it may have none of them."""
    counts = [len(levels[0]) + 1, *map(len, levels[1:])]  # The start and the end share a unigram in the tree.
    return counts if len(counts) > 1 else [*counts, 0]


def _chunks(levels: Levels, spellings: list[str]) -> Iterator[bytes]:
    counts = ngram_counts(levels)
    yield b"\\data\\\n"
    for order, count in enumerate(counts, 1):
        yield b"ngram %d=%d\n" % (order, count)

    vocabulary = pl.Series([*spellings, START], dtype=pl.String)
    for order, count in enumerate(counts, 1):
        yield b"\n\\%d-grams:\n" % order
        if count:
            yield from _lines_of_order(levels, order, vocabulary)
    yield b"\n\\end\\\n"


def _lines_of_order(levels: Levels, order: int, vocabulary: pl.Series) -> Iterator[bytes]:
    level = levels[order - 1]
    start_id = len(vocabulary) - 1
    backoff_logs = np.full(len(level), np.nan)
    if order < len(levels):
        histories = levels[order].histories
        backoff_logs[histories] = np.log10(level.backoffs[histories])
    if order == 1:
        yield _lines(np.array([_NEVER]), np.array([[start_id]]), backoff_logs[[BOUNDARY]], vocabulary)
        backoff_logs[BOUNDARY] = np.nan

    for batch in slices(len(level), _BATCH_LINES):
        words = words_of(levels[:order], np.arange(batch.start, batch.stop))
        if order > 1:
            words[words[:, 0] == BOUNDARY, 0] = start_id
        yield _lines(np.log10(level.probabilities[batch]), words, backoff_logs[batch], vocabulary)


def _lines(logs: Array, words: Array, backoff_logs: Array, vocabulary: pl.Series) -> bytes:
    """Return the lines of some n-grams, whose words are n × order. A back-off weight of NaN is left out."""
    texts = pl.concat_str([pl.lit(vocabulary.gather(column)) for column in words.T], separator=" ")
    table = pl.select(log=pl.Series(np.minimum(logs, 0)), text=texts, backoff=pl.Series(backoff_logs, nan_to_null=True))
    lines = table.write_csv(
        include_header=False, separator="\t", quote_style="never", float_precision=_DECIMALS, float_scientific=False
    )
    return lines.encode().replace(b"\t\n", b"\n")
