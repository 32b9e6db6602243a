"""Counted blocks, kept until the adjustment is known: in memory while there is room, and then on disk."""

import threading
from collections.abc import Hashable
from typing import IO

import numpy as np

from lexcurate.algorithms.arrays import Array


class Spill:
    """Safe to use from several threads."""

    def __init__(self, file: IO[bytes], memory: int) -> None:
        self._file, self._room, self._end, self._lock = file, memory, 0, threading.Lock()
        self._held: dict[Hashable, tuple[Array, Array]] = {}
        self._written: dict[Hashable, tuple[int, int]] = {}

    def put(self, name: Hashable, keys: Array, counts: Array) -> None:
        size = keys.nbytes + counts.nbytes
        with self._lock:
            if size <= self._room:
                self._room -= size
                self._held[name] = keys.copy(), counts.copy()  # They are views of larger arrays.
                return
            self._file.seek(self._end)
            self._file.write(keys.data)
            self._file.write(counts.data)
            self._written[name] = self._end, len(keys)
            self._end += size

    def take(self, name: Hashable) -> tuple[Array, Array]:
        with self._lock:
            if name in self._held:
                return self._held.pop(name)
            start, length = self._written.pop(name)
            self._file.seek(start)
            data = bytearray(self._file.read(12 * length))
        return np.frombuffer(data, np.int64, length), np.frombuffer(data, np.uint32, length, 8 * length)
