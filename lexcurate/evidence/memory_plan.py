"""How much memory the stages take, and so how many threads the `memory` setting allows.

Entries and log lines stream through in chunks of a fixed size, so a thread's memory has a ceiling. What does grow is
held for each key that the logs mention. A few shapes of input cannot be cut into such chunks, such as one entry with a
million rows. The steps that meet them call `require_room`.

The figures are peaks measured on `benchmarks.synthetic`, rounded up: measure them again when a stage changes. They are
those of a command, whose allocators `tune_process` has set up.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Keys, find
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.memory_limit import MIB, NoRoom, limit_room, refusal
from lexcurate.runtime.threads import Result, limit_threads, max_threads
from lexcurate.sources.batch_sizes import row_bytes
from lexcurate.text.keys import LOOSE

_PROGRAM_BYTES = 220 * MIB
"""The interpreter and the libraries."""
_IDLE_THREAD_BYTES = 150 * MIB
"""What a working thread takes however small its input."""
_FIT_BYTES_PER_KEY = 280
_HEAD_BYTES_PER_KEY = 490
"""For each mentioned key of the list that is being scored."""
_LOOSE_BYTES_PER_ENTRY = 4
"""For each entry of that list, if it is matched loosely."""
_STRICT_BYTES_PER_ENTRY = 60
"""The same, if it minds case or accents."""

_COPIES_OF_HEAD_TEXT = 4.2
"""Of the names of the mentioned entries. Their other texts stay on disk if they are long."""
_USUAL_ROW_BYTES = 100
_UNSEEN_IN_HEAD = 3000
_TEXT_COLUMNS = ("entry", "variants")
_SEVERAL_PARTS_BYTES = 280 * MIB
"""The least that a thread takes to score a list of several parts, however few entries those have."""

_KEYS_SAMPLED = 20_000
"""How many of the mentioned keys are looked up to estimate each list's share of them."""


class _ThreadCost(NamedTuple):
    """The memory of one thread in a stage, which grows with the stage's input up to a ceiling."""

    bytes_per_item: int
    ceiling: int

    def for_items(self, items: int) -> int:
        return min(_IDLE_THREAD_BYTES + items * self.bytes_per_item, self.ceiling)


_READING = _ThreadCost(40, 480 * MIB)
"""An item is a byte of the largest input."""
_COUNTING = _ThreadCost(700, 400 * MIB)
"""An item is a mentioned key or a sampled mention."""
_SCORING = _ThreadCost(350, 400 * MIB)
"""An item is an entry of the longest list."""


