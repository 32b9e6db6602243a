"""Time the reading of a gzipped TSV list against Polars alone: python -m benchmarks.reading --rows 10000000"""

import argparse
import gzip
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.sources.inputs import read_entries


def write_list(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    words = pl.Series(["".join(random.choice(list("aeioubdklmnrst"), 3 + n % 7)) for n in range(50_000)])
    with gzip.open(path, "wb", compresslevel=1) as file:
        for start in range(0, rows, 500_000):
            size = min(500_000, rows - start)
            first, second = (words.gather(random.integers(len(words), size=size)) for _ in range(2))
            columns = {"id": np.arange(start, start + size), "name": first + " " + second}
            table = pl.DataFrame(columns | {"weight": random.integers(100_000, size=size)})
            file.write(table.write_csv(separator="\t", include_header=not start).encode())


def best_time(work: Callable[[], int], rows: int) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        assert work() == rows
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        write_list(path := Path(folder) / "list.tsv.gz", rows)
        alone = best_time(lambda: len(pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)), rows)
        ours = best_time(lambda: sum(map(len, read_entries(path, "utf-8"))), rows)
    print(f"{rows:,} rows, best of 3: Polars {alone:.2f} s, lexcurate {ours:.2f} s, ratio {ours / alone:.2f}")


if __name__ == "__main__":
    main()
