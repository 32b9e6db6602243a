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

PAINT_LIMIT = 2.0
"""The first paint may take this many times that of an empty Textual app."""
KEY_LIMIT = 1.5
"""A decision may take this many times as long to show as in a list of 1,000 entries."""
SCALE_LIMIT = 1.5
"""With --ranked, each time may be this many times the sample's."""
MEMORY_LIMIT = 500 << 20
SECONDS_BETWEEN_KEYS = 0.3
"""A brisk reviewer's pace, at which keys land while the one before is still being re-ranked."""

FRAME_TEXT = "reviewed"
"""The app draws this in its first paint."""
ROWS_TEXT = "kept of"
"""The app draws this with its first rows."""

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
    """One workspace's times, as medians in seconds, and the app's peak memory in bytes."""

    first_paint: float
    first_rows: float
    key_to_repaint: float
    peak_memory: int


class _StartUp(NamedTuple):
    """The seconds from one launch to the app's frame, and to its table."""

    first_paint: float
    first_rows: float


def opening(workspace: Path, *flags: str) -> tuple[str, ...]:
    """Return the arguments with which Python opens the app on a workspace."""
    return ("-m", "lexcurate", "open", str(workspace), *flags)


def first_paint(arguments: tuple[str, ...], expected_text: str) -> float:
    """Return the seconds from launching Python with these arguments until the text is drawn."""
    start = time.perf_counter()
    with running(*arguments) as terminal:
        terminal.wait_for(expected_text)
        return time.perf_counter() - start


def key_to_repaint(workspace: Path, keys: int) -> list[float]:
    """Open the app, make that many decisions, and return the seconds that each took to show."""
    with running(*opening(workspace)) as terminal:
        terminal.wait_for(ROWS_TEXT)
        return _time_decisions(terminal, keys)


def against_the_sample(
    workspace: Path, state: Path | None = None, flags: Sequence[str] = (), starts: int = 5, keys: int = 20
) -> tuple[Figures, Figures]:
    """Return the figures for a ranked workspace, and those for the sample. `flags` are those that it was ranked with.

    First paint is the app's frame, and first rows its table. Peak memory is that of the app's own process, over the
    decisions and TOUR, in the first list. The workspace's cache and decisions are left as they were.
    """
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        _linked_state(workspace, state) as linked_state,
    ):
        sample = copy_sample(Path(scratch, "sample"))
        Session.open(locate(sample), {}).select()
        open_large = opening(workspace, "--state", str(linked_state), *flags)
        open_sample = opening(sample)

        # The two sides take turns, so that a change in the machine's load falls on both.
        large_starts = []
        sample_starts = []
        for _ in range(starts):
            large_starts.append(_time_start_up(open_large))
            sample_starts.append(_time_start_up(open_sample))

        return _measure_review(open_large, large_starts, keys), _measure_review(open_sample, sample_starts, keys)


def _time_start_up(arguments: tuple[str, ...]) -> _StartUp:
    start = time.perf_counter()
    with running(*arguments) as terminal:
        terminal.wait_for(FRAME_TEXT)
        to_frame = time.perf_counter() - start
        terminal.wait_for(ROWS_TEXT)
        to_rows = time.perf_counter() - start
        terminal.idle(SECONDS_BETWEEN_KEYS)  # For the app to note the ranking, as it would have by any quit.
    return _StartUp(to_frame, to_rows)


def _measure_review(arguments: tuple[str, ...], start_ups: list[_StartUp], keys: int) -> Figures:
    """Decide some entries and take the tour. Return those figures, with the medians of the start-ups."""
    with running(*arguments) as terminal:
        terminal.wait_for(ROWS_TEXT)
        decision_times = _time_decisions(terminal, keys)
        for tour_keys, expected_text in TOUR:
            terminal.time_keys(tour_keys, expected_text)
            terminal.idle(SECONDS_BETWEEN_KEYS)

        return Figures(
            first_paint=median(start_up.first_paint for start_up in start_ups),
            first_rows=median(start_up.first_rows for start_up in start_ups),
            key_to_repaint=median(decision_times),
            peak_memory=terminal.peak_memory(),
        )


def _time_decisions(terminal: Terminal, keys: int) -> list[float]:
    """Accept and reject in turn, so that each key draws another word than the one before."""
    terminal.idle(1)
    times = []
    for index in range(keys):
        if index % 2:
            times.append(terminal.time_keys("r", "Rejected"))
        else:
            times.append(terminal.time_keys("a", "Accepted"))
        terminal.idle(SECONDS_BETWEEN_KEYS)
    return times


