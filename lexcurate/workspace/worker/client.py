"""The app's end of the worker process. It imports nothing slow, so it can start before the first paint."""

import asyncio
import contextlib
import json
import sys
import tempfile
from typing import IO, Any

from lexcurate.core.error_log import log_traceback
from lexcurate.core.errors import LexcurateError, UnclearInput
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress, silent
from lexcurate.core.settings import Settings

_LONGEST_MESSAGE = 64 << 20
_SECONDS_TO_STOP = 2
"""How long an interrupted job has to stop, before its process is killed."""


class WorkerClient:
    """A handle on one worker process, which runs one job at a time.

    Cancelling a job ends the process, and the next job starts another. If the client is `interruptible`, the job is
    asked to stop instead, and the process keeps whatever it has loaded.
    """

    def __init__(self, layout: Layout, *, interruptible: bool = False) -> None:
        self._layout = layout.as_json()
        self._interruptible = interruptible
        self._process: asyncio.subprocess.Process | None = None
        self._stderr: IO[bytes] | None = None
        self._awaits_reply = False
        self._lock = asyncio.Lock()

    async def run(self, job: str, settings: Settings, progress: Progress = silent, **arguments: Any) -> Any:
        """Return the result of one of `server.JOBS`. Any failure of the job is a `LexcurateError`."""
        request = {"job": job, "layout": self._layout, "settings": settings.as_dict(), "with": arguments}
        async with self._lock:
            try:
                reply = await self._exchange(request, progress)
            except BaseException as error:
                if self._interruptible and isinstance(error, asyncio.CancelledError):
                    self._send("")
                else:
                    await self.close()
                raise
        if "error" in reply:
            error_class = UnclearInput if reply.get("is_unclear") else LexcurateError
            raise error_class(reply["error"])
        return reply["result"]

    async def start(self) -> None:
        """Start the process ahead of the first job, which then need not wait for its imports."""
        if not self._lock.locked():
            async with self._lock:
                await self._ensure_started()

    async def close(self) -> None:
        """Kill the process, if there is one."""
        process = self._process
        self._process = None
        self._awaits_reply = False
        self._close_stderr()
        if process is not None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _exchange(self, request: dict[str, Any], progress: Progress) -> dict[str, Any]:
        if self._awaits_reply:
            await self._wait_for_the_interrupted_job()
        await self._ensure_started()
        self._send(json.dumps(request))
        self._awaits_reply = True
        return await self._read_reply(progress)

    async def _wait_for_the_interrupted_job(self) -> None:
        """Drop its reply, which would otherwise be taken for the next job's."""
        try:
            async with asyncio.timeout(_SECONDS_TO_STOP):
                await self._read_reply(silent)
        except (TimeoutError, LexcurateError):
            await self.close()

    async def _ensure_started(self) -> None:
        if self._process is not None and self._process.returncode is None:
            return
        self._close_stderr()
        # A file and not a pipe, which would block the worker once it was full. On a full disk, we do without.
        with contextlib.suppress(OSError):
            self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        # -P keeps a file such as numpy.py in the user's folder from being imported.
        # faulthandler gives a traceback for a crash in compiled code.
        command = [sys.executable, "-P", "-X", "faulthandler", "-m", "lexcurate.workspace.worker.server"]
        self._process = await asyncio.create_subprocess_exec(
            *command,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=self._stderr or asyncio.subprocess.DEVNULL,
            limit=_LONGEST_MESSAGE,
        )

    def _send(self, line: str) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.write(line.encode() + b"\n")

    async def _read_reply(self, progress: Progress) -> dict[str, Any]:
        """Pass on the job's progress, and return its result or its error."""
        process = self._process
        assert process and process.stdout
        while line := await process.stdout.readline():
            message = json.loads(line)
            if "stage" not in message:
                self._awaits_reply = False
                return dict(message)
            progress(message["stage"], message["done"])
        raise LexcurateError(self._explain_exit(await process.wait()))

    def _explain_exit(self, status: int) -> str:
        summary = f"The worker stopped with status {status}."
        output = ""
        if self._stderr:
            self._stderr.seek(0)
            output = self._stderr.read().decode(errors="replace")
        if "most recent call" in output:  # Both Python and faulthandler head a traceback so.
            return log_traceback(summary, output)
        return f"{summary} It may have run out of memory."

    def _close_stderr(self) -> None:
        if self._stderr:
            self._stderr.close()
            self._stderr = None
