"""What training needs of memory, and how many threads the memory limit leaves room for.

The need is what the process holds throughout, plus the largest step, plus a share for each thread. The text and its
counts can wait on disk, so the need follows the vocabulary and the fitted sample, and hardly the text's length.
"""

import math
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError
from lexcurate.lm.options import TrainingOptions
from lexcurate.lm.tables import PARTITION_EVENTS
from lexcurate.lm.training.block_counter import SCATTER_EVENTS, most_waiting_events
from lexcurate.lm.training.fitters import sample_size
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.resident import resident_bytes
from lexcurate.runtime.threads import max_threads

CLUSTERED_TOKENS = 10_000_000
"""Word classes are found from no more than the first so many tokens."""

_MIB = 1 << 20
_DEFAULT_ROOM = 2048 * _MIB
"""Without a limit, the process may hold this much more than it did at the start."""
_ADVICE_STEP_MIB = 50

# The figures below are bytes, from the sizes of the arrays that a step holds at once.

# Throughout.
_COMPILER = 160 * _MIB  # To compile the kernels, on the first run.
_PER_WORD = 40
_PER_WEIGHT = 8
_PER_BLOCK = 2048  # The record of where it is.
_PER_RUN_AND_PARTITION = 48  # The offsets of the scattered events.

# For each thread.
_THREAD = 80 * _MIB  # A task's events, or what the allocator keeps of them afterwards.
_THREAD_PER_WORD = 48  # A matrix row as long as the vocabulary.
_THREAD_PER_SAMPLE_EVENT = 24  # One table's events of the sample.

# In one step.
_CLUSTERING_PER_TOKEN = 64
_CLUSTERING_PER_CLASS_PAIR = 24
_COUNTING_PER_POSITION = 96
_FIT_PER_EVENT = 32
_FIT_PER_WEIGHT = 12
_LEAVE_ONE_OUT_PER_POSITION = 24
_HELD_OUT_PER_POSITION = 32
_HELD_OUT_PER_LINK = 28
_HELD_OUT_PER_USED_WEIGHT = 240  # L-BFGS keeps some 30 vectors of float64.

# Only if the counts stay in memory.
_KEPT_PER_EVENT = 18
_KEPT_PER_WAITING_EVENT = 8
_KEPT_PER_SAMPLE_EVENT = 48

_USED_WEIGHTS_PER_TABLE = 4096
"""A held-out fit uses up to about so many weights for each table, besides those of words."""
_LINKS_PER_EVENT_AND_DECADE = 1.25
"""Active rows grow with the training text, by this for each factor of ten by which it exceeds the sample.

It is a little over what the Bible, dialogues and random text gave.
"""


class TextSizes(NamedTuple):
    """The sizes of the texts that the need of memory depends on."""

    tokens: int
    words: int
    spelling_bytes: int
    held_out_tokens: int
    """Zero if there is no held-out text."""
    active_links: int | None = None
    """The links in the rows that the held-out text fires. Only counting tells."""
    lexicon_bytes: int = 0
    """What a lexicon will take that has not been prepared yet."""


