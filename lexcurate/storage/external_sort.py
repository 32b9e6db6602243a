"""Sort more rows than fit in memory."""

import io
import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct
from lexcurate.runtime.threads import Result, pipelined

PART_BYTES = 22 << 20
_BUCKETS = 128


def bundle(
    batches: Iterable[pl.DataFrame], size: int, size_of: Callable[[pl.DataFrame], float] = pl.DataFrame.estimated_size
) -> Iterator[pl.DataFrame]:
    """Whole batches, joined into tables of about `size` bytes."""
    held: list[pl.DataFrame] = []
    filled = 0.0
    for batch in batches:
        held.append(batch)
        if (filled := filled + size_of(batch)) >= size:
            yield _stacked(held)
            held, filled = [], 0
    if any(map(len, held)):
        yield _stacked(held)


def sorted_parts(
    batches: Iterable[pl.DataFrame], by: str, scratch: Path, finish: Callable[[pl.DataFrame], Result]
) -> Iterator[Result]:
    """`finish` on all rows in the order of one integer column, about PART_BYTES at a time. Equal values share a part.

    The first rows say where to cut the values into buckets, so it is quickest when they are a fair sample.
    """
    no_rows = pl.DataFrame()

    def lightened(batch: pl.DataFrame) -> pl.DataFrame:
        """Without its columns that are all null, which cost as much to move as any."""
        nonlocal no_rows
        no_rows = batch.clear()
        return pl.DataFrame([column for column in batch if column.null_count() < len(column)])

    def finished(rows: pl.DataFrame) -> Result:
        return finish(_stacked([no_rows, _sorted(rows, by)]))

    runs = bundle(map(lightened, batches), PART_BYTES, _size)
    opening = list(itertools.islice(runs, 2))
    if len(opening) < 2:
        yield from [finished(opening.pop())] if opening else []
        return
    cuts = _cuts(opening[0][by].to_numpy())
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        numbered = enumerate(itertools.chain((opening.pop(0) for _ in range(2)), runs))
        spilled = list(pipelined(lambda run: _Run.write(Path(folder, str(run[0])), run[1], by, cuts), numbered))
        yield from pipelined(lambda load: finished(load()), _parts(spilled, by))


@dataclass(frozen=True)
class _Run:
    """A file with one table for each bucket, end to end."""

    path: Path
    offsets: Array
    sizes: Array
    """In memory, of each bucket."""
    samples: list[Array]

    @classmethod
    def write(cls, path: Path, table: pl.DataFrame, by: str, cuts: Array) -> "_Run":
        table, offsets, sizes, samples = _sorted(table, by), [0], [], []
        values = table[by].to_numpy()
        with path.open("wb") as file:
            for start, stop in itertools.pairwise([0, *np.searchsorted(values, cuts).tolist(), len(table)]):
                bucket = table[start:stop]
                file.write(bucket.write_ipc_stream(None, compat_level=pl.CompatLevel.oldest()).getbuffer())
                offsets.append(file.tell())
                sizes.append(_size(bucket))
                samples.append(np.append(values[start:stop:256], values[start:stop][-1:]))
        return cls(path, np.array(offsets), np.array(sizes), samples)

    def read(self, buckets: range) -> Iterator[pl.DataFrame]:
        with self.path.open("rb") as file:
            file.seek(self.offsets[buckets.start])
            for bucket in buckets:
                yield pl.read_ipc_stream(io.BytesIO(file.read(self.offsets[bucket + 1] - self.offsets[bucket])))


def _parts(runs: list[_Run], by: str) -> Iterator[Callable[[], pl.DataFrame]]:
    """What loads each part: small buckets are joined, and a large one is cut again."""
    sizes = np.sum([run.sizes for run in runs], axis=0)
    for buckets in _joined(sizes):
        tables = (table for run in runs for table in list(run.read(buckets)))
        if sizes[buckets].sum() > 1.5 * PART_BYTES:
            samples = np.concatenate([run.samples[buckets.start] for run in runs])
            if samples.min() < samples.max():
                yield from _parts(_spilled_again(runs[0].path, buckets, tables, by, _cuts(samples)), by)
                continue
        if sizes[buckets].sum():
            yield lambda buckets=buckets: _stacked(table for run in runs for table in run.read(buckets))  # type: ignore[misc]


def _spilled_again(beside: Path, buckets: range, tables: Iterator[pl.DataFrame], by: str, cuts: Array) -> list[_Run]:
    return [
        _Run.write(beside.with_name(f"{beside.name}-{buckets.start}-{number}"), run, by, cuts)
        for number, run in enumerate(bundle(tables, PART_BYTES, _size))
    ]


def _joined(sizes: Array) -> Iterator[range]:
    start = 0
    for stop in range(1, len(sizes) + 1):
        if stop == len(sizes) or sizes[start : stop + 1].sum() > PART_BYTES:
            yield range(start, stop)
            start = stop


def _cuts(sample: Array) -> Array:
    """The largest value is one of them, so that a sample with two values always gives two buckets."""
    ordered = np.sort(sample)
    return distinct(ordered[np.arange(1, _BUCKETS + 1) * (len(ordered) - 1) // _BUCKETS])


def _stacked(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(tables, how="diagonal")


def _size(table: pl.DataFrame) -> float:
    """Polars leaves out the 16 bytes that point to each text."""
    return table.estimated_size() + 16 * len(table) * sum(kind in (pl.String, pl.Binary) for kind in table.dtypes)


def _sorted(table: pl.DataFrame, by: str) -> pl.DataFrame:
    return table.rechunk()[np.argsort(table[by].to_numpy())]
