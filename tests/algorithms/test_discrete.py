"""Orders, shares, phrases and hashes against naive versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcurate.algorithms.apportion import apportion, draw_evenly
from lexcurate.algorithms.arrays import find, find_all, indices_among, inverse_of, offsets_of, stable_order
from lexcurate.algorithms.hashing import hash_sequences, hash_spans, mix, salted, uniform
from lexcurate.algorithms.order import Order
from lexcurate.algorithms.phrases import PhraseSet, find_phrases, outermost
from lexcurate.algorithms.ragged import ByOffset


@given(st.data(), st.integers(1, 20))
def test_order_is_that_of_moving_items_in_a_list(data, total):
    rows = data.draw(st.lists(st.integers(0, total - 1), unique=True))
    before = sorted(data.draw(st.lists(st.integers(0, total), min_size=len(rows), max_size=len(rows))))
    expected = []
    for stored in range(total + 1):
        expected += [row for row, ahead_of in zip(rows, before, strict=True) if ahead_of == stored]
        if stored < total and stored not in rows:
            expected.append(stored)
    order = Order.by_moving(total, np.array(rows, np.int64), np.array(before, np.int64))
    assert order.row_at(np.arange(total)).tolist() == expected
    assert order.position_of(np.array(expected)).tolist() == list(range(total))


def test_single_questions_get_the_answers_that_asking_them_all_does():
    random = np.random.default_rng(0)
    order = Order.by_moving(500, random.permutation(500)[:300], np.sort(random.integers(0, 501, 300)))
    rows = order.row_at(np.arange(500))
    assert [order.row_at(np.array([position]))[0] for position in range(500)] == rows.tolist()
    assert [order.position_of(np.array([row]))[0] for row in rows] == list(range(500))


@given(st.integers(-5, 3000), st.lists(st.tuples(st.integers(0, 1000), st.floats(0.1, 50)), min_size=1, max_size=6))
def test_shares_use_the_whole_amount_within_their_caps(amount, claimants):
    caps, weights = map(np.array, zip(*claimants, strict=True))
    for shares in (apportion(amount, caps, weights), draw_evenly(amount, caps, seed=1)):
        assert shares.sum() == np.clip(amount, 0, caps.sum())
        assert ((shares >= 0) & (shares <= caps)).all()


def test_shares_follow_the_weights_and_pass_on_what_is_left():
    assert apportion(100, np.array([99, 99, 99]), np.array([1.0, 1, 2])).tolist() == [25, 25, 50]
    assert apportion(100, np.array([10, 99, 99]), np.array([1.0, 1, 2])).tolist() == [10, 30, 60]


def test_even_draws_ignore_the_size_of_a_claimant():
    small, middle, large = draw_evenly(2050, np.array([50, 5000, 10**6]), seed=0)
    assert small == 50
    assert abs(middle - large) < 200


def hashed(sequences):
    words = np.array([word for sequence in sequences for word in sequence], np.uint64)
    return mix(words), offsets_of(np.array([len(sequence) for sequence in sequences], np.int64))


words = st.integers(1, 3)


@given(
    st.lists(st.lists(words, max_size=8), max_size=5),
    st.lists(st.lists(words, min_size=1, max_size=4), min_size=1, max_size=8),
)
def test_phrases_are_those_that_a_naive_matcher_finds(lines, phrases):
    text, offsets = hashed(lines)
    expected = [
        (offset + start, stop - start)
        for offset, line in zip(offsets, lines, strict=False)
        for start in range(len(line))
        for stop in range(len(line), start, -1)
        if line[start:stop] in phrases
    ]
    keys = np.unique(hash_sequences(*hashed(phrases)))
    spans = find_phrases(text, offsets, PhraseSet([keys[::2], keys[1::2]], longest=4))
    assert list(zip(spans.start, spans.length, strict=True)) == expected

    covered = [set(range(start, start + length)) for start, length in expected]
    is_inside = [any(span < other for other in covered) for span in covered]
    assert (~outermost(spans)).tolist() == is_inside


def hash_of(data):
    return int(hash_spans(data, np.array([0]), np.array([len(data)]))[0])


@given(st.binary(max_size=9), st.binary(max_size=30), st.binary(max_size=9))
def test_a_span_hashes_the_same_wherever_it_is(before, span, after):
    hashes = hash_spans(before + span + after, np.array([len(before)]), np.array([len(before + span)]))
    assert int(hashes[0]) == hash_of(span)


def test_draws_are_uniform_and_unrelated_between_seeds():
    hashes = np.arange(20_000, dtype=np.uint64)
    first = uniform(hashes, seed=0)
    second = uniform(hashes, seed=1)
    assert np.histogram(first, 10, (0, 1))[0].min() > 1800
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.03


def test_hashes_never_change():
    """They break ties, so a change would reorder every user's export."""
    assert hash_of(b"") == 0xE220A8397B1DCDAF  # SplitMix64's first output from the seed 0.
    assert hash_of(b"paris") == 0xAB78DD79D66988AD
    assert hash_of("são paulo de olivença".encode()) == 0x3EBE9C0266DD6CCC
    assert int(hash_sequences(*hashed([[1, 2, 3]]))[0]) == 0x8B11DA7DC0746FEB
    assert int(salted(np.array([1], np.uint64), 7)[0]) == 0x85E7BB0F12278575


