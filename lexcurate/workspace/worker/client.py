"""The app's end of the worker process. It imports nothing slow, so it can start before the first paint."""

import asyncio
import contextlib
import json
import sys
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress, silent
from lexcurate.core.settings import Settings

_LONGEST_ANSWER = 64 << 20
_SECONDS_TO_STOP = 2


class WorkerClient:
    """Runs one job at a time. Cancelling a job ends the process, and the next job starts another.

    If it is `interruptible`, the job is asked to stop instead, and the process keeps whatever it has loaded.
    """

    def __init__(self, layout: Layout, *, interruptible: bool = False) -> None:
        self._interruptible = interruptible
        self._unanswered = False
        self._layout = {name: str(place) for name, place in vars(layout).items()}
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def run(self, job: str, settings: Settings, progress: Progress = silent, **arguments: Any) -> Any:
        """The result of one of `worker.JOBS`. Any failure is a LexcurateError."""
        request = {"job": job, "layout": self._layout, "settings": settings.as_dict(), "with": arguments}
        async with self._turn:
            try:
                answer = await self._exchange(request, progress)
            except BaseException as error:
                if self._interruptible and isinstance(error, asyncio.CancelledError):
                    self._send("")
                else:
                    await self.close()
                raise
        if "error" in answer:
            raise LexcurateError(answer["error"])
        return answer["result"]

    async def start(self) -> None:
        """Ahead of the first job, so that it need not wait for the process's imports."""
        if not self._turn.locked():
            async with self._turn:
                await self._ensure_started()

    async def close(self) -> None:
        process, self._process, self._unanswered = self._process, None, False
        if process is not None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _exchange(self, request: dict[str, Any], progress: Progress) -> dict[str, Any]:
        if self._unanswered:
            try:
                async with asyncio.timeout(_SECONDS_TO_STOP):
                    await self._answer(silent)
            except (TimeoutError, LexcurateError):
                await self.close()
        await self._ensure_started()
        self._send(json.dumps(request))
        self._unanswered = True
        return await self._answer(progress)

    async def _ensure_started(self) -> None:
        if self._process is None or self._process.returncode is not None:
            self._process = await _start()

    def _send(self, line: str) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.write(line.encode() + b"\n")

    async def _answer(self, progress: Progress) -> dict[str, Any]:
        process = self._process
        assert process and process.stdout
        while line := await process.stdout.readline():
            message = json.loads(line)
            if "stage" not in message:
                self._unanswered = False
                return dict(message)
            progress(message["stage"], message["done"])
        raise LexcurateError(f"The worker stopped with status {await process.wait()}. It may have run out of memory.")


async def _start() -> asyncio.subprocess.Process:
    # -P keeps a file such as numpy.py in the user's folder from being imported.
    command = [sys.executable, "-P", "-m", "lexcurate.workspace.worker.server"]
    pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    return await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, stderr=nowhere, limit=_LONGEST_ANSWER
    )
