"""How much memory the stages take, and so how many threads the `memory` setting allows.

Entries and log lines stream through in chunks of a fixed size, so a thread's memory has a ceiling. What does grow is
held for each key that the logs mention. The figures are peaks measured on `benchmarks.synthetic`, rounded up: measure
them again when a stage changes. They are those of a command, whose allocators `tune_process` has set up.
"""

import math
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.evidence import Evidence
from lexcurate.runtime.threads import limit_threads
from lexcurate.text.keys import LOOSE

_MIB = 1 << 20
_PROGRAM_BYTES = 220 * _MIB
"""The interpreter and the libraries."""
_IDLE_THREAD_BYTES = 150 * _MIB
"""What a working thread takes however small its input."""
_FIT_BYTES_PER_KEY = 280
_HEAD_BYTES_PER_KEY = 490
"""For each mentioned key of the list that is being scored."""
_LOOSE_BYTES_PER_ENTRY = 4
"""For each entry of that list, if it is matched loosely."""
_STRICT_BYTES_PER_ENTRY = 60
"""The same, if it minds case or accents."""

_KEYS_SAMPLED = 20_000
"""How many of the mentioned keys are looked up to estimate each list's share of them."""
_ADVICE_STEP_MIB = 50
"""The size that a refusal suggests is rounded up to a multiple of this."""


class _ThreadCost(NamedTuple):
    """The memory of one thread in a stage, which grows with the stage's input up to a ceiling."""

    bytes_per_item: int
    ceiling: int

    def for_items(self, items: int) -> int:
        return min(_IDLE_THREAD_BYTES + items * self.bytes_per_item, self.ceiling)


_READING = _ThreadCost(40, 480 * _MIB)
"""An item is a byte of the largest input."""
_COUNTING = _ThreadCost(700, 400 * _MIB)
"""An item is a mentioned key or a sampled mention."""
_SCORING = _ThreadCost(350, 550 * _MIB)
"""An item is an entry of the longest list."""


def threads_for_reading(memory_limit: int | None, largest_input: int) -> AbstractContextManager[None]:
    """Return a block that limits the threads for reading and matching, given the largest input's size in bytes."""
    if memory_limit is None:
        return nullcontext()
    return _limit_to_fit(memory_limit, shared=_PROGRAM_BYTES, per_thread=_READING.for_items(largest_input))


def threads_for_ranking(memory_limit: int | None, evidence: Evidence) -> AbstractContextManager[None]:
    """Return a block that limits the threads for CCA, fit, scoring and ordering."""
    if memory_limit is None:
        return nullcontext()
    lists = evidence.lists.values()
    mentions = evidence.mentions
    mentioned_by_list = _estimate_mentioned_keys(evidence)

    counting = _COUNTING.for_items(len(mentions.keys) + len(mentions.draws))
    scoring = _SCORING.for_items(max(entries.total for entries in lists))
    largest_head = max(map(_head_bytes, lists, mentioned_by_list))
    per_thread = max(counting, scoring) + largest_head

    # Fit is over before any list is scored, so it can use the room of one head.
    fit = _FIT_BYTES_PER_KEY * max(sum(mentioned_by_list), len(mentions.keys))
    shared = _PROGRAM_BYTES + max(fit - largest_head, 0)
    return _limit_to_fit(memory_limit, shared, per_thread)


def _head_bytes(entries: Entries, mentioned_keys: int) -> int:
    """Return the memory that is held throughout the scoring of one list."""
    bytes_per_entry = _LOOSE_BYTES_PER_ENTRY if entries.folding == LOOSE else _STRICT_BYTES_PER_ENTRY
    return _HEAD_BYTES_PER_KEY * mentioned_keys + bytes_per_entry * entries.total


def _estimate_mentioned_keys(evidence: Evidence) -> list[int]:
    """Return about how many of each list's keys the logs mention."""
    keys = evidence.mentions.keys
    # Keys are hashes, so the first ones are a random sample.
    sample = keys[:_KEYS_SAMPLED]
    hits_by_list = [entries.holds(sample).sum() for entries in evidence.lists.values()]
    return [int(hits * len(keys) / max(len(sample), 1)) for hits in hits_by_list]


def _limit_to_fit(memory_limit: int, shared: int, per_thread: int) -> AbstractContextManager[None]:
    """Return a block that allows as many threads as fit in the limit, or refuse the limit if not even one does."""
    least = shared + per_thread
    if memory_limit < least:
        advice_mib = math.ceil(least / _MIB / _ADVICE_STEP_MIB) * _ADVICE_STEP_MIB
        problem = f"The memory budget of {memory_limit / _MIB:,.0f} MiB is too small for this workspace."
        raise LexcurateError(f"{problem} Give --memory {advice_mib}M or more.")
    return limit_threads((memory_limit - shared) // per_thread)
