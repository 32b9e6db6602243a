"""Measure every figure at the paper's scale, each beside its peer from the same run: python -m benchmarks.scale

A run takes about 20 minutes on two cores, and needs 40 GB of disk, GNU sort and VisiData. The exit status is 1 if a
figure is past its limit. The figures against a script are measured only with --domain and --script, which
`against_script.py` describes.
"""

import argparse
import itertools
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks import against_script, against_visidata, app_latency, many_inputs, workers
from benchmarks.costs import Cost, cost, lexcurate
from benchmarks.synthetic import World, generate, write
from lexcurate.core.setting_values import size_in_bytes

# The paper's scale.
ENTRIES = 62_000_000
QUERIES = 10_000_000
KEPT = 500_000
DESCRIBED = 0.1
"""The share of the entries that have ids and synonyms."""

MIB = 1 << 20
LEAST_SPEED_UP = 1.5
"""How many times as fast two workers must be as one."""


class Figure(NamedTuple):
    """One measurement beside the one that it is judged against. It prints as a row of a Markdown table."""

    measure: str
    ours: float
    peer: float
    unit: str
    limit: float | None
    """The highest ratio of ours to the peer's that passes, or None for a figure that is only reported."""

    @property
    def is_met(self) -> bool:
        return self.limit is None or self.ours <= self.limit * self.peer

    def __str__(self) -> str:
        ratio = f"{self.ours / self.peer:.3f}"
        if not self.is_met:
            ratio += ", missed"
        limit = "" if self.limit is None else f"{self.limit:.3g}"
        return f"| {self.measure} | {self.ours:.4g} | {self.peer:.4g} | {self.unit} | {ratio} | {limit} |"


@dataclass(frozen=True)
class Job:
    """A generated workspace, and the settings that it is exported with."""

    folder: Path
    share: float
    """The workspace's size, as a share of the paper's."""
    memory: str

    @property
    def flags(self) -> list[str]:
        return ["--size", str(self.scale(KEPT)), "--memory", self.memory]

    def scale(self, count: int) -> int:
        return round(count * self.share)

    def generate(self) -> None:
        generate(self.folder, self.scale(ENTRIES), self.scale(QUERIES), described=DESCRIBED)

    def add_log(self) -> None:
        """Add a file of 1% more queries, which carry on from those that are there."""
        world = World(self.scale(ENTRIES), seed=0)
        queries = self.scale(QUERIES)
        write(self.folder / "logs/more.txt", world.queries(first=queries, count=queries // 100))

    def export(self) -> Cost:
        """Export the workspace, check that the budget was filled, and return the cost."""
        export_cost = lexcurate("export", self.folder, "--out", self.folder / "lexicon", *self.flags)
        manifest = json.loads((self.folder / "lexicon/manifest.json").read_bytes())
        assert manifest["kept"] == self.scale(KEPT)
        return export_cost


def export_figures(full: Job, tenth: Job) -> Iterator[Figure]:
    """Measure the first export and two reruns."""
    inputs = sorted(full.folder.glob("*/*"))
    sort = cost("env", "LC_ALL=C", "sort", "-u", "-T", full.folder, "-o", "/dev/null", *inputs)
    small = tenth.export()
    first = full.export()
    memory_limit = size_in_bytes(full.memory)
    yield Figure("first export, against `sort -u`", first.seconds, sort.seconds, "s", 5)
    yield Figure("its peak memory, against `--memory`", first.peak_bytes / MIB, memory_limit / MIB, "MiB", 1)
    yield Figure("first export, against a tenth of the input", first.seconds, small.seconds, "s", 12)

    unchanged = full.export()
    yield Figure("rerun with nothing changed, against the first", unchanged.seconds, first.seconds, "s", 0.02)

    full.add_log()
    grown = full.export()
    yield Figure("rerun with 1% more log lines, against the first", grown.seconds, first.seconds, "s", 0.35)


def app_figures(full: Job) -> Iterator[Figure]:
    """Measure the app on the full workspace against the sample."""
    large, small = app_latency.against_the_sample(full.folder, flags=full.flags)
    yield Figure("first paint, against the sample", large.first_paint, small.first_paint, "s", 1.5)
    yield Figure("first rows, against the sample", large.first_rows, small.first_rows, "s", 1.5)
    yield Figure("decision key to repaint, against the sample", large.key_to_repaint, small.key_to_repaint, "s", 1.5)
    yield Figure("the app's own memory, against 500 MiB", large.peak_memory / MIB, 500, "MiB", 1)


def visidata_figures() -> Iterator[Figure]:
    """Measure the app on a million rows."""
    for name, (ours, visidata) in against_visidata.measure().items():
        # VisiData has nothing to rank, so it is no peer for that.
        limit = None if name == "first ranking" else 1
        yield Figure(f"a million rows, against VisiData: {name}", ours, visidata, "s", limit)


def many_input_figures() -> Iterator[Figure]:
    """Measure the same data in many files and in few."""
    lists, logs = many_inputs.measure()
    yield Figure("the same data as 200 lists, against 4", lists.many.seconds, lists.few.seconds, "s", 4)
    yield Figure("the same data as 3,000 logs, against one", logs.many.seconds, logs.few.seconds, "s", 3)


def script_figures(domain: Path, script: Path, scratch: Path) -> Iterator[Figure]:
    """Measure a first ranking of a real domain, and of ten times that, against a script that does the job by hand."""
    ours, theirs = against_script.measure(domain, script, scratch)
    yield Figure("ranking a domain, against the script", ours.seconds, theirs.seconds, "s", 1 / 4)
    yield Figure("its peak memory, against the script's", ours.peak_bytes / MIB, theirs.peak_bytes / MIB, "MiB", 1)

    ours, theirs = against_script.measure(domain, script, scratch, times=10, runs=1)
    yield Figure("ranking ten times the domain, against the script", ours.seconds, theirs.seconds, "s", 1 / 6)
    yield Figure("its peak memory, against the script's", ours.peak_bytes / MIB, theirs.peak_bytes / MIB, "MiB", 1 / 2)


def generated_figures(scratch: Path, share: float, memory: str) -> Iterator[Figure]:
    """Generate the workspaces, and yield each figure as soon as it is measured."""
    full = Job(scratch / "full", share, memory)
    tenth = Job(scratch / "tenth", share / 10, memory)
    full.generate()
    tenth.generate()

    yield from export_figures(full, tenth)
    yield from app_figures(full)
    shutil.rmtree(full.folder)
    yield from visidata_figures()
    yield from many_input_figures()

    two = workers.seconds_on(2, tenth.folder, scratch)
    one = workers.seconds_on(1, tenth.folder, scratch)
    yield Figure("counting a tenth on two Dask workers, against one", two, one, "s", 1 / LEAST_SPEED_UP)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scratch", type=Path, help="a folder on a disk; by default the temporary one")
    parser.add_argument("--share", type=float, default=1, help="of the paper's size, for a trial")
    parser.add_argument("--memory", default="4G")
    parser.add_argument("--domain", type=Path, help="a workspace of real lists and logs")
    parser.add_argument("--script", type=Path, help="a script that ranks it by hand")
    options = parser.parse_args()
    if bool(options.domain) != bool(options.script):
        parser.error("--domain and --script go together")

    status = 0
    print("| Measure | lexcurate | Peer | Unit | Ratio | Limit |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        against_the_script = script_figures(options.domain, options.script, Path(scratch)) if options.script else ()
        on_generated_data = generated_figures(Path(scratch), options.share, options.memory)
        for figure in itertools.chain(against_the_script, on_generated_data):
            print(figure, flush=True)
            if not figure.is_met:
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
