"""A real Dask cluster on loopback: a scheduler, and worker processes that a test may kill."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import distributed

import lexcurate

START_SECONDS = 90
# Even with no dashboard Dask serves HTTP, and by default on every interface.
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_WORKER = ["--nthreads", "1", "--no-nanny", "--memory-limit", "0"]


@dataclass
class LoopbackCluster:
    """A running scheduler and its workers. `folder` holds their log, and `stack` ends them."""

    address: str
    scheduler: subprocess.Popen
    folder: Path
    stack: ExitStack
    workers: list[subprocess.Popen] = field(default_factory=list)

    def ensure_workers(self, count):
        """Replace the workers that were killed, and wait until the scheduler knows `count` of them."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            worker = self.stack.enter_context(_dask(self.folder, "worker", self.address, *_WORKER))
            self.workers.append(worker)
        with distributed.Client(self.address, set_as_default=False) as client:
            _wait_for(lambda: len(client.nthreads()) == count, self.folder, self.workers)


@contextmanager
def loopback_cluster(workers=2):
    """Start a `LoopbackCluster`, and end all its processes on the way out."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        contact = folder / "scheduler.json"
        scheduler = stack.enter_context(_dask(folder, "scheduler", "--port", "0", "--scheduler-file", contact))
        address = _wait_for(lambda: _address_in(contact), folder, [scheduler])
        cluster = LoopbackCluster(address, scheduler, folder, stack)
        cluster.ensure_workers(workers)
        yield cluster


@contextmanager
def closed_address():
    """Give the address of a port that refuses connections, held so that nothing else can start to listen on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def _dask(folder, *arguments):
    """Run a `dask` command in a process that can import lexcurate and the tests' helpers."""
    paths = [Path(lexcurate.__file__).parent.parent, Path(__file__).parent]
    environment = {"PYTHONPATH": os.pathsep.join(map(str, paths)), "DASK_TEMPORARY_DIRECTORY": str(folder)}
    with (folder / "log").open("ab") as log:
        command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def _address_in(contact):
    try:
        return json.loads(contact.read_text())["address"]
    except (FileNotFoundError, ValueError):
        return None


def _wait_for(poll, folder, processes):
    """Return the first true value of `poll`. Fail with Dask's log if time runs out or one of the processes ends."""
    deadline = time.monotonic() + START_SECONDS
    while not (value := poll()):
        if time.monotonic() > deadline or any(process.poll() is not None for process in processes):
            raise RuntimeError(f"Dask did not start:\n{(folder / 'log').read_text()}")
        time.sleep(0.05)
    return value
