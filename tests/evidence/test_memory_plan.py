"""`--memory` holds, or is refused with a size that would do."""

import re
import threading
import time

import pytest

from benchmarks.costs import lexcurate
from benchmarks.synthetic import generate
from lexcurate.core.setting_values import size_in_bytes
from lexcurate.evidence.memory_plan import threads_for_reading
from lexcurate.runtime import threads


@pytest.mark.slow
def test_the_smallest_limit_that_is_accepted_holds(tmp_path, run):
    generate(tmp_path, entries=400_000, queries=40_000)
    limit = "1M"
    for _ in range(3):
        outcome = run("select", tmp_path, "--state", tmp_path / "trial", "--memory", limit)
        if outcome.status == 0:
            break
        limit = re.search(r"Give --memory (\w+) or more", outcome.refusal)[1]
    peak = lexcurate("export", tmp_path, "--out", tmp_path / "lexicon", "--memory", limit).peak_bytes
    assert size_in_bytes(limit) / 3 < peak <= size_in_bytes(limit)


def test_a_limit_that_is_too_small_is_refused_before_anything_is_read(make, run):
    root = make({"gazetteers/film.txt": ["Up"], "lexcurate.toml": 'memory = "100M"'})
    assert "100 MiB is too small" in run("select", root).refusal
    assert not (root / ".lexcurate").exists()


@pytest.mark.parametrize("size", ["lots", "-1G", "4X", ""])
def test_a_limit_must_be_a_size(media, run, size):
    assert "a size such as 500M or 4G" in run("select", media, f"--memory={size}").refusal


@pytest.mark.parametrize(("limit", "max_threads"), [("1G", 1), ("1200M", 2), ("1T", 8)])
def test_the_limit_decides_how_many_steps_run_at_once(monkeypatch, limit, max_threads):
    monkeypatch.setattr(threads, "cores", lambda: 8)
    together = threading.Barrier(max_threads, timeout=30)

    def step(number):
        together.wait()
        time.sleep(0.01)
        return threading.get_ident()

    with threads_for_reading(size_in_bytes(limit), largest_input=10**9):
        assert len(set(threads.in_parallel(step, range(16)))) == max_threads
