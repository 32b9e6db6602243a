"""Time the app's first paint and its decision key, each against a baseline measured in the same run.

    python -m benchmarks.app_latency WORKSPACE
    python -m benchmarks.app_latency WORKSPACE --ranked [--state DIR]

The real command runs on a pseudo-terminal, on a copy of the workspace. Exits with 1 if a ratio is over its limit.
With --ranked, the workspace is one that is ranked already, the baseline is the sample, and memory is measured too.
"""

import argparse
import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.terminal import Terminal, running
from lexcurate.core.layout import locate
from lexcurate.sample_data import copy_sample
from lexcurate.workspace.session import Session

PAINT_LIMIT, KEY_LIMIT = 2.0, 1.5
SCALE_LIMIT, MEMORY_LIMIT = 1.5, 500 << 20
SECONDS_BETWEEN_KEYS = 0.3
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("painted")

Empty().run()
"""


TOUR = [
    ("Gc", "Cleared"),
    ("1", "harm queue"),
    ("2", "unsure queue"),
    ("6", "overlap queue"),
    ("6sss", "leverage↓"),
    ("/the\ra", "Accepted"),
    ("O", "Log coverage"),
]
"""Keys that make the app use memory, each with what it draws once they have acted."""


class Figures(NamedTuple):
    """Median seconds, and bytes."""

    first_paint: float
    first_rows: float
    key_to_repaint: float
    peak_memory: int


def opening(workspace: Path, *flags: str) -> tuple[str, ...]:
    return ("-m", "lexcurate", "open", str(workspace), *flags)


def first_paint(arguments: tuple[str, ...], sign: str) -> float:
    start = time.perf_counter()
    with running(*arguments) as terminal:
        terminal.wait_for(sign)
        return time.perf_counter() - start


def key_to_repaint(workspace: Path, keys: int) -> list[float]:
    with running(*opening(workspace)) as terminal:
        terminal.wait_for("kept of")
        return _decide(terminal, keys)


def against_the_sample(
    workspace: Path, state: Path | None = None, flags: Sequence[str] = (), starts: int = 5, keys: int = 20
) -> tuple[Figures, Figures]:
    """For a ranked workspace, and then for the sample. `flags` are those that it was ranked with.

    First paint is the app's frame, and first rows its table. Peak memory is that of the app's own process, over the
    decisions and TOUR, in the first list. The workspace's cache and decisions are left as they were.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, _linked(workspace, state) as linked:
        sample = copy_sample(Path(scratch, "sample"))
        Session.open(locate(sample), {}).select()
        sides = [opening(workspace, "--state", str(linked), *flags), opening(sample)]
        paints = zip(*([_paints(side) for side in sides] for _ in range(starts)), strict=True)
        large, small = (
            Figures(*map(median, zip(*times, strict=True)), *_review(side, keys))
            for side, times in zip(sides, paints, strict=True)
        )
    return large, small


def _paints(arguments: tuple[str, ...]) -> tuple[float, float]:
    start = time.perf_counter()
    with running(*arguments) as terminal:
        terminal.wait_for("reviewed")
        frame = time.perf_counter() - start
        terminal.wait_for("kept of")
        rows = time.perf_counter() - start
        terminal.idle(SECONDS_BETWEEN_KEYS)  # For the app to note the ranking, as it would have by any quit.
        return frame, rows


def _review(arguments: tuple[str, ...], keys: int) -> tuple[float, int]:
    with running(*arguments) as terminal:
        terminal.wait_for("kept of")
        times = _decide(terminal, keys)
        for typed, sign in TOUR:
            terminal.timed(typed, sign)
            terminal.idle(SECONDS_BETWEEN_KEYS)
        return median(times), terminal.peak_memory()


