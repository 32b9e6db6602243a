"""How many matches a thread has room for in one batch of lines.

Most lines have fewer matches than tokens. But where entries nest, as "ha", "ha ha" and "ha ha ha" do, each token may
start dozens, and only the search can tell.
"""

from lexcurate.algorithms.arrays import Array, Keys
from lexcurate.algorithms.phrases import Sieve
from lexcurate.runtime.memory_limit import MIB, require_room, room

# Measured peaks of finding and counting, rounded up.
_BATCH_BYTES = 60 * MIB
_BYTES_PER_TOKEN = 100
_BYTES_PER_MATCH = 90


class MatchAllowance:
    """Counts what passes some sieves. Once that is too much, they pass nothing more, but go on counting."""

    def __init__(self, token_count: int) -> None:
        self._need = _BATCH_BYTES + _BYTES_PER_TOKEN * token_count

    def counting(self, sieve: Sieve) -> Sieve:
        """Return the sieve to search with."""
        return _CountingSieve(sieve, self)

    def admit(self, count: int) -> bool:
        """Count some matches, and return whether there is room for them."""
        self._need += _BYTES_PER_MATCH * count
        return self._need <= room()

    def check(self) -> None:
        """Raise `NoRoom` if the search has had to pass over any matches."""
        require_room(self._need, "Some lines of the logs have very many matches.")


class _CountingSieve(Sieve):
    def __init__(self, sieve: Sieve, allowance: MatchAllowance) -> None:
        super().__init__(sieve.table, sieve.longest, sieve.prefixes)
        self._allowance = allowance

    def holds(self, hashes: Keys) -> Array:
        hits = super().holds(hashes)
        return hits if self._allowance.admit(len(hits)) else hits[:0].copy()
