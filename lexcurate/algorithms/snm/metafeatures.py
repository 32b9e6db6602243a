"""The adjustment A(f, w): a sum of hashed weights, one for each meta-feature of a link.

What is known of a link is packed into the fields of one integer, its code. A meta-feature is a conjunction of fields,
which is the code under a mask. Masks come in groups that share few fields, so that a group's sum is the same for many
links and can be computed once for all of them.
"""

import itertools
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.jit import bucket, index_among, kernel, scramble
from lexcurate.algorithms.snm.rows import KIND_BITS, links_of, target_of

MOST_TABLES = 1 << 10
LIMIT = 25.0  # Of any one group's sum, which keeps values positive and finite in single precision.

# Where each field starts. Extended codes and gates have other fields in place of the feature's identity.
_TABLE, _TOTAL, _COUNT, _WORD, _FEATURE = 0, 10, 16, 22, 42
_TARGETS, _CONTINUATION, _FREQUENCY, _REPEAT = 42, 48, 54, 60
_ORDER, _WHOLE, _LONGEST_TOTAL, _LONGEST_SURE, _GATE = 42, 50, 51, 54, 62
_FIELDS = {
    "table": (_TABLE, 10),  # The template, and the corpus tag if there is one.
    "total": (_TOTAL, 6),
    "count": (_COUNT, 6),
    "word": (_WORD, 20),
    "feature": (_FEATURE, 21),
    "targets": (_TARGETS, 6),
    "continuation": (_CONTINUATION, 6),
    "frequency": (_FREQUENCY, 6),
    "repeat": (_REPEAT, 1),
    "order": (_ORDER, 8),
    "whole": (_WHOLE, 1),
    "longest": (_LONGEST_TOTAL, 4),
    "gate": (_GATE, 1),
}
_MEMO_BITS = 14


def _masks(*conjunctions: str) -> Array:
    bits = {name: ((1 << width) - 1) << start for name, (start, width) in _FIELDS.items()}
    return np.array([sum(bits[name] for name in each.split()) for each in conjunctions], np.int64)


def _subsets(names: str, always: str = "") -> list[str]:
    chosen = itertools.product(*(("", name) for name in names.split()))
    return [conjunction for each in chosen if (conjunction := " ".join([always, *each]).strip())]


BASIC = (
    _masks(*_subsets("table total count")),
    _masks(*_subsets("table total count", always="word")),
    _masks(*_subsets("table total count word", always="feature")),
)
EXTENDED = (
    _masks(
        *_subsets("total targets", always="table"),
        *_subsets("table continuation", always="count"),
        *_subsets("table targets", always="total count"),
        "table continuation",
        "table targets continuation",
        "total targets",
    ),
    _masks(
        *_subsets("table count", always="frequency"),
        *_subsets("table count", always="total frequency"),
        *_subsets("count frequency", always="table repeat"),
        "table word",
    ),
)
# Model files hold the gates' weights, so these masks, their fields and `slot` are part of the file format.
GATES = _masks(*_subsets("total longest", always="gate table order"), "gate table order whole", "gate table longest")


class Coding(NamedTuple):
    """What a table's codes are made from, besides its keys and counts."""

    keying: Keying
    table: int
    extended: bool
    frequencies: Array  # Of each target in the training text.


@kernel
def basic_code(key: int, total: int, count: int, keying: Keying, table: int) -> int:
    code = table | bucket(total) << _TOTAL | bucket(count) << _COUNT | (target_of(key, keying) & 0xFFFFF) << _WORD
    if total == 1:
        return code  # Nothing can be learned of such a feature, and its weights would be other features'.
    return code | (scramble((key >> (keying.witness_bits + 1 + keying.target_bits)) + table) >> _FEATURE) << _FEATURE


@kernel
def link_codes(keys: Array, counts: Array, keying: Keying, table: int, extended: bool, frequencies: Array) -> Array:
    """The code of each link of a block, and -1 for each head."""
    codes, start = np.empty(len(keys), np.int64), 0
    while start < len(keys):
        first, end = links_of(keys, start, keying)
        codes[start], total = -1, counts[start]
        row = table | bucket(total) << _TOTAL | bucket(end - first) << _TARGETS
        for at in range(first, end):
            key, count = keys[at], counts[at]
            if not extended:
                codes[at] = basic_code(key, total, count, keying, table)
                continue
            target, continuation = target_of(key, keying), (key & ((1 << keying.witness_bits) - 1)) + 1
            code = row | bucket(count) << _COUNT | bucket(continuation) << _CONTINUATION
            code |= bucket(frequencies[target]) >> 1 << _FREQUENCY | (key >> keying.witness_bits & 1) << _REPEAT
            # Held-out text is too short to teach a weight for each word in any but the empty context.
            codes[at] = code | (target & 0xFFFFF) << _WORD if keying.remote + keying.adjacent == 0 else code
        start = end
    return codes


def longest_match(order: int, kinds: Array, whole: Array) -> Array:
    """The part of a gate's code that describes the longest n-gram of the history that has a row."""
    kinds = kinds.astype(np.int64)
    octave = np.minimum(kinds >> 2, 7)
    return order << _ORDER | whole.astype(np.int64) << _WHOLE | octave << _LONGEST_TOTAL | (kinds & 1) << _LONGEST_SURE


def gate_codes(table: int, kinds: Array, longest: Array) -> Array:
    """A gate scales a whole row by what else the history matched, so it leaves the stored row sums valid."""
    octaves = (kinds.astype(np.int64) & ((1 << KIND_BITS) - 1)) >> 2
    return longest | octaves << _TOTAL | (table | 1 << _GATE)


@kernel
def slot(code: int, mask: int, size: int) -> int:
    return index_among(scramble(code & mask ^ scramble(mask)), size)


@kernel
def scale_by_group(values: Array, codes: Array, masks: Array, weights: Array) -> None:
    """Multiply each value by the exponential of its code's weights under a group of masks."""
    fields = 0
    for mask in masks:
        fields |= mask
    remembered, factors = np.empty(1 << _MEMO_BITS, np.int64), np.empty(1 << _MEMO_BITS, np.float64)
    remembered[:] = -1
    for at in range(len(codes)):
        if codes[at] < 0:
            continue
        code = codes[at] & fields
        place = scramble(code) >> (63 - _MEMO_BITS)
        if remembered[place] != code:
            total = 0.0
            for mask in masks:
                total += weights[slot(code, mask, len(weights))]
            remembered[place], factors[place] = code, np.exp(min(max(total, -LIMIT), LIMIT))
        values[at] *= factors[place]


def adjusted_values(keys: Array, counts: Array, coding: Coding, weights: Array) -> Array:
    """M(f, w) = exp(A(f, w)) · c / C for each link of a block, and the row's sum at each head."""
    codes, scaled = link_codes(keys, counts, *coding), counts.astype(np.float64)
    for masks in EXTENDED if coding.extended else BASIC:
        scale_by_group(scaled, codes, masks, weights)
    return _relative_with_sums(keys, counts, scaled, coding.keying)


@kernel
def _relative_with_sums(keys: Array, counts: Array, scaled: Array, keying: Keying) -> Array:
    values, start = np.empty(len(keys), np.float32), 0
    while start < len(keys):
        first, end = links_of(keys, start, keying)
        total = 0.0
        for at in range(first, end):
            values[at] = scaled[at] / counts[start]
            total += values[at]
        values[start], start = total, end
    return values