def _decide(terminal: Terminal, keys: int) -> list[float]:
    """At a brisk reviewer's pace, so that keys land while the one before is still being re-ranked."""
    terminal.idle(1)
    times = []
    for number in range(keys):
        times.append(terminal.timed(*(("r", "Rejected") if number % 2 else ("a", "Accepted"))))
        terminal.idle(SECONDS_BETWEEN_KEYS)
    return times


@contextlib.contextmanager
def _linked(workspace: Path, state: Path | None) -> Iterator[Path]:
    """Another state folder with the same cache. Hard links will do, as a cached file is never written twice."""
    layout = locate(workspace, state=state)
    with tempfile.TemporaryDirectory(dir=layout.state, ignore_cleanup_errors=True) as folder:
        ignored = shutil.ignore_patterns("place.json", "*.lock")
        shutil.copytree(layout.cache, Path(folder, layout.cache.name), copy_function=os.link, ignore=ignored)
        yield Path(folder)


def copy_of(workspace: Path, folder: Path) -> Path:
    layout = locate(workspace)
    for name in ("gazetteers", "logs", "clicks", "kg"):
        (folder / name).mkdir(parents=True)
        for path in filter(Path.is_file, getattr(layout, name).glob("*")):
            shutil.copyfile(path, folder / name / path.name)
    return folder


def small_workspace(folder: Path) -> Path:
    for name, pattern in (("gazetteers", "name {}\n"), ("logs", "play name {} now\n")):
        (folder / name).mkdir(parents=True)
        (folder / name / "names.txt").write_text("".join(map(pattern.format, range(1000))))
    return folder


def report(measure: str, times: list[float], baseline: str, baseline_times: list[float], limit: float) -> bool:
    ours, theirs = median(times), median(baseline_times)
    ratio = f"ratio {ours / theirs:.2f} (limit {limit})"
    print(f"{measure}: {ours * 1000:.1f} ms; {baseline}: {theirs * 1000:.1f} ms; {ratio}")
    return ours <= limit * theirs


def report_ranked(workspace: Path, state: Path | None, starts: int, keys: int) -> bool:
    large, small = against_the_sample(workspace, state, starts=starts, keys=keys)
    paints = report("First paint", [large.first_paint], "the sample", [small.first_paint], SCALE_LIMIT)
    decides = report(
        "Decision key to repaint", [large.key_to_repaint], "the sample", [small.key_to_repaint], SCALE_LIMIT
    )
    print(f"First rows: {large.first_rows:.2f} s; the sample: {small.first_rows:.2f} s")
    print(f"Peak memory: {large.peak_memory >> 20} MiB; the sample: {small.peak_memory >> 20} MiB")
    return paints and decides and large.peak_memory <= MEMORY_LIMIT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--starts", type=int, default=7, help="how many first paints to time")
    parser.add_argument("--keys", type=int, default=20, help="how many decisions to time, in each of two rounds")
    parser.add_argument("--ranked", action="store_true", help="compare a ranked workspace with the sample")
    parser.add_argument("--state", type=Path, help="where its cache is")
    options = parser.parse_args()
    if options.ranked:
        return 0 if report_ranked(options.workspace, options.state, options.starts, options.keys) else 1
    paint, empty, large_keys, small_keys = [], [], [], []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        large, small = copy_of(options.workspace, Path(scratch, "large")), small_workspace(Path(scratch, "small"))
        # The two sides take turns, so that a change in the machine's load falls on both.
        for _ in range(options.starts):
            paint.append(first_paint(opening(large), "reviewed"))
            empty.append(first_paint(("-c", EMPTY_APP), "painted"))
        for _ in range(2):
            large_keys += key_to_repaint(large, options.keys)
            small_keys += key_to_repaint(small, options.keys)
    paints = report("First paint", paint, "an empty Textual app", empty, PAINT_LIMIT)
    decides = report("Decision key to repaint", large_keys, "a 1,000-entry list", small_keys, KEY_LIMIT)
    return 0 if paints and decides else 1


if __name__ == "__main__":
    raise SystemExit(main())