@pytest.mark.parametrize("top", [3000, 2**64 - 1])
@pytest.mark.parametrize(("needles", "are_sorted"), [(50, False), (5000, False), (13_000, True)])
def test_searching_many_hashes_agrees_with_a_dictionary(top, needles, are_sorted):
    random = np.random.default_rng(0)
    pool = np.append(random.integers(0, top, 4000, np.uint64), np.array([0, top], np.uint64))
    haystack = np.sort(np.append(random.choice(pool, 3000), pool[-2:]))
    wanted = np.append(random.choice(pool, needles), pool[-2:])
    if are_sorted:
        wanted.sort()

    indices = {}
    for index, value in enumerate(haystack.tolist()):
        indices.setdefault(value, []).append(index)
    assert find(haystack, wanted).tolist() == [indices.get(value, [-1])[0] for value in wanted.tolist()]
    hits = [(number, index) for number, value in enumerate(wanted.tolist()) for index in indices.get(value, [])]
    assert list(zip(*find_all(haystack, wanted), strict=True)) == hits
    assert indices_among(haystack, np.unique(wanted)).tolist() == sorted({index for _, index in hits})


@given(st.lists(st.lists(st.integers(-9, 9), max_size=5), max_size=8))
def test_reducing_by_offset_agrees_with_plain_loops(sequences):
    items = np.array([item for sequence in sequences for item in sequence], int)
    laid_out = ByOffset(items, offsets_of(np.array(list(map(len, sequences)), int)))
    assert laid_out.reduce(np.minimum, laid_out.items).tolist() == [min(items, default=0) for items in sequences]
    pairs = np.column_stack([laid_out.items, 2 * laid_out.items])
    assert laid_out.reduce(np.add, pairs).tolist() == [[sum(items), 2 * sum(items)] for items in sequences]

    every_other = np.arange(0, len(sequences), 2)
    indices, owners = laid_out.items_of(every_other)
    expected = [(number, item) for number in every_other for item in sequences[number]]
    assert list(zip(owners, laid_out.items[indices], strict=True)) == expected


@pytest.mark.parametrize("count", [0, 10, 5000])
@pytest.mark.parametrize("top", [50, 2**64 - 1])
def test_a_stable_order_is_that_of_numpy(count, top):
    random = np.random.default_rng(0)
    # Many of the values differ only in their last bits, or not at all.
    values = random.choice(random.integers(0, top, 300, np.uint64), count) ^ random.integers(0, 4, count, np.uint64)
    order = stable_order(values)
    assert order.tolist() == np.argsort(values, kind="stable").tolist()
    assert values[order][inverse_of(order)].tolist() == values.tolist()
