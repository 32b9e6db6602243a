"""The helper of the parsers' property tests finds what it is meant to find."""

import json

import fuzzing
import pytest
from fuzzing import check_parser, mutations

SAMPLE = b'{"cities": [{"name": "Oslo", "weight": 12}]}\n'


def test_the_mutations_differ_from_each_other_but_not_between_runs():
    first = list(mutations(SAMPLE, 20))
    assert first == list(mutations(SAMPLE, 20))
    assert len(set(first)) > 15


def test_a_parser_that_lets_another_error_out_fails():
    with pytest.raises(AssertionError, match="Error"):
        check_parser(lambda data: json.loads(data)["cities"][0]["name"].lower(), SAMPLE)


def test_a_parser_that_hangs_fails(monkeypatch):
    monkeypatch.setattr(fuzzing, "CPU_SECONDS_OF_A_HANG", 0.01)
    monkeypatch.setenv("FUZZ_TIMES", "1")

    def parse(data):
        while data != SAMPLE:
            pass

    with pytest.raises(AssertionError, match="Hang"):
        check_parser(parse, SAMPLE, rounds=3)
