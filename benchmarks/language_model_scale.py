"""Train the language model on 100 million tokens under a memory limit, and on a tenth of them.

    python -m benchmarks.language_model_scale [--tokens N] [--memory SIZE] [--scratch DIR]

The text is the seeded queries of `benchmarks.synthetic`. Each run is the whole `lm train` command, with its kernels
already compiled. It needs 5 GB of disk. Exits with 1 if a peak is over the limit, or the time grows over 12 times.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.costs import lexcurate
from benchmarks.synthetic import World, write
from lexcurate.core.setting_values import size_in_bytes

ENTRIES = 62_000_000
TOKENS_PER_QUERY = 9.4
HELD_OUT_QUERIES = 10_000
WARM_UP_QUERIES = 1000
MOST_GROWTH = 12
"""Ten times the text may take so many times as long."""
MIB = 2**20
COLUMN_WIDTH = 14


class Run(NamedTuple):
    """The figures of one `lm train` command."""

    tokens: int
    words: int
    seconds: float
    cpu_seconds: float
    peak_mib: float
    model_mib: float

    def __str__(self) -> str:
        cells = []
        for name, figure in self._asdict().items():
            decimals = 1 if "seconds" in name else 0
            cells.append(f"{figure:>{COLUMN_WIDTH},.{decimals}f}")
        return "".join(cells)


def train(text: Path, flags: list[str]) -> Run:
    model = text.with_suffix(".snm")
    cost = lexcurate("lm", "train", text, "--model", model, "--json", *flags)
    model_bytes = model.stat().st_size
    model.unlink()

    summary = json.loads(cost.output)
    return Run(
        tokens=summary["tokens"],
        words=summary["words"],
        seconds=cost.seconds,
        cpu_seconds=cost.cpu_seconds,
        peak_mib=cost.peak_bytes / MIB,
        model_mib=model_bytes / MIB,
    )


def write_texts(folder: Path, tokens: int) -> None:
    world = World(ENTRIES, seed=0)
    queries = round(tokens / TOKENS_PER_QUERY)
    write(folder / "whole.txt", world.queries(0, queries))
    write(folder / "tenth.txt", world.queries(0, queries // 10))
    write(folder / "held-out.txt", world.queries(queries, HELD_OUT_QUERIES))
    write(folder / "warm-up.txt", world.queries(0, WARM_UP_QUERIES))


def measure(folder: Path, flags: list[str], memory_limit: int) -> bool:
    """Print the runs' figures, and return whether they kept to the memory limit and to linear time."""
    train(folder / "warm-up.txt", flags)
    print("".join(f"{name:>{COLUMN_WIDTH}}" for name in Run._fields))
    tenth = train(folder / "tenth.txt", flags)
    print(tenth)
    whole = train(folder / "whole.txt", flags)
    print(whole)

    growth = whole.seconds / tenth.seconds
    cpu_growth = whole.cpu_seconds / tenth.cpu_seconds
    print(f"Ten times the text: {growth:.1f} times the time, and {cpu_growth:.1f} times the CPU time.")
    peak_bytes = max(tenth.peak_mib, whole.peak_mib) * MIB
    return growth <= MOST_GROWTH and peak_bytes <= memory_limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tokens", type=int, default=100_000_000)
    parser.add_argument("--memory", default="1200M")
    parser.add_argument("--features", default="snm5")
    parser.add_argument("--held-out", action="store_true", help="fit on further queries, not by leaving one out")
    parser.add_argument("--scratch", type=Path, help="a folder on a disk; by default the temporary one")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        folder = Path(scratch)
        write_texts(folder, arguments.tokens)
        flags = ["--memory", arguments.memory, "--features", arguments.features]
        if arguments.held_out:
            flags += ["--held-out", str(folder / "held-out.txt")]
        return int(not measure(folder, flags, size_in_bytes(arguments.memory)))


if __name__ == "__main__":
    sys.exit(main())
