"""Number distinct integers in order of first appearance, with a hash table."""

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.jit import index_among, kernel, scramble

_FIRST_ROOM = 1 << 15


class Numbers:
    """Remembers from call to call, in at most 32 bytes a value."""

    def __init__(self) -> None:
        self.count = 0
        self._values = np.empty(0, np.int64)
        self._grow(_FIRST_ROOM)

    @property
    def values(self) -> Array:
        """The value of each number."""
        return self._values[: self.count]

    def of(self, values: Array) -> Array:
        numbers, done = np.empty(len(values), np.int32), 0
        while True:
            more, self.count = _number(values[done:], numbers[done:], self._table, self._values, self.count)
            if (done := done + more) == len(values):
                return numbers
            self._grow(2 * self.count)

    def _grow(self, room: int) -> None:
        known = self.values
        self._table, self._values, self.count = np.full(2 * room, -1, np.int32), np.empty(room, np.int64), 0
        self.of(known)


@kernel
def _number(values: Array, numbers: Array, table: Array, distinct: Array, count: int) -> tuple[int, int]:
    """Stops when `distinct` is full. Gives how many values were numbered, and the new count."""
    for at in range(len(values)):
        place = index_among(scramble(values[at]), len(table))
        while table[place] >= 0 and distinct[table[place]] != values[at]:
            place = (place + 1) & (len(table) - 1)
        if table[place] < 0:
            if count == len(distinct):
                return at, count
            table[place], distinct[count] = count, values[at]
            count += 1
        numbers[at] = table[place]
    return len(values), count
