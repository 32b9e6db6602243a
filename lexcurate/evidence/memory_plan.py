"""How much memory the stages take, and so how many lanes a budget allows.

Entries and log lines stream through in pieces of a fixed size. What grows is held for each key that the logs mention.
The figures are peaks measured on `benchmarks.synthetic`, rounded up.
"""

import math
from contextlib import AbstractContextManager, nullcontext

from lexcurate.core.errors import LexcurateError
from lexcurate.evidence.evidence import Evidence
from lexcurate.runtime.allocator import use_one_heap
from lexcurate.runtime.threads import limit_threads
from lexcurate.text.keys import LOOSE

_SAMPLE = 20_000
_MIB = 1 << 20
_PROGRAM = 220 * _MIB
_IDLE_LANE = 150 * _MIB
_READING = 40, 480 * _MIB
"""What a lane takes for each byte of the largest input, and at most."""
_COUNTING = 700, 400 * _MIB
"""For each mentioned key and sampled mention."""
_SCORING = 350, 550 * _MIB
"""For each entry of the longest list."""
_PER_KEY_IN_FIT = 200
_PER_KEY_IN_A_HEAD = 450
_PER_ENTRY = {True: 4, False: 60}
"""In the list being scored, by whether it is matched loosely."""


def threads_for_reading(memory: int | None, largest_input: int) -> AbstractContextManager[None]:
    return _lanes(memory, _PROGRAM, _lane(largest_input, *_READING))


def threads_for_ranking(memory: int | None, evidence: Evidence) -> AbstractContextManager[None]:
    if memory is None:
        return nullcontext()
    seen, lists, mentions = _seen_in_each(evidence), evidence.lists.values(), evidence.mentions
    fit = _PER_KEY_IN_FIT * max(sum(seen), len(mentions.keys))
    head = max(
        _PER_KEY_IN_A_HEAD * keys + _PER_ENTRY[entries.folding == LOOSE] * entries.total
        for keys, entries in zip(seen, lists, strict=True)
    )
    counting = _lane(len(mentions.keys) + len(mentions.draws), *_COUNTING)
    scoring = _lane(max(entries.total for entries in lists), *_SCORING)
    # Fit is over before any list is scored, so it can use the room of one head.
    return _lanes(memory, _PROGRAM + max(fit - head, 0), max(counting, scoring) + head)


def _lane(items: int, each: int, most: int) -> int:
    return min(_IDLE_LANE + items * each, most)


def _seen_in_each(evidence: Evidence) -> list[int]:
    """Estimated from the first keys, which are a random sample."""
    keys = evidence.mentions.keys
    sample = keys[:_SAMPLE]
    return [int(entries.holds(sample).sum() * len(keys) / max(len(sample), 1)) for entries in evidence.lists.values()]


def _lanes(memory: int | None, shared: int, each: int) -> AbstractContextManager[None]:
    if memory is None:
        return nullcontext()
    if memory < shared + each:
        problem = f"The memory budget of {memory / _MIB:,.0f} MiB is too small for this workspace."
        raise LexcurateError(f"{problem} Give --memory {math.ceil((shared + each) / _MIB / 50) * 50}M or more.")
    use_one_heap()
    return limit_threads((memory - shared) // each)
