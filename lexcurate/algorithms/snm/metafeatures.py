"""The adjustment A(f, w): a sum of hashed weights, one for each meta-feature of a link.

What is known of a link is packed into the fields of one integer, its *code*. There are three layouts, drawn here with
the widths in bits and the lowest bit on the right:

    basic     |                     feature: 21                          | word: 20 | count: 6 | total: 6 | table: 10 |
    extended  | repeat: 1 | frequency: 6 | continuation: 6 | targets: 6  | word: 20 | count: 6 | total: 6 | table: 10 |
    gate      | gate: 1 | unused: 7 | longest: 4 | whole: 1 | order: 8   |     unused: 26      | total: 6 | table: 10 |

Leave-one-out training uses the basic codes. Held-out training uses the extended ones, and a *gate* for each event,
which scales the event's whole matrix row by what else its history matched.

A meta-feature is a conjunction of fields, which is the code under a mask. Masks come in groups that share few fields,
so that a group's sum is the same for many links and can be computed once for all of them.
"""

import itertools
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.blocks import KIND_MASK, KIND_OCTAVE_SHIFT, KIND_ONE_TARGET, links_of, target_of
from lexcurate.algorithms.snm.events import Keying, row_shift_of, witness_mask_of
from lexcurate.algorithms.snm.jit import bucket, hash_to_index, kernel, scramble

# The lowest bit of each field. Counts are stored as their `bucket`, or as their octave where that is said.
_TABLE = 0  # The template, and the corpus tag if there is one.
_TOTAL = 10  # C. In a gate, its octave.
_COUNT = 16  # c.
_WORD = 22  # The target.
_FEATURE = 42  # A hash of the feature.
_TARGETS = 42  # The row's number of distinct targets.
_CONTINUATION = 48  # The link's number of distinct witnesses.
_FREQUENCY = 54  # The octave of the target's count in the training text.
_REPEAT = 60  # Whether the target is one of the feature's remote words.
_ORDER = 42  # The number of words in the longest n-gram of the history that has a row.
_WHOLE = 50  # Whether that n-gram is the whole history.
_LONGEST = 51  # The octave of that n-gram's C, in three bits,
_LONGEST_ONE_TARGET = 54  # and whether it has only one target.
_GATE = 62  # Always set, which keeps the gates' weights apart from the links'.

_TABLE_BITS = 10
_WORD_BITS = 20
_WORD_MASK = (1 << _WORD_BITS) - 1
_LONGEST_LAST_OCTAVE = 7
_START_AND_WIDTH = {
    "table": (_TABLE, _TABLE_BITS),
    "total": (_TOTAL, 6),
    "count": (_COUNT, 6),
    "word": (_WORD, _WORD_BITS),
    "feature": (_FEATURE, 21),
    "targets": (_TARGETS, 6),
    "continuation": (_CONTINUATION, 6),
    "frequency": (_FREQUENCY, 6),
    "repeat": (_REPEAT, 1),
    "order": (_ORDER, 8),
    "whole": (_WHOLE, 1),
    "longest": (_LONGEST, 4),
    "gate": (_GATE, 1),
}

MOST_TABLES = 1 << _TABLE_BITS
_NO_CODE = -1
_LARGEST_SUM = 25.0
"""Each group's sum of weights is clipped to ± this, which keeps values positive and finite in single precision."""
_MEMO_BITS = 14
"""`scale_by_group` remembers the factors of up to 2¹⁴ codes."""


def _masks(*conjunctions: str) -> Array:
    """Return the mask of each conjunction, which is given as field names with spaces between them."""
    field_masks = {name: ((1 << width) - 1) << start for name, (start, width) in _START_AND_WIDTH.items()}
    masks = [sum(field_masks[name] for name in conjunction.split()) for conjunction in conjunctions]
    return np.array(masks, np.int64)


def _subsets(names: str, always: str = "") -> list[str]:
    """Return the conjunctions of the fields `always` with each subset of `names`, except an empty conjunction."""
    without_and_with = [("", name) for name in names.split()]
    conjunctions = [" ".join([always, *subset]).strip() for subset in itertools.product(*without_and_with)]
    return [conjunction for conjunction in conjunctions if conjunction]


BASIC = (
    _masks(*_subsets("table total count")),
    _masks(*_subsets("table total count", always="word")),
    _masks(*_subsets("table total count word", always="feature")),
)
"""The 31 conjunctions of the basic fields, in three groups."""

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
"""The conjunctions of the extended fields: a group about the counts, and a group about the word."""

GATES = _masks(*_subsets("total longest", always="gate table order"), "gate table order whole", "gate table longest")
"""Model files hold the gates' weights, so these masks, their fields and `weight_index` are part of the file format."""


class Coding(NamedTuple):
    """What a block's codes are made from, besides its keys and counts."""

    keying: Keying
    table: int
    extended: bool
    frequencies: Array
    """The count of each target in the training text. Only extended codes need it."""


@kernel
def basic_code(link_key: int, total: int, count: int, keying: Keying, table: int) -> int:
    """Return the basic code of a link whose count is `count`, in a matrix row whose count is `total`."""
    word = target_of(link_key, keying) & _WORD_MASK
    code = table | (bucket(total) << _TOTAL) | (bucket(count) << _COUNT) | (word << _WORD)
    if total == 1:
        return code  # Nothing can be learned of such a feature, and its weights would be other features'.
    feature_hash = scramble((link_key >> row_shift_of(keying)) + table)
    return code | ((feature_hash >> _FEATURE) << _FEATURE)


