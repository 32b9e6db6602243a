"""The parts that let a text be larger than memory, each against the plain way."""

from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate import LexcurateError
from lexcurate.algorithms.arrays import offsets_of
from lexcurate.algorithms.snm.blocks import count_block, target_of
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.id_table import IdTable
from lexcurate.algorithms.snm.sorted_runs import merge_runs, sort_long_runs
from lexcurate.lm.corpus import FIRST_WORD, UNKNOWN
from lexcurate.lm.training.scratch import Scratch
from lexcurate.lm.training.vocabulary import Vocabulary


@given(st.lists(st.lists(st.integers(0, 12), max_size=30), min_size=1, max_size=6), st.integers(1, 8))
def test_runs_merge_into_order_in_bounded_batches(runs, read_size):
    keys = np.array([key for run in runs for key in run], np.int64)
    offsets = offsets_of([len(run) for run in runs])
    sort_long_runs(keys, offsets, read_size)
    batches = list(merge_runs(np.split(keys, offsets[1:-1]), read_size))
    assert np.concatenate(batches).tolist() == sorted(keys.tolist())
    assert max(map(len, batches)) <= read_size * len(runs)


@pytest.mark.parametrize("batches", [1, 7, 500])
def test_links_are_counted_across_batches(batches):
    keying = Keying(0, 0, 0, 1, witness_bits=6, target_bits=3, partitions=1)
    chance = np.random.default_rng(0)
    links = chance.zipf(1.5, 400) % 50 << 3 | chance.integers(1, 4, 400)
    events = np.sort(links << 7 | chance.integers(0, 4, 400))
    keys, counts = count_block(np.array_split(events, batches), keying)
    is_row_header = np.array([target_of(key, keying) < 0 for key in keys])
    assert dict(zip(keys[~is_row_header] >> 7, counts[~is_row_header], strict=True)) == Counter(links)
    assert dict(zip(keys[~is_row_header] >> 7, keys[~is_row_header] % 64 + 1, strict=True)) == Counter(
        np.unique(events) >> 7
    )
    totals = {row: total for row, total in Counter(links >> 3).items() if total > 1}
    assert dict(zip(keys[is_row_header] >> 10, counts[is_row_header], strict=True)) == totals


def test_ids_outlast_the_tables_growth():
    values = np.random.default_rng(0).integers(-60_000, 60_000, 200_000)
    table = IdTable()
    ids = np.concatenate([table.assign_ids(part) for part in np.array_split(values, 3)])

    plain = {}
    assert ids.tolist() == [plain.setdefault(value, len(plain)) for value in values.tolist()]
    assert table.values.tolist() == list(plain)


def test_training_splits_words_where_scoring_does(tmp_path):
    characters = [chr(code) for code in [*range(1, 0x3100), 0xFEFF, 0x1F600] if code != ord("\n")]
    lines = ["", *(f"{character}a{character}{character}b " for character in characters), " "]
    vocabulary = Vocabulary(tmp_path / "words")
    halves = [vocabulary.learn(pl.Series(half)) for half in (lines[:100], lines[100:])]
    lengths, word_ids = map(np.concatenate, zip(*halves, strict=True))
    words = np.asarray(vocabulary.spellings).tobytes().decode().split("\n")
    assert lengths.tolist() == [len(line.split()) for line in lines]
    assert [words[word_id - FIRST_WORD] for word_id in word_ids] == " ".join(lines).split()
    assert vocabulary.look_up(pl.Series(["new b"])).word_ids.tolist() == [UNKNOWN, FIRST_WORD + words.index("b")]


def test_a_stored_array_is_read_by_the_slice_and_refused_if_cut_short(tmp_path):
    _, stored = Scratch(tmp_path).put(np.ones(3, np.uint8), np.arange(10))
    assert np.asarray(stored[2:][:3]).tolist() == [2, 3, 4]
    stored.path.write_bytes(stored.path.read_bytes()[:-1])
    with pytest.raises(LexcurateError, match="cut short"):
        np.asarray(stored)
