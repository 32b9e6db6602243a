"""How much of an export changes when 1% of the log lines are dropped.

python -m benchmarks.stability DOMAIN...
"""

import argparse
import random
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.domains import lines_of
from lexcurate import Workspace
from lexcurate.sources.folders import data_files

PER_LIST = 2000
DROPPED_SHARE = 0.01


def changed_shares(domain: Path, scratch: Path) -> dict[str, float]:
    """Return the share of the kept entries that the shorter logs lose: of all the lists, and then of each."""
    chance = random.Random(0)
    lines = [line for line in lines_of(data_files(domain / "logs")) if chance.random() >= DROPPED_SHARE]
    shorter_log = scratch / "fewer.txt"
    shorter_log.write_text("\n".join(lines), encoding="utf-8")

    def kept_with(logs: Path) -> pl.DataFrame:
        return Workspace(domain, logs=logs, state=scratch, per_list=PER_LIST).ranking().filter("kept")

    before = kept_with(domain / "logs")
    lost = before.join(kept_with(shorter_log), ["list", "entry"], "anti")

    shares = {"all": len(lost) / len(before)}
    for name in sorted(before["list"].unique()):
        shares[name] = len(lost.filter(list=name)) / len(before.filter(list=name))
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    for domain in parser.parse_args().domains:
        with tempfile.TemporaryDirectory() as scratch:
            shares = changed_shares(domain, Path(scratch))
        print(f"{domain.name}:", *(f"{name} {share:.1%}" for name, share in shares.items()))


if __name__ == "__main__":
    main()
