"""A sort for more rows than fit in memory, by one integer column.

It is a distribution sort. The rows are gathered into *runs* that fit in memory. Each run is sorted, cut into *buckets*
at values that all the runs share, and spilled to a file. Neighbouring buckets are then read back from every run and
sorted together, as one *part* of the result. A bucket that is too large for a part is cut and spilled again.

This stands in for Polars' `LazyFrame.sort(...).collect_batches()`. Polars 2.2 takes its memory limit for spilling from
the environment (POLARS_OOC_MEMORY_BUDGET_MB), which a library may not set, and it is slower once it spills. Measured on
two cores, for rows of a random key and about 33 bytes of text, in CPU seconds and peak memory (means of two runs):

                                   4 million rows    16 million rows
    this module                    2.4 s, 250 MiB    11 s,   260 MiB
    Polars, as it comes            1.6 s, 570 MiB     7 s, 1,530 MiB
    Polars, limited to 100 MB      5.5 s, 260 MiB    22 s,   600 MiB
    the same, with 23 MB buckets   5.2 s, 250 MiB    22 s,   390 MiB
"""

import io
import itertools
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, stable_order
from lexcurate.runtime.memory_limit import require_room
from lexcurate.runtime.threads import Result, drain, pipelined

PART_BYTES = 22 << 20
"""About how much memory a run or a part takes. The figures in `evidence/memory_plan.py` depend on it."""
_BUCKETS = 128
"""How many ways one pass cuts the rows."""
_LARGEST_BUCKET_IN_PARTS = 1.5
"""A bucket of up to this many times `PART_BYTES` becomes a part as it is."""
# The measured peak of merging a part whose rows are all one entry's.
_PART_OVERHEAD_BYTES = 60 << 20
_COPIES_OF_A_PART = 8
_ROWS_PER_SAMPLE = 256
"""One value in this many is remembered, in case its bucket has to be cut again."""
_TEXT_POINTER_BYTES = 16
"""What Polars holds for each text besides the text itself, and leaves out of `estimated_size`."""

_PartLoader = Callable[[], pl.DataFrame]
"""A function that reads one part's rows. The reading is put off so that the thread which sorts the part does it."""


def bundle(
    batches: Iterable[pl.DataFrame], size: int, size_of: Callable[[pl.DataFrame], float] = pl.DataFrame.estimated_size
) -> Iterator[pl.DataFrame]:
    """Yield whole batches joined into tables of about `size` bytes. A column that a batch lacks is null there."""
    held: list[pl.DataFrame] = []
    bytes_held = 0.0
    for batch in batches:
        held.append(batch)
        bytes_held += size_of(batch)
        if bytes_held >= size:
            yield _stack(held)
            held = []
            bytes_held = 0
    if any(len(batch) for batch in held):
        yield _stack(held)


def sorted_parts(
    batches: Iterable[pl.DataFrame], by: str, scratch: Path, finish: Callable[[pl.DataFrame], Result]
) -> Iterator[Result]:
    """Sort rows by the integer column `by`, and yield the result of `finish` on each part of them, in order.

    A part is about `PART_BYTES`, and rows with equal values are always in the same one. `finish` runs on several
    threads, and only after every batch has been read. Files are spilled under `scratch`, and removed afterwards.

    The first rows decide where the buckets are cut, so the sort is quickest when they are a fair sample.
    """
    all_columns = pl.DataFrame()

    def drop_null_columns(batch: pl.DataFrame) -> pl.DataFrame:
        # A column of nulls costs as much to spill as any other. It is put back from `all_columns`, which has no rows.
        nonlocal all_columns
        all_columns = batch.clear()
        return pl.DataFrame([column for column in batch if column.null_count() < len(column)])

    def sort_and_finish(rows: pl.DataFrame) -> Result:
        return finish(_stack([all_columns, _sort(rows, by)]))

    runs = bundle(map(drop_null_columns, batches), PART_BYTES, size_in_memory)
    first_runs = deque(itertools.islice(runs, 2))
    if not first_runs:
        return
    if len(first_runs) == 1:
        yield sort_and_finish(first_runs.pop())
        return

    cuts = _choose_cuts(first_runs[0][by].to_numpy())
    with tempfile.TemporaryDirectory(dir=scratch) as folder:

        def spill(numbered_run: tuple[int, pl.DataFrame]) -> _SpilledRun:
            number, run = numbered_run
            return _SpilledRun.write(Path(folder, str(number)), run, by, cuts)

        all_runs = itertools.chain(drain(first_runs), runs)
        spilled = list(pipelined(spill, enumerate(all_runs)))
        yield from pipelined(lambda load: sort_and_finish(load()), _plan_parts(spilled, by))


