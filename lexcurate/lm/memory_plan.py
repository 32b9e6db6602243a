"""What training needs of memory, and how many lanes a budget leaves room for.

The factors are bytes: the sizes of the arrays that each step holds at once. The text and its counts can wait on disk,
so the need follows the vocabulary and the fitted sample, and hardly the text's length.
"""

import math
import mmap
import sys
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError
from lexcurate.lm.counting import SCATTER_EVENTS, waiting_events
from lexcurate.lm.fitting import sample_size
from lexcurate.lm.options import Recipe
from lexcurate.lm.tables import PARTITION_EVENTS
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.threads import max_threads

CLUSTERED_TOKENS = 10_000_000
_MIB = 1 << 20
_DEFAULT_ROOM = 2048 * _MIB
_KERNELS = 160 * _MIB  # To compile them, on the first run.
_LANE = 80 * _MIB  # A task's events, or what the allocator keeps of them afterwards.
_ADVICE_STEP = 50


class Extent(NamedTuple):
    """The size of the texts."""

    tokens: int
    words: int
    spelling: int  # In bytes.
    held_out: int  # In tokens.
    links: int | None = None  # In the rows that the held-out text fires. Only counting tells.


class Budget:
    """For the whole process, so what it already holds is spent."""

    def __init__(self, recipe: Recipe) -> None:
        trim_heap()
        self._recipe, self._held = recipe, _resident_bytes()
        self._limit = self._held + _DEFAULT_ROOM if recipe.memory is None else recipe.memory
        self._firings = recipe.sources * sum(template.firings for template in recipe.templates)
        self._most_firings = max(template.firings for template in recipe.templates)

    def allows(self, extent: Extent) -> bool:
        return self._need(extent, 1) <= self._limit

    def lanes(self, extent: Extent) -> int:
        if not self.allows(extent):
            raise self.refusal(extent)
        return max(count for count in range(1, max_threads() + 1) if self._need(extent, count) <= self._limit)

    def holds_the_counts(self, extent: Extent) -> bool:
        """Whether there is room to keep everything but the text off the disk, even if no two links are alike."""
        events = extent.tokens * self._firings
        waiting = min(events, max(waiting_events(extent.tokens), extent.tokens * self._most_firings))
        sample = sample_size(extent.held_out or extent.tokens, self._firings) * self._firings
        return self._need(extent, max_threads()) + 18 * events + 8 * waiting + 48 * sample <= self._limit

    def refusal(self, extent: Extent) -> LexcurateError:
        # Rounded up with some to spare, because what a process holds at its start varies.
        enough = (self._need(extent, 1) // _MIB + 3 * _ADVICE_STEP // 2) // _ADVICE_STEP * _ADVICE_STEP
        problem = f"The memory budget of {self._limit / _MIB:,.0f} MiB is too small to train the language model."
        return LexcurateError(f"{problem} Give --memory {enough}M or more.")

    def _need(self, extent: Extent, lanes: int) -> int:
        positions = sample_size(extent.held_out or extent.tokens, self._firings)
        steps = self._clustering(extent), self._counting(positions), self._fitting(extent, positions), extent.spelling
        # A lane may hold a row as long as the vocabulary, and one table's events of the sample.
        lane = _LANE + 48 * extent.words + 24 * positions * self._most_firings
        return self._held + _KERNELS + self._throughout(extent) + max(steps) + lanes * lane

    def _throughout(self, extent: Extent) -> int:
        """Arrays by word, the weights, and where each block and each scatter's part of it is."""
        partitions = extent.tokens * self._firings // PARTITION_EVENTS
        runs = extent.tokens * self._most_firings // SCATTER_EVENTS
        offsets = 48 * runs * (extent.tokens * self._most_firings // PARTITION_EVENTS)
        return 40 * extent.words + 8 * self._recipe.table_size + 2048 * partitions + offsets

    def _clustering(self, extent: Extent) -> int:
        if not (classes := self._recipe.classes):
            return 0
        return 64 * min(extent.tokens, CLUSTERED_TOKENS) + 24 * classes**2

    def _counting(self, positions: int) -> int:
        """The empty context has one block, which meets the whole sample at once."""
        return 96 * positions * self._recipe.sources

    def _fitting(self, extent: Extent, positions: int) -> int:
        events, table_size = positions * self._firings, self._recipe.table_size
        if not extent.held_out:
            return 32 * events + 24 * positions + 12 * table_size
        links = _likely_links(events, extent.tokens / positions) if extent.links is None else extent.links
        # L-BFGS keeps some 30 vectors of the weights in use: those of words, and a few thousand for each table.
        used = min(table_size, min(extent.words, links) + 4096 * len(self._recipe.templates) * self._recipe.sources)
        return 32 * events + 28 * links + 32 * positions + 240 * used + 12 * table_size


def _resident_bytes() -> int:
    """What this process holds. On macOS, the most that it has held; on Windows, zero."""
    if sys.platform == "linux":
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


def _likely_links(events: int, times_the_sample: float) -> int:
    """Rows grow with the training text. This is a little over what the Bible, dialogues and random text gave."""
    return int(events * max(1.25 * math.log10(times_the_sample), 1))