@contextlib.contextmanager
def _linked_state(workspace: Path, state: Path | None) -> Iterator[Path]:
    """Make another state folder with the same cache. Hard links will do, as a cached file is never written twice."""
    layout = locate(workspace, state=state)
    with tempfile.TemporaryDirectory(dir=layout.state, ignore_cleanup_errors=True) as folder:
        ignored = shutil.ignore_patterns("place.json", "*.lock")
        shutil.copytree(layout.cache, Path(folder, layout.cache.name), copy_function=os.link, ignore=ignored)
        yield Path(folder)


def copy_of(workspace: Path, folder: Path) -> Path:
    """Copy a workspace's inputs, without its decisions or cache, into a new folder, and return that folder."""
    layout = locate(workspace)
    sources = {"gazetteers": layout.lists, "logs": layout.logs, "clicks": layout.clicks, "kg": layout.kg}
    for name, (source, *_) in sources.items():
        (folder / name).mkdir(parents=True)
        for path in filter(Path.is_file, source.glob("*")):
            shutil.copyfile(path, folder / name / path.name)
    return folder


def small_workspace(folder: Path) -> Path:
    """Write a list of 1,000 entries, and a log that has each once, into a new folder, and return that folder."""
    for name, pattern in (("gazetteers", "name {}\n"), ("logs", "play name {} now\n")):
        lines = [pattern.format(number) for number in range(1000)]
        (folder / name).mkdir(parents=True)
        (folder / name / "names.txt").write_text("".join(lines))
    return folder


def report(measure: str, times: list[float], baseline: str, baseline_times: list[float], limit: float) -> bool:
    """Print the medians of two lists of seconds, and return whether their ratio is within the limit."""
    ours = median(times)
    theirs = median(baseline_times)
    ratio = f"ratio {ours / theirs:.2f} (limit {limit})"
    print(f"{measure}: {ours * 1000:.1f} ms; {baseline}: {theirs * 1000:.1f} ms; {ratio}")
    return ours <= limit * theirs


def compare_with_sample(workspace: Path, state: Path | None, starts: int, keys: int) -> bool:
    """Print a ranked workspace's figures beside the sample's, and return whether all are within their limits."""
    large, sample = against_the_sample(workspace, state, starts=starts, keys=keys)
    paint_passes = report("First paint", [large.first_paint], "the sample", [sample.first_paint], SCALE_LIMIT)
    key_passes = report(
        "Decision key to repaint", [large.key_to_repaint], "the sample", [sample.key_to_repaint], SCALE_LIMIT
    )
    print(f"First rows: {large.first_rows:.2f} s; the sample: {sample.first_rows:.2f} s")
    print(f"Peak memory: {large.peak_memory >> 20} MiB; the sample: {sample.peak_memory >> 20} MiB")
    return paint_passes and key_passes and large.peak_memory <= MEMORY_LIMIT


def compare_with_baselines(workspace: Path, starts: int, keys: int) -> bool:
    """Print the first paint beside an empty app's, and a decision beside a small list's. Return whether both pass."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        large = copy_of(workspace, Path(scratch, "large"))
        small = small_workspace(Path(scratch, "small"))

        # The two sides take turns, so that a change in the machine's load falls on both.
        app_paints = []
        empty_paints = []
        for _ in range(starts):
            app_paints.append(first_paint(opening(large), FRAME_TEXT))
            empty_paints.append(first_paint(("-c", EMPTY_APP), "painted"))

        large_keys = []
        small_keys = []
        for _ in range(2):
            large_keys += key_to_repaint(large, keys)
            small_keys += key_to_repaint(small, keys)

    paint_passes = report("First paint", app_paints, "an empty Textual app", empty_paints, PAINT_LIMIT)
    key_passes = report("Decision key to repaint", large_keys, "a 1,000-entry list", small_keys, KEY_LIMIT)
    return paint_passes and key_passes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--starts", type=int, default=7, help="how many first paints to time")
    parser.add_argument("--keys", type=int, default=20, help="how many decisions to time, in each of two rounds")
    parser.add_argument("--ranked", action="store_true", help="compare a ranked workspace with the sample")
    parser.add_argument("--state", type=Path, help="where its cache is")
    options = parser.parse_args()

    if options.ranked:
        passes = compare_with_sample(options.workspace, options.state, options.starts, options.keys)
    else:
        passes = compare_with_baselines(options.workspace, options.starts, options.keys)
    return 0 if passes else 1


if __name__ == "__main__":
    raise SystemExit(main())
