"""`--memory` holds, or is refused with a size that would do."""

import re
import threading
import time

import numpy as np
import pytest

from benchmarks.costs import lexcurate
from benchmarks.synthetic import generate
from lexcurate import LexcurateError
from lexcurate.algorithms.phrases import find_phrases
from lexcurate.core.layout import locate
from lexcurate.core.setting_values import size_in_bytes
from lexcurate.evidence.match_allowance import MatchAllowance
from lexcurate.evidence.memory_plan import read_within
from lexcurate.runtime import threads
from lexcurate.runtime.memory_limit import MIB, NoRoom, limit_room, require_room
from lexcurate.text.spans import OPEN_SIEVE
from lexcurate.workspace.session import Session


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

    identities = read_within(size_in_bytes(limit), lambda: 10**9, lambda: threads.in_parallel(step, range(16)))
    assert len(set(identities)) == max_threads


def test_a_step_with_no_room_gets_fewer_threads_or_a_refusal(monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 8)

    def work():
        require_room(1000 * MIB, "It is large.")
        return threads.max_threads()

    assert read_within(size_in_bytes("3G"), lambda: 0, work) == 2
    assert read_within(size_in_bytes("1250M"), lambda: 0, work) == 1
    with pytest.raises(LexcurateError, match=r"too small for this workspace\. It is large\. Give --memory 1250M"):
        read_within(size_in_bytes("1G"), lambda: 0, work)


def test_a_search_with_no_room_holds_no_more_matches_but_counts_them_all():
    words = np.full(10_000, 7, np.uint64)
    allowance = MatchAllowance(len(words))
    with limit_room(70 * MIB):
        spans = find_phrases(words, np.array([0, len(words)]), allowance.counting(OPEN_SIEVE))
        with pytest.raises(NoRoom) as shortage:
            allowance.check()
    assert 0 < len(spans.start) < 120_000
    assert 115 * MIB < shortage.value.need < 117 * MIB


def _numbered(template, count):
    return "".join(template.format(number) + "\n" for number in range(count))


MANY_HEADERS = ",".join(["name", *(f"a long header {number}" for number in range(300))])
SHAPES = {
    "wide rows": lambda: {"logs/a.csv": "query,response\n" + _numbered("in paris {}," + "an answer " * 1500, 20_000)},
    "one repeated line": lambda: {"gazetteers/city.txt": "Paris\n" * 5_000_000},
    "short words": lambda: {"gazetteers/city.txt": "A\n", "logs/a.txt": _numbered("a " * 100_000 + "{}", 21)},
    "many sites": lambda: {"clicks/a.tsv": "query\turl\n" + _numbered("paris\thttps://site{}.example/", 600_000)},
    "many columns": lambda: {"gazetteers/town.csv": f"{MANY_HEADERS}\n" + _numbered("Town {}", 15_000)},
}


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_the_limit_holds_for_any_shape_of_input(make, tmp_path, shape):
    root = make({"gazetteers/city.txt": ["Paris", "Rome"], **SHAPES[shape]()})
    cost = lexcurate("export", root, "--out", tmp_path / "out", "--format", "csv", "--memory", "700M")
    assert cost.peak_bytes < size_in_bytes("700M")


@pytest.mark.slow
def test_too_many_nested_matches_are_refused_before_they_are_held(make, run):
    entries = [" ".join(["ha"] * length) for length in range(1, 65)]
    root = make({"gazetteers/laugh.txt": entries, "logs/a.txt": ["ha " * 50_000]})
    assert "very many matches. Give --memory 600M" in run("select", root, "--memory", "400M").refusal


@pytest.mark.slow
def test_one_entry_with_very_many_rows_is_merged_or_refused(make):
    root = make({"gazetteers/city.csv": "name,synonyms,id\n" + _numbered("Paris,Name {0},Q{0}", 400_000)})
    session = Session.open(locate(root), {})
    with limit_room(200 * MIB), pytest.raises(NoRoom, match="One entry has very many rows"):
        session.entries("city")
    assert session.entries("city").total == 1
