"""What scoring needs of memory, and how it keeps within a limit.

The text comes in chunks of a fixed size, so the need follows the vocabulary and the features. The matrix is mapped, and
the pages that have been read count as the process's own. Where the limit has no room for them all, they are given back
after each block.
"""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager

from lexcurate.lm.model_file import ModelFile
from lexcurate.lm.templates import parse_templates
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.memory_limit import MIB, refusal
from lexcurate.runtime.resident import resident_bytes
from lexcurate.runtime.threads import limit_threads, max_threads

LARGEST_BATCH = 50_000
"""The most tokens that a thread scores at once."""

_SPARE = 25 * MIB
"""A refusal advises at least this much more than the need, because what a process holds at its start varies."""

# The figures below are bytes: measured peaks, rounded up.
_COMPILER = 200 * MIB  # To load Numba, and on the first run to compile the kernels.
_CHUNK = 100 * MIB
_SPELLING = 200 * MIB  # To train the model of spelling, and then to spell a chunk.
_PER_WORD = 200
_PER_WORD_OF_A_CLASS_MODEL = 500
_PER_SPELLING_BYTE = 6
_THREAD = 20 * MIB  # With one block of the matrix.
_THREAD_PER_EVENT = 64

_maps_to_release: list[mmap.mmap] = []
"""The map of each model that is being scored with no room for its matrix, in any thread."""


class ScoringLimit:
    """A limit on the whole process, with what that already holds. One that is too small is refused at once."""

    def __init__(self, limit: float | None, file: ModelFile, spell_unknown: bool) -> None:
        self._data = file.data
        self._threads = max_threads()
        self._has_room_for_matrix = True
        if limit is None:
            return

        trim_heap()
        shared = resident_bytes() + _COMPILER + _CHUNK + _vocabulary_bytes(file)
        if spell_unknown:
            shared += _SPELLING
        per_thread = _THREAD + _THREAD_PER_EVENT * LARGEST_BATCH * _events_per_token(file)
        if not limit >= shared + per_thread:
            raise refusal(limit, shared + per_thread + _SPARE, "to score with this model")

        self._has_room_for_matrix = shared + per_thread + len(file.data) <= limit
        if self._has_room_for_matrix:
            shared += len(file.data)
        self._threads = int(min(self._threads, (limit - shared) / per_thread))

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Keep to the limit within a block."""
        with limit_threads(self._threads):
            if self._has_room_for_matrix or not isinstance(self._data, mmap.mmap):
                yield
                return
            _maps_to_release.append(self._data)
            try:
                yield
            finally:
                _maps_to_release.remove(self._data)


def release_if_short(file: ModelFile) -> None:
    """Give back the pages of a model that a limit has no room for."""
    if file.data in _maps_to_release:
        file.release_pages()


def _vocabulary_bytes(file: ModelFile) -> int:
    words = file.description["summary"]["words"]
    _, spelling_bytes = file.description["words"]
    lexicon = file.description.get("lexicon")
    if lexicon is None:
        return _PER_WORD * words + _PER_SPELLING_BYTE * spelling_bytes

    # The tree of phrases is read throughout, so its pages stay.
    words = lexicon["plain"]["summary"]["words"] + lexicon["strays"][1]
    spelling_bytes += lexicon["plain"]["words"][1] + lexicon["words"][1]
    tree_bytes = 8 * lexicon["edges"][1] + 4 * (lexicon["ending"][1] + lexicon["onward"][1])
    return _PER_WORD_OF_A_CLASS_MODEL * words + _PER_SPELLING_BYTE * spelling_bytes + tree_bytes


def _events_per_token(file: ModelFile) -> int:
    summary = file.description["summary"]
    firings = sum(template.firings for template in parse_templates(summary["features"]))
    return firings * (1 + len(summary["corpus_tags"]))