@dataclass(frozen=True)
class _SpilledRun:
    """A file that holds one Arrow IPC stream for each bucket, end to end."""

    path: Path
    offsets: Array
    """The byte at which each bucket starts, and the one at which the last ends."""
    sizes: Array
    """The memory that each bucket takes when it is read."""
    samples: list[Array]
    """Some of each bucket's values, including its smallest and its largest."""

    @classmethod
    def write(cls, path: Path, rows: pl.DataFrame, by: str, cuts: Array) -> "_SpilledRun":
        rows = _sort(rows, by)
        values = rows[by].to_numpy()
        bucket_bounds = [0, *np.searchsorted(values, cuts).tolist(), len(rows)]

        offsets = [0]
        sizes = []
        samples = []
        with path.open("wb") as file:
            for start, stop in itertools.pairwise(bucket_bounds):
                bucket = rows[start:stop]
                # The oldest format writes only the bucket's own text, and not the buffers that it shares with the run.
                file.write(bucket.write_ipc_stream(None, compat_level=pl.CompatLevel.oldest()).getbuffer())
                offsets.append(file.tell())
                sizes.append(size_in_memory(bucket) if stop > start else 0)  # Polars gives some empty tables a size.
                bucket_values = values[start:stop]
                samples.append(np.append(bucket_values[::_ROWS_PER_SAMPLE], bucket_values[-1:]))
        return cls(path, np.array(offsets), np.array(sizes), samples)

    def read(self, buckets: range) -> list[pl.DataFrame]:
        tables = []
        with self.path.open("rb") as file:
            file.seek(self.offsets[buckets.start])
            for bucket in buckets:
                byte_count = self.offsets[bucket + 1] - self.offsets[bucket]
                tables.append(pl.read_ipc_stream(io.BytesIO(file.read(byte_count))))
        return tables


def _plan_parts(runs: list[_SpilledRun], by: str) -> Iterator[_PartLoader]:
    """Yield a loader for each part, in order. Small buckets are joined, and a large one is cut again."""
    bucket_sizes = np.sum([run.sizes for run in runs], axis=0)
    for buckets in _group_buckets(bucket_sizes):
        size = bucket_sizes[buckets].sum()
        if size > _LARGEST_BUCKET_IN_PARTS * PART_BYTES:
            # A group of this size is a single bucket. If all its values are equal, it has to stay whole.
            samples = np.concatenate([run.samples[buckets.start] for run in runs])
            if samples.min() < samples.max():
                yield from _plan_parts(_spill_again(runs, buckets, by, _choose_cuts(samples)), by)
                continue
        if size:
            require_room(_PART_OVERHEAD_BYTES + _COPIES_OF_A_PART * size, "One entry has very many rows.")
            yield partial(_load_part, runs, buckets)


def _group_buckets(sizes: Array) -> Iterator[range]:
    """Yield ranges of neighbouring buckets that fit in one part. A bucket that does not fit is a range by itself."""
    start = 0
    for stop in range(1, len(sizes) + 1):
        if stop == len(sizes) or sizes[start : stop + 1].sum() > PART_BYTES:
            yield range(start, stop)
            start = stop


def _spill_again(runs: list[_SpilledRun], buckets: range, by: str, cuts: Array) -> list[_SpilledRun]:
    """Copy the rows of some buckets into new runs, under finer cuts."""
    first_path = runs[0].path
    new_runs = bundle(_read_buckets(runs, buckets), PART_BYTES, size_in_memory)
    return [
        _SpilledRun.write(first_path.with_name(f"{first_path.name}-{buckets.start}-{number}"), rows, by, cuts)
        for number, rows in enumerate(new_runs)
    ]


def _load_part(runs: list[_SpilledRun], buckets: range) -> pl.DataFrame:
    return _stack(_read_buckets(runs, buckets))


def _read_buckets(runs: list[_SpilledRun], buckets: range) -> Iterator[pl.DataFrame]:
    for run in runs:
        yield from run.read(buckets)


def _choose_cuts(sample: Array) -> Array:
    """Return the values at which to start new buckets, so that the sample is divided evenly.

    The largest value is always a cut, so that a sample with two values gives two buckets.
    """
    sorted_sample = np.sort(sample)
    quantiles = np.arange(1, _BUCKETS + 1) * (len(sorted_sample) - 1) // _BUCKETS
    return distinct(sorted_sample[quantiles])


def _stack(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(tables, how="diagonal")


def size_in_memory(table: pl.DataFrame) -> float:
    """Return about how many bytes a table takes, with what Polars holds for each text."""
    text_columns = sum(dtype in (pl.String, pl.Binary) for dtype in table.dtypes)
    return table.estimated_size() + _TEXT_POINTER_BYTES * len(table) * text_columns


def _sort(table: pl.DataFrame, by: str) -> pl.DataFrame:
    return table.rechunk()[stable_order(table[by].to_numpy())]
