"""The worker process, through the client that the app uses."""

import asyncio

import pytest
from workspaces import lines_of

from lexcurate import LexcurateError, Workspace
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.ranking.selection import Selection
from lexcurate.workspace.worker.client import WorkerClient


@pytest.mark.slow
async def test_the_worker_outlives_a_cancellation_and_a_failure(media, tmp_path):
    client, settings, stages = WorkerClient(locate(media)), Settings(per_list=3), []
    try:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.run("rank", settings, reread=True), 0.01)
        with pytest.raises(LexcurateError, match="format must be"):
            await client.run("export", settings, out=str(tmp_path / "out"), format="doc")
        result = await client.run("rank", settings, lambda stage, done: stages.append(done), reread=True)
        Workspace(media).decide("film", "the", "accept")
        await client.run("export", settings, out=str(tmp_path / "out"), format="txt")
    finally:
        await client.close()
    assert Selection.from_json(result).kept == {"city": 3, "film": 3}
    assert stages == sorted(stages) != []
    assert lines_of(tmp_path / "out/film.txt")[0] == "the"


@pytest.mark.slow
async def test_an_interrupted_worker_goes_on_to_the_next_job(media):
    client, settings = WorkerClient(locate(media), interruptible=True), Settings(per_list=3)
    try:
        job = asyncio.create_task(client.run("rank", settings, lambda stage, done: job.cancel(), reread=True))
        await asyncio.wait([job])
        process = client._process
        result = await client.run("rank", Settings(per_list=2), reread=True)
        assert job.cancelled()
        assert client._process is process
    finally:
        await client.close()
    assert Selection.from_json(result).kept == {"city": 2, "film": 2}
