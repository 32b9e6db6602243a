"""Sort more rows than fit in memory."""

import itertools
import math
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.ranking.tables import scan_table, write_table

_SAMPLES_PER_PART = 256


def regroup(batches: Iterable[pl.DataFrame], rows: int) -> Iterator[pl.DataFrame]:
    """The same rows in tables of exactly `rows`, and then the remainder."""
    held: list[pl.DataFrame] = []
    for batch in batches:
        held.append(batch)
        while sum(map(len, held)) >= rows:
            table = pl.concat(held)
            held = [table[rows:]]
            yield table[:rows]
    if any(map(len, held)):
        yield pl.concat(held)


def bundle(batches: Iterable[pl.DataFrame], size: int) -> Iterator[pl.DataFrame]:
    """Whole batches, joined into tables of about `size` bytes."""
    held: list[pl.DataFrame] = []
    for batch in batches:
        held.append(batch)
        if sum(table.estimated_size() for table in held) >= size:
            yield pl.concat(held)
            held = []
    if any(map(len, held)):
        yield pl.concat(held)


def sorted_parts(batches: Iterable[pl.DataFrame], by: str, rows: int, scratch: Path) -> Iterator[pl.DataFrame]:
    """All rows in the order of one integer column, in parts of about `rows`. Equal values share a part."""
    runs = (_sorted(run, by) for run in regroup(batches, rows))
    first = next(runs, None)
    if first is None or len(first) < rows:
        yield from [] if first is None else [first]
        return
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        paths, samples = [], []
        for number, run in enumerate(itertools.chain([first], runs)):
            paths.append(Path(folder, f"{number}.parquet"))
            write_table(run, paths[-1], rows_per_group=16_384)
            samples.append(run[by].gather_every(math.ceil(rows / _SAMPLES_PER_PART)).to_numpy())
        del first, run
        for within in _ranges(by, np.sort(np.concatenate(samples)), len(paths)):
            if len(part := scan_table(*paths).filter(within).collect()):
                yield _sorted(part, by)


def _ranges(by: str, samples: np.ndarray, count: int) -> Iterator[pl.Expr]:
    cuts = [pl.lit(samples[len(samples) * step // count]) for step in range(1, count)]
    floors = [pl.lit(True), *(pl.col(by) >= cut for cut in cuts)]
    ceilings = [*(pl.col(by) < cut for cut in cuts), pl.lit(True)]
    return (floor & ceiling for floor, ceiling in zip(floors, ceilings, strict=True))


def _sorted(table: pl.DataFrame, by: str) -> pl.DataFrame:
    return table.rechunk()[np.argsort(table[by].to_numpy())]
