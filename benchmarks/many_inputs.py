"""Time the same data as 200 lists against 4, and as 3,000 logs against one, each with no cache.

    python -m benchmarks.many_inputs [--entries 500000] [--queries 40000] [--command select]

Each list and each file has a fixed cost, so the ratios fall as the data grows. The default is a real domain's size.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

import polars as pl

from benchmarks.costs import Cost, lexcurate
from benchmarks.synthetic import World, write

FEW_LISTS = 4
MANY_LISTS = 200
MANY_LOGS = 3000
ENTRIES = 500_000
QUERIES = 40_000


class Pair(NamedTuple):
    """The costs of one command on the same data, in few files and in many."""

    few: Cost
    many: Cost

    @property
    def ratio(self) -> float:
        """How many times as long the many files take."""
        return self.many.seconds / self.few.seconds


class ManyInputs(NamedTuple):
    lists: Pair
    logs: Pair


def measure(entries: int = ENTRIES, queries: int = QUERIES, command: str = "export") -> ManyInputs:
    """Generate the data, and run `select` or `export` on each arrangement of it."""
    world = World(entries, seed=0)
    all_lists = [pl.concat(world.entries(number)) for number in range(len(world.sizes))]
    lists = [*all_lists[: FEW_LISTS - 1], pl.concat(all_lists[FEW_LISTS - 1 :])]
    lines = pl.concat(world.queries(0, queries))

    def cost_of(list_count: int, log_count: int) -> Cost:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            _write_lists(root, lists, list_count // FEW_LISTS)
            _write_logs(root, lines, log_count)
            write(root / "kg/types.tsv", world.types())
            flags = ["--out", root / "lexicon"] if command == "export" else []
            return lexcurate(command, root, *flags)

    few = cost_of(FEW_LISTS, 1)
    return ManyInputs(lists=Pair(few, cost_of(MANY_LISTS, 1)), logs=Pair(few, cost_of(FEW_LISTS, MANY_LOGS)))


def _write_lists(root: Path, lists: list[pl.Series], parts: int) -> None:
    """Deal each list out among so many files."""
    for number, names in enumerate(lists):
        for part in range(parts):
            write(root / f"gazetteers/list{number}-{part:02}.txt", iter([names.gather_every(parts, part)]))


def _write_logs(root: Path, lines: pl.Series, count: int) -> None:
    for number in range(count):
        start = len(lines) * number // count
        stop = len(lines) * (number + 1) // count
        write(root / f"logs/day{number:04}.txt", iter([lines[start:stop]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=ENTRIES)
    parser.add_argument("--queries", type=int, default=QUERIES)
    parser.add_argument("--command", choices=["select", "export"], default="export")
    options = parser.parse_args()

    result = measure(options.entries, options.queries, options.command)
    rows = {f"{MANY_LISTS} lists against {FEW_LISTS}": result.lists, f"{MANY_LOGS:,} logs against one": result.logs}
    for title, pair in rows.items():
        seconds = f"{pair.many.seconds:.1f} s against {pair.few.seconds:.1f}"
        cpu_seconds = f"{pair.many.cpu_seconds:.1f} s against {pair.few.cpu_seconds:.1f}"
        print(f"{title}: {pair.ratio:.1f} times as long ({seconds}; CPU {cpu_seconds})")


if __name__ == "__main__":
    main()
