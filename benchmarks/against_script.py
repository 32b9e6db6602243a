"""Time a first ranking against a script that does the job by hand: python -m benchmarks.against_script DOMAIN SCRIPT

SCRIPT is a Python file of your own, which is run as `python SCRIPT WORKSPACE OUT SIZE`. It should read the workspace's
gazetteers/ and logs/, and write the best SIZE entries of each list to the folder OUT.
"""

import argparse
import random
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.costs import Cost, cost, lexcurate
from lexcurate.sources.file_names import stem
from lexcurate.sources.lines import iter_lines

PER_LIST = 2000


def measure(domain: Path, script: Path, scratch: Path, times: int = 1, runs: int = 2) -> tuple[Cost, Cost]:
    """Return the quickest run of lexcurate and of the script, on a domain that is grown to `times` its size."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        workspace = Path(folder)
        for name in ("gazetteers", "logs", "kg"):
            if (domain / name).is_dir():
                shutil.copytree(domain / name, workspace / name, copy_function=shutil.copyfile)
                (workspace / name).chmod(0o755)
        if times > 1:
            _grow(workspace, times)

        ours, theirs = [], []
        for run in range(runs):
            theirs.append(cost(sys.executable, script, workspace, workspace / "out", PER_LIST))
            ours.append(lexcurate("select", workspace, "--per-list", PER_LIST, "--state", workspace / f"state{run}"))
    return min(ours), min(theirs)


def _grow(workspace: Path, times: int) -> None:
    """Follow each line of the lists and logs with copies of it, which each end in another word of the same file."""
    generator = random.Random(0)
    for path in sorted([*workspace.glob("gazetteers/*"), *workspace.glob("logs/*")]):
        lines = [line for _, line in iter_lines(path, "utf-8") if line]
        words = [word for line in lines for word in line.split()]
        path.unlink()
        with path.with_name(f"{stem(path)}.txt").open("w", encoding="utf-8") as file:
            for line in lines:
                file.write(f"{line}\n")
                file.writelines(f"{line} {word}\n" for word in generator.choices(words, k=times - 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("domain", type=Path)
    parser.add_argument("script", type=Path)
    parser.add_argument("--times", type=int, default=1, help="grow the lists and logs to so many times their size")
    options = parser.parse_args()

    ours, theirs = measure(options.domain, options.script, Path(tempfile.gettempdir()), options.times)
    speed_up = theirs.seconds / ours.seconds
    print(f"Time: {ours.seconds:.1f} s against {theirs.seconds:.1f}, or {speed_up:.1f} times as fast.")
    print(f"Peak memory: {ours.peak_bytes >> 20:,} MiB against {theirs.peak_bytes >> 20:,}.")


if __name__ == "__main__":
    main()
