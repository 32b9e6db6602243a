"""Run a program on a 160×45 pseudo-terminal, type to it, and watch what it draws."""

import contextlib
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from pathlib import Path


class Terminal:
    def __init__(self, descriptor: int, process_id: int) -> None:
        self._descriptor, self._process_id = descriptor, process_id

    def type(self, keys: str) -> None:
        os.write(self._descriptor, keys.encode())

    def wait_for(self, text: str, patience: float = 600) -> None:
        seen, end = b"", time.perf_counter() + patience
        while text.encode() not in seen:
            if not select.select([self._descriptor], [], [], max(end - time.perf_counter(), 0))[0]:
                raise TimeoutError(f"The app never showed {text!r}.")
            seen = seen[-100:] + os.read(self._descriptor, 1 << 16)

    def timed(self, keys: str, sign: str) -> float:
        """Seconds from typing the keys until the sign is drawn."""
        start = time.perf_counter()
        self.type(keys)
        self.wait_for(sign, patience=120)
        return time.perf_counter() - start

    def idle(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._descriptor], [], [], left)[0]:
                os.read(self._descriptor, 1 << 16)

    def peak_memory(self) -> int:
        """The most bytes that the program has had resident, with mapped files and without its children. Linux only."""
        status = Path(f"/proc/{self._process_id}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024


@contextlib.contextmanager
def running(*arguments: str) -> Iterator[Terminal]:
    """The arguments are Python's."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 45, 160, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "160", "LINES": "45"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled already.
    process = subprocess.Popen(
        [sys.executable, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    os.close(theirs)
    try:
        yield Terminal(ours, process.pid)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
