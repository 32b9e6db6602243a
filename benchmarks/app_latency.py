"""Time the app's first paint and its decision key, each against a baseline measured in the same run.

    python benchmarks/app_latency.py WORKSPACE

The real command runs on a pseudo-terminal, on a copy of the workspace. Exits with 1 if a ratio is over its limit.
"""

import argparse
import contextlib
import fcntl
import os
import pty
import select
import shutil
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from lexcurate.core.layout import locate

PAINT_LIMIT, KEY_LIMIT = 2.0, 1.5
SECONDS_BETWEEN_KEYS = 0.3
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("painted")

Empty().run()
"""


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def type(self, keys: str) -> None:
        os.write(self._descriptor, keys.encode())

    def wait_for(self, text: str, patience: float = 600) -> None:
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._descriptor], [], [], patience)[0]:
                raise TimeoutError(f"The app never showed {text!r}.")
            seen = seen[-100:] + os.read(self._descriptor, 1 << 16)

    def idle(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._descriptor], [], [], left)[0]:
                os.read(self._descriptor, 1 << 16)


@contextlib.contextmanager
def running(*arguments: str) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 45, 160, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "160", "LINES": "45"}
    process = subprocess.Popen(
        [sys.executable, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    os.close(theirs)
    try:
        yield Terminal(ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def opening(workspace: Path) -> tuple[str, ...]:
    return ("-m", "lexcurate", "open", str(workspace))


def first_paint(arguments: tuple[str, ...], sign: str) -> float:
    start = time.perf_counter()
    with running(*arguments) as terminal:
        terminal.wait_for(sign)
        return time.perf_counter() - start


def key_to_repaint(workspace: Path, keys: int) -> list[float]:
    """At a brisk reviewer's pace, so that keys land while the one before is still being re-ranked."""
    times = []
    with running(*opening(workspace)) as terminal:
        terminal.wait_for("kept of")
        terminal.idle(1)
        for number in range(keys):
            key, sign = ("r", "Rejected") if number % 2 else ("a", "Accepted")
            start = time.perf_counter()
            terminal.type(key)
            terminal.wait_for(sign, patience=30)
            times.append(time.perf_counter() - start)
            terminal.idle(SECONDS_BETWEEN_KEYS)
    return times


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--starts", type=int, default=7, help="how many first paints to time")
    parser.add_argument("--keys", type=int, default=20, help="how many decisions to time, in each of two rounds")
    options = parser.parse_args()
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
