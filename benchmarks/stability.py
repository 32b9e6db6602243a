"""How much of an export changes when 1% of the log lines are dropped.

python -m benchmarks.stability DOMAIN...
"""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.domains import lines_of
from lexcurate import Workspace
from lexcurate.sources.folders import data_files

PER_LIST = 2000


def changed_shares(domain: Path, scratch: Path) -> dict[str, float]:
    lines, chance = lines_of(data_files(domain / "logs")), random.Random(0)
    (scratch / "fewer.txt").write_text("\n".join(line for line in lines if chance.random() >= 0.01), encoding="utf-8")
    before, after = (
        Workspace(domain, logs=logs, state=scratch, per_list=PER_LIST).ranking().filter("kept")
        for logs in (domain / "logs", scratch / "fewer.txt")
    )
    gone = before.join(after, ["list", "entry"], "anti")
    shares = {name: len(gone.filter(list=name)) / size for name, size in before.group_by("list").len().iter_rows()}
    return {"all": len(gone) / len(before)} | dict(sorted(shares.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    for each in parser.parse_args().domains:
        with tempfile.TemporaryDirectory() as folder:
            print(
                f"{each.name}:", *(f"{name} {share:.1%}" for name, share in changed_shares(each, Path(folder)).items())
            )
