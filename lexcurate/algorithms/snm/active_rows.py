"""The part of the matrix that a held-out text needs: the rows that its events fire, with their rare links sampled."""

from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.blocks import links_of
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.jit import kernel
from lexcurate.algorithms.snm.metafeatures import Coding, link_codes

DRAWS_PER_USE = 6
"""A row's rare links are sampled about so many times for each event that fires the row."""


class ActiveRows(NamedTuple):
    """Some events, and the matrix rows that they fire. The rows and their links are numbered anew from zero."""

    matrix_rows: Array
    """The row of each event."""
    links: Array
    """The link of each event, or -1 where the row lacks the target."""
    row_sizes: Array
    """The number of links in each row."""
    codes: Array
    """The code of each link."""
    shares: Array
    """The c / C of each link."""


def active_rows(block_keys: Array, counts: Array, matrix_rows: Array, links: Array, coding: Coding) -> ActiveRows:
    """Return the rows of a block that some events fire, given each event's row and link in the block.

    A row can be as long as the vocabulary, yet is needed only for its sum. So its rare links, other than those that
    the events hit, are sampled in proportion to their counts, and the work follows the held-out text's length.
    """
    new_rows, new_links, row_sizes, kept_links, shares = _thin_rows(
        block_keys, counts, matrix_rows, links, coding.keying, DRAWS_PER_USE
    )
    codes = link_codes(block_keys, counts, *coding)[kept_links]
    return ActiveRows(new_rows, new_links, row_sizes.copy(), codes, shares.copy())  # The copies free the unused room.


def join_active_rows(blocks: list[ActiveRows]) -> ActiveRows:
    """Return the active rows of several blocks as one, with the rows and links numbered through."""
    renumbered = []
    first_row = 0
    first_link = 0
    for block in blocks:
        links = np.where(block.links < 0, -1, block.links + first_link)
        renumbered.append(block._replace(matrix_rows=block.matrix_rows + first_row, links=links))
        first_row += len(block.row_sizes)
        first_link += len(block.codes)

    columns = zip(*renumbered, strict=True)
    return ActiveRows(*map(np.concatenate, columns))


@kernel
def _thin_rows(
    block_keys: Array, counts: Array, matrix_rows: Array, links: Array, keying: Keying, draws_per_use: int
) -> tuple[Array, Array, Array, Array, Array]:
    """Return the fields of `ActiveRows`, with each kept link's index in the block instead of its code."""
    event_count = len(matrix_rows)
    uses = np.zeros(len(block_keys), np.int32)
    is_hit = np.zeros(len(block_keys), np.int32)
    for event in range(event_count):
        uses[matrix_rows[event]] += 1
        if links[event] >= 0:
            is_hit[links[event]] = 1

    # Each of those numbers is read for the last time just before a new number is known, so they share their memory.
    new_row_at = uses
    new_link_at = is_hit

    row_sizes = np.empty(event_count, np.int32)
    kept_links = np.empty(len(block_keys), np.int32)
    shares = np.empty(len(block_keys), np.float32)
    row_count = 0
    link_count = 0
    for row_start in range(len(block_keys)):
        if uses[row_start] == 0:
            continue
        first_link, end = links_of(block_keys, row_start, keying)
        links_before = link_count

        # Systematic sampling: a link is kept for each `step` of the rare links' counts, and stands for that much.
        step = counts[row_start] / (draws_per_use * (uses[row_start] + 1))
        skipped_count = 0.0
        for link in range(first_link, end):
            count = np.float64(counts[link])
            if not is_hit[link] and count < step:
                skipped_count += count
                if skipped_count < step / 2:
                    continue
                skipped_count -= step
                count = step
            kept_links[link_count] = link
            shares[link_count] = count / counts[row_start]
            new_link_at[link] = link_count
            link_count += 1

        row_sizes[row_count] = link_count - links_before
        new_row_at[row_start] = row_count
        row_count += 1

    new_rows = np.empty(event_count, np.int32)
    new_links = np.empty(event_count, np.int32)
    for event in range(event_count):
        new_rows[event] = new_row_at[matrix_rows[event]]
        new_links[event] = new_link_at[links[event]] if links[event] >= 0 else -1
    return new_rows, new_links, row_sizes[:row_count], kept_links[:link_count], shares[:link_count]
