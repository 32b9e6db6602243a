"""A program that calls the API keeps its own settings."""

import gc
import logging
import os
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import scipy.linalg  # noqa: F401 (SciPy has a BLAS of its own, which must be loaded before its limit is read.)
from clusters import closed_address
from threadpoolctl import threadpool_info, threadpool_limits
from workspaces import media_files

from lexcurate import LexcurateError, Workspace
from lexcurate.runtime import allocator, dask_executor
from lexcurate.runtime.executor import executor_at
from lexcurate.runtime.threads import one_blas_thread

HOSTS_BLAS_THREADS = 2


@pytest.fixture(autouse=True)
def host_process(monkeypatch):
    """Give this process a host's settings, whatever commands the earlier tests have run in it."""
    monkeypatch.setattr(allocator, "_is_tuned", False)
    limiter = in_a_passing_thread(lambda: threadpool_limits(HOSTS_BLAS_THREADS, "blas"))
    if blas_threads() != {HOSTS_BLAS_THREADS}:
        pytest.skip("This BLAS does not have one limit for the whole process.")
    yield
    in_a_passing_thread(limiter.restore_original_limits)


def in_a_passing_thread(step):
    """Run a step in a thread that then ends. While a thread that set OpenBLAS's limit lives, no other can set it."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(step).result()


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def settings_of_process():
    return dict(os.environ), gc.get_threshold(), list(warnings.filters), blas_threads()


def test_ranking_under_a_memory_limit_changes_no_setting(make, monkeypatch):
    glibc_calls = set()
    monkeypatch.setattr(allocator, "_call_glibc", lambda name, *arguments: glibc_calls.add(name))
    before = settings_of_process()

    Workspace(make(media_files()), memory="8G").select()

    assert settings_of_process() == before
    assert glibc_calls == {"malloc_trim"}


@pytest.mark.parametrize(("is_a_command", "level"), [(False, logging.INFO), (True, logging.CRITICAL)])
def test_only_a_command_silences_dask(tmp_path, monkeypatch, caplog, is_a_command, level):
    monkeypatch.setattr(allocator, "_is_tuned", is_a_command)
    monkeypatch.setattr(dask_executor, "CONNECT_SECONDS", 0.1)
    caplog.set_level(logging.INFO, "distributed")

    with closed_address() as address, pytest.raises(LexcurateError), executor_at(address, tmp_path):
        pass

    assert logging.getLogger("distributed").level == level


def test_blas_gets_its_threads_back_after_calls_that_overlap():
    second_started = threading.Event()
    first_ended = threading.Event()

    def second_call():
        with one_blas_thread():
            second_started.set()
            first_ended.wait(30)

    thread = threading.Thread(target=second_call)
    with one_blas_thread():
        assert blas_threads() == {1}
        thread.start()
        second_started.wait(30)
    first_ended.set()
    thread.join()

    assert blas_threads() == {HOSTS_BLAS_THREADS}
