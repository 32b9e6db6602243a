"""The parts that let a text be larger than memory, each against the plain way."""

from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.algorithms.arrays import offsets_of
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.merging import in_order, sort_long_runs
from lexcurate.algorithms.snm.numbering import Numbers
from lexcurate.algorithms.snm.rows import count_rows, target_of
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN
from lexcurate.lm.scratch import Scratch
from lexcurate.lm.vocabulary import Vocabulary


@given(st.lists(st.lists(st.integers(0, 12), max_size=30), min_size=1, max_size=6), st.integers(1, 8))
def test_runs_merge_into_order_in_bounded_batches(runs, short):
    keys, offsets = np.array([key for run in runs for key in run], np.int64), offsets_of(list(map(len, runs)))
    sort_long_runs(keys, offsets, short)
    batches = list(in_order(np.split(keys, offsets[1:-1]), short))
    assert np.concatenate(batches).tolist() == sorted(keys.tolist())
    assert max(map(len, batches)) <= short * len(runs)


@pytest.mark.parametrize("batches", [1, 7, 500])
def test_links_are_counted_across_batches(batches):
    keying, chance = Keying(0, 0, 0, 1, 6, 3, 1), np.random.default_rng(0)
    links = chance.zipf(1.5, 400) % 50 << 3 | chance.integers(1, 4, 400)
    events = np.sort(links << 7 | chance.integers(0, 4, 400))
    keys, counts = count_rows(np.array_split(events, batches), keying)
    is_head = np.array([target_of(key, keying) < 0 for key in keys])
    assert dict(zip(keys[~is_head] >> 7, counts[~is_head], strict=True)) == Counter(links)
    assert dict(zip(keys[~is_head] >> 7, keys[~is_head] % 64 + 1, strict=True)) == Counter(np.unique(events) >> 7)
    totals = {row: total for row, total in Counter(links >> 3).items() if total > 1}
    assert dict(zip(keys[is_head] >> 10, counts[is_head], strict=True)) == totals


def test_numbers_outlast_the_tables_growth():
    values, numbers, plain = np.random.default_rng(0).integers(-60_000, 60_000, 200_000), Numbers(), {}
    found = np.concatenate([numbers.of(part) for part in np.array_split(values, 3)])
    assert found.tolist() == [plain.setdefault(value, len(plain)) for value in values.tolist()]
    assert numbers.values.tolist() == list(plain)


def test_training_splits_words_where_scoring_does(tmp_path):
    characters = [chr(code) for code in [*range(1, 0x3100), 0xFEFF, 0x1F600] if code != ord("\n")]
    lines = ["", *(f"{each}a{each}{each}b " for each in characters), " "]
    vocabulary = Vocabulary(tmp_path / "words")
    halves = [vocabulary.learn(pl.Series(half)) for half in (lines[:100], lines[100:])]
    lengths, numbers = map(np.concatenate, zip(*halves, strict=True))
    words = np.asarray(vocabulary.spelling).tobytes().decode().split("\n")
    assert lengths.tolist() == [len(line.split()) for line in lines]
    assert [words[number - FIRST_WORD] for number in numbers] == " ".join(lines).split()
    assert vocabulary.look_up(pl.Series(["new b"]))[1].tolist() == [UNKNOWN, FIRST_WORD + words.index("b")]


def test_a_stored_array_is_read_by_the_slice_and_refused_if_cut_short(tmp_path):
    _, stored = Scratch(tmp_path).put(np.ones(3, np.uint8), np.arange(10))
    assert np.asarray(stored[2:][:3]).tolist() == [2, 3, 4]
    stored.path.write_bytes(stored.path.read_bytes()[:-1])
    with pytest.raises(LexcurateError, match="cut short"):
        np.asarray(stored)