class MemoryPlan:
    """One run's memory limit. The limit is for the whole process, so what that already holds is spent."""

    def __init__(self, options: TrainingOptions) -> None:
        trim_heap()
        self._options = options
        self._held_at_start = resident_bytes()
        self._limit = self._held_at_start + _DEFAULT_ROOM if options.memory_limit is None else options.memory_limit

        firings = [template.firings for template in options.templates]
        self._events_per_token = options.source_count * sum(firings)
        self._largest_table_events_per_token = max(firings)

    def allows(self, sizes: TextSizes) -> bool:
        """Return whether the limit is enough for one thread."""
        return self._need(sizes, threads=1) <= self._limit

    def threads(self, sizes: TextSizes) -> int:
        """Return the most threads that there is room for, or raise the `refusal` if there is none."""
        if not self.allows(sizes):
            raise self.refusal(sizes)
        return max(count for count in range(1, max_threads() + 1) if self._need(sizes, count) <= self._limit)

    def counts_fit_in_memory(self, sizes: TextSizes) -> bool:
        """Return whether everything but the text can stay off the disk, even if no two links are alike."""
        events = sizes.tokens * self._events_per_token
        largest_table_events = sizes.tokens * self._largest_table_events_per_token
        waiting_events = min(events, max(most_waiting_events(sizes.tokens), largest_table_events))
        sample_events = self._sample_positions(sizes) * self._events_per_token
        kept_bytes = (
            _KEPT_PER_EVENT * events + _KEPT_PER_WAITING_EVENT * waiting_events + _KEPT_PER_SAMPLE_EVENT * sample_events
        )
        return self._need(sizes, max_threads()) + kept_bytes <= self._limit

    def refusal(self, sizes: TextSizes) -> LexcurateError:
        """Return the error for a limit that is too small, which names one that would do."""
        # Rounded up with at least half a step to spare, because what a process holds at its start varies.
        needed_mib = self._need(sizes, threads=1) // _MIB
        steps = (needed_mib + _ADVICE_STEP_MIB // 2) // _ADVICE_STEP_MIB + 1
        problem = f"The memory budget of {self._limit / _MIB:,.0f} MiB is too small to train the language model."
        return LexcurateError(f"{problem} Give --memory {steps * _ADVICE_STEP_MIB}M or more.")

    def _need(self, sizes: TextSizes, threads: int) -> int:
        largest_step = max(
            self._need_to_cluster(sizes), self._need_to_count(sizes), self._need_to_fit(sizes), sizes.spelling_bytes
        )
        return self._need_throughout(sizes) + largest_step + threads * self._need_of_a_thread(sizes)

    def _sample_positions(self, sizes: TextSizes) -> int:
        return sample_size(sizes.held_out_tokens or sizes.tokens, self._events_per_token)

    def _need_throughout(self, sizes: TextSizes) -> int:
        blocks = sizes.tokens * self._events_per_token // PARTITION_EVENTS
        largest_table_events = sizes.tokens * self._largest_table_events_per_token
        runs = largest_table_events // SCATTER_EVENTS
        partitions = largest_table_events // PARTITION_EVENTS
        return (
            self._held_at_start
            + _COMPILER
            + sizes.lexicon_bytes
            + _PER_WORD * sizes.words
            + _PER_WEIGHT * self._options.table_size
            + _PER_BLOCK * blocks
            + _PER_RUN_AND_PARTITION * runs * partitions
        )

    def _need_of_a_thread(self, sizes: TextSizes) -> int:
        sample_events = self._sample_positions(sizes) * self._largest_table_events_per_token
        return _THREAD + _THREAD_PER_WORD * sizes.words + _THREAD_PER_SAMPLE_EVENT * sample_events

    def _need_to_cluster(self, sizes: TextSizes) -> int:
        if self._options.classes is None:
            return 0
        tokens = min(sizes.tokens, CLUSTERED_TOKENS)
        return _CLUSTERING_PER_TOKEN * tokens + _CLUSTERING_PER_CLASS_PAIR * self._options.classes**2

    def _need_to_count(self, sizes: TextSizes) -> int:
        # Each source's empty context has one block, which meets the whole sample at once.
        return _COUNTING_PER_POSITION * self._sample_positions(sizes) * self._options.source_count

    def _need_to_fit(self, sizes: TextSizes) -> int:
        positions = self._sample_positions(sizes)
        events = positions * self._events_per_token
        either_fit = _FIT_PER_EVENT * events + _FIT_PER_WEIGHT * self._options.table_size
        if not sizes.held_out_tokens:
            return either_fit + _LEAVE_ONE_OUT_PER_POSITION * positions

        links = sizes.active_links
        if links is None:
            decades = math.log10(sizes.tokens / positions)
            links = int(events * max(_LINKS_PER_EVENT_AND_DECADE * decades, 1))
        used_weights = min(sizes.words, links) + _USED_WEIGHTS_PER_TABLE * self._options.table_count
        return (
            either_fit
            + _HELD_OUT_PER_POSITION * positions
            + _HELD_OUT_PER_LINK * links
            + _HELD_OUT_PER_USED_WEIGHT * min(used_weights, self._options.table_size)
        )