@kernel
def link_codes(
    block_keys: Array, counts: Array, keying: Keying, table: int, extended: bool, frequencies: Array
) -> Array:
    """Return the code of each link of a block, and -1 for each row header. The last four arguments are a `Coding`."""
    is_empty_context = keying.remote + keying.adjacent == 0
    witness_mask = witness_mask_of(keying)
    codes = np.empty(len(block_keys), np.int64)

    row_start = 0
    while row_start < len(block_keys):
        first_link, end = links_of(block_keys, row_start, keying)
        total = counts[row_start]
        row_code = table | (bucket(total) << _TOTAL) | (bucket(end - first_link) << _TARGETS)
        codes[row_start] = _NO_CODE

        for link in range(first_link, end):
            link_key = block_keys[link]
            if not extended:
                codes[link] = basic_code(link_key, total, counts[link], keying, table)
                continue

            target = target_of(link_key, keying)
            continuation = (link_key & witness_mask) + 1
            code = row_code | (bucket(counts[link]) << _COUNT)
            code |= bucket(continuation) << _CONTINUATION
            code |= (bucket(frequencies[target]) >> 1) << _FREQUENCY
            code |= ((link_key >> keying.witness_bits) & 1) << _REPEAT
            if is_empty_context:  # Held-out text is too short to teach a weight for each word in any other.
                code |= (target & _WORD_MASK) << _WORD
            codes[link] = code
        row_start = end
    return codes


def longest_match_codes(order: int, row_kinds: Array, is_whole: Array) -> Array:
    """Return the fields of gates that describe the longest n-gram of each history that has a matrix row."""
    row_kinds = row_kinds.astype(np.int64)
    codes = np.minimum(row_kinds >> KIND_OCTAVE_SHIFT, _LONGEST_LAST_OCTAVE) << _LONGEST
    codes |= (row_kinds & KIND_ONE_TARGET) << _LONGEST_ONE_TARGET
    codes |= is_whole.astype(np.int64) << _WHOLE
    codes |= order << _ORDER
    return codes


def gate_codes(table: int, row_kinds: Array, longest_matches: Array) -> Array:
    """Return the gate of each of a table's events, given its row's kind and its history's `longest_match_codes`.

    A gate scales a whole row, so it leaves the stored row sums valid.
    """
    octaves = (row_kinds.astype(np.int64) & KIND_MASK) >> KIND_OCTAVE_SHIFT
    return longest_matches | (octaves << _TOTAL) | (table | (1 << _GATE))


@kernel
def weight_index(code: int, mask: int, table_size: int) -> int:
    """Return where the weight of one meta-feature is, among `table_size` hashed weights."""
    return hash_to_index(scramble((code & mask) ^ scramble(mask)), table_size)


@kernel
def factor_of(weight_sum: float) -> float:
    """Return what a sum of weights multiplies a value by."""
    return np.exp(min(max(weight_sum, -_LARGEST_SUM), _LARGEST_SUM))


@kernel
def scale_by_group(values: Array, codes: Array, masks: Array, weights: Array) -> None:
    """Multiply each value, in place, by the factor of its code's weights under a group of masks."""
    group_fields = 0
    for mask in masks:
        group_fields |= mask

    memo_codes = np.empty(1 << _MEMO_BITS, np.int64)
    memo_codes[:] = _NO_CODE
    memo_factors = np.empty(1 << _MEMO_BITS, np.float64)
    for index in range(len(codes)):
        if codes[index] < 0:
            continue
        code = codes[index] & group_fields
        memo_index = scramble(code) >> (63 - _MEMO_BITS)
        if memo_codes[memo_index] != code:
            weight_sum = 0.0
            for mask in masks:
                weight_sum += weights[weight_index(code, mask, len(weights))]
            memo_codes[memo_index] = code
            memo_factors[memo_index] = factor_of(weight_sum)
        values[index] *= memo_factors[memo_index]


def adjusted_values(block_keys: Array, counts: Array, coding: Coding, weights: Array) -> Array:
    """Return M(f, w) = exp(A(f, w)) · c / C for each link of a block, and the row's sum at each row header."""
    codes = link_codes(block_keys, counts, *coding)
    scaled_counts = counts.astype(np.float64)
    groups = EXTENDED if coding.extended else BASIC
    for masks in groups:
        scale_by_group(scaled_counts, codes, masks, weights)
    return _divide_and_sum_rows(block_keys, counts, scaled_counts, coding.keying)


@kernel
def _divide_and_sum_rows(block_keys: Array, counts: Array, scaled_counts: Array, keying: Keying) -> Array:
    values = np.empty(len(block_keys), np.float32)
    row_start = 0
    while row_start < len(block_keys):
        first_link, end = links_of(block_keys, row_start, keying)
        row_sum = 0.0
        for link in range(first_link, end):
            values[link] = scaled_counts[link] / counts[row_start]
            row_sum += values[link]
        values[row_start] = row_sum
        row_start = end
    return values
