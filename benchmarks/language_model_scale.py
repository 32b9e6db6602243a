"""Train the language model on 100 million tokens under a memory budget, and on a tenth of them.

    python -m benchmarks.language_model_scale [--tokens N] [--memory SIZE] [--scratch DIR]

The text is the seeded queries of `benchmarks.synthetic`. Each run is the whole `lm train` command, with its kernels
already compiled. It needs 5 GB of disk. Exits with 1 if a peak is over the budget, or the time grows over 12 times.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.costs import lexcurate
from benchmarks.synthetic import World, write
from lexcurate.core.settings import size_in_bytes

ENTRIES = 62_000_000
TOKENS_PER_QUERY = 9.4
HELD_OUT_QUERIES = 10_000
MOST_GROWTH = 12


class Run(NamedTuple):
    tokens: int
    words: int
    seconds: float
    cpu_seconds: float
    peak_mib: float
    model_mib: float


def train(text: Path, flags: list[str]) -> Run:
    model = text.with_suffix(".snm")
    spent = lexcurate("lm", "train", text, "--model", model, "--json", *flags)
    summary, size = json.loads(spent.output), model.stat().st_size
    model.unlink()
    times = spent.seconds, spent.cpu_seconds
    return Run(summary["tokens"], summary["words"], *times, spent.peak_bytes / 2**20, size / 2**20)


def write_texts(folder: Path, tokens: int) -> None:
    world, queries = World(ENTRIES, seed=0), round(tokens / TOKENS_PER_QUERY)
    write(folder / "whole.txt", world.queries(0, queries))
    write(folder / "tenth.txt", world.queries(0, queries // 10))
    write(folder / "held-out.txt", world.queries(queries, HELD_OUT_QUERIES))
    write(folder / "warm-up.txt", world.queries(0, 1000))


def measure(folder: Path, flags: list[str], budget: int) -> bool:
    """Whether the runs kept to the budget, and to linear time."""
    train(folder / "warm-up.txt", flags)
    print("".join(f"{name:>14}" for name in Run._fields))
    tenth, whole = runs = [train(folder / f"{name}.txt", flags) for name in ("tenth", "whole")]
    for run in runs:
        print("".join(f"{figure:>14,.{1 if 'seconds' in name else 0}f}" for name, figure in run._asdict().items()))
    growth, cpu_growth = whole.seconds / tenth.seconds, whole.cpu_seconds / tenth.cpu_seconds
    print(f"Ten times the text: {growth:.1f} times the time, and {cpu_growth:.1f} times the CPU time.")
    return growth <= MOST_GROWTH and all(run.peak_mib * 2**20 <= budget for run in runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tokens", type=int, default=100_000_000)
    parser.add_argument("--memory", default="1200M")
    parser.add_argument("--features", default="snm5")
    parser.add_argument("--held-out", action="store_true", help="fit on further queries, not by leaving one out")
    parser.add_argument("--scratch", type=Path, help="a folder on a disk; by default the temporary one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        write_texts(folder := Path(scratch), arguments.tokens)
        flags = ["--memory", arguments.memory, "--features", arguments.features]
        flags += ["--held-out", str(folder / "held-out.txt")] if arguments.held_out else []
        return int(not measure(folder, flags, size_in_bytes(arguments.memory)))


if __name__ == "__main__":
    sys.exit(main())
