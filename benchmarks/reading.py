"""Time the reading of a gzipped TSV list against Polars alone: python -m benchmarks.reading --rows 10000000"""

import argparse
import gzip
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.inputs import read_entries

VOCABULARY_SIZE = 50_000
ROWS_AT_ONCE = 500_000
RUNS = 3


def write_list(path: Path, rows: int) -> None:
    """Write a list with an id, a name of two invented words, and a weight."""
    random = np.random.default_rng(0)
    letters = list("aeioubdklmnrst")
    lengths = [3 + number % 7 for number in range(VOCABULARY_SIZE)]
    words = pl.Series(["".join(random.choice(letters, length)) for length in lengths])

    with gzip.open(path, "wb", compresslevel=1) as file:
        for start in range(0, rows, ROWS_AT_ONCE):
            size = min(ROWS_AT_ONCE, rows - start)
            first_words = words.gather(random.integers(len(words), size=size))
            second_words = words.gather(random.integers(len(words), size=size))
            table = pl.DataFrame(
                {
                    "id": np.arange(start, start + size),
                    "name": first_words + " " + second_words,
                    "weight": random.integers(100_000, size=size),
                }
            )
            file.write(table.write_csv(separator="\t", include_header=start == 0).encode())


def count_rows_with_polars(path: Path) -> int:
    return len(pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False))


def count_rows_with_lexcurate(path: Path) -> int:
    return sum(len(batch) for batch in read_entries(path, ReadOptions()))


def best_seconds(count_rows: Callable[[Path], int], path: Path, rows: int) -> float:
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        assert count_rows(path) == rows
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    rows = parser.parse_args().rows

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "list.tsv.gz"
        write_list(path, rows)
        polars = best_seconds(count_rows_with_polars, path, rows)
        ours = best_seconds(count_rows_with_lexcurate, path, rows)
    print(f"{rows:,} rows, best of {RUNS}: Polars {polars:.2f} s, lexcurate {ours:.2f} s, ratio {ours / polars:.2f}")


if __name__ == "__main__":
    main()
