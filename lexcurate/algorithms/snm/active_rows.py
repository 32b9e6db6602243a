"""Cut the matrix down to what held-out text needs: the rows that it fires, and the distinct codes in them."""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.jit import kernel
from lexcurate.algorithms.snm.metafeatures import Coding, link_codes, slot
from lexcurate.algorithms.snm.numbering import Numbers
from lexcurate.algorithms.snm.rows import links_of

DRAWS_PER_USE = 6


class ActiveRows(NamedTuple):
    rows: Array  # For each event.
    links: Array  # For each event; -1 where the row lacks the target.
    sizes: Array  # For each row, its number of links.
    codes: Array  # For each link.
    shares: Array  # For each link, c / C.


class Cells(NamedTuple):
    """The distinct codes under a group of masks."""

    of: Array  # The cell of each link or event.
    slots: Array  # Shape (cells, masks): where each cell's weights are.


def active_rows(keys: Array, counts: Array, rows: Array, links: Array, coding: Coding) -> ActiveRows:
    """The rows of a block that some events fire.

    A row can be as long as the vocabulary, yet is needed only for its sum. So its rare links, other than those that
    the events hit, are sampled in proportion to their counts, and the work follows the held-out text's length.
    """
    new_rows, new_links, sizes, kept, shares = _thinned(keys, counts, rows, links, coding.keying, DRAWS_PER_USE)
    return ActiveRows(new_rows, new_links, sizes.copy(), link_codes(keys, counts, *coding)[kept], shares.copy())


def joined(blocks: list[ActiveRows]) -> ActiveRows:
    row_starts = offsets_of(np.array([len(block.sizes) for block in blocks])).tolist()
    link_starts = offsets_of(np.array([len(block.codes) for block in blocks])).tolist()
    shifted = [
        block._replace(rows=block.rows + row, links=np.where(block.links < 0, -1, block.links + link))
        for block, row, link in zip(blocks, row_starts, link_starts, strict=False)
    ]
    return ActiveRows(*map(np.concatenate, zip(*shifted, strict=True)))


def cells_of(codes: Array, masks: Array, size: int) -> Cells:
    numbers = Numbers()
    cells = numbers.of(codes & np.bitwise_or.reduce(masks))
    return Cells(cells, _slots(numbers.values, masks, size))


@kernel
def _slots(codes: Array, masks: Array, size: int) -> Array:
    slots = np.empty((len(codes), len(masks)), np.int32)
    for at in range(len(codes)):
        for each in range(len(masks)):
            slots[at, each] = slot(codes[at], masks[each], size)
    return slots


@kernel
def _thinned(
    keys: Array, counts: Array, rows: Array, links: Array, keying: Keying, draws_per_use: int
) -> tuple[Array, Array, Array, Array, Array]:
    uses, hit = np.zeros(len(keys), np.int32), np.zeros(len(keys), np.int32)
    for at in range(len(rows)):
        uses[rows[at]] += 1
        if links[at] >= 0:
            hit[links[at]] = 1
    sizes, kept, shares = np.empty(len(rows), np.int32), np.empty(len(keys), np.int32), np.empty(len(keys), np.float32)
    row_count = size = 0
    for start in range(len(keys)):
        if uses[start] == 0:
            continue
        first, end = links_of(keys, start, keying)
        step, owed, row_start = counts[start] / (draws_per_use * (uses[start] + 1)), 0.0, size
        for at in range(first, end):
            mass = np.float64(counts[at])
            if not hit[at] and mass < step:
                owed += mass
                if owed < step / 2:
                    continue
                owed, mass = owed - step, step
            # From here on, `hit` and `uses` hold the new numbers of the links and rows.
            kept[size], shares[size], hit[at] = at, mass / counts[start], size
            size += 1
        sizes[row_count], uses[start] = size - row_start, row_count
        row_count += 1
    new_rows, new_links = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    for at in range(len(rows)):
        new_rows[at], new_links[at] = uses[rows[at]], hit[links[at]] if links[at] >= 0 else -1
    return new_rows, new_links, sizes[:row_count], kept[:size], shares[:size]
