"""Every figure at the paper's scale, each beside its peer from the same run: python -m benchmarks.scale

It takes about 20 minutes on two cores, and needs 40 GB of disk, GNU sort and VisiData. Exits with 1 if a figure is
past its limit.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks import against_visidata, app_latency, workers
from benchmarks.costs import Cost, cost, lexcurate
from benchmarks.synthetic import World, generate, write
from lexcurate.core.settings import size_in_bytes

ENTRIES, QUERIES, KEPT = 62_000_000, 10_000_000, 500_000
MIB = 1 << 20


class Figure(NamedTuple):
    measure: str
    ours: float
    peer: float
    unit: str
    limit: float | None
    """On the ratio."""

    @property
    def is_met(self) -> bool:
        return self.limit is None or self.ours <= self.limit * self.peer

    def __str__(self) -> str:
        ratio = f"{self.ours / self.peer:.3f}{'' if self.is_met else ', missed'}"
        return f"| {self.measure} | {self.ours:.4g} | {self.peer:.4g} | {self.unit} | {ratio} | {self.limit or ''} |"


@dataclass(frozen=True)
class Job:
    folder: Path
    share: float
    """Of the paper's size."""
    memory: str

    @property
    def flags(self) -> list[str]:
        return ["--size", str(self.of(KEPT)), "--memory", self.memory]

    def of(self, count: int) -> int:
        return round(count * self.share)

    def export(self) -> Cost:
        spent = lexcurate("export", self.folder, "--out", self.folder / "lexicon", *self.flags)
        assert json.loads((self.folder / "lexicon/manifest.json").read_bytes())["kept"] == self.of(KEPT)
        return spent


def exports(full: Job, tenth: Job) -> Iterator[Figure]:
    inputs = sorted(full.folder.glob("*/*"))
    sort = cost("env", "LC_ALL=C", "sort", "-u", "-T", full.folder, "-o", "/dev/null", *inputs)
    small, first = tenth.export(), full.export()
    yield Figure("first export, against `sort -u`", first.seconds, sort.seconds, "s", 60)
    yield Figure(
        "its peak memory, against `--memory`", first.peak_bytes / MIB, size_in_bytes(full.memory) / MIB, "MiB", 1
    )
    yield Figure("first export, against a tenth of the input", first.seconds, small.seconds, "s", 12)
    yield Figure("rerun with nothing changed, against the first", full.export().seconds, first.seconds, "s", 0.02)
    write(full.folder / "logs/more.txt", World(full.of(ENTRIES), 0).queries(full.of(QUERIES), full.of(QUERIES) // 100))
    yield Figure("rerun with 1% more log lines, against the first", full.export().seconds, first.seconds, "s", 0.5)


def app(full: Job) -> Iterator[Figure]:
    large, small = app_latency.against_the_sample(full.folder, flags=full.flags)
    yield Figure("first paint, against the sample", large.first_paint, small.first_paint, "s", 1.5)
    yield Figure("first rows, against the sample", large.first_rows, small.first_rows, "s", 1.5)
    yield Figure("decision key to repaint, against the sample", large.key_to_repaint, small.key_to_repaint, "s", 1.5)
    yield Figure("the app's own memory, against 500 MiB", large.peak_memory / MIB, 500, "MiB", 1)
    for name, pair in against_visidata.measure().items():
        yield Figure(f"a million rows, against VisiData: {name}", *pair, "s", None if name == "first open" else 1)


def figures(scratch: Path, share: float, memory: str) -> Iterator[Figure]:
    full, tenth = jobs = Job(scratch / "full", share, memory), Job(scratch / "tenth", share / 10, memory)
    for job in jobs:
        generate(job.folder, job.of(ENTRIES), job.of(QUERIES))
    yield from exports(full, tenth)
    yield from app(full)
    shutil.rmtree(full.folder)
    two, one = (workers.seconds_on(count, tenth.folder) for count in (2, 1))
    yield Figure("counting a tenth on two Dask workers, against one", two, one, "s", round(1 / 1.5, 3))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scratch", type=Path, help="a folder on a disk; by default the temporary one")
    parser.add_argument("--share", type=float, default=1, help="of the paper's size, for a trial")
    parser.add_argument("--memory", default="4G")
    options, missed = parser.parse_args(), 0
    print("| Measure | lexcurate | Peer | Unit | Ratio | Limit |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        for figure in figures(Path(scratch), options.share, options.memory):
            print(figure, flush=True)
            missed += not figure.is_met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
