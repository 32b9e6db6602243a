"""Time opening and deciding with 100,000 stored decisions, against the same workspace with none.

    python -m benchmarks.many_decisions DOMAIN

The real commands run on two copies of the workspace DOMAIN. Exits with 1 if a ratio is over 1.5.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.app_latency import copy_of, first_paint, key_to_repaint, opening, report
from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, Recorder

LIMIT = 1.5
"""The highest ratio of the two times that passes."""

Timing = Callable[[Path], list[float]]
"""A function that times something in a workspace, once or several times, in seconds."""


def store_decisions(workspace: Path, count: int) -> None:
    """Decide random entries as their fit suggests. If there are too few entries, they are decided again."""
    ranking = Workspace(workspace).ranking()
    # Half are left open, so that the app has something to ask about.
    drawn = ranking.sample(min(count, len(ranking) // 2), seed=0).select("list", "entry", "fit").rows()
    changes = [Change(name, entry, "accept" if (fit or 0) > 0.5 else "reject") for name, entry, fit in drawn]
    recorder = Recorder(locate(workspace))
    for done in range(0, count, len(changes)):
        recorder.record(changes[: count - done], "sheet")


def time_decide_command(workspace: Path, name: str, entry: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "lexcurate", "decide", str(workspace), "--", name, entry, "accept"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def compare(measure: str, timing: Timing, rounds: int, many: Path, none: Path) -> bool:
    """Print one measure for both workspaces, and return whether their ratio is within the limit."""
    times: dict[Path, list[float]] = {many: [], none: []}
    for _ in range(rounds):
        # The two sides take turns, so that a change in the machine's load falls on both.
        for workspace in (many, none):
            times[workspace] += timing(workspace)
    return report(measure, times[many], "with no decisions", times[none], LIMIT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("domain", type=Path, help="a workspace")
    parser.add_argument("--decisions", type=int, default=100_000, help="how many to store")
    parser.add_argument("--starts", type=int, default=7, help="how many first paints and commands to time")
    parser.add_argument("--keys", type=int, default=20, help="how many keys to time, in each of two rounds")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        many = copy_of(options.domain, Path(scratch, "many"))
        none = copy_of(options.domain, Path(scratch, "none"))
        store_decisions(many, options.decisions)
        Workspace(many).select()
        name, entry = Workspace(none).ranking().select("list", "entry").row(0)

        measures: list[tuple[str, Timing, int]] = [
            ("First paint", lambda path: [first_paint(opening(path), "reviewed")], options.starts),
            ("The decide command", lambda path: [time_decide_command(path, name, entry)], options.starts),
            ("Decision key to repaint", lambda path: key_to_repaint(path, options.keys), 2),
        ]
        passed = [compare(measure, timing, rounds, many, none) for measure, timing, rounds in measures]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    raise SystemExit(main())