def read_within(memory_limit: int | None, largest_input: Callable[[], int], work: Callable[[], Result]) -> Result:
    """Return the result of the `work` of reading and matching, given what finds the largest input's size in bytes.

    If a step finds that it has no room, the work starts again with fewer threads. What it had finished is cached.
    """
    if memory_limit is None:
        return work()
    for_threads = memory_limit - _PROGRAM_BYTES
    try:
        with limit_room(max(for_threads, _IDLE_THREAD_BYTES)):  # Finding the lists reads the start of their files.
            per_thread = _READING.for_items(largest_input())
        cause = ""
    except NoRoom as shortage:
        per_thread = max(shortage.need, _READING.ceiling)
        cause = str(shortage)

    while True:
        threads = _threads_that_fit(memory_limit, _PROGRAM_BYTES, per_thread, cause)
        try:
            with limit_threads(threads), limit_room(for_threads // threads):
                return work()
        except NoRoom as shortage:
            per_thread = shortage.need
            cause = str(shortage)
        trim_heap()


def threads_for_ranking(memory_limit: int | None, evidence: Evidence) -> AbstractContextManager[None]:
    """Return a block that limits the threads for CCA, fit, scoring and ordering."""
    if memory_limit is None:
        return nullcontext()
    lists = evidence.lists.values()
    mentions = evidence.mentions
    mentioned_by_list = _estimate_mentioned_keys(evidence)

    counting = _counting_bytes(evidence)
    scoring = _SCORING.for_items(max(entries.total for entries in lists))
    if any(len(entries.summary["parts"]) > 1 for entries in lists):
        scoring = max(scoring, _SEVERAL_PARTS_BYTES)
    largest_head = max(map(_head_bytes, lists, mentioned_by_list))
    head_text = max(_head_text_size(entries, mentions.keys) for entries in lists)
    # The head's texts are collected while the entries are scored, and are copied a few times afterwards.
    writing_head = _IDLE_THREAD_BYTES + int(_COPIES_OF_HEAD_TEXT * head_text)
    per_thread = max(counting, scoring + head_text, writing_head) + largest_head

    # Fit is over before any list is scored, so it can use the room of one head.
    shared = _PROGRAM_BYTES + max(_fit_bytes(evidence, mentioned_by_list) - largest_head, 0)
    return _limit_to_fit(memory_limit, shared, per_thread)


def has_room_for_cca_beside_fit(memory_limit: int | None, evidence: Evidence) -> bool:
    """Return whether CCA and fit may run at once, each on as many threads as are allowed now."""
    if memory_limit is None:
        return True
    shared = _PROGRAM_BYTES + _fit_bytes(evidence, _estimate_mentioned_keys(evidence))
    return shared + 2 * max_threads() * _counting_bytes(evidence) <= memory_limit


def _counting_bytes(evidence: Evidence) -> int:
    return _COUNTING.for_items(len(evidence.mentions.keys) + len(evidence.mentions.draws))


def _fit_bytes(evidence: Evidence, mentioned_by_list: list[int]) -> int:
    return _FIT_BYTES_PER_KEY * max(sum(mentioned_by_list), len(evidence.mentions.keys))


def _head_bytes(entries: Entries, mentioned_keys: int) -> int:
    """Return the memory that is held throughout the scoring of one list."""
    bytes_per_entry = _LOOSE_BYTES_PER_ENTRY if entries.folding == LOOSE else _STRICT_BYTES_PER_ENTRY
    return _HEAD_BYTES_PER_KEY * mentioned_keys + bytes_per_entry * entries.total


def _head_text_size(entries: Entries, mentioned_keys: Keys) -> int:
    """Return about how many bytes the texts of a list's head have beyond the usual, which `_head_bytes` allows for."""
    if not entries.total:
        return 0
    sample = entries.part(0, "key", *_TEXT_COLUMNS)  # The keys are hashes, so any part is a random sample.
    extra_bytes = np.maximum(row_bytes(sample.select(_TEXT_COLUMNS)) - _USUAL_ROW_BYTES, 0)
    is_mentioned = find(mentioned_keys, sample["key"].to_numpy()) >= 0
    share_in_head = min(_UNSEEN_IN_HEAD / entries.total, 1)
    in_head = extra_bytes[is_mentioned].sum() + share_in_head * extra_bytes[~is_mentioned].sum()
    return int(in_head * entries.total / len(sample))


def _estimate_mentioned_keys(evidence: Evidence) -> list[int]:
    """Return about how many of each list's keys the logs mention."""
    keys = evidence.mentions.keys
    # Keys are hashes, so the first ones are a random sample.
    sample = keys[:_KEYS_SAMPLED]
    hits_by_list = [entries.holds(sample).sum() for entries in evidence.lists.values()]
    return [int(hits * len(keys) / max(len(sample), 1)) for hits in hits_by_list]


def _limit_to_fit(memory_limit: int, shared: int, per_thread: int) -> AbstractContextManager[None]:
    return limit_threads(_threads_that_fit(memory_limit, shared, per_thread))


def _threads_that_fit(memory_limit: int, shared: int, per_thread: int, cause: str = "") -> int:
    """Return how many threads the limit allows, or refuse it if there is no room for even one."""
    if memory_limit < shared + per_thread:
        raise refusal(memory_limit, shared + per_thread, "for this workspace", cause)
    return min((memory_limit - shared) // per_thread, max_threads())
