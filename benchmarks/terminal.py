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

_COLUMNS = 160
_LINES = 45
_BYTES_A_READ = 1 << 16
_BYTES_CARRIED_OVER = 100
"""The end of each read is kept, so that a text which straddles two reads is found."""


class Terminal:
    """The user's end of a pseudo-terminal, and the process at the other end."""

    def __init__(self, descriptor: int, process_id: int) -> None:
        self._descriptor = descriptor
        self._process_id = process_id

    def type(self, keys: str) -> None:
        os.write(self._descriptor, keys.encode())

    def wait_for(self, text: str, timeout: float = 600) -> None:
        """Read the program's output until it has the text, or fail after `timeout` seconds."""
        deadline = time.perf_counter() + timeout
        output = b""
        while text.encode() not in output:
            if not self._has_output_by(deadline):
                raise TimeoutError(f"The app never showed {text!r}.")
            output = output[-_BYTES_CARRIED_OVER:] + os.read(self._descriptor, _BYTES_A_READ)

    def time_keys(self, keys: str, expected_text: str) -> float:
        """Type the keys, and return the seconds until the text is drawn."""
        start = time.perf_counter()
        self.type(keys)
        self.wait_for(expected_text, timeout=120)
        return time.perf_counter() - start

    def idle(self, seconds: float) -> None:
        """Wait, and throw away the program's output meanwhile, so that it never blocks on writing."""
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            if self._has_output_by(deadline):
                os.read(self._descriptor, _BYTES_A_READ)

    def peak_memory(self) -> int:
        """Return the most bytes that the program has had resident, with mapped files and without its children.

        This works only on Linux.
        """
        status = Path(f"/proc/{self._process_id}/status").read_text()
        kibibytes = re.findall(r"VmHWM:\s*(\d+) kB", status)[0]
        return int(kibibytes) * 1024

    def _has_output_by(self, deadline: float) -> bool:
        seconds_left = max(deadline - time.perf_counter(), 0)
        readable, _, _ = select.select([self._descriptor], [], [], seconds_left)
        return bool(readable)


@contextlib.contextmanager
def running(*arguments: str) -> Iterator[Terminal]:
    """Run Python with these arguments on a new terminal, and kill it afterwards."""
    user_end, program_end = pty.openpty()
    fcntl.ioctl(program_end, termios.TIOCSWINSZ, struct.pack("4H", _LINES, _COLUMNS, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": str(_COLUMNS), "LINES": str(_LINES)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled already.

    command = [sys.executable, *arguments]
    process = subprocess.Popen(command, stdin=program_end, stdout=program_end, stderr=program_end, env=environment)
    os.close(program_end)
    try:
        yield Terminal(user_end, process.pid)
    finally:
        process.kill()
        process.wait()
        os.close(user_end)
