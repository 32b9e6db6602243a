"""The Dask executor, on a real scheduler and two worker processes.

The work is defined inside the tests, so that it is pickled whole: the workers cannot import this file.
"""

import os
import signal

import pytest
from clusters import closed_address, loopback_cluster

from lexcurate import LexcurateError
from lexcurate.runtime import dask_executor
from lexcurate.runtime.executor import executor_at

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster() as started:
        yield started


@pytest.fixture
def execute(cluster, tmp_path):
    with executor_at(cluster.address, tmp_path) as executor:
        yield executor


def test_results_come_in_order_from_both_workers(cluster, execute):
    items = [(len, "a tuple that looks like a task"), *range(40)]
    shares = []
    results = execute(lambda item: (item, os.getpid()), items, shares.append)
    assert [item for item, _ in results] == items
    assert {process for _, process in results} == {worker.pid for worker in cluster.workers}
    assert len(shares) == len(items)
    assert shares == sorted(shares)
    assert execute(abs, []) == []


@pytest.mark.parametrize("error", [LexcurateError("Line 3 is bad."), TimeoutError("The disk is slow.")], ids=repr)
def test_a_workers_error_arrives_as_itself(execute, error):
    def fail(_):
        raise error

    with pytest.raises(type(error)) as raised:
        execute(fail, range(3))
    assert str(raised.value) == str(error)
    assert execute(abs, [-1]) == [1]


def test_workers_must_see_the_shared_storage(cluster, tmp_path):
    with executor_at(cluster.address, tmp_path / "unmounted") as execute, pytest.raises(LexcurateError) as raised:
        execute(abs, [1])
    assert f"cannot see {tmp_path / 'unmounted'}" in str(raised.value)


def test_workers_must_run_the_same_code(execute, monkeypatch):
    monkeypatch.setattr(dask_executor, "code_digest", lambda: "older")
    with pytest.raises(LexcurateError, match="another release"):
        execute(abs, [1])


def test_losing_a_worker_then_all_of_them_then_the_scheduler(tmp_path, monkeypatch):
    def square_or_die(number):
        if number == 5 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number * number

    with loopback_cluster() as cluster, executor_at(cluster.address, tmp_path) as execute:
        assert execute(square_or_die, range(20)) == [number * number for number in range(20)]
        assert [worker.poll() for worker in cluster.workers].count(-signal.SIGKILL) == 1

        monkeypatch.setattr(dask_executor, "WORKERLESS_SECONDS", 0.5)
        with pytest.raises(LexcurateError, match="has had no worker"):
            execute(lambda _: os.kill(os.getpid(), signal.SIGKILL), [1])

        with pytest.raises(LexcurateError, match="went away"):
            execute(abs, [1], lambda _: cluster.scheduler.kill())
        with pytest.raises(LexcurateError, match="went away"):
            execute(abs, [1])


def test_an_unreachable_scheduler_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(dask_executor, "CONNECT_SECONDS", 0.2)
    with closed_address() as closed:
        for address in (closed, closed.replace("tcp", "gopher"), "tcp://127.0.0.1:port"):
            with pytest.raises(LexcurateError, match="No Dask scheduler answers"), executor_at(address, tmp_path):
                pass
